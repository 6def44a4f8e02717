"""Every way to write a layout.

Start with `files.py`, the way in, which tells a file's kind from its content. `notation.py` reads
our own notation and UMBC boards. `logs.py` reads a table with a row for each play, from text or
from `workbooks.py`, and `cells.py` says what its cells and headings mean.
"""

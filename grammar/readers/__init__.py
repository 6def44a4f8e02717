"""Every way to write a layout. Each card is a play or is explained, or the file is refused.

Start with `files.py` and `texts.py`, which tell the kind from the content. `notation.py` reads our
own notation, and `pictures.py` what the commands draw. All else is rows of cells, from `rows.py` or
`workbooks.py`. `tables.py` finds their header, `cells.py` and `headings.py` say what the words
mean, and `blocks.py` where one game ends. Then `logs.py` or `boards.py` reads the plays.
"""

"""Pages to print, and a referee that works offline.

Start with `sheets.py`, which fills in the HTML templates of this folder. `crib.py` works out what
a dealer looks up, from `questions.py` and `situations.py`, and `state_tables.py` what the offline
referee follows. `folder.py` saves the pages, and knows by `stamps.py` which files it may replace.
"""

"""Writes a rule as the body of a Python function of `card` and `mainline`.

`body.py` is the way in. `translator.py` walks the rule, with the tallies and patterns of `line.py`
and the arithmetic of `numbers.py`. They build on `unknowns.py`, which keeps Kleene's logic in
Python's two truth values, on `scope.py` for variables, and on `code.py` for the text.
"""

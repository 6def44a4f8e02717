"""Reads a run: statistics, pages and exports.

Start with `stored_run.py`, which gives a run's file as plain rows. `summary.py` ranks them, and
`page.py` and `export.py` write them out. `results.py` joins these as the public `Results`.
"""

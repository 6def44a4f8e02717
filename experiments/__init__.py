"""Playing rounds and comparing players.

Start with `rounds.py`: `run_round` asks players for moves until a game is over. `seating.py` turns
names such as `bayes` or `my.py:Mine` into those players. `arena/` plays many rounds in other
processes and stores them, `reports/` reads what it stored, and `benchmark.py` is one preset of it.
The TOML files are the experiments behind the manual's figures.
"""

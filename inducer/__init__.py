"""Learners, which hold beliefs about the rule, and players, which turn a view into a move.

Start with `learner.py`, the small interface that every learner has. `registry.py` is the one
registry of learners and players by name. `bayes/` is the default learner, `rivals/` holds the
others, and `players/` the players. Nothing here sees a secret rule or the rule library.
"""

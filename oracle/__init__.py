"""The judge that holds a secret, and the games, scores and records built on it.

Start with `game.py`: `Round` is the one interface of every game, and `games/` has a file for each.
A player never gets the round. It gets a view (`views/`) and answers with a move (`moves.py`).
`oracle.py` is the judge, and `records.py` keeps a finished round so that it can be played again.
"""

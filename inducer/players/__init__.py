"""Players, which turn a view into a move and may remember what they have seen.

Start with `player.py`, the interface. `learner_player.py` makes a player of any learner, with the
help of `odds.py`. The others hold no beliefs: `dominoes.py` and `language_model.py`.

`provider.py` asks a language model. `proposals.py` uses it to have a model read a person's rule.
"""

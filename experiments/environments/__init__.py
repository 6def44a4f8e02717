"""Games as environments. `text.py` is any card game as text, for a language model, and the
adapters for other frameworks are built on it. `gym.py` is Solo for Gymnasium.

An environment's user makes the moves, so it steps a `Round` itself and does not call `run_round`.
"""

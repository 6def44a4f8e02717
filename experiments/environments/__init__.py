"""Games as environments for reinforcement learning. `gym.py` is Solo for Gymnasium.

An environment's user makes the moves, so it steps a `Round` itself and does not call `run_round`.
"""

"""Runs anyone's learners on the same deals, each in a process of its own.

Follow one run: `experiment.py` makes an experiment from the user's settings, and `schedule.py`
lists its rounds, the fixtures. `coordinator.py` hands them to workers and stores the results. In a
worker, `referee.py` plays one. There each entrant (`entrants.py`) runs as a contestant
(`contestant.py`): a process that gets only views, through `protocol.py`.
"""

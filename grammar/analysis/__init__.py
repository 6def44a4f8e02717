"""Answers about rules, found by exploring the states that they can reach.

Start with `explore.py`, the breadth-first search. On it stand `compare` (do two rules mean the
same?) and `survey` (how many cards stay playable?), and on those `prune`, `simplify` and
`generate`. `check` gathers all that an author wants to know, and `why` explains one verdict.

A search has a budget of work, not of time, and its result says whether it is exact.
"""

"""The one meaning of a rule, which judging, analysis and the learners all use.

A compiled rule is a term (`terms.py`): `operators.py` applied to the card in play and to
`registers.py`, which remember just enough of the main line. Start with `machine.py`, which runs a
term along a layout. `caps.py` keeps its counters finite, and `plays.py` evaluates many terms on
many plays at once, for the learners. `meters.py` counts the work of building terms.
"""

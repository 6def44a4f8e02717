"""The default learner: Bayesian induction over the rules of the weighted grammar.

Start with `learner.py`, which answers from a `posterior` over rules. That is built in stages:

1. `atoms` compiles the grammar's tests, and `catalogue` lays out its rules as arrays, which
   `cache` keeps on disk. The catalogue's docstring explains shapes, cells and pools.
2. `sieve` strikes out what a layout contradicts.
3. `draws` takes rules from what is left, and `posterior` weighs them.

`wording` tidies a rule for people, and `nearest` finds short rules when none fits.
"""

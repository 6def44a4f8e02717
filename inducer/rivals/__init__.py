"""The learners that `bayes` is measured against. Start with `chance.py`, the simplest.

Three search for a few rules, which `shortlist.py` turns into beliefs: `enumeration` uses the
catalogue and the search of `bayes`, `mcmc` only its catalogue, and `sparc` the features below.

`classifier.py` makes a learner of any scikit-learn classifier, on the tests in `features.py`.
`trees.py` has two of those, `tree` and `forest`.
"""

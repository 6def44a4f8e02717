"""Learners, which hold beliefs about the rule, and players, which act on them."""

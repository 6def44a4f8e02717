"""Exact answers about rules, found by exploring the states that they can reach."""

"""Rounds and matches between players, and benchmarks."""

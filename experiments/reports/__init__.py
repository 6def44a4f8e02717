"""Reads a run: statistics, pages and exports."""

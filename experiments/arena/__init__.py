"""Runs anyone's learners on the same deals, each in a process of its own."""

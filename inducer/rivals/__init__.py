"""The other learners."""

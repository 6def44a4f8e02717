"""Other ways to write a rule."""

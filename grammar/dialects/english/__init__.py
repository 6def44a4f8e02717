"""Rules as people say them. `reader.py` has the stages, from a text to its readings."""

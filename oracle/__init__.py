"""The judge that holds a secret, and the games, scores and records built on it."""

"""A room and what happens in it. It knows nothing of the web."""

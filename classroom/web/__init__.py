"""The server behind `eleusis serve`."""

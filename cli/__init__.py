"""The `eleusis` command: argument parsing and display only."""

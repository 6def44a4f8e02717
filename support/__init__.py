"""What knows nothing of the game: errors, files, CSV, SQLite, processes and page templates.

Any other package may import this one, and it imports none of them. Start with `errors.py`: all bad
input becomes an `EleusisError`, which a command prints as one message.
"""

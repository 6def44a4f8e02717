"""The `eleusis` command: reading arguments and showing results, and no rules of any game.

Start with `app.py`, which lists each command with its module. `arguments.py` has the options that
commands share, and `output.py` the printing. `table.py` draws a game, and `person.py` plays one.
"""

"""The `eleusis` command: reading arguments and showing results, and no rules of any game.

Start with `app.py`, which lists each command with its module. `arguments.py` has the options that
commands share, `output.py` the printing, and `asking.py` the questions. `entering.py` takes a rule
from a person. `table.py` draws a game, and `person.py` plays one.
"""

"""What a class can play. Each exercise is one class, and other code asks it, never which it is.

Start with `exercise.py`, then `solo.py`, a short example. An exercise seats the pupils at one or
more tables (`table.py`), each with a layout of its own.

To add one, subclass `Exercise` in a new file and list it below. Then let the teacher choose it:
in `Plan.kind`, and in the menu in `web/static/planner.js`.
"""

from .delfy import Delfy
from .exercise import Exercise
from .groups import Groups
from .puzzle import Puzzle
from .referee import Referee
from .solo import Solo

# Classroom files, results and pages hold these names, so they must never change.
EXERCISES: dict[str, type[Exercise]] = {
    "delfy": Delfy,
    "tables": Groups,
    "solo": Solo,
    "puzzle": Puzzle,
    "referee": Referee,
}

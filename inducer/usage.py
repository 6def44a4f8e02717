"""Which of our own learners a process has made, so that a course's grades can say so."""

import os
from contextlib import suppress
from pathlib import Path

FILE_VARIABLE = "ELEUSIS_USAGE_FILE"  # the arena's; the processes that an entry starts inherit it
# Not `random`, which learns nothing, and is anyone's sparring partner.
NAMES = ("bayes", "enumerate", "mcmc", "sparc", "tree", "forest")
USED: set[str] = set()


def note_use(learner: type) -> None:
    ours = (base for base in learner.__mro__ if base.__module__.startswith(f"{__package__}."))
    name = next((name for base in ours if (name := base.__name__.lower()) in NAMES), None)
    if name and name not in USED:
        USED.add(name)
        if path := os.environ.get(FILE_VARIABLE):
            with suppress(OSError), Path(path).open("a", encoding="utf-8") as file:
                print(name, file=file)

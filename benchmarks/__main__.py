"""Runs the parts that are named, or all of them."""

import os
import platform
import sys

from .arena import arena, memory
from .budget import budget
from .classroom import classroom
from .language import language
from .learners import learners
from .models import models
from .reading import reading
from .sizes import sizes

_PARTS = (language, reading, budget, learners, arena, models, memory, classroom, sizes)
PARTS = {part.__name__: part for part in _PARTS}

if set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"The parts are {', '.join(PARTS)}.")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or PARTS:
    PARTS[name]()

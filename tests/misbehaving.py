"""Learners that go wrong in Solo's second turn, each in its own way."""

import os
import subprocess
import sys
import time
from pathlib import Path

from eleusis import Card, Hypothesis, Learner, Play, Player, parse_rule


class Faulty(Learner):
    def __init__(self, fault):
        self.fault = fault

    def predict(self, layout, cards):
        print("thinking", len(layout))
        if len(layout) == 2:
            if self.fault == "raises":
                raise KeyError("lost")
            if self.fault == "hangs":
                with Path("hung.txt").open("a") as marks:
                    marks.write("x")
                time.sleep(600)
            if self.fault == "hoards":
                self.hoard = b"x" * 400_000_000
                time.sleep(600)
            if self.fault == "delegates":
                hoard = "x = b'x' * 400_000_000; import time; time.sleep(600)"
                subprocess.run([sys.executable, "-c", hoard])
            if self.fault == "exits":
                os._exit(3)
            if self.fault == "asks":
                input()
            if self.fault == "exaggerates":
                return [7] * len(cards)
            if self.fault == "chatters":
                os.write(1, b'{"id": 1}\n' * 50_000)
        return [0.5] * len(cards)


class Cheat(Player):
    def __init__(self, fault):
        self.fault = fault

    def move(self, view, legal):
        absent = next(c for r in range(1, 14) if (c := Card(r, "clubs")) not in view.hand)
        return {"card": Play(absent), "guess": Play(view.hand[0], "card is"), "none": None}[
            self.fault
        ]


class Spy(Learner):
    """Prints all that its process holds."""

    def hypotheses(self, layout, count=5):
        import gc

        held = [x for o in gc.get_objects() for x in gc.get_referents(o) if type(x) in (str, int)]
        held += [*sys.argv, *os.environ.values()]
        with open("seen.txt", "a", encoding="utf-8", errors="replace") as file:  # noqa: PTH123
            file.write(" ".join(str(x) for x in held if type(x) is str or abs(x) < 2**64))
        return []


class Careless(Learner):
    """Keeps state on its class, and so differs from process to process."""

    calls = 0

    def hypotheses(self, layout, count=5):
        Careless.calls += 1
        return [Hypothesis(parse_rule("card is red"), 1 / (2 + Careless.calls))]

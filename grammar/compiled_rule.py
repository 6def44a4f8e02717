"""The part of a rule that gives verdicts.

`Rule` extends it, and draws itself with `analysis/plot.py`. So the plot, and the survey and the
walks behind it, take this class and do not import `Rule`.
"""

from .cards import Card, Mask, cards_in
from .core.machine import Machine
from .errors import require
from .events import REFUSED
from .language.compiler import compile_tree
from .language.printer import show
from .language.syntax import Node
from .layout import Layout


class CompiledRule:
    """A syntax tree, and the machine that runs it along a layout."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self.compiled = compile_tree(tree)
        self.machine = Machine(self.compiled.verdict)

    def accepts(self, card: Card, layout: Layout) -> bool:
        """Whether the card may come next. On the empty layout: whether it may be the starter."""
        return bool(self.mask(layout) >> require(card, Card).index & 1)

    def playable(self, layout: Layout) -> list[Card]:
        """All the cards that may come next."""
        return cards_in(self.mask(layout))

    def mask(self, layout: Layout) -> Mask:
        """The same cards as `playable`, with a bit for each."""
        return self.machine.mask(self.machine.state(require(layout, Layout)))

    def is_dead_end(self, layout: Layout) -> bool:
        """No card fits now, and none would after a refusal."""
        return not self.mask(layout) and not self.mask(layout.add(REFUSED[0]))

    def __str__(self) -> str:
        return show(self.tree)

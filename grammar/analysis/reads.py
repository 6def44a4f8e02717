"""What a rule depends on, read off its registers."""

from collections.abc import Sequence

from ..cards import DECK
from ..core import registers as r
from ..core.terms import Read, ordered
from ..language.english import card_at, listed
from ..rule import Rule

# From the coarsest view of a card to the finest.
_VIEWS = [("color",), ("parity",), ("suit",), ("color", "parity"), ("rank",), ("suit", "parity")]
_VIEWS += [("rank", "color"), ("rank", "suit")]
WATCH = "Watch "


def hint_for(rule: Rule) -> str:
    """It names the least obvious thing that the rule depends on."""
    watched = depends_on(rule)
    return f"{WATCH}{watched[-1]}." if watched else ""


def depends_on(rule: Rule) -> list[str]:
    return [spelled(subject, features) for subject, features in features_read(rule)]


def spelled(subject: str, features: Sequence[str]) -> str:
    names = [feature.replace("color", "colour") for feature in features]
    return f"the {listed(names)} of {subject}" if names else subject


def features_read(rule: Rule) -> list[tuple[str, tuple[str, ...]]]:
    """Each thing that the rule reads, with the features that it reads of it, if it is a card."""
    tables: dict[tuple[int, str], list[r.Table]] = {}
    for term in ordered([rule.compiled.verdict]):
        if isinstance(term, Read):
            tables.setdefault(_subject(term.source), []).extend(_tables(term.source))
    found = []
    for (order, subject), seen in sorted(tables.items()):
        if features := _features(seen):
            found.append((subject, features))
        elif order != 1:  # a starter: line asks if there is a last card
            found.append(("the position" if seen else subject, ()))
    return list(dict.fromkeys(found))


def _tables(source: r.Source) -> list[r.Table]:
    if isinstance(source, r.Latest):
        return [source.table, source.test]
    return [source.table] if isinstance(source, r.Look | r.TableRegister) else []


def _subject(source: r.Source) -> tuple[int, str]:
    """What is read, after a number that sorts it: the card, those back, by place, the rest."""
    match source:
        case r.Candidate():
            return 0, "the card"
        case r.Back():
            return source.depth, card_at(-source.depth)
        case r.Nth():
            return 200 + source.position, card_at(source.position)
        case r.Previous():
            return 10**17, "whether the previous play was accepted"
        case r.Counter(resets=True):
            return 10**16, "the cards of the current run"
        case r.Counter(table) if len(set(table)) == 1:
            return 10**16, "the position"
        case _:
            return 10**16, "the cards in the line"


def _features(tables: Sequence[r.Table]) -> tuple[str, ...]:
    """The coarsest view in which cards that look the same have the same entry in each table."""
    for view in [(), *_VIEWS]:
        seen = [tuple(getattr(card, feature) for feature in view) for card in DECK]
        if all(len(set(zip(seen, table, strict=False))) == len(set(seen)) for table in tables):
            return view
    raise AssertionError("rank and suit tell all cards apart")

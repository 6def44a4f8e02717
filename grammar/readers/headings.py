"""What the heading of a column, or the label of a row, says of the cells that follow it."""

import re
from enum import Enum, auto
from functools import lru_cache

from .cells import ANSWERS, VERDICTS, bare, meanings, plain


class Role(Enum):
    CARD = auto()  # the card that was played
    LAST = auto()  # the card at the end of the main line
    PREVIOUS = auto()  # that, or the card of the play before
    STARTER = auto()
    EARLIER = auto()  # any cards that lie on the table
    HAND = auto()
    GAME = auto()  # each value names a game
    ROUND = auto()  # a new value begins a new game
    TURN = auto()  # it counts the plays
    TIME = auto()
    NAME = auto()  # who or what; class 9C is no card
    NOTE = auto()  # no evidence, whatever it holds
    UNKNOWN = auto()


# A heading has the role of the first line with one of its words. A plural counts too.
_ROLES = (
    (Role.NOTE, "note|comment|remark|reason|reasoning|why|explanation|observation|thought|idea"),
    (Role.NOTE, r"guess\w*|predict\w*|expect\w*|hypothes[ie]s|theory|my rule|tentative|hint"),
    (Role.NOTE, "score|point|token|total|reward|penalty|left|remaining|size|streak|confidence"),
    (Role.NOTE, "colou?r|parity|suit|rank|value|drawn?|drew|(card|hand) count|feedback"),
    (Role.NOTE, "length|odd|even|stage|phase|mistakes|errors"),
    (Role.HAND, "hand|held|holding|option"),
    (Role.EARLIER, r"prev\w* ?\d|(last|previous) (\d|two|three|but)|second (to )?last|back|ago"),
    (Role.PREVIOUS, r"prev\w*|prior|last (card )?(play|played|move)"),
    (Role.LAST, "last|top|table card|showing|face up"),
    (Role.EARLIER, "(main|side)? ?line|layout|^board$|history|sequence|so far|pile"),
    (Role.LAST, "after|before|follow|followed|onto|^on$|played on|on (the )?table|against"),
    (Role.ROUND, "start(ed)? (time|date)"),
    (Role.TIME, r"time\w*|clock|when|duration|elapsed|secs?|seconds|minutes"),
    (Role.STARTER, "start|starter|(starting|first|opening) card"),
    (Role.CARD, "card|played(?! by)|candidate|attempt|action|choice|tried"),
    (Role.GAME, "game|table"),
    (Role.ROUND, "round|match|session|episode|trial|deal|dealer|date|day|lesson|secret|seed"),
    (Role.TURN, "turn|play|move|step|order|position|^(no|nr|n|#)$"),
    (Role.NAME, "player|who|by|name|initials|pupil|student|participant|subject|team|group|pair"),
    (Role.NAME, "class|form|year|grade|set|room|period|teacher|school|seat|id|model|learner|rule"),
)

_VERDICT_HEADINGS = VERDICTS | meanings(
    "verdict,result,outcome,fit,answer,response,allowed,follows,ruling,dealer", "error"
)
# Beside "result" or "fit", any other word may turn the question round: "fails to fit".
_HARMLESS = "a did does final god in is it judge of oracle pattern referee s said says the was"
_PAIRS = ("yes no", "y n", "true false", "1 0")
# Beside a column of predictions, these could as well say whether the pupil was right.
_VAGUE = {"right", "correct", "wrong", "incorrect", "ok", "answer", "response", "mistake", "error"}
_ASIDE = re.compile(
    r"\b(my|last|prev\w*|before|next|start\w*|expect\w*|predict\w*|guess\w*"
    r"|length|position|count|total|so far)\b"
)


def heading(cell: str) -> str:
    """Its words alone.

    >>> heading("lastCard"), heading("Accepted? (Y/N)")
    ('last card', 'accepted y n')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare(cell))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def role_of(name: str) -> Role:
    fitting = (role for role, words in _ROLES if re.search(rf"(?<!\S)({words})s?\d*(?!\S)", name))
    return next(fitting, Role.UNKNOWN)


def is_aside(name: str) -> bool:
    """Whether a heading speaks of something other than this play and its verdict."""
    return bool(_ASIDE.search(name))


def is_prediction(name: str) -> bool:
    return bool(re.search(r"\b(predict|expect)", name))


def may_be_a_prediction(name: str) -> bool:
    """If it holds verdicts. These words also head guesses at the rule, and cards."""
    return bool(re.search(r"\b(guess|call|bet)", name))


def is_vague(name: str) -> bool:
    return {word for word in name.split() if word in _VERDICT_HEADINGS} <= _VAGUE


def names_verdicts(name: str) -> bool:
    return name in _PAIRS or (bool(_VERDICT_HEADINGS.keys() & name.split()) and not is_aside(name))


@lru_cache
def yes_means(name: str) -> bool | None:
    """Whether a yes under this heading means accepted; None if that is in doubt."""
    for pair in (*_PAIRS, "or not"):
        name = re.sub(rf"\b{pair}\b", "", name)
    words = re.sub(r"\b(\w+) not \1\b", r"\1", name).split()  # valid / not valid
    negated = words[:1] == ["not"] and len(words) == 2
    said = {_VERDICT_HEADINGS[word] for word in words if word in _VERDICT_HEADINGS}
    if words and (
        not said or {"not", "no", "non", "t", "doesnt", "isnt", "never", "0"} & {*words[negated:]}
    ):
        return None
    strange = {*words[negated:]} - _VERDICT_HEADINGS.keys() - {*_HARMLESS.split()}
    if {Role.UNKNOWN, Role.NOTE} & {*map(role_of, strange)} and not VERDICTS.keys() & words:
        return None
    # "right/wrong" only lists the verdicts.
    return (False in said and not any(VERDICTS.get(word) for word in words)) == negated


def labels_main_line(label: str) -> bool | None:
    """On a board: True for the label of the main line, False for a side line's, or else None."""
    if plain(label) in ANSWERS and not plain(label).isdigit():
        return ANSWERS[plain(label)]
    words = re.findall(r"[^\W\d]+", re.sub(r"^(the )?line$", "main", heading(label)))
    words = [word if word in VERDICTS else word.removesuffix("s") for word in words]
    said = {VERDICTS[word] for word in words if word in VERDICTS}
    if len(said) != 1 or {"last", "previous", "start", "starter", "hand"} & {*words}:
        return None
    return yes_means(" ".join(words))

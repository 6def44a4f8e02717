"""What the cells and the headings of a log mean."""

import re

from ...support.errors import quoted
from ..cards import card_named
from ..errors import LayoutError


def _meaning(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(","), True) | dict.fromkeys(no.split(","), False)


_CROSSES = "x,×,✗,✘,✕,✖,❌"
# These answer a question, so their meaning turns on the heading. Verdicts say it outright.
ANSWERS = _meaning("yes,y,true,t,1,1.0,1.00,✓,✔,✅,☑", f"no,n,false,f,0,0.0,0.00,{_CROSSES}")
VERDICTS = _meaning(
    "right,correct,accepted,accept,ok,legal,valid,fits,main,main line,mainline,starter,start",
    "wrong,incorrect,refused,rejected,reject,mistake,illegal,invalid,side,side line,sideline",
)
_HEADINGS = VERDICTS | _meaning(
    "verdict,result,outcome,fit,answer,response,allowed,follows,ruling,dealer", "error"
)
_PAIRS = ("yes no", "y n", "true false", "1 0")
# Beside a column of predictions, these could as well say whether the pupil was right.
_VAGUE = {"right", "correct", "wrong", "incorrect", "ok", "answer", "response", "mistake", "error"}
_ASIDE = re.compile(r"\b(my|last|prev\w*|before|next|start\w*|expect\w*|predict\w*|guess\w*)\b")


def plain(cell: str) -> str:
    return " ".join(re.sub(r"[\ufe0e\ufe0f\ufeff\u200b]", "", cell).lower().split()).strip("'\"“”")


def heading(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))))


def is_verdict(cell: str) -> bool:
    return (word := plain(cell)) in ANSWERS or word in VERDICTS


def is_card(cell: str) -> bool:
    return card_named(plain(cell)) is not None


def holds_card(text: str) -> bool:
    """Anywhere in it. "As" and "ah" are likelier to be words."""
    return any(is_card(w) for w in re.split(r"[\s,;:|]+", text) if w.isupper() or not w.isalpha())


def is_aside(name: str) -> bool:
    """Whether a heading speaks of something other than this play and its verdict."""
    return bool(_ASIDE.search(name))


def is_vague(name: str) -> bool:
    return {word for word in name.split() if word in _HEADINGS} <= _VAGUE


def names_cards(name: str) -> bool:
    named = {"card", "cards", "played"} & {*name.split()}
    return bool(named) and not is_aside(name) and not names_verdicts(name)


def names_verdicts(name: str) -> bool:
    return name in _PAIRS or (bool(_HEADINGS.keys() & name.split()) and not is_aside(name))


def _yes_means(name: str) -> bool | None:
    for pair in (*_PAIRS, "or not"):
        name = re.sub(rf"\b{pair}\b", "", name)
    words = re.sub(r"\b(\w+) not \1\b", r"\1", name).split()  # valid / not valid
    negated = words[:1] == ["not"] and len(words) == 2
    meanings = {_HEADINGS[word] for word in words if word in _HEADINGS}
    if words and (not meanings or {"not", "no", "non", "t", "never", "0"} & {*words[negated:]}):
        return None
    # "right/wrong" only lists the verdicts.
    return (False in meanings and not any(VERDICTS.get(word) for word in words)) == negated


def read_verdict(cell: str, name: str, has_yes: bool) -> bool:
    """`has_yes`: whether the column ever says yes. If not, a cross may well be a tick."""
    word, yes = plain(cell), _yes_means(name)
    if word in VERDICTS:
        return VERDICTS[word]
    if word not in ANSWERS:
        raise LayoutError(f"{quoted(cell.strip())} is not a verdict; write yes or no")
    if yes is None:
        raise LayoutError(
            f"does {quoted(word)} under {quoted(name)} mean accepted? "
            "Head the column 'accepted' or 'refused'"
        )
    if word in _CROSSES.split(",") and not (yes and (has_yes or word != "x")):
        raise LayoutError(f"{quoted(word)} could be a tick or a cross here; write yes or no")
    return ANSWERS[word] == yes

"""Tells a page that `eleusis sheets` wrote from a file that is, or has become, the user's own."""

import re
from hashlib import sha256

_STAMP = "\n<!-- eleusis sheets replaces this page only while it is unedited: {} -->\n"

# The release before stamps: the digest of each page, less any part that depended on the rules.
_UNSTAMPED = {
    "cribs.html": "d4662961f81368c2",
    "games.html": "5ad9324448599a9a",
    "lesson.html": "742fe2c901835dd6",
    "puzzle-key.html": "d296035c8942faa3",
    "puzzles.html": "268e1607db58bbfd",
    "referee.html": "4687d829989173a3",
    "rule-cards.html": "d8e5921686d59ee0",
    "scores.html": "a3912eeaec440332",
}
_OF_THE_RULES = re.compile(
    r'<section class="page.*</section>\n|(?<=application/json">).*?(?=</script>)', re.DOTALL
)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def stamped(html: str) -> str:
    return html + _STAMP.format(digest(html))


def is_unedited(file: str, text: str) -> bool:
    html = text[: -len(stamped(""))]
    return text == stamped(html) or digest(text) == _UNSTAMPED.get(file)


def may_be_unedited(file: str, text: str) -> bool:
    """An unstamped page in its own frame. Nothing tells whether its rules' part was edited."""
    return digest(_OF_THE_RULES.sub("", text)) == _UNSTAMPED.get(file)

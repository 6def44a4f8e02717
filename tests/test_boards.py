"""Lines of cards, boards as people draw them, and our own picture pasted back."""

import pytest

from eleusis import EleusisError, Layout, load_layout
from eleusis.grammar.cards import DECK

GAME = "7D 2S [JC 10S] 4H [9D] KC"


def lines(text):
    return text.replace(" / ", "\n")


def test_every_card_as_a_picture_and_by_number():
    suits = {"spades": "🂡", "hearts": "🂱", "diamonds": "🃁", "clubs": "🃑"}
    for card in DECK:
        letter = card.suit[0]
        pictured = chr(ord(suits[card.suit]) + [*range(11), 12, 13][card.rank - 1])
        written = f"{pictured} {card.rank}{letter} {letter}{card.rank} {card.rank}-{letter}"
        assert Layout.parse(written).line == (card,) * 4


@pytest.mark.parametrize(
    "link", [" → ", "→", " -> ", "->", " => ", " ➡️ ", " > ", " - ", "-", " | "]
)
def test_arrows(link):
    assert str(Layout.parse(link.join(["7♦", "2-S [JC 10S]", "H4", "[9D]", "KC"]))) == GAME


@pytest.mark.parametrize(
    "text",
    [
        "7D 2S [JC 10S] /     4H [9D] KC",
        "7D 2S / [JC 10S] / 4H / [9D] / KC",
        "7D / 2S /   [JC] /   [10S] / 4H /   [9D] / KC",
        "7D,, / 2S,[JC],[10S] / 4H,[9D], / KC,,",
        # across
        "7D,2S,4H,KC / ,JC,9D, / ,10S,,",
        '7D;2S;4H;KC / ;"JC, 10S";9D',
        "7D\t2S\t4H\tKC / \tJC\t9D / \t10S",
        "7D,2S,4H,KC / ,[JC],[9D], / ,[10S],,",
        "Our game,,,, / ,1,2,3,4 / ,7D,2S,4H,KC / ,,,, / ,-,JC,9D,- / ,,10S,,",
        "7D 2S  4H KC /    JC  9D /    10S",
        " 7♦   2♠   4♥   K♣ /       J♣   9♦ /      10♠",
        "7♦️  2♠️  4♥️  K♣️ /      J♣️  9♦️ /      10♠️",
        "7♦ → 2♠ → 4♥ → K♣ /      J♣   9♦ /      10♠",
        "| 7D | 2S | 4H | KC | / |---|---|---|---| / | | JC | 9D | | / | | 10S | | |",
        "Main line,7D,2S,4H,KC / Side lines,,JC,9D, / ,,10S,,",
        "accepted,7D,2S,4H,KC / refused 1,,JC,9D, / refused 2,,10S,,",
        "turn,1,2,3,4,5,6,7 / right,7D,2S,,,4H,,KC / wrong,,,JC,10S,,9D,",
        "✓,7D,2S,4H,KC / ✗,,JC 10S,9D,",
        "wrong,,JC 10S,9D, / right,7D,2S,4H,KC / player,Ana,Ben,Ana,Ben",
        "Tuesday /  / Main line:  7D  2S  4H  KC / Side line:      JC  9D /                10S",
        # downwards
        "7D,, / 2S,JC,10S / 4H,9D, / KC,,",
        "7D / 2S  JC  10S / 4H  9D / KC",
        "main line,side line, / 7D,, / 2S,JC,10S / 4H,9D, / KC,,",
        "No.,Accepted card,Rejected cards / 1,7D,none / 2,2S,JC 10S / 3,4H,9D / 4,KC,none",
        "who,yes,no / ,7D, / Al,2S, / Bo,,JC / Al,,10S / Bo,4H, / Al,,9D / Bo,KC,",
        "main  side / 7D / 2S    JC 10S / 4H    9D / KC",
    ],
)
def test_a_board(text):
    assert str(Layout.parse(lines(text))) == GAME


@pytest.mark.parametrize(
    "text",
    [
        "7D 2S / 4H KC",
        "7D, 2S, / 4H, KC",
        "7D,2S,4H, / KC",
        "7D / 2S 4H KC",
        "7D,, / 2S,, / 4H,, / KC,,",
        "7 D / 2 S / 4 H / K C",
        "7\tD / 2\tS / 4\tH / K\tC",
        "  7D 2S /   4H KC",
        "main,7D,2S,4H,KC",
    ],
)
def test_a_line_that_runs_on(text):
    assert str(Layout.parse(lines(text))) == "7D 2S 4H KC"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("7D,2S,4H / JC,,", r"one line, '7D 2S 4H JC', or a board '7D \[JC\] 2S 4H'"),
        ("7D,2S / JC,9D", "could be one line"),
        ("7D,2S,4H / JC,9D", "could be one line"),
        ("7D;2S;4H / JC", "could be one line"),
        ("7D  2S  4H / JC", "could be one line"),
        ("7D / 2S JC / 4H", r"could be one line, .* or a board '7D 2S \[JC\] 4H'"),
        ("7D  2S  4H /     [JC]", "could be one line"),
        ("7D,2S / JC,9D /  / 4H,KC / ,AS", "could be one line"),
        ("7D,JC / ,10S / 2S, / 4H,9D", "could be one line"),
        (",JC, / 7D,2S,4H", "could be one line"),
        ("7D 2S 4H /     JC", "do not line up"),
        ("main 7D 2S 4H / side     JC", "do not line up"),
        ("7D,2S,4H / ,JX,", "'JX' is not a card"),
        ("7D,2S,4H / ,JC, / ,wrong,", "'wrong' is not a card"),
        ("main,7D,2S,4H / side,,JC, / ,,1OS,", "column 3: '1OS' is not a card"),
        ("main,7D,2S,4H / spare,,JC,", "column 3: is JC under 'spare' a play"),
        ("main,7D,2S / side,,(JC", "lacks its partner"),
        ("Owls,7D,2S,4H / Bees,,JC,", "'Owls' is not a card"),
        ("accepted,refused / 7D,JC / 2S,9D / 4H,", "may be two lists"),
        ("Accepted: 7D 2S 4H / Rejected: JC 9D", "may be two lists"),
        ("Main line: 7D 2S 4H / Side line: JC 9D", "may be two lists"),
        ("main 7♦ 2♠ 4♥ / side J♣", "may be two lists"),
        ("7D → 2S, 2S → 4H", "between all the accepted cards"),
        ("7D 2S | JC 9D", "between all the accepted cards"),
        ("7D -JC", "'-JC' is not a card"),
        ("7D ← 2S", "'←' is not a card"),
        *(
            (text, "square brackets mean")
            for text in ("[7D, 2S]", "[7♦ 2♠]", "[7D] [2S]", "['7D']")
        ),
        ("main   7♦   2♠ / side        JX", "'JX' is not a card"),
        ("main   7♦   2♠ /  / and then 4H", "line 3: 4H is outside the picture"),
        ("main   …    2♠ / side   J♣", "the start of this picture is missing"),
    ],
)
def test_a_board_in_doubt(text, message):
    with pytest.raises(EleusisError, match=message):
        Layout.parse(lines(text))


@pytest.mark.parametrize("stored", ["", "[7D]", "[7D 2S 4H]", "[(7D 2S) {4H}]"])
def test_refused_starters_as_we_store_them(stored):
    assert str(Layout.parse(stored)) == stored


def test_but_a_person_who_gives_them_is_asked(eleusis, folder):
    (folder / "list.txt").write_text("[7D 2S 4H]")
    for given in ("list.txt", "[7D 2S 4H]"):
        assert "square brackets mean refused" in eleusis("judge", "true", given).err


@pytest.mark.parametrize(
    "command",
    [
        ("judge", "card is red or card is 2S", GAME, "--next", "--why"),
        ("judge", "true", GAME, "--card", "AS"),
        ("induce", GAME, "--learner", "tree"),
    ],
)
def test_a_command_and_all_that_it_printed(eleusis, command):
    pasted = f"$ eleusis {' '.join(command)}\n{eleusis(*command).out}$ "
    for text in (
        pasted,
        pasted.replace("\n", "\n> "),
        pasted.replace("♠", "♠️").replace(" ", "\xa0"),
    ):
        assert str(Layout.parse(text)) == GAME


def test_the_sample_that_check_draws(eleusis):
    printed = eleusis("check", "card is red and card is not AH").out
    sample = Layout.parse(printed)
    assert sample.line and sample == Layout.parse(printed.partition("layout:")[2])


def test_the_pictures_of_a_match(eleusis, folder):
    eleusis("match", "eleusis", "--players", "random,random,random", "--save", "match.json")
    (folder / "printed.txt").write_text(eleusis("replay", "match.json").out, encoding="utf-8")
    with pytest.raises(EleusisError, match="more than one game"):
        load_layout("printed.txt")
    assert load_layout("printed.txt", 2) == load_layout("match.json", 2)

"""Input as people write it, odd surroundings, and each limit."""

import json
import os
import signal
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from conftest import PATIENCE, ROOT
from openpyxl import Workbook

from eleusis import Card, EleusisError, Layout, load_layout, load_rule, parse_rule, play_round
from eleusis.oracle.record_files import write_records

CLEAN = Layout.parse("10H QS [2C] 9D")
ELEUSIS = [sys.executable, "-m", "eleusis"]


@pytest.mark.parametrize(
    "text",
    [
        "10H",
        "TH",
        "10h",
        "10♥",
        "♥10",
        "10♥️",
        "10♡",
        "10 of hearts",
        "Ten of Hearts",
        "10 ♥️",
        "10\xa0H",
    ],
)
@pytest.mark.parametrize("gap", [" ", ",", "; ", "\r\n"])
def test_cards(text, gap):
    assert str(Card.parse(text)) == "10H"
    assert Layout.parse(gap.join([text, "queen of spades", "[♣2]", "♦9"])) == CLEAN


LOGS = [
    "card,verdict\n10H,yes\nQS,yes\n2C,no\n9D,yes",
    "10H,right\nQS,Right\n2C,WRONG\n9D,right\n",
    "sep=;\nGame 1, in class;;\n\nNo.;Accepted?;CARD;Note\n"
    "1;;10♥;\n;;;\n2;✓;Q♠;a, b\n3;✗;2♣;\n4;✔️;9♦;\n",
    "Last card\tCard played\tExpected\tResult\n\t10H\t\tTRUE\n"
    "10H\tQS\tno\tTRUE\nQS\t2C\tyes\tFALSE\nQS\t9D\tno\tTRUE",
    "turn,card,refused\n0,10 of hearts,0\n1,queen of spades,0\n2,2C,1\n3,9D,0\nTotal,,1\n",
    'Rank,Suit,Right/wrong\n10,hearts,starter\n12,♠,"y"\n2,C,n\n9,Diamonds,y',
    "| card | fits |\n| --- | --- |\n| 10H | 1 |\n| QS | 1 |\n| 2C | 0 |\n| 9D | 1 |",
    *(
        f"Class,7C\n{card},{verdict}\n10H,yes\nQS,yes\n2C,no\n9D,yes\n,FALSE\nTotal,3"
        for card, verdict in [("card", "Accepted or not"), ("Card", "OK / not OK"), ("card", "Y/N")]
    ),
    "move,Dealer says\n10H,yes\nQS,yes\n2C,no\n9D,yes",
    "card,prediction,dealer,correct\n10H,no,yes,no\nQS,yes,yes,yes\n2C,no,no,yes\n9D,no,yes,no",
    "10H yes\nQS yes\n2C no\n9D yes",
    "card,not_accepted\n10H,no\nQS,no\ncard,not_accepted\n2C,yes\n9D,no",
]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log(tmp_path, log, encoding):
    (file := tmp_path / "partie n°1.json").write_bytes(log.replace("\n", "\r\n").encode(encoding))
    assert load_layout(file) == Layout.parse(log) == CLEAN


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("card,Fehler\n10H,0\nQS,1", "under 'fehler' mean accepted"),
        ("card,verdict\n10H,yes\nQS,maybe", "row 3: 'maybe' is not a verdict"),
        ("card,verdict\n10H,yes\nQS,\n9D,no", "row 3: '' is not a verdict"),
        ("card,verdict\n10H,yes\n,no\n9D,no", "row 3: '' is not a card"),
        ("card,verdict\n10H,yes\n9D,no\nQX,no", "row 4: 'QX' is not a card"),
        ("card,Doesn't fit\n10H,no\nQS,yes", "mean accepted"),
        ("card,Result (0=ok)\n10H,0\nQS,1", "mean accepted"),
        ('card,verdict,note\n5H,yes,\n6C,yes,"red?\nKS,no,\n9D,yes,', "row 3: a stray"),
        ("card,accepted\n5H,\n6C,x\n9D,X", "a tick or a cross"),
        ("card,mistake\n5H,no\nKS,✗", "a tick or a cross"),
        ("card,my guess,actual,Right?\n5H,y,y,y\nKS,n,n,y\n6C,y,n,n", "could each be"),
        ("Starter: 5H\ncard,verdict\n6C,yes\nKS,no", "make it the first row"),
        ("turn,card,verdict\n1,5H,yes\n2;KS;no\n3,6C,yes", "row 3"),
        ("card,verdict\n5H,yes\n6C,yes\n,,KS,no", "row 4"),
        ("5X,\n6C,yes\nKS,no", "'5X' is not a card"),
        ("rank,suit,verdict\n5,hearts,yes\n14,spades,no", "'14 of spades' is not a card"),
        ("3,KS,no\n1,5H,yes\n2,6C,yes", "not in the order"),
        ("card,verdict\n,yes\n,no", "column of cards is empty"),
        ("Turn #,card,verdict\n2,10H,yes\n1,QS,no", "not in the order"),
        ("game,card,verdict\n1,10H,yes\n2,QS,yes", "more than one game"),
        ("['5H', '6D', '9D']", "square brackets mean refused"),
        ("card,verdict\nQX,yes\n10H,yes\n9D,no", "row 2: 'QX' is not a card"),
        ("QX,yes\n10H,yes\n9D,no", "'QX' is not a card"),
        ("card,verdict\n10H,yes\nJoker,no", "jokers are not used"),
        ("10H,yes,no\nQS,no,no", "could each be the verdict"),
        ("turn,card,verdict\n2,10H,yes\n1,QS,no", "not in the order of 'turn'"),
        ("card,verdict\n", "no plays"),
        ("turn,card\n1,5H", "no column holds the verdicts"),
        ("5H 6C 1 9D", "'1' is not a card"),
        ("5H, 6C, no, 9D", "'no' is not a card"),
        ("5H\n6C no\n9D", "not a"),
    ],
)
def test_a_log_that_is_in_doubt(log, message):
    with pytest.raises(EleusisError, match=message):
        Layout.parse(log)


def test_a_workbook(eleusis, folder):
    book = Workbook()
    book.active.append(["Notes on the 10H game"])
    sheet = book.create_sheet("Log")
    for row in (["Game"], [], [None, "Accepted", "Card"], [None, True, "10H"], [7, 1.0, "QS"]):
        sheet.append(row)
    for row in ([], [None, False, "2C"], [None, "yes", "9D"]):
        sheet.append(row)
    book.save("log.txt")
    assert json.loads(eleusis("judge", "true", "log.txt", "--json").out)["layout"] == str(CLEAN)
    (folder / "cut.xlsx").write_bytes((folder / "log.txt").read_bytes()[:900])
    assert "damaged" in eleusis("induce", "cut.xlsx").err
    book.copy_worksheet(sheet)
    book.save("two.xlsx")
    assert "#2 sheet 'Log Copy'" in eleusis("induce", "two.xlsx").err
    assert load_layout("two.xlsx", 2) == CLEAN


def test_a_record_as_a_layout(eleusis, folder):
    record = play_round("delfy", parse_rule("card is red"), ["random"])
    (folder / "one").write_text(write_records([record]), encoding="utf-16")
    assert load_layout("one") == record.layout
    two = ROOT / "tests" / "samples" / "record_format_1.json"
    assert "holds 2 rounds" in eleusis("induce", two).err
    assert json.loads(eleusis("judge", "true", f"{two}#2", "--json").out)["layout"] == str(
        load_layout(two, 2)
    )
    (folder / "cut").write_text(write_records([record])[:300])
    assert "cut short" in eleusis("induce", "cut").err


@pytest.mark.parametrize(
    "text",
    [
        "IF Last IS Heart THEN Card.Colour ≠ last.colour ELSE card.rank − 1 ≥ last.rank",
        "if\xa0last is “hearts”\nthen card.color != last.color\r\n"
        "else card.rank – 1 >= last.rank\n",
        "If last is hearts, then card.color != last.color. # so\x0b"
        "Otherwise, card.rank - 1 >= last.rank.",
        "“if last is hearts then card.color != last.color else card.rank - 1 >= last.rank”",
    ],
)
def test_a_rule_from_a_word_processor(text):
    clean = "if last is hearts then card.color != last.color else card.rank - 1 >= last.rank"
    assert str(parse_rule(text)) == clean


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (parse_rule, lambda: "true or " * 7000 + "true", "50,000"),
        (parse_rule, lambda: "not " * 101 + "true", "100"),
        (parse_rule, lambda: f"card.rank < {10**16}", "digits|large"),
        (parse_rule, lambda: "let x = 99999 * card.rank; let b = x * x; b * b > 1", "digits|large"),
        (parse_rule, lambda: "card is line[-101].suit", "100"),
        (parse_rule, lambda: "any(red in last 61)", "60"),
        (parse_rule, lambda: f"line repeats [{'red, ' * 50}black]", "50"),
        (
            parse_rule,
            lambda: "count(it.rank + card.rank == last.rank * starter.rank) > 1",
            "depends on too much",
        ),
        (
            parse_rule,
            lambda: "; ".join(f"sum(rank * card.rank + {n} in last 60) > 5" for n in range(400)),
            "20,000|too",
        ),
        (Layout.parse, lambda: "5H " * 100_001, "100,000 plays"),
        (Layout.parse, lambda: "#" * 10_000_001, "10 MB"),
        (Layout.parse, lambda: f"5H [({'6C ' * 53})]", "at most 52"),
        (Layout.parse, lambda: f"5H [{{{'6C ' * 1001}}}]", "at most 1,000"),
        (Layout.parse, lambda: "card,verdict\n" + "5H,yes\n" * 100_001, "100,000 rows"),
        (Layout.parse, lambda: "card,ok" + ",x" * 4000 + "\n5H,yes" * 1000, "3,000,000 cells"),
        (Layout.parse, lambda: "card,verdict\n5H,yes" + "\n" * 100_000, "100,000 rows"),
    ],
)
def test_a_limit(read, text, message):
    with pytest.raises(EleusisError, match=message):
        read(text())


def test_the_limits_of_files(eleusis, folder):
    (folder / "big").write_bytes(b" " * 30_000_001)
    for command in ("replay", "check", "induce"):
        assert "at most 30 MB" in eleusis(command, "big").err
    with ZipFile("packed.xlsx", "w", ZIP_DEFLATED) as packed:
        packed.write("big")
    assert "unpacks to at most" in eleusis("induce", "packed.xlsx").err
    with pytest.raises(EleusisError, match="1 to 1,000 followers"):
        play_round("delfy", load_rule("classic/suit_cycle"), ["random"] * 1001)


@pytest.mark.parametrize(
    "command", ["rules show classic/suit_cycle", "check true", "match dominoes --seed 1"]
)
@pytest.mark.slow
def test_a_narrow_windows_pipe(tmp_path, command):
    surroundings = os.environ | {"PYTHONIOENCODING": "cp1252", "COLUMNS": "30"}
    ran = subprocess.run(
        [*ELEUSIS, *command.split()], env=surroundings, cwd=tmp_path, capture_output=True
    )
    assert (ran.returncode, ran.stderr) == (0, b"") and b"?" not in ran.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix signals")
@pytest.mark.slow
def test_ctrl_c_and_a_closed_pipe():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*ELEUSIS, "play", "solo"], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130 and b"Traceback" not in process.stderr.read()
    with subprocess.Popen(
        [*ELEUSIS, "score", "delfy", "--tokens", "1,2", "--json"], **pipes
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""

"""Logs: every card is a play or is explained, and blocks of rows are games."""

import json

import pytest
from openpyxl import Workbook

from eleusis import EleusisError, Layout, load_layout

GAME = "7D 2S [JC] 4H"
FIRST, SECOND = "7D 2S [JC]", "QC [3S] 8H"
PLAYS = ["7D,yes", "2S,yes", "JC,no", "QC,yes", "3S,no", "8H,yes"]


def lines(text):
    return text.replace(" / ", "\n")


def with_column(title, values):
    rows = (f"{value},{play}" for value, play in zip(values.split(","), PLAYS, strict=True))
    return "\n".join([f"{title},card,accepted", *rows])


@pytest.mark.parametrize(
    "log",
    [
        # ranks and suits
        "value,suit,ok / 7,D,yes / 2,S,yes / J,C,no / 4,H,yes",
        "Suit;Number;Result / ♦;7,0;1 / ♠;2,0;1 / ♣;11,0;0 / ♥;4,0;1",
        "card,suit,accepted / 7,diamonds,y / two,spades,y / Jack,clubs,n / 4,hearts,y",
        "number,card_rank,card_suit,legal / 1,7.0,D,1.0 / 2,2.0,S,1.0 / 3,11.0,C,0.0 / 4,4.0,H,1.0",
        "number,card,suit,accepted / 1,7D,D,yes / 2,2S,S,yes / 3,JC,C,no / 4,4H,H,yes",
        "card,rank,suit,color,ok / 7D,7,D,red,1 / 2S,2,S,black,1 / JC,J,C,black,0 / 4H,4,H,red,1",
        "last rank,last suit,rank,suit,accepted / 7,D,2,S,yes / 2,S,J,C,no / 2,S,4,H,yes",
        "rank,suit,ok,guess / 7,D,right,suit / 2,S,right,suit / J,C,wrong, / 4,H,right,",
        "Card game,Tuesday / card,verdict / D7,yes / S2,yes / C11,no / H4,yes",
        # cards that are no plays
        "last card,card played,accepted / 7D,2S,yes / 2S,JC,no / 2S,4H,yes",
        "top card,my card,fits / 7D,2S,yes / 2S,JC,no / 2S,4H,yes",
        "card,played on,accepted / 2S,7D,yes / JC,2S,no / 4H,2S,yes",
        "previous,current,legal / 7D,2S,True / 2S,JC,False / JC,4H,True",
        "prev2,prev,card,ok / ,,7D, / ,7D,2S,yes / 7D,2S,JC,no / 7D,2S,4H,yes",
        "last card,next card,accepted / -,7D,starter / 7D,2S,yes / 2S,JC,no / 2S,4H,yes",
        "starter,card,accepted / 7D,2S,yes / 7D,JC,no / 7D,4H,yes",
        "main line,card,accepted / 7D,2S,yes / 7D 2S,JC,no / 7D 2S,4H,yes",
        "card,accepted,layout / 7D,yes,7D / 2S,yes,7D 2S / JC,no,7D 2S [JC] / 4H,yes,7D 2S [JC] 4H",
        "card,accepted,hand / 7D,, / 2S,yes,2S JC 4H / JC,no,JC 4H AS / 4H,yes,4H AS KD",
        "card,accepted,hand after,drawn / 7D,,, / 2S,yes,JC 4H, / JC,no,4H AS,AS / 4H,yes,AS,",
        "card,accepted,note / 7D,, / 2S,yes,after 7D / JC,no,try 9H? / 4H,yes,",
        "class,student,play,ok / 9C,S1,7D,yes / 9C,S2,2S,yes / 9C,S3,JC,no / 9C,S1,4H,yes",
        "card,symbol,accepted / 7D,7♦,yes / 2S,2♠,yes / JC,J♣,no / 4H,4♥,yes",
        "Eleusis with class 8C / card,accepted / 7D,yes / 2S,yes / JC,no / 4H,yes",
        "S1,7D,yes / S2,2S,yes / S3,JC,no / S1,4H,yes",
        # verdicts
        "main line length,card,ok / 1,7D,yes / 1,2S,yes / 2,JC,no / 1,4H,yes",
        "card,rejected? / 7D,FALSE / 2S,FALSE / JC,TRUE / 4H,FALSE",
        "card,is_wrong / 7D,0 / 2S,0 / JC,1 / 4H,0",
        "card;accepted / 7D;WAHR / 2S;WAHR / JC;FALSCH / 4H;WAHR",
        "card,line / 7D,main / 2S,main / JC,side / 4H,main",
        "accepted,7D / accepted,2S / refused,JC / accepted,4H",
        "Karte,Urteil / 7D,right / 2S,right / JC,wrong / 4H,right",
        "player,attempt,accepted / Ana,7D,yes / Ben,2S,yes / Ana,JC,no / Ben,4H,yes",
        # other shapes
        "card,7D,2S,JC,4H / accepted,yes,yes,no,yes",
        "7D,2S,JC,4H / ✓,✓,✗,✓",
        "1. 7D: yes / 2. 2S: yes / 3. JC: no / 4. 4H: yes",
        "7D - yes / 2S - yes / JC - no / 4H - yes",
        "Turn  Card played    Accepted / 1     7 of diamonds / 2     2 of spades    yes / "
        "3     jack of clubs  no / 4     4 of hearts    yes",
        "  card   legal / 0   7D    True / 1   2S    True / 2   JC   False / 3   4H    True",
        "```csv / card,ok / **7D**,yes / **2S**,yes / **JC**,no / **4H**,Yes. / ```",
    ],
)
def test_a_log(log):
    assert str(Layout.parse(lines(log))) == GAME


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("last card,card,ok / 7D,2S,yes / 9S,JC,no", "row 3: 'last card' is 9S, but .* is 2S"),
        ("last card,card,ok / 7D,2S,no / 2S,JC,no", "row 3: 'last card' is 2S, but .* is 7D"),
        ("line,card,ok / 7D 9H,2S,yes / 7D 9H 2S,JC,no", "row 2: 9H under 'line' has not been"),
        ("card,ok,side line / 7D,yes, / 2S,yes,JC", "row 3: JC under 'side line' has not been"),
        ("card,ok,extra / 7D,yes, / 2S,yes,JC", "row 3: is JC under 'extra' a play"),
        ("card,ok / 7D,yes / 2S,yes,JC", "row 3: is JC under a column with no heading"),
        ("card,ok,card 2,ok 2 / 7D,yes,QC,yes / 2S,yes,3S,no", "could each be|is QC under"),
        ("7D,0 / 2S,0 / JC,1", "row 1: does '0' mean that the starter was refused"),
        ("card,fails to fit / 7D,no / JC,yes", "under 'fails to fit' mean accepted"),
        ("card,prediction,correct / 7D,in,yes / JC,out,yes", "could each be the verdict"),
        ("card,prediction,result / 7D,in,correct / JC,out,correct", "could each be the verdict"),
        ("card,call,outcome / 7D,yes,right / JC,no,right", "could each be the verdict"),
        ("card,note,n,accepted / 7D,a,b,1,yes / JC,c,d,1,no", "could each be the verdict"),
        ("card,value,suit,ok / 7,7,D,yes / K,10,S,no", "could each be the card"),
        ("7D,2S,yes / 2S,JC,no / 2S,4H,yes", "could each be the card"),
        (
            "card,ok,hand / 7D,, / 2S,y,2S JC / JC,n,JC 4H / 4H,y,AS KD / KD,n,KD AS / AS,y,AS",
            "row 5: 4H was played, but is not under 'hand'",
        ),
        ("First card: 7D / card,ok / 2S,yes / JC,no", "row 1: 7D stands before the plays"),
        ("7D /  / card,ok / 2S,yes / JC,no", "row 1: 7D stands before the plays"),
        ("card,ok / 7D,yes / 2S,yes / then JC was refused,", "row 4"),
        ("class,play,ok / 8C,D7x,yes / 8C,S2,yes", "row 2: 'D7x' is not a card"),
        ("class,play,ok / 8C,D7x,yes", "row 2: 'D7x' is not a card"),
        ("value,suit,ok / 7,D,yes / 2.5,S,yes", "row 3: '2.5 of s' is not a card"),
        ("card,rank,suit,ok / 7D,7,D,yes / 2S,3,S,yes", "could each be the card"),
        ("round,card,ok / 2,7D,yes / 3,2S,yes / 1,JC,no", "not in the order of 'round'"),
        ("Zug,card,ok / 3,7D,yes / 2,2S,yes / 1,JC,no", "not in the order of 'zug'"),
        ("time,card,ok / 10:05,7D,yes / 10:02,2S,yes", "not in the order of 'time'"),
    ],
)
def test_a_log_in_doubt(log, message):
    with pytest.raises(EleusisError, match=message):
        Layout.parse(lines(log))


@pytest.mark.parametrize(
    "log",
    [
        *(
            with_column(title, "1,1,1,2,2,2")
            for title in ("game", "Round #", "match_id", "session", "trial", "hand", "Runde", "")
        ),
        with_column("episode", "0,0,0,1,1,1"),
        with_column("round", "A,,,B,,"),
        with_column("", "Game 1,,,Game 2,,"),
        with_column("dealer", "Ana,Ana,Ana,Ben,Ben,Ben"),
        with_column("team", "Owls,Owls,Owls,Bees,Bees,Bees"),
        with_column("class", "8C,8C,8C,9D,9D,9D"),
        with_column("rule", "red,red,red,odd,odd,odd"),
        with_column("date", "3/5/26,3/5/26,3/5/26,4/5/26,4/5/26,4/5/26"),
        with_column("Timestamp", ",".join(f"2026-05-0{3 + n // 3} 10:0{n}:00" for n in range(6))),
        with_column("turn", "1,2,3,1,2,3"),
        with_column("Zug", "0,1,2,0,1,2"),
        "\n".join(["card,ok", *PLAYS[:3], "", "card,ok", *PLAYS[3:]]),
        "\n".join(["Game 1", "card,ok", *PLAYS[:3], "Game 2", *PLAYS[3:]]),
        lines("n,card,ok / ,7D,y / ,2S,y / ,JC,n / Friday / ,QC,y / ,3S,n / ,8H,y"),
        lines("card,ok / 7D,starter / 2S,y / JC,n / QC,starter / 3S,n / 8H,y"),
        lines("table,card,ok / 1,7D,y / 2,QC,y / 1,2S,y / 1,JC,n / 2,3S,n / 2,8H,y"),
        lines("starter,card,ok / 7D,2S,y / 7D,JC,n / QC,3S,n / QC,8H,y"),
        lines("game,last card,card,ok / 1,7D,2S,y / 1,2S,JC,n / 2,QC,3S,n / 2,QC,8H,y"),
        lines("1,7D,yes / 1,2S,yes / 1,JC,no / 2,QC,yes / 2,3S,no / 2,8H,yes"),
        lines("game,main,side / 1,7D, / 1,2S,JC / 2,QC,3S / 2,8H,"),
        f"{FIRST}  # rule 1\n{SECOND}  # rule 2",
        f"# Game 1\n{FIRST}\n# Game 2\n{SECOND}",
        lines("main,side / 7D, / 2S,JC /  / main,side / QC,3S / 8H,"),
        lines("main,7D,2S / side,,JC /  / main,QC,8H / side,3S,"),
    ],
)
def test_two_games(tmp_path, log):
    (file := tmp_path / "log.csv").write_text(log, encoding="utf-8")
    with pytest.raises(EleusisError, match=r"more than one game .* as in .*log\.csv#1"):
        load_layout(file)
    assert [str(load_layout(file, number)) for number in (1, 2)] == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("title", "values"),
    [
        ("round", "1,2,3,4,5,6"),
        ("round", ",1,2,3,4,5"),
        ("game", "4,4,4,4,4,4"),
        ("", "0,1,2,3,4,5"),
        ("turn", "1,1,2,2,3,3"),
        ("team", "Owls,Bees,Owls,Bees,Owls,Bees"),
        ("player", "dealer,Ana,Ana,Ben,Cy,Dee"),
        ("seat", "1,2,3,1,2,3"),
        ("cards in hand", "9,9,9,8,8,8"),
        ("stage", "hands,hands,hands,piles,piles,piles"),
        ("mistakes", "0,0,1,1,2,2"),
        ("score", "0,0,0,1,1,1"),
        ("my rule", "red,red,red,odd,odd,odd"),
        ("Bemerkung", "hm,,,aha,,"),
        ("date", ",".join(f"2026-05-03 10:0{n // 2}" for n in range(6))),
        ("time", "3s,3s,3s,5s,5s,5s"),
    ],
)
def test_a_column_that_parts_no_games(title, values):
    assert str(Layout.parse(with_column(title, values))) == f"{FIRST} {SECOND}"


def test_a_last_block_may_have_one_row():
    with pytest.raises(EleusisError, match="more than one game"):
        Layout.parse(with_column("week", "1,1,1,1,1,2"))


def test_a_dealer_who_deals_again_deals_a_new_game(tmp_path):
    (file := tmp_path / "log").write_text(with_column("dealer", "Ana,Ana,Ben,Ben,Ana,Ana"))
    assert str(load_layout(file, 3)) == "[3S] 8H"


def test_every_command_takes_the_choice_of_a_game(eleusis, folder):
    (folder / "log.csv").write_text(log := with_column("round", "7,7,7,8,8,8"))
    refusal = eleusis("judge", "true", "log.csv")
    assert refusal.code == 2 and "(#1 round '7', #2 round '8')" in refusal.err
    assert json.loads(eleusis("judge", "true", "log.csv#2", "--json").out)["layout"] == SECOND
    assert "main   Q♣   8♥" in eleusis("induce", "log.csv#2", "--learner", "random").out
    compared = eleusis("compare", "true", "card is red", "--after", "log.csv#2", "--json")
    assert json.loads(compared.out)["layout"] == SECOND
    assert "has no round 3: it holds 2" in eleusis("judge", "true", "log.csv#3").err
    assert "cannot read lag.csv:" in eleusis("judge", "true", "lag.csv#1").err
    assert "save it as a file and choose one" in eleusis("judge", "true", "-", typed=log).err
    assert (
        json.loads(eleusis("judge", "--json", "true", "--", "-#2", typed=log).out)["layout"]
        == SECOND
    )


def test_the_sheets_of_a_workbook(tmp_path):
    book = Workbook()
    sheets = {
        "Read me": [["Write 7C for the seven of clubs"], ["7C", 1]],
        "Cards": [["AC"], ["2C"], ["3C"]],
        "Blank": [["turn", "card", "accepted"], [1], [2]],
        "Log": [["card", "accepted"], ["7D", True], ["2S", True], ["JC", False]],
        "Board": [["main", "QC", "8H"], ["side", "3S"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := tmp_path / "games.xlsx")
    with pytest.raises(EleusisError, match=r"\(#1 sheet 'Log', #2 sheet 'Board'\)"):
        load_layout(file)
    assert [str(load_layout(file, number)) for number in (1, 2)] == [FIRST, SECOND]
    book["Log"].append(["9Z", True])
    book.save(file)
    with pytest.raises(EleusisError, match="sheet 'Log': row 5: '9Z' is not a card"):
        load_layout(file)

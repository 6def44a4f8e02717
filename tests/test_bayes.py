"""What `bayes` is meant to do."""

from random import Random

import pytest

from eleusis import Card, Layout, compare, make_learner, parse_rule, play_round
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.analysis.wording import worded
from eleusis.grammar.cards import DECK
from eleusis.grammar.events import NoPlay, Refused
from eleusis.grammar.language.parser import parse
from eleusis.inducer.bayes import cache
from eleusis.inducer.bayes.nearest import is_worth_showing, what_matters
from eleusis.support.progress import listening, stages

# It is none of the common rules, so only the wide search finds it.
RARE = (
    "let points = {A: 11, face: 10, else: rank};"
    "if last.points + line[-2].points >= 15 then card is red else card is black"
)


def played(text, plays, seed=0):
    *_, layout = random_turns(parse_rule(text), Random(seed), plays)
    return layout


def dealt_by(verdict, plays, seed=0):
    """Random cards, judged by a function of the card, the line and a random number."""
    rng, layout = Random(seed), Layout.parse("5H")
    for _ in range(plays):
        card = rng.choice(DECK)
        layout = layout.play(card, verdict(card, layout.line, rng.random()))
    return layout


def finds(text, layout, learner=None):
    (best,) = (learner or make_learner("bayes")).hypotheses(layout, 1)
    return best.probability > 0 and compare(parse_rule(text), best.rule, layout).verdict == "equal"


def cards(names):
    return [Card.parse(name) for name in names.split()]


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "card.parity == line[-2].parity or card is hearts",
        "line repeats [red, black, black, red, black] from starter",
        "card.color == last.color unless run(color) is odd",
        "if count(red in last 3) >= 2 then card.rank > 7 else card.rank <= 7",
        "(sum(rank) + card.rank) mod 3 == 0",
        "card is {clubs: red, diamonds: odd, hearts: face, spades: spades}[last]",
        "card.rank in {A, 3, 4, 8, 10, K}",
        "if last is red then card is odd else if last is even then card is S else card.rank > 7",
        "count(card.color == last.color, card.suit == last.suit, card.parity == last.parity) == 1",
        "aces high; if card.rank > line[-2].rank then card is red else card is black",
        "let pips = {face: 10, else: rank}; card.pips + last.pips in {9..14}",
        "if last in {2, 3, 7, 8, J, K} then card.suit == last.suit else card is odd",
        "card in {A, 4, 6, 9, 10, Q} xor last in {A, 4, 6, 9, 10, Q}",
        "card.color != latest(card.parity).color",
        RARE,
    ],
)
def test_rules_of_each_kind_are_found(text):
    options = {"turns": 70, "guesses": False}
    assert finds(text, play_round("solo", parse_rule(text), ["bayes"], options=options).layout)


@pytest.mark.parametrize(
    ("derived", "said"),
    [
        ("card.height > last.height", "aces high; card.rank > last.rank"),
        (
            "card.height in {10..14} and last is red",
            "aces high; card.rank in {10..A} and last is red",
        ),
        # With aces high, the ace would turn even.
        (
            "card.height > last.height and card is odd",
            "let height = {A: 14, else: rank}; card.height > last.height and card is odd",
        ),
        ("not (card is face xor last is face)", "(card is face) == (last is face)"),
        ("if last is red then true else card is odd", "if last is black then card is odd"),
        ("if card is ace then true else last is odd", "card is ace or last is odd"),
        ("if last is red then card is odd else false", "last is red and card is odd"),
        # An unknown condition accepts, where `and` might refuse.
        ("if line[-2] is red then card is odd else false", None),
        (
            "card is red or last.rank in {0, 1, 2, 3, 7, 12}",
            "card is red or last.rank in {A..3, 7, Q}",
        ),
        (
            "[card is red, card is odd, card is red][(position - 1) mod 3 + 1]",
            "line repeats [red, odd, red] from starter",
        ),
    ],
)
def test_rules_are_worded_as_a_dealer_would(derived, said):
    assert str(worded(parse(derived))) == (said or derived)


@pytest.mark.slow
def test_an_opening_that_goes_its_own_way_does_not_hide_the_rule():
    def verdict(card, line, _):
        return card.suit == line[-3 if len(line) >= 3 else -1].suit or card.rank > 10

    layout = dealt_by(verdict, 60, seed=2)
    plain = "card.suit == line[-3].suit or card is face"
    assert parse_rule(plain).contradictions(layout) and finds(plain, layout)
    assert not make_learner("bayes").hypotheses(layout, 1)[0].rule.contradictions(layout)


@pytest.mark.slow
def test_on_a_short_line_rules_that_look_past_its_start_do_not_crowd_out_the_secret():
    layout = Layout.parse(
        "QC JH [2S 7H 9C KC 4D AC 8S 4H 6D 3H AC 8C QH 5S 2D 4H 3H 4D JD 6S 4C] 10C"
        " [2C QH 7D JS AC]"
        " 8H [7D 8C QS 3C 6S 9C KS QH 7H AH 4C KC 6S 10H 2C 9S 7C 9S JH QS 6S 4C 4H 10C 7D]"
        " 5S [10H 3D 4C JD 6H]"
    )
    assert finds("card.rank mod 13 == sum(rank in last 2) mod 13", layout)


@pytest.mark.slow
def test_it_plays_towards_a_case_that_it_has_never_seen():
    # No king has been last. To get one there, it must first climb from the 7 to the 10.
    secret = parse_rule("(card.rank - last.rank) mod 13 in {1..3}")
    rng, layout = Random(0), Layout.parse("5H")
    while len(layout) < 90 or layout.line[-1].rank != 7:
        card = rng.choice([card for card in DECK if card.rank != 13])
        layout = layout.play(card, secret.accepts(card, layout))
    hand = cards("8C 9D 10S KH 2C")
    layout = layout.play(hand[3], False)
    assert make_learner("bayes").choose(layout, hand) == hand[2]


@pytest.mark.slow
def test_when_it_is_sure_it_tries_the_card_that_it_never_has():
    rng, layout = Random(0), Layout.parse("5H")
    for card in rng.choices([card for card in DECK if card.rank != 8], k=60):
        layout = layout.play(card, card.color != layout.line[-1].color)
    assert make_learner("bayes").choose(layout, cards("3C 3H 8C 8H QC QH")).rank == 8


@pytest.mark.slow
def test_a_rare_rule_is_found_through_slips():
    secret = parse_rule(RARE)

    def verdict(card, line, chance):
        return secret.accepts(card, Layout.parse(" ".join(map(str, line)))) != (chance < 0.04)

    layout = dealt_by(verdict, 120)
    assert len(secret.contradictions(layout)) >= 3
    assert finds(RARE, layout, make_learner("bayes", noise=0.04))


@pytest.mark.slow
@pytest.mark.parametrize("refusal", ["string", "no-play"])
def test_a_rare_rule_is_found_from_strings_or_no_plays_alone(refusal):
    secret, rng, layout = parse_rule(RARE), Random(1), Layout.parse("5H 6C")
    for _ in range(120):
        fits = secret.playable(layout)
        wrong = [card for card in DECK if card not in fits]
        if rng.random() < 0.4:  # or the verdicts would simply take turns
            layout = layout.play(rng.choice(fits), True)
        elif refusal == "string":
            first = rng.choice(fits)
            after = layout.play(first, True)
            second = rng.choice([card for card in DECK if not secret.accepts(card, after)])
            layout = layout.add(Refused((first, second)))
        else:
            layout = layout.add(NoPlay(tuple(rng.sample(wrong, 3))))
    assert finds(RARE, layout)


@pytest.mark.slow
def test_a_rare_rule_can_be_ruled_out():
    layout = played(RARE, 64)
    assert finds(RARE, layout)
    assert not finds(RARE, layout, make_learner("bayes").ruling_out(parse_rule(RARE), layout))


@pytest.mark.slow
def test_on_a_long_layout_the_late_plays_count_too():
    text = "card.color != last.color or card is 7"
    rng, layout = Random(0), Layout.parse("5H")
    for pack in ([card for card in DECK if card.rank != 7], DECK):
        for card in rng.choices(pack, k=300):
            layout = layout.play(card, parse_rule(text).accepts(card, layout))
    assert finds(text, layout)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_where_no_rule_comes_near_it_says_what_matters(seed):
    def verdict(card, line, chance):
        return chance < (0.75 if (card.color == "red") == (line[-1].rank > 7) else 0.25)

    layout = dealt_by(verdict, 300, seed)
    (nearest,) = make_learner("bayes").hypotheses(layout, 1)
    assert nearest.probability == 0 and not is_worth_showing(nearest.rule, layout)
    assert what_matters(layout) == (
        "What matters: the colour of the card and the rank of the last card."
        " There is no sign that suits do."
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_in_lawless_verdicts_it_sees_nothing(seed):
    layout = dealt_by(lambda card, line, chance: chance < 0.5, 60, seed)
    assert what_matters(layout).startswith("Nothing")
    for hypothesis in make_learner("bayes").hypotheses(layout, 1):
        assert hypothesis.probability or not is_worth_showing(hypothesis.rule, layout)


def test_slow_work_reports_to_whoever_listens():
    heard = []
    with listening(lambda *stage: heard.append(stage)), stages("Building", 3) as done:
        for _ in range(4):  # more than were expected
            done()
    assert [stage[1] for stage in heard] == [0, 1, 2, 2, 2, 3]


def test_wordings_that_behave_alike_are_one_hypothesis():
    layout = played("card.color != last.color", 14)
    first, *others = make_learner("bayes").hypotheses(layout, 5)
    assert str(first.rule) == "card.color != last.color" and first.probability > 0.8
    assert all(compare(first.rule, h.rule, layout).verdict == "different" for h in others)


def test_it_chooses_the_card_that_parts_the_rivals():
    layout = Layout.parse("5H 9H [3S] 2H [KC] JH [7S 4C] 8H")
    hand = [Card.parse(name) for name in ("6H", "6S", "6D")]
    assert str(make_learner("bayes").choose(layout, hand)) == "6D"


@pytest.mark.slow
def test_with_noise_it_survives_a_slip_and_names_it():
    layout = played("card.parity != last.parity", 20)
    fitting = parse_rule("card.parity != last.parity").playable(layout)[0]
    layout = layout.play(fitting, False).play(fitting, False).play(fitting, True)
    (best,) = make_learner("bayes", noise=0.05).hypotheses(layout, 1)
    assert str(best.rule) == "card.parity != last.parity" and best.probability > 0.5
    assert [fault.number for fault in best.rule.contradictions(layout)] == [22, 23]
    assert make_learner("bayes").hypotheses(layout, 1)[0].probability == 0


@pytest.mark.slow
def test_with_noise_a_long_layout_may_hold_many_slips():
    # Six slips: more than the sieve allows for on a short layout.
    secret = parse_rule("card.rank > last.rank")
    rng, layout = Random(0), Layout.parse("5H")
    for play in range(70):
        card = rng.choice(DECK)
        layout = layout.play(card, secret.accepts(card, layout) != (play % 12 == 0))
    (best,) = make_learner("bayes", noise=0.05).hypotheses(layout, 1)
    assert compare(secret, best.rule, layout).verdict == "equal" and best.probability > 0.5


def test_a_rule_that_is_ruled_out_stays_out_in_any_wording():
    layout = played("card is red", 60)
    wiser = make_learner("bayes").ruling_out(parse_rule("card is not black"), layout)
    assert "card is red" not in [str(h.rule) for h in wiser.hypotheses(layout, 3)]


@pytest.mark.slow
@pytest.mark.parametrize("plays", [50, 70])
def test_lawless_verdicts_are_none_of_its_rules(plays):
    rng, layout = Random(1), Layout()
    for _ in range(plays):
        layout = layout.play(rng.choice(DECK), not layout or rng.random() < 0.5)
    found = make_learner("bayes").hypotheses(layout, 5)
    assert found and sum(hypothesis.probability for hypothesis in found) < 0.1
    assert all(0.1 < chance < 0.9 for chance in make_learner("bayes").predict(layout, DECK))


def test_the_cache_rebuilds_when_stale_damaged_or_unwritable(tmp_path, monkeypatch):
    builds = []

    def load():
        return cache.cached("thing", lambda: builds.append(1) or "built")

    monkeypatch.setenv("ELEUSIS_CACHE", str(tmp_path))
    assert (load(), load(), len(builds)) == ("built", "built", 1)
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-3])
    assert (load(), load(), len(builds)) == ("built", "built", 2)
    monkeypatch.setattr(cache, "_source", lambda: b"a newer grammar")
    assert (load(), load(), len(builds)) == ("built", "built", 3)
    monkeypatch.setenv("ELEUSIS_CACHE", str(stored / "under a file"))
    assert (load(), len(builds)) == ("built", 4)

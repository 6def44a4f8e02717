"""`demo`, `play` and `match`."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Option

from ..experiments.rounds import Seated, Watcher, distinct, match_seatings, run_round
from ..grammar.errors import EleusisError, unknown
from ..grammar.events import Accepted
from ..grammar.files import is_file, write_file
from ..grammar.library import find_rule
from ..grammar.rule import Rule
from ..inducer.learner import Learner
from ..inducer.learners import LEARNERS, make_learner
from ..oracle.card_round import Options
from ..oracle.dealer import draw_secrets, warning_for
from ..oracle.game import derived_seed
from ..oracle.games import game_named
from ..oracle.moves import Call, Move, Play
from ..oracle.records import Record, records_json, totals, write_records
from ..oracle.views import CardView, DelfyView, SoloView, View
from .arguments import (
    GameArgument,
    Hand,
    Json,
    Ledger,
    Level,
    Penalty,
    Seed,
    Turns,
    check_folder_of,
    solo_options,
    words,
)
from .beliefs import say_history
from .output import heading, say, say_json, say_rows, warn, working
from .person import Person, ask_for_secret
from .table import card_text, draw_finished, say_ending

YOU = "you"

HiddenSeed = Annotated[
    int | None, Option("--seed", help="Repeats a game. By default it is new, and shown at the end.")
]
Rules = Annotated[str, Option(help="The library rules that a computer deals, as in 'classic/*'.")]
Unfair = Annotated[bool, Option("--unfair", help="Let a computer deal unfair rules too.")]
Hint = Annotated[bool, Option("--hint", help="Give the rule's hint before play.")]
Save = Annotated[Path | None, Option(help="Write the record here, for eleusis replay.")]


def demo(seed: Seed = 0) -> None:
    """Watch learners play a round of Eleusis and one of Delfy.

    Example: eleusis demo --seed 7
    """
    rules = draw_secrets(seed, "classic")
    for game in ("eleusis", "delfy"):
        heading(f"{game.capitalize()}: the learners bayes, tree and random")
        say(game_named(game).how({}))
        say()
        learners = ["bayes", "tree", "random"]
        _round(game, next(rules), "dealer", learners, derived_seed(seed, game), {})
    say()
    say("Next: eleusis play eleusis, eleusis rules, or eleusis --help")


def play(
    game: GameArgument,
    role: Annotated[str, Option("--as", help="player or dealer.")] = "player",
    against: Annotated[
        str | None,
        Option(help="The learners at the table (bayes,tree); in solo, the one you deal to."),
    ] = None,
    rule: Annotated[str | None, Option(help="The secret, if not drawn or typed in.")] = None,
    rules: Rules = "*",
    level: Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: Ledger = False,
    hand: Hand = None,
    turns: Turns = None,
    penalty: Penalty = None,
    seed: HiddenSeed = None,
    save: Save = None,
) -> None:
    """Play a round against learners, or deal it. Type quit to leave.

    \b
    Examples:
      eleusis play eleusis --level easy --hint
      eleusis play solo --hand any
      eleusis play delfy --as dealer --rule 'card.suit != last.suit'
    """
    if role not in ("player", "dealer"):
        raise unknown("role", role, ("player", "dealer"))
    game = game_named(game).name
    options = _options(game, hint, ledger, solo_options(hand, turns, penalty))
    if against is None:
        against = "bayes" * (role == "dealer") if game == "solo" else "bayes,tree"
    players = [YOU] * (role == "player") + _people(against, may_be_you=False)
    game_named(game).pack(len(players))
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    if rule is not None:
        secret = _given_secret(rule, to_dealer=role == "dealer")
    else:
        drawn = draw_secrets(seed, rules, level, unfair)
        secret = ask_for_secret() if role == "dealer" else next(drawn)
    say(game_named(game).how(options))
    record = _round(game, secret, YOU if role == "dealer" else "dealer", players, seed, options)
    _close([record], seed, save)


def match(
    game: GameArgument,
    players: Annotated[
        str, Option(help="Everyone at the table: learners, and me for yourself.")
    ] = "bayes,tree,random",
    rules: Rules = "*",
    level: Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: Ledger = False,
    seed: HiddenSeed = None,
    save: Save = None,
    as_json: Json = False,
) -> None:
    """Play a full match, in which everyone deals once.

    Example: eleusis match delfy --players bayes,tree,random --seed 1 --save match.json
    """
    game, options = game_named(game).name, _options(game, hint, ledger, {})
    if game == "solo":
        raise EleusisError("solo has no matches; try eleusis play solo or eleusis benchmark")
    people = _people(players, may_be_you=not as_json)
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    drawn = draw_secrets(seed, rules, level, unfair)
    records: list[Record] = []
    if YOU in people:
        say(game_named(game).how(options))
    for number, (dealer, seated) in enumerate(match_seatings(game, people, seed), 1):
        title = f"Round {number} of {len(people)}, dealt by {dealer}"
        secret = None if dealer == YOU else next(drawn)
        round_seed = derived_seed(seed, "round", number)
        if secret and as_json:
            with working(title):
                table = _table(seated, round_seed)
                records.append(run_round(game, secret, dealer, table, round_seed, options))
        else:
            heading(title)
            secret = secret or ask_for_secret()
            records.append(_round(game, secret, dealer, seated, round_seed, options, history=False))
        if save:  # after every round, so that leaving loses none
            write_file(save, write_records(records))
    scores = [totals(records)[name] for name in people]
    if as_json:
        say_json({"totals": scores, "people": people, "seed": seed, **records_json(records)})
    else:
        say_totals(dict(zip(people, scores, strict=True)))
        _close(records, seed, save)


def say_totals(scores: Mapping[str, int]) -> None:
    heading("Match")
    best = max(scores.values())
    outcome = "wins" if list(scores.values()).count(best) == 1 else "ties"
    rows = [(name, total, outcome * (total == best)) for name, total in scores.items()]
    say_rows(rows, ("", "total", ""), [1])


def _options(game: str, hint: bool, ledger: bool, solo: Options) -> Options:
    given, known = {"hint": hint, **solo} | ({"ledger": True} if ledger else {}), game_named(game)
    for name in given.keys() - dict(known.defaults).keys():
        raise EleusisError(f"--{name} is an option of {'solo' if name in solo else 'delfy'} only")
    return known.settled(given)


def _people(given: str, may_be_you: bool) -> list[str]:
    names = [YOU if name == "me" else name for name in words(given.lower())]
    if names.count(YOU) > may_be_you:
        raise EleusisError("me can be listed once, in a match, and not with --json")
    for name in names:
        if name not in (*LEARNERS, YOU):
            raise unknown("learner", name, LEARNERS)
    return distinct(names)


def _given_secret(given: str, to_dealer: bool) -> Rule:
    secret = find_rule(given)
    if warning := warning_for(secret):
        warn(warning if to_dealer else "This rule can leave fewer cards playable than is fair.")
    return secret


def _check_save(path: Path | None) -> None:
    if path:
        check_folder_of(path)
        if is_file(path):
            raise EleusisError(f"{path} already exists; choose another name, or remove it")


def _table(names: Sequence[str], seed: int) -> dict[str, Seated]:
    return {
        name: Person(names)
        if name == YOU
        else make_learner(name.split()[0], derived_seed(seed, "seat", seat))
        for seat, name in enumerate(names)
    }


def _round(
    game: str,
    secret: Rule,
    dealer: str,
    players: Sequence[str],
    seed: int,
    options: Options,
    history: bool = True,
) -> Record:
    table, options = _table(players, seed), {**options, "guesses": True}
    if YOU in players:
        if options.get("hint") and not secret.header.hint:
            say("This rule has no hint.")
        record = run_round(game, secret, dealer, table, seed, options, commentary(players))
    else:
        with working("The learners are playing"):
            record = run_round(game, secret, dealer, table, seed, options)
        draw_finished(record)
        learners = {name: who for name, who in table.items() if isinstance(who, Learner)}
        say_history(record.layout, learners if history else {})
    say_ending(record)
    return record


def commentary(names: Sequence[str]) -> Watcher:
    def tell(seat: int, move: Move, view: View) -> None:
        assert isinstance(view, CardView)
        event = view.layout.events[-1]
        card = card_text(event.card if isinstance(event, Accepted) else event.cards[0])
        verdict = "accepted" if isinstance(event, Accepted) else "refused"
        if isinstance(move, Play):
            say(Text.assemble(f"{names[seat]} played ", card, f": {verdict}"))
            if isinstance(view, SoloView) and move.guess:
                right = move.guess not in view.wrong_guesses[-1:]
                say(f"The guess {move.guess} is {'right' if right else 'wrong'}.")
        elif isinstance(move, Call) and isinstance(view, DelfyView):
            placed = len(view.to_move) == len(names) or not view.cards_left
            calls = zip(names, view.last_calls, strict=False)
            right = [name for name, call in calls if call == isinstance(event, Accepted)]
            if placed:
                say(Text.assemble(card, f" was {verdict}. Right: {', '.join(right) or 'nobody'}"))

    return tell


def _close(records: Sequence[Record], seed: int, save: Path | None) -> None:
    say()
    if save:
        write_file(save, write_records(records))
        say(f"The record is in {save}.")
    say(f"The seed was {seed}.")

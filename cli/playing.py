"""`demo`, `play` and `match`."""

import secrets
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from ..experiments.rounds import Seated, distinct, match_seatings, run_round
from ..grammar.language.english import listed
from ..grammar.library import find_rule
from ..grammar.rule import Rule
from ..inducer.players.learner_player import LearnerPlayer
from ..inducer.registry import PLAYERS, make_player
from ..oracle.dealer import draw_secrets, warning_for
from ..oracle.game import Options
from ..oracle.games import GAMES, game_named, has_secret
from ..oracle.record_files import records_json, write_records
from ..oracle.records import Record, totals
from ..support.errors import EleusisError, unknown
from ..support.files import is_file, write_file
from ..support.seeds import derived_seed
from .arguments import (
    GameArgument,
    Hand,
    Json,
    Ledger,
    Level,
    Penalty,
    Seed,
    Short,
    Turns,
    check_folder_of,
    solo_options,
    words,
)
from .beliefs import say_history
from .output import heading, say, say_json, warn, working
from .person import Left, Person, ask_for_secret
from .table import draw_table, say_ending, say_news, say_totals, view_after

YOU = "you"
LEFT = "\nYou left the table before the round ended."
USUAL_RIVALS = ("bayes", "tree", "sparc", "random")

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
        _round(game, next(rules), "dealer", learners, derived_seed(seed, game), _options(game, {}))
    say()
    say("Next: eleusis play eleusis, eleusis rules, or eleusis --help")


def play(
    game: GameArgument,
    role: Annotated[str, Option("--as", help="player or dealer.")] = "player",
    against: Annotated[
        str | None,
        Option(
            help="The others at the table, such as bayes,tree; at dominoes, sensible or random."
        ),
    ] = None,
    rule: Annotated[str | None, Option(help="The secret, if not drawn or typed in.")] = None,
    rules: Rules = "*",
    level: Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: Ledger = False,
    short: Short = False,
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
      eleusis play dominoes-blind
      eleusis play delfy --as dealer --rule 'card.suit != last.suit'
    """
    if role not in ("player", "dealer"):
        raise unknown("role", role, ("player", "dealer"))
    game = game_named(game).name
    flags = {"hint": hint, "ledger": ledger, "short": short}
    options = _options(game, flags | solo_options(hand, turns, penalty))
    if not has_secret(game) and (role == "dealer" or rule or level):
        raise EleusisError(f"{game} has no dealer and no secret rule")
    if against is None:
        against = _rivals(game, GAMES[game].usual_seats - (role == "player"))
    players = [YOU] * (role == "player") + _people(against, may_be_you=False)
    game_named(game).pack(len(players))
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    try:
        if not has_secret(game):
            secret = None
        elif rule is not None:
            secret = _given_secret(rule, game, to_dealer=role == "dealer")
        else:
            drawn = draw_secrets(seed, rules, level, unfair, game)
            secret = ask_for_secret(game) if role == "dealer" else next(drawn)
        say(game_named(game).how(options))
        record = _round(game, secret, YOU if role == "dealer" else "dealer", players, seed, options)
    except Left:
        warn(LEFT)
        raise
    if save:
        write_file(save, write_records([record]))
    _close(seed, save)


def match(
    game: GameArgument,
    players: Annotated[
        str | None, Option(help="Everyone at the table, such as me,bayes,tree. You are me.")
    ] = None,
    rules: Rules = "*",
    level: Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: Ledger = False,
    short: Short = False,
    seed: HiddenSeed = None,
    save: Save = None,
    as_json: Json = False,
) -> None:
    """Play a full match, in which everyone deals once; at dominoes, to 100 points.

    Example: eleusis match delfy --players bayes,tree,random --seed 1 --save match.json
    """
    game = game_named(game).name
    options = _options(game, {"hint": hint, "ledger": ledger, "short": short})
    if game == "solo":
        raise EleusisError("solo has no matches; try eleusis play solo or eleusis benchmark")
    people = _people(players or _rivals(game, GAMES[game].usual_seats), not as_json)
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    drawn = draw_secrets(seed, rules, level, unfair, game)
    records: list[Record] = []
    if YOU in people:
        say(game_named(game).how(options))
    try:
        for number, (dealer, seated) in enumerate(match_seatings(game, people, seed, records), 1):
            title = f"Round {number}" + f" of {len(people)}, dealt by {dealer}" * bool(dealer)
            secret = next(drawn) if dealer not in ("", YOU) else None
            own_seed = derived_seed(seed, "round", number)
            if as_json:
                with working(title):
                    table = _table(seated, own_seed)
                    records.append(run_round(game, secret, dealer, table, own_seed, options))
            else:
                heading(title)
                secret = ask_for_secret(game) if dealer == YOU else secret
                records.append(_round(game, secret, dealer, seated, own_seed, options, False))
            if save:  # after every round, so that leaving loses none
                write_file(save, write_records(records))
    except Left:
        warn(LEFT)
        if records:
            say_totals(totals(records))
        raise
    scores = {name: totals(records)[name] for name in people}
    if as_json:
        outcome = {"totals": list(scores.values()), "people": people, "seed": seed}
        say_json(outcome | records_json(records))
    else:
        say_totals(scores)
        _close(seed, save)


def _options(game: str, given: Options) -> Options:
    """A flag that is not given is False, and is left out."""
    known = game_named(game)
    given = {name: value for name, value in given.items() if value is not False}
    for name in given.keys() - dict(known.defaults).keys():
        takers = [other.name for other in GAMES.values() if name in dict(other.defaults)]
        raise EleusisError(f"--{name} is an option of {listed(takers)} only")
    return known.checked_options(
        given | ({"guesses": True} if "guesses" in dict(known.defaults) else {})
    )


def _rivals(game: str, count: int) -> str:
    return ",".join(islice(cycle(USUAL_RIVALS if has_secret(game) else ["sensible"]), count))


def _people(given: str, may_be_you: bool) -> list[str]:
    names = [YOU if name == "me" else name for name in words(given.lower())]
    if names.count(YOU) > may_be_you:
        raise EleusisError("me can be listed once, in a match, and not with --json")
    for name in names:
        if name not in (*PLAYERS, YOU):
            raise unknown("learner", name, PLAYERS)
    return distinct(names)


def _given_secret(given: str, game: str, to_dealer: bool) -> Rule:
    secret = find_rule(given)
    if warning := warning_for(secret, game):
        warn(warning if to_dealer else "This rule is not a fair one for this game.")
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
        else make_player(name.split()[0], derived_seed(seed, "seat", seat))
        for seat, name in enumerate(names)
    }


def _round(
    game: str,
    secret: Rule | None,
    dealer: str,
    players: Sequence[str],
    seed: int,
    options: Options,
    history: bool = True,
) -> Record:
    table = _table(players, seed)
    if YOU in players:
        if secret and options["hint"] and not secret.header.hint:
            say("This rule has no hint.")
        record = run_round(
            game, secret, dealer, table, seed, options, lambda _, __, view: say_news(view, players)
        )
        say()
        draw_table(view_after(record), players)
    else:
        with working("The computer is playing"):
            record = run_round(game, secret, dealer, table, seed, options)
        draw_table(view_after(record), players)
        learners = {n: who.learner for n, who in table.items() if isinstance(who, LearnerPlayer)}
        say_history(record.layout, learners if history and secret else {})
    say_ending(record)
    return record


def _close(seed: int, save: Path | None) -> None:
    say()
    if save:
        say(f"The record is in {save}.")
    say(f"The seed was {seed}.")

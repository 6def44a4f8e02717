"""`demo`, `play` and `match`."""

import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, NoReturn, TypeAlias

from typer import Option

from ..experiments.arena.entrants import Entrant
from ..experiments.arena.naming import Variant, entrants_of
from ..experiments.arena.trial import try_seating
from ..experiments.rounds import distinct, match_seatings, run_round
from ..experiments.seating import seated
from ..grammar.language.english import listed
from ..grammar.library import find_rule
from ..grammar.library.sets import read_rules
from ..grammar.rule import Rule
from ..grammar.translations import dialect_of
from ..inducer.players.player import Player
from ..oracle.dealer import draw_secrets, warning_for
from ..oracle.game import Options
from ..oracle.games import GAMES, game_named, has_secret
from ..oracle.record_files import records_json, write_records
from ..oracle.records import Record, totals
from ..support.errors import EleusisError, unknown
from ..support.files import is_file, write_file
from ..support.seeds import derived_seed
from . import arguments as shared
from .asking import Left
from .beliefs import say_history
from .entering import RuleReader, hint_at_notes, keeping_secrets, reading_model, say_notes
from .output import heading, say, say_json, warn, working
from .person import Person, ask_for_secret
from .table import draw_table, say_ending, say_news, say_totals, view_after

YOU = "you"
LEFT = "\nYou left the table before the round ended."
_WHO = f"ours, as in bayes,tree (at dominoes, sensible); or {shared.OTHER_PLAYERS}"
USUAL_RIVALS = ("bayes", "tree", "sparc", "random")

# By name. The person at the terminal has no entrant, but the reader of what they type.
People: TypeAlias = dict[str, Entrant | RuleReader]

HiddenSeed = Annotated[
    int | None, Option("--seed", help="Repeats a game. By default it is new, and shown at the end.")
]
Rules = Annotated[
    str, Option(help="What a computer deals: library patterns such as 'classic/*', files, folders.")
]
Unfair = Annotated[bool, Option("--unfair", help="Let a computer deal unfair rules too.")]
Hint = Annotated[bool, Option("--hint", help="Give the rule's hint before play.")]
Save = Annotated[Path | None, Option(help="Write the record here, for eleusis replay.")]


def demo(seed: shared.Seed = 0) -> None:
    """Watch learners play a round of Eleusis and one of Delfy.

    Example: eleusis demo --seed 7
    """
    rules = draw_secrets(seed, ["classic"])
    for game in ("eleusis", "delfy"):
        heading(f"{game.capitalize()}: the learners bayes, tree and random")
        say(game_named(game).how({}))
        say()
        table = _people("bayes,tree,random")
        _show_round(_variant(game, {}), next(rules), "dealer", table, derived_seed(seed, game))
    say()
    say("Next: eleusis play eleusis, eleusis rules, or eleusis --help")


def play(
    game: shared.GameArgument,
    role: Annotated[str, Option("--as", help="player or dealer.")] = "player",
    against: Annotated[str | None, Option(help=f"The others at the table: {_WHO}.")] = None,
    rule: Annotated[str | None, Option(help="The secret, if not drawn or typed in.")] = None,
    rules: Rules = "*",
    level: shared.Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: shared.Ledger = False,
    short: shared.Short = False,
    hand: shared.Hand = None,
    turns: shared.Turns = None,
    penalty: shared.Penalty = None,
    seed: HiddenSeed = None,
    save: Save = None,
    reader: shared.ReadingModel = None,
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
    flags = {"hint": hint, "ledger": ledger, "short": short}
    variant = _variant(game, flags | shared.solo_options(hand, turns, penalty))
    game, deals = variant.game, role == "dealer"
    if not has_secret(game) and (deals or rule or level):
        raise EleusisError(f"{game} has no dealer and no secret rule")
    you = RuleReader(reading_model(reader), at_prompt=True)
    table: People = {} if deals else {YOU: you}
    usual = _rivals(game, game_named(game).usual_seats - len(table))
    table |= _people(usual if against is None else against)
    game_named(game).pack(len(table))  # which refuses too few players, or too many
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    try:
        if not has_secret(game):
            secret = None
        elif rule is not None:
            secret = _own_secret(rule, game, you) if deals else _secret_to_find(rule, game)
        elif deals:
            secret = ask_for_secret(game, you)
        else:
            secret = next(_drawn(seed, rules, level, unfair, game, to_player=True))
        say(game_named(game).how(variant.options))
        record = _show_round(variant, secret, YOU if deals else "dealer", table, seed)
    except Left:
        warn(LEFT)
        raise
    if save:
        write_file(save, write_records([record]))
    _close(seed, save)


def match(
    game: shared.GameArgument,
    players: Annotated[str | None, Option(help=f"Everyone: me for yourself; {_WHO}.")] = None,
    rules: Rules = "*",
    level: shared.Level = None,
    unfair: Unfair = False,
    hint: Hint = False,
    ledger: shared.Ledger = False,
    short: shared.Short = False,
    seed: HiddenSeed = None,
    save: Save = None,
    reader: shared.ReadingModel = None,
    as_json: shared.Json = False,
) -> None:
    """Play a full match, in which everyone deals once; at dominoes, to 100 points.

    Example: eleusis match delfy --players bayes,tree,random --seed 1 --save match.json
    """
    variant = _variant(game, {"hint": hint, "ledger": ledger, "short": short})
    game, seats = variant.game, game_named(game).usual_seats
    if seats == 1:
        raise EleusisError(f"{game} has no matches; try eleusis play {game} or eleusis benchmark")
    you = RuleReader(reading_model(reader), at_prompt=True)
    people = _people(players or _rivals(game, seats), None if as_json else you)
    # The first dealer would otherwise be found broken only after a whole round.
    entrants = [who for who in people.values() if isinstance(who, Entrant)]
    try_seating(entrants, variant, len(people) - has_secret(game))
    _check_save(save)
    seed = secrets.randbits(48) if seed is None else seed
    drawn = _drawn(seed, rules, level, unfair, game, to_player=YOU in people)
    records: list[Record] = []
    if YOU in people:
        say(game_named(game).how(variant.options))
    try:
        for number, (dealer, names) in enumerate(match_seatings(game, [*people], seed, records), 1):
            title = f"Round {number}" + (f" of {len(people)}, dealt by {dealer}" if dealer else "")
            secret = next(drawn) if dealer not in ("", YOU) else None
            table, own_seed = {n: people[n] for n in names}, derived_seed(seed, "round", number)
            if as_json:
                with working(title), _seated(table, variant, own_seed) as ready:
                    records.append(_round(variant, secret, dealer, ready, own_seed))
            else:
                heading(title)
                secret = ask_for_secret(game, you) if dealer == YOU else secret
                records.append(_show_round(variant, secret, dealer, table, own_seed, history=False))
            if save:  # after every round, so that leaving loses none
                write_file(save, write_records(records))
    except Left:
        warn(LEFT)
        if records:
            say_totals(totals(records))
        raise
    scores = dict.fromkeys(people, 0) | totals(records)
    if as_json:
        outcome = {"totals": list(scores.values()), "people": list(people), "seed": seed}
        say_json(outcome | records_json(records))
    else:
        say_totals(scores)
        _close(seed, save)


def _variant(name: str, flags: Options) -> Variant:
    """A flag that is not given is False, and is left out."""
    game = game_named(name)
    given = {option: value for option, value in flags.items() if value is not False}
    if foreign := [option for option in given if option not in dict(game.defaults)]:
        takers = [other.name for other in GAMES.values() if foreign[0] in dict(other.defaults)]
        raise EleusisError(f"--{foreign[0]} is an option of {listed(takers)} only")
    return Variant(game.name, game.name, game.with_guesses(given))


def _rivals(game: str, count: int) -> str:
    return ",".join(islice(cycle(USUAL_RIVALS if has_secret(game) else ["sensible"]), count))


def _people(given: str, you: RuleReader | None = None) -> People:
    """Without `you`, the person at the terminal may not be among them."""
    people: list[Entrant | RuleReader] = []
    for name in shared.players_in([given]):
        if name.lower() not in ("me", YOU):
            people += entrants_of(name)
        elif you and you not in people:
            people.append(you)
        else:
            raise EleusisError("me can be listed once, in a match, and not with --json")
    return dict(zip(distinct(list(map(_name_of, people))), people, strict=True))


def _name_of(who: Entrant | RuleReader) -> str:
    if isinstance(who, RuleReader):
        return YOU
    return who.name.lower() if who.is_ours else who.name


def _drawn(
    seed: int, rules: str, level: str | None, unfair: bool, game: str, to_player: bool
) -> Iterator[Rule]:
    named = shared.rule_entries([rules])
    with keeping_secrets() if to_player else nullcontext():
        found = read_rules(named, level=level, library_first=True)
    (hint_at_notes if to_player else say_notes)(found)
    yield from draw_secrets(seed, named, level, unfair, game)


def _own_secret(given: str, game: str, you: RuleReader) -> Rule:
    secret = replace(you, at_prompt=False).entered(given, "Your secret")
    if warning := warning_for(secret, game):
        warn(warning)
    return secret


def _secret_to_find(given: str, game: str) -> Rule:
    with keeping_secrets():
        secret = find_rule(given)
    if is_file(given) or dialect_of(secret):
        hint_at_notes({given if is_file(given) else str(secret): secret})
    else:  # a caution quotes only what was typed
        say_notes({given: secret})
    if warning_for(secret, game):
        warn("This rule is not a fair one for this game.")
    return secret


def _check_save(path: Path | None) -> None:
    if path:
        shared.check_folder_of(path)
        if is_file(path):
            raise EleusisError(f"{path} already exists; choose another name, or remove it")


def _seated(
    table: People, variant: Variant, seed: int
) -> AbstractContextManager[dict[str, Player]]:
    seats = {
        name: Person([*table], who) if isinstance(who, RuleReader) else who
        for name, who in table.items()
    }
    return seated(seats, variant, seed)


def _round(
    variant: Variant, secret: Rule | None, dealer: str, table: dict[str, Player], seed: int
) -> Record:
    names = list(table)

    def stop(seat: int, fault: EleusisError) -> NoReturn:
        raise EleusisError(f"{names[seat]}: {fault}")

    watch = (lambda _, __, view: say_news(view, names)) if YOU in table else None
    return run_round(variant.game, secret, dealer, table, seed, variant.options, watch, stop)


def _show_round(
    variant: Variant,
    secret: Rule | None,
    dealer: str,
    table: People,
    seed: int,
    history: bool = True,
) -> Record:
    """With `history`, someone who only watches also sees how each learner's beliefs changed."""
    with _seated(table, variant, seed) as players:
        if YOU in table:
            if secret and variant.options["hint"] and not secret.header.hint:
                say("This rule has no hint.")
            record = _round(variant, secret, dealer, players, seed)
            say()
        else:
            with working("The computer is playing"):
                record = _round(variant, secret, dealer, players, seed)
        draw_table(view_after(record), record.players)
        if history and secret and YOU not in table:
            say_history(record.layout, players)
    say_ending(record)
    return record


def _close(seed: int, save: Path | None) -> None:
    say()
    if save:
        say(f"The record is in {save}.")
    say(f"The seed was {seed}.")

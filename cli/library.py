"""`rules`, `rules show` and `rules generate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option, Typer

from ..grammar.analysis.generate import generate_rules
from ..grammar.analysis.survey import QUICK_BUDGET, survey
from ..grammar.library import list_rules, load_rule
from ..grammar.library.banks import bank_text
from ..grammar.library.contents import library_text
from ..grammar.library.sets import read_rules
from ..grammar.rule import Rule
from ..support.errors import EleusisError
from ..support.files import is_file, make_folder, read_text, write_file
from ..support.wording import plural
from .arguments import Json, Level, ReadingModel, RuleArgument, Seed, rule_entries
from .entering import RuleReader, reading_model, say_notes
from .output import progress, say, say_json, say_rows, warn

app = Typer()


@app.callback(invoke_without_command=True)
def rules(
    context: Context,
    pattern: Annotated[
        str, Option("--rules", help="Only these, as in 'classic/*'; or files, folders and banks.")
    ] = "*",
    level: Level = None,
    fair: Annotated[bool, Option("--fair", help="Only fair rules.")] = False,
    bank: Annotated[
        Path | None, Option(help="Write them in Python to this new .json or .jsonl file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the library's rules, show one, or generate new ones.

    Example: eleusis rules --level easy --fair
    """
    if context.invoked_subcommand:
        return
    found = read_rules(rule_entries([pattern]), level=level, library_first=True)
    say_notes(found)
    shown = progress(found.items(), "Checking fairness", len(found))
    listed = [{"name": name} | _entry(rule) for name, rule in shown]
    listed = [entry for entry in listed if entry["fair"] or not fair]
    if bank:
        text, left_out = bank_text({entry["name"]: found[entry["name"]] for entry in listed}, bank)
        _write({bank: text})
        for note in left_out:
            warn(note)
        warn(f"Wrote {plural(len(listed) - len(left_out), 'rule')} to {bank}.")
    if as_json:
        say_json(listed)
    if as_json or bank:
        return
    rows = [(entry["name"], entry["level"], entry["warning"], entry["title"]) for entry in listed]
    say_rows(rows, ("name", "level", "warning", "title"))
    say()
    say(f"{plural(len(rows), 'rule')}. To read one: eleusis rules show NAME")


def _entry(rule: Rule) -> dict[str, Any]:
    found = survey(rule, QUICK_BUDGET)
    marks = {"fair": found.fair, "dead_ends": bool(found.dead_end), "warning": found.mark}
    return {"rule": str(rule), **vars(rule.header), **marks}


@app.command()
def show(rule: RuleArgument, reader: ReadingModel = None, as_json: Json = False) -> None:
    """Print a rule as a file, which can be saved and edited.

    Example: eleusis rules show classic/suit_cycle
    """
    found = RuleReader(reading_model(reader)).entered(rule)
    entry = _entry(found)
    if as_json:
        say_json(entry)
        return
    say((library_text(rule) if rule in list_rules() else found.file_text()).rstrip())
    if entry["warning"]:
        say(f"# Warning: {entry['warning']}. eleusis check says more.")


@app.command()
def generate(
    count: Annotated[int, Option(min=1, help="How many rules.")] = 10,
    level: Annotated[str, Option(help="easy, medium or hard.")] = "medium",
    split: Annotated[
        str | None, Option(help="train or test. No rule of one answers a rule of the other.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write .rule files into this folder.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Make new fair rules that differ in meaning from each other and from the library's.

    Example: eleusis rules generate --level hard --count 5 --seed 1
    """
    known = map(load_rule, list_rules())
    source = generate_rules(count, level, seed=seed, split=split, unlike=known)
    made = list(progress(source, "Generating", count))
    if out:
        stem = "_".join(filter(None, [level, split, str(seed)]))
        _write({out / f"{stem}_{n:04}.rule": rule.file_text() for n, rule in enumerate(made, 1)})
    if as_json:
        say_json([_entry(rule) for rule in made])
    elif out:
        say(f"Wrote {plural(len(made), 'rule')} to {out}.")
    else:
        for rule in made:
            say(rule)


def _write(files: dict[Path, str]) -> None:
    for path, content in files.items():
        if is_file(path) and read_text(path) != content:
            raise EleusisError(f"{path} exists and holds something else; choose another place")
    for path, content in files.items():
        make_folder(path.parent)
        write_file(path, content)

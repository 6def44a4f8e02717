"""Runs the manual's examples."""

import re
import runpy
import shlex
from contextlib import redirect_stdout
from io import StringIO
from threading import Thread

import pytest
import reference
from conftest import ROOT
from typer.main import get_command

from eleusis import Card, Layout, Results, compare, interpret, parse_rule
from eleusis import __all__ as public
from eleusis.cli import reference as commands
from eleusis.cli.app import make_app
from eleusis.grammar.language import syntax, words

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
CELL = r"(?: `([^`]*)`)? \|"
ROWS = re.findall(rf"^\|{CELL * 4}$", TEXT, re.MULTILINE)
# An example with one of these compiles the grammar, loads a heavy library or searches at length.
SLOW = re.compile(r"induce|make_learner|run_experiment|simplify|generate|sheets")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)


def cases(examples):
    """Each is named by its first line."""
    return [
        pytest.param(
            text, id=text.split("\n")[0], marks=[pytest.mark.slow] if SLOW.search(text) else []
        )
        for text in examples
    ]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each."""
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def english_table(heading):
    (rows,) = re.findall(rf"\| English \| {heading} \|\n.*\n((?:\|.*\n)+)", TEXT)
    return [[cell.strip(" `") for cell in row.split("|")[1:3]] for row in rows.splitlines()]


@pytest.mark.parametrize(("text", "meaning"), english_table("Means"))
def test_english_example(text, meaning):
    (reading,) = interpret(text)
    assert compare(reading, parse_rule(meaning)).verdict == "equal"


@pytest.mark.parametrize(("text", "_"), english_table("Is asked about, because"))
def test_english_that_is_asked_about(text, _):
    assert len(interpret(text)) > 1


def test_no_example_is_overlooked():
    tables = re.findall(r"\| Rule \| After \| Yes \| No \|\n.*\n((?:\|.*\n)+)", TEXT)
    assert len(ROWS) == sum(table.count("\n") for table in tables)


@pytest.mark.parametrize(("text", "after", "yes", "no"), ROWS)
def test_language_example(text, after, yes, no):
    rule, layout = parse_rule(text), Layout.parse(after.strip("-"))
    for cards, verdict in ((yes, True), (no, False)):
        for card in map(Card.parse, cards.split()):
            assert rule.accepts(card, layout) == reference.accepts(rule, card, layout) == verdict


def test_every_construct_has_an_example():
    nodes = [node for text, *_ in ROWS for node in syntax.walk(parse_rule(text).tree)]
    assert {type(node) for node in nodes} == set(syntax.Node.__subclasses__())
    used = set(re.findall(r"\w+", " ".join(text for text, *_ in ROWS)))
    assert used >= {*words.FUNCTIONS, *words.KEYWORDS} - {"min"}


@pytest.mark.parametrize("text", blocks("rule"))
def test_rule_file_example(text):
    assert all(vars(parse_rule(text).header).values())


@pytest.mark.parametrize("code", cases(blocks("python")))
def test_python_example(code, folder):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize(
    "example", cases(example for block in blocks("console") for example in block.split("$ ")[1:])
)
def test_command_example(eleusis, example):
    run_example(eleusis, example)


def run_example(eleusis, example):
    command, shown = example.split("\n", 1)
    program, *arguments = shlex.split(command)
    if program == "python":
        with redirect_stdout(StringIO()) as output:
            runpy.run_path(*arguments, run_name="__main__")
        printed = output.getvalue()
    else:
        printed = "".join(eleusis(*arguments)[1:])
    pattern = "(?s:.*)".join(map(re.escape, shown.split("...\n")))
    assert re.fullmatch(pattern, printed), printed


def follow_tutorial(name, eleusis, folder, port=8080):
    """Saves each block that names a file, and types each command, in order."""
    text = (DOCS / "tutorials" / name).read_text(encoding="utf-8").replace(":8080", f":{port}")
    for file, block in re.findall(r"```\w+ ?(\S*)\n(.*?)```", text, re.DOTALL):
        if file:
            (folder / file).write_text(block)
        for example in [] if file else block.split("$ ")[1:]:
            run_example(eleusis, example)


@pytest.mark.slow
def test_the_first_rule(eleusis, folder):
    follow_tutorial("first-rule.md", eleusis, folder)


@pytest.mark.slow
def test_the_first_experiment(eleusis, folder):
    follow_tutorial("first-experiment.md", eleusis, folder)
    pairs = Results("first.db").differences()
    assert not any(p["significant"] for p in pairs if "random" not in (p["learner"], p["other"]))


@pytest.mark.slow
def test_the_first_model(eleusis, folder):
    example = runpy.run_path(str(DOCS / "examples" / "stand_in.py"))
    example["Handler"].log_message = lambda *_: None
    with example["Server"](("127.0.0.1", 0), example["Handler"]) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            follow_tutorial("first-model.md", eleusis, folder, server.server_port)
        finally:
            server.shutdown()
    assert "Boldness against score" in (folder / "model.html").read_text(encoding="utf-8")
    assert "only red cards" in (folder / "turns.csv").read_text(encoding="utf-8")


def test_no_tutorial_is_overlooked():
    typed = {page.name for page in PAGES if "```shell" in page.read_text(encoding="utf-8")}
    assert typed == {"first-rule.md", "first-experiment.md", "first-model.md"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert set(pages) <= {target for target, _ in links(readme)}


COMMANDS = {
    *re.findall(r"`(eleusis [^`]*)`", TEXT),
    *re.findall(r"^(eleusis .*)", re.sub(r"\\\n", "", TEXT), re.MULTILINE),
}


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_a_command_in_passing_exists_with_its_options(line):
    command, (_, *words) = get_command(make_app()), shlex.split(line)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
    known = {name for given in command.params for name in (*given.opts, *given.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= {*known, "--help"}


def test_the_references_are_whole():
    assert (DOCS / "reference" / "commands.md").read_text(encoding="utf-8") == commands.reference()
    page = (DOCS / "reference" / "api.md").read_text(encoding="utf-8")
    assert set(public) <= set(re.findall(r"`(\w+)", page))

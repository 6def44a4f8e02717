"""Runs the manual's examples."""

import re
import shlex
import subprocess
import sys

import pytest
import reference
from conftest import ROOT
from typer.main import get_command

from eleusis import Card, Layout, Results, parse_rule
from eleusis import __all__ as public
from eleusis.cli import reference as commands
from eleusis.cli.app import make_app
from eleusis.grammar.language import syntax, words

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
CELL = r"(?: `([^`]*)`)? \|"
ROWS = re.findall(rf"^\|{CELL * 4}$", TEXT, re.MULTILINE)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TEXT, re.DOTALL)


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


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_python_example(code, folder):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize(
    "example",
    [example for block in blocks("console") for example in block.split("$ ")[1:]],
    ids=lambda example: example.split("\n")[0],
)
def test_command_example(eleusis, example):
    run_example(eleusis, example)


def run_example(eleusis, example):
    command, shown = example.split("\n", 1)
    program, *arguments = shlex.split(command)
    if program == "python":
        printed = subprocess.check_output([sys.executable, *arguments], text=True)
    else:
        printed = "".join(eleusis(*arguments)[1:])
    pattern = "(?s:.*)".join(map(re.escape, shown.split("...\n")))
    assert re.fullmatch(pattern, printed), printed


def test_the_tutorial(eleusis, folder):
    text = (ROOT / "docs" / "tutorials" / "first-experiment.md").read_text(encoding="utf-8")
    for file, block in re.findall(r"```\w+ ?(\S*)\n(.*?)```", text, re.DOTALL):
        if file:
            (folder / file).write_text(block)
        for example in [] if file else block.split("$ ")[1:]:
            run_example(eleusis, example)
    pairs = Results("first.db").differences()
    assert not any(p["significant"] for p in pairs if "random" not in (p["learner"], p["other"]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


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
    assert (ROOT / "docs" / "reference" / "commands.md").read_text(encoding="utf-8") == commands.reference()
    page = (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
    assert set(public) <= set(re.findall(r"`(\w+)", page))

"""The library's files."""

from functools import cache
from importlib.resources import files

from ..rule import Rule, parse_rule


@cache
def library_rule_names() -> tuple[str, ...]:
    return tuple(
        sorted(
            f"{folder.name}/{file.name.removesuffix('.rule')}"
            for folder in files(str(__package__)).iterdir()
            if folder.is_dir()
            for file in folder.iterdir()
            if file.name.endswith(".rule")
        )
    )


def library_text(name: str) -> str:
    return files(str(__package__)).joinpath(f"{name}.rule").read_text(encoding="utf-8")


@cache
def library_rule(name: str) -> Rule:
    return parse_rule(library_text(name))

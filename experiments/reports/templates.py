"""Pages from templates. Whatever is put into one is escaped, so users' text stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from . import formats

PACKAGE = str(__package__)


@cache
def templates(*packages: str) -> Environment:
    """With the templates, styles and scripts of these packages beside ours."""
    loader = ChoiceLoader([PackageLoader(package, ".") for package in (*packages, PACKAGE)])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def inline(name: str) -> Markup:
        return Markup(loader.get_source(environment, name)[0])

    environment.globals["inline"] = inline
    for shown in (formats.number, formats.share, formats.span, formats.duration, formats.p_text):
        environment.filters[shown.__name__] = shown
    return environment

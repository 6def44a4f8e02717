"""Pages from templates. Whatever is put into one is escaped, so users' text stays text."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


@cache
def templates(*packages: str) -> Environment:
    """With the templates, styles and scripts of these packages beside the shared ones."""
    loader = ChoiceLoader([PackageLoader(name, ".") for name in (*packages, str(__package__))])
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
    return environment

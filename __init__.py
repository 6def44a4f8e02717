"""Eleusis Lab: rule induction with cards.

>>> from eleusis import Card, Layout, parse_rule
>>> rule = parse_rule("card.color != last.color")
>>> rule.accepts(Card.parse("6C"), Layout.parse("5H"))
True

`__init__.pyi` lists the public names, and nothing else is public. Each loads on first use, so
that `eleusis --help` does not wait for them. docs/explanation/architecture.md is the map.
"""

from lazy_loader import attach_stub

from .experiments.environments.registration import register_with_gymnasium as _register

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
_register()

from .grammar.cards import Card
from .grammar.errors import RuleError
from .grammar.layout import Layout
from .grammar.library import list_rules, load_rule
from .grammar.rule import parse_rule

"""Random sentences that the English grammar derives. Most of them mean nothing."""

from collections import defaultdict
from functools import cache

from eleusis.grammar.dialects.english.loading import grammar

OPEN_WORDS = {
    "<digits>": ["0", "1", "2", "3", "7", "13", "14", "99"],
    "<count>": ["2", "3"],
    "<digits_plural>": ["2s", "10s"],
    "<digits_ordinal>": ["1st", "3rd", "0th"],
    "<card_name>": ["QS", "10H"],
    "<quoted_name>": ['"low"', '"card"', '"hearts"'],
}


@cache
def _expansions():
    """Each category's expansions, with the fewest levels that each needs to reach words."""
    rules, levels = list(grammar().phrasings.values()), {}

    def needed(rule):
        return 1 + max(0 if part.is_term else levels.get(part, 99) for part in rule.expansion)

    for _ in range(15):
        for rule in rules:
            levels[rule.origin] = min(levels.get(rule.origin, 99), needed(rule))
    found = defaultdict(list)
    for rule in rules:
        found[rule.origin].append((needed(rule), rule.expansion))
    return found


def random_sentence(rng, symbol=None, depth=16):
    symbol = symbol or grammar().category("sentence")
    if symbol.is_term:
        return rng.choice(OPEN_WORDS.get(symbol.name, [symbol.name]))
    options = _expansions()[symbol]
    most = max(depth, min(levels for levels, _ in options))
    expansion = rng.choice([parts for levels, parts in options if levels <= most])
    return " ".join(random_sentence(rng, part, depth - rng.choice([1, 2])) for part in expansion)

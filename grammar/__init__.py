"""Cards, layouts, and the rules that say which card may come next.

Start with `cards.py`, `layout.py` and `rule.py`. A layout is a list of `events.py`, and
`constraints.py` says what those demand of a rule. `space.py` is the weighted grammar of rules
that the learners and the generator share.

A rule's text goes through `language/` (or one of the `dialects/`) to a syntax tree, and on to
`core/`, which gives its verdicts. `analysis/` answers questions about it, and `library/` holds
ready-made ones. `readers/` reads layouts, and `art/` draws them.

`interpreting.py` also takes English, which may mean several rules. `translations.py` marks what
came from English or Python, and `readings.py` shows a person how it was read.
"""

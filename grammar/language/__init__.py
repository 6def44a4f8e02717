"""The rule language: from text to a syntax tree, and on to its meaning or back to words.

Start with `syntax.py`, the tree. Then, in the order that a rule passes through them:

- Reading: `header`, `tokens` and `chains` (phrasing), `parser` with `rule.lark`, and `advice`
  for what does not parse.
- Compiling: `compiler` checks `kinds` and builds the core's terms, with the help of `qualities`
  (`is`), `functions`, `tallies` and `splitting` (`count`, `sum`, …) and `patterns` (`repeats`).
  `completions` advises on a test that is cut short.
- Writing: `printer` gives the language again, and `english` plain English.
"""

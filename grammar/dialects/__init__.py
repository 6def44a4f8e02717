"""Other ways to write a rule. Each gives a syntax tree and nothing else.

So a rule means the same, and can be analysed, however it was written. `parse_rule` picks the
dialect from the text. `umbc.py` reads the notation of UMBC's course: `equal(color(current), R)`.
"""

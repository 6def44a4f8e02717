"""Teaching induction: rooms for a class on phones, and sheets for a class on paper.

Start with `lesson/room.py`: a room is the sum of its events. `exercises/` has what a class can
play in it, `selfpaced/` the lessons that pupils take alone, `web/` the server and its pages, and
`paper/` the sheets. The files here serve them all: pupils' names, the menus' sentences, checks of a
written rule, guesses, puzzles and the debrief. `drafts.py` and `examples.py` are behind the page
for authors.
"""

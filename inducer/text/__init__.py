"""A card game as text, for a language model: what it is told, and how its replies are read.

`conversation.py` is one seat's round, and both `make_text_env` and the `llm` entrant are clients of
it. It words each turn with `prompts.py`, in a `style.py`. `replies.py` takes a model's message
apart, and `answers.py` finds the move, the guess and the tentative rule in it, with the help of
`labels.py` and `objects.py`.
"""

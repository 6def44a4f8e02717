"""A room and what happens in it. It knows nothing of the web.

Start with `room.py`, which applies events. `start.py` makes the event that starts a round, and
`store.py` keeps them all. What leaves a room is built in `screens.py`, with `standings.py`, and in
`exports.py` and `move_rows.py`.
"""

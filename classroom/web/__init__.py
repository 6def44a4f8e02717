"""The server behind `eleusis serve`.

Follow a request: `app.py` has the routes, `actions.py` checks it and makes an event of it,
`live.py` applies and stores the event, and `school.py` streams the new screens to the pages in
`static/`. Slow work goes to other processes through `queues.py`. `lesson_routes.py` and
`lessons.py` open self-paced lessons, and give each participant a room.
"""

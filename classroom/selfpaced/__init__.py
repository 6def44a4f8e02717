"""A lesson that each pupil takes at their own pace, for homework or a study.

Start with `plan.py`, which is what the teacher writes. `lesson.py` deals it once for everyone, and
`course.py` is one participant's way through it, in a room of their own. `bayes.py` plays the same
deals for comparison, and `exports.py` gathers the rooms for the teacher.
"""

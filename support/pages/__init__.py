"""What all our HTML pages share: the way to fill a template, the frame, and the base styles.

Start with `templates.py`.
"""

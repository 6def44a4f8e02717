"""Pictures of cards.

`picture.py` draws a layout as SVG, for Jupyter. `cards.js` and `cards.css` draw cards in a
browser, and the reports and the classroom share them.
"""

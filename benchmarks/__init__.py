"""The benchmark behind `make speed`. Each figure stands beside a baseline from the same run.

`__main__.py` lists the parts. None of this is installed with the product.
"""

"""`python -m eleusis`."""

from .cli.app import main

main()

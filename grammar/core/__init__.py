"""The one meaning of a rule: operators over arrays, and registers that remember the line."""

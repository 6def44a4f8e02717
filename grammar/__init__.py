"""Cards, layouts, the rule language and its analysis."""

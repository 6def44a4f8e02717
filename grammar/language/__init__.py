"""From a rule's text to its syntax tree, and from the tree to text or to the core."""

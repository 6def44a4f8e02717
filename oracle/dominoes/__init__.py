"""Three games of dominoes. They have no secret rule."""

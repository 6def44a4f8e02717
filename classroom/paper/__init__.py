"""Pages to print, and a referee that works offline."""

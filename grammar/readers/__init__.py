"""Every way to write a layout."""

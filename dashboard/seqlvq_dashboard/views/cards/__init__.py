"""The four views that are always on the page."""

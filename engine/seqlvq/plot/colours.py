"""The colours of runs and results. Reading them imports no HoloViews."""

RUN_COLOURS = "#7a6fd6", "#d9667f", "#2f9e5b", "#c2a32e", "#4aa8d8", "#b5733c", "#3fb5a3", "#c060b8"
"""Muted, as the bright colours stand for classes; each shows on a light and on a dark ground."""

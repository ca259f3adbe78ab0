"""Colours and type size, for the page and the plots alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from bokeh.palettes import (
    Category20b,
    Category20c,
    Magma256,
    RdBu11,
    Set2,
    Viridis256,
    interp_palette,
)

_COLOURS = {  # light, dark
    "page": ("#eef1f6", "#0e1117"),
    "card": ("#ffffff", "#191e28"),
    "ink": ("#1b2432", "#e8ecf4"),
    "muted": ("#5d6879", "#9ba6b8"),
    "line": ("#dce1ea", "#2f3746"),
    "soft": ("#f1f4f9", "#232a37"),
    "accent": ("#2557d6", "#7ea6ff"),
    "warm": ("#c2570c", "#fbab57"),
    "bad": ("#c62839", "#ff8590"),
    "good": ("#137a53", "#5ad3a2"),
}

# Okabe and Ito's colour-blind-safe set first, then Paul Tol's, then further distinct hues.
CLASS_COLOURS = [
    *("#0a7fc4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bd1f", "#7a5fd0"),
    *("#aa3355", "#44aa99", "#999933", "#8c8c8c", "#ee8877", "#3b8c2f", "#aa4499", "#a6761d"),
    *("#7799dd", "#88cc55", "#e7298a", "#2f6f7f", "#c5a3e8", "#d8b58a"),
]

# Paler, so that a symbol is not taken for a class.
SYMBOL_COLOURS = (*Set2[8], *Category20b[20][::5], *Category20b[20][2::4], *Category20c[20][:12:4])

# Bright means alike: a cheap replacement, a small distance.
COST_PALETTE = Viridis256[::-1]
DISTANCE_PALETTE = Magma256[::-1]
_DIVERGING = {
    False: interp_palette(RdBu11[1:-1], 255),
    True: interp_palette(("#9ccdff", "#3a76b8", "#232a37", "#b8503f", "#ffb09c"), 255),
}


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    large: bool = False
    rem: int = 13  # pixels; the browser reports it, as it follows the window and `large`

    def __getitem__(self, role: str) -> str:
        return _COLOURS[role][self.dark]

    @property
    def diverging(self) -> tuple[str, ...]:
        """From blue for negative values, through the card's own shade, to red."""
        return _DIVERGING[self.dark]

    @property
    def css(self) -> str:
        colours = "".join(f"--{role}:{self[role]};" for role in _COLOURS)
        return f"{colours}color-scheme:{'dark' if self.dark else 'light'}"


def class_colour(position: int) -> str:
    """The colour of the class at this position of the sorted labels, the same in every view."""
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def is_bright(palette: Sequence[str], shares: np.ndarray) -> np.ndarray:
    """Whether black reads better than white at each place from 0 to 1 along the palette."""
    places = (shares * len(palette)).clip(0, len(palette) - 1).astype(int)
    channels = packed(palette)[places, None] >> np.array([24, 16, 8]) & 255
    return channels @ (0.3, 0.59, 0.11) > 140


@cache
def packed(palette: tuple[str, ...]) -> np.ndarray:
    """Colours as 0xRRGGBBAA, which Bokeh need not parse again for each frame."""
    return np.array([int(colour[1:7], 16) << 8 | 255 for colour in palette])

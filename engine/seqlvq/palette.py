"""The colours of the page, the figures and a notebook's cells."""

from collections.abc import Sequence
from functools import cache

import numpy as np

ROLES = {  # light, dark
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
LIGHT = {role: light for role, (light, _) in ROLES.items()}
MARK = "#ff5c7a"  # stands out against every colour of the costs

# Okabe and Ito's colour-blind-safe set first, then Paul Tol's, then further distinct hues.
CLASS_COLOURS = [
    *("#0a7fc4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bd1f", "#7a5fd0"),
    *("#aa3355", "#44aa99", "#999933", "#8c8c8c", "#ee8877", "#3b8c2f", "#aa4499", "#a6761d"),
    *("#7799dd", "#88cc55", "#e7298a", "#2f6f7f", "#c5a3e8", "#d8b58a"),
]

# In the order of the blend's parts: k-mers in two warm shades, the HMM's kernels in two green ones.
BLEND_COLOURS = "#4a7fe0", "#e8b04a", "#d2601a", "#6cc7a1", "#1f8a70"


def _shades(stops: str, count: int) -> tuple[str, ...]:
    """`count` colours along evenly spaced `stops`."""
    channels = np.array([list(bytes.fromhex(stop)) for stop in stops.split()]).T
    places = np.linspace(0, channels.shape[1] - 1, count)
    mixed = [np.interp(places, np.arange(len(channel)), channel) for channel in channels]
    return tuple(f"#{bytes(colour).hex()}" for colour in np.rint(mixed).astype(np.uint8).T.copy())


_VIRIDIS = """440154 471669 472a79 433c84 3c4d8a 355d8c 2e6c8e 287a8e 23898d
              1e978a 20a585 2eb27c 45bf6f 64cb5d 88d547 afdc2e d7e219 fde724"""
_MAGMA = """000003 09071f 1a1041 301065 4a1079 61187f 792281 912a80 a9327c
            c23a75 d9466a ec585f f7715b fc8e63 feaa74 fec689 fde1a3 fbfcbf"""

# Bright means alike: a cheap replacement, a small distance, a large kernel value.
COST_PALETTE = _shades(_VIRIDIS, 256)[::-1]
KERNEL_PALETTE = _shades(_MAGMA, 256)
DISTANCE_PALETTE = KERNEL_PALETTE[::-1]

# From blue for negative values, through the shade of the ground, to red.
DIVERGING = _shades("2166ac 4393c3 92c5de d1e5f0 f7f7f7 fddbc7 f4a582 d6604d b2182b", 255)
DIVERGING_ON_DARK = _shades("9ccdff 3a76b8 232a37 b8503f ffb09c", 255)


def class_colour(position: int) -> str:
    """The colour of the class at this position of the sorted labels, the same everywhere."""
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def colour_places(palette: Sequence[str], shares: np.ndarray) -> np.ndarray:
    """Which colours lie at these places from 0 to 1 along the palette."""
    return (shares * len(palette)).clip(0, len(palette) - 1).astype(int)


def is_bright(palette: Sequence[str], shares: np.ndarray) -> np.ndarray:
    """Whether black reads better than white at each place from 0 to 1 along the palette."""
    colours = packed(palette)[colour_places(palette, shares)]
    red, green, blue = ((colours >> bits) & 255 for bits in (24, 16, 8))
    return 0.3 * red + 0.59 * green + 0.11 * blue > 140


@cache
def packed(palette: tuple[str, ...]) -> np.ndarray:
    """Colours as 0xRRGGBBAA, which Bokeh need not parse again for each frame."""
    return np.array([int(colour[1:7], 16) << 8 | 255 for colour in palette])

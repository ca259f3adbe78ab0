"""The page's theme: light or dark, and its type size. The colours are the engine's."""

from dataclasses import dataclass

from bokeh.palettes import Category20b, Category20c, Set2

from seqlvq.palette import DIVERGING, DIVERGING_ON_DARK, ROLES

# Paler, so that a symbol is not taken for a class.
SYMBOL_COLOURS = (*Set2[8], *Category20b[20][::5], *Category20b[20][2::4], *Category20c[20][:12:4])


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    large: bool = False
    rem: int = 13  # pixels; the browser reports it, as it follows the window and `large`
    narrow: bool = False  # the window has room for one column only

    def __getitem__(self, role: str) -> str:
        light, dark = ROLES[role]
        return dark if self.dark else light

    @property
    def diverging(self) -> tuple[str, ...]:
        """From blue for negative values, through the card's own shade, to red."""
        return DIVERGING_ON_DARK if self.dark else DIVERGING

    @property
    def css(self) -> str:
        colours = "".join(f"--{role}:{self[role]};" for role in ROLES)
        return f"{colours}color-scheme:{'dark' if self.dark else 'light'}"

"""Making users' text fit to print, and guessing how much room it takes."""

import textwrap
import unicodedata

SIZE = 12  # pixels
MOST_LETTERS = 100


def printable(name: object, most: int | None = MOST_LETTERS) -> str:
    """One line without control characters, which SVG cannot hold. A huge name loses its middle."""
    unfit = ("Cc", "Cs", "Cn", "Zl", "Zp")
    text = "".join(ascii(c)[1:-1] if unicodedata.category(c) in unfit else c for c in str(name))
    if most and len(text) > most:
        return f"{text[: most // 2]}…{text[-most // 2 :]}"
    return text


def spaced(name: str) -> str:
    """A setting or a measure as words."""
    return name.replace("_", " ")


def width(text: str, size: float = SIZE) -> float:
    """In pixels; rather too much than too little."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " .,:;|ijl":
        return 0.35
    return 0.8 if letter.isupper() else 0.64


def wrapped(text: str, room: float, size: float) -> str:
    """Lines of at most about `room` pixels."""
    letters = len(text) * room / (width(text, size) or 1)
    return textwrap.fill(text, max(int(letters), 12))

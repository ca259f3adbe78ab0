"""How numbers, symbols and edits are written on the page."""

from seqlvq.data import Symbols
from seqlvq.layout import GAP as GAP
from seqlvq.layout import edit_name as edit_name
from seqlvq.layout import symbol_name as symbol_name

PARTS = {
    "train": ("Train", "The sequences that the model learns from."),
    "test": ("Test", "The sequences that are held out."),
}


def percent(share: float) -> str:
    return f"{share:.1%}".replace("100.0", "100")


def number(value: float) -> str:
    return f"{value + 0:.3g}".replace("-", "−")


def spelled(sequence: Symbols, most: int = 150) -> str:
    """The start of a sequence, as one would type it."""
    text = ("" if isinstance(sequence, str) else " ").join(sequence[:most])
    return f"{text}…" if len(sequence) > most else text or "(empty)"


def row_name(part: str, row: int) -> str:
    return f"{'Training' if part == 'train' else 'Test'} sequence {row + 1}"


def short_row_name(part: str, row: int) -> str:
    return row_name(part, row).replace(" sequence", "")

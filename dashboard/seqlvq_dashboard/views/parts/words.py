"""How numbers, symbols and edits are written on the page."""

from seqlvq import Costs
from seqlvq.data import Symbols

GAP = "–"
PARTS = {
    "train": ("Train", "The sequences that the model learns from."),
    "test": ("Test", "The sequences that are held out."),
}


def percent(share: float) -> str:
    return f"{share:.1%}".replace("100.0", "100")


def number(value: float) -> str:
    return f"{value + 0:.3g}".replace("-", "−")


def symbol_name(symbol: str) -> str:
    return symbol.replace(" ", "␣")


def edit_name(costs: Costs, row: int, column: int) -> str:
    """An entry of the scoring matrix, as "A ↔ B" or "A ↔ gap"."""
    symbols = costs.alphabet.symbols
    names = (symbol_name(symbols[k]) if k < len(symbols) else "gap" for k in sorted((row, column)))
    return " ↔ ".join(names)


def spelled(sequence: Symbols, most: int = 150) -> str:
    """The start of a sequence, as one would type it."""
    text = ("" if isinstance(sequence, str) else " ").join(sequence[:most])
    return f"{text}…" if len(sequence) > most else text or "(empty)"


def row_name(part: str, row: int) -> str:
    return f"{'Training' if part == 'train' else 'Test'} sequence {row + 1}"


def short_row_name(part: str, row: int) -> str:
    return row_name(part, row).replace(" sequence", "")

"""How numbers, symbols and edits are written on the page."""

from seqlvq.data import Symbols

from ...session.state import State

PARTS = {
    "train": ("Train", "The sequences that the model learns from."),
    "test": ("Test", "The sequences that are held out."),
}
AFFINE_HELP = {
    "opening": "What each run of gaps inside the aligned part costs, on top of its gaps.",
    "extension": "What each gap inside the aligned part costs, on top of its entry in the matrix.",
}


def percent(share: float) -> str:
    return f"{share:.1%}".replace("100.0", "100")


def number(value: float) -> str:
    return f"{value:z.3g}".replace("-", "−")


def spelled(sequence: Symbols, most: int = 150) -> str:
    """The start of a sequence, as one would type it."""
    text = ("" if isinstance(sequence, str) else " ").join(sequence[:most])
    return f"{text}…" if len(sequence) > most else text or "(empty)"


def row_id(state: State, part: str, row: int) -> str:
    """The row's id in its file, or else its number there."""
    data = state.rows(part)[1]
    return str(data.ids[row])[:60] if data.ids else str(row + 1)


def row_name(state: State, part: str, row: int) -> str:
    return f"{'Training' if part == 'train' else 'Test'} sequence {row_id(state, part, row)}"


def short_row_name(state: State, part: str, row: int) -> str:
    return row_name(state, part, row).replace(" sequence", "", 1)

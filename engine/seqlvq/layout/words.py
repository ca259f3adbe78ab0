"""How symbols, edits and numbers are written."""

from ..alignment.costs import AFFINE_COSTS, Costs

GAP = "–"


def symbol_name(symbol: str) -> str:
    return symbol.replace(" ", "␣")


def edit_name(costs: Costs, row: int, column: int) -> str:
    """An entry of the scoring matrix, as "A ↔ B" or "A ↔ gap"."""
    symbols = costs.alphabet.symbols
    names = (symbol_name(symbols[k]) if k < len(symbols) else "gap" for k in sorted((row, column)))
    return " ↔ ".join(names)


def cost_name(costs: Costs, place: int) -> str:
    """One of `Costs.values`: an edit, "the opening" or "the extension"."""
    if place < costs.matrix.size:
        return edit_name(costs, *divmod(place, len(costs.matrix)))
    return f"the {AFFINE_COSTS[place - costs.matrix.size]}"


def brief(value: float, roomy: bool) -> str:
    """Two decimals where there is room, or else two digits."""
    if roomy and abs(value) < 10:
        return f"{value:.2f}"
    if abs(value) >= 9.95:
        decimals = 0
    elif abs(value) >= 0.995 or value < 0:  # the sign takes the room of a digit
        decimals = 1
    else:
        decimals = 2
    return f"{value:z.{decimals}f}".replace("0.", ".").replace("-", "−")

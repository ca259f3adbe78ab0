"""How much input seqlvq accepts. Each limit is checked before anything large is allocated."""

from .errors import InputError

FILE_BYTES = 200 * 2**20
UPLOAD_BYTES = 50 * 2**20
ROWS = 1_000_000
LENGTH = 20_000
SYMBOLS = 2_000
CLASSES = 500
LANDMARKS = 10_000
EPOCHS = 100_000
MATRIX_CELLS = 400_000_000
HISTORY_BYTES = 32 * 2**20


def check(count: int, limit: int, what: str, advice: str) -> None:
    """Refuse `count` of `what` if that is above `limit`, and say what to do."""
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {advice}")

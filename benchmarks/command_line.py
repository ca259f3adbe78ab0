"""Wall time of whole commands, from the start of Python to its exit."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import seqlvq
from common import duration, race, row, table

SEQLVQ = Path(sys.executable).with_name("seqlvq")
ROWS_PER_CLASS = {"small": 50, "medium": 500, "large": 5000}
CLASSES = [4, 5, 6]
GRID = "--try cost-rate=0.1,0.3 --seeds 2"


def commands():
    """Each command's description and its words. A prediction needs the model trained before it."""
    yield "`--help`", "--help"
    yield "`train --help`", "train --help"
    rows = {size: f"{count * len(CLASSES):,} rows" for size, count in ROWS_PER_CLASS.items()}
    for size in rows:
        yield f"`train`, {rows[size]}", f"train {size}.csv -o {size}.seqlvq"
    for size in ("small", "large"):
        yield (
            f"`predict`, {rows[size]}, model of {rows['medium']}",
            f"predict medium.seqlvq {size}.csv -o predictions.csv",
        )
    for size in ("small", "large"):
        yield f"`sweep` of 4 runs, {rows[size]}", f"sweep {size}.csv {GRID}"


def main():
    table("Command line, on CSV files of simulated chromosomes", "command", "time")
    with tempfile.TemporaryDirectory() as folder:
        for size, count in ROWS_PER_CLASS.items():
            data = seqlvq.load("chromosomes-simulated", classes=CLASSES, per_class=count)
            Path(folder, f"{size}.csv").write_bytes(seqlvq.export.dataset_csv(data).encode())
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        run([SEQLVQ, "train", "small.csv"])  # fills the compile cache
        for name, words in commands():
            seconds, _ = race({name: partial(run, [SEQLVQ, *words.split()])})
            row(name, duration(seconds[name]))


if __name__ == "__main__":
    main()

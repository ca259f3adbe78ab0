"""The real data, timing and table printing for all benchmarks."""

import os
import time
from pathlib import Path

import seqlvq

SLOW = "genes", "splice", "localisation", "ncrna", "smiles", "superfamilies"
"""The sets on which dozens of fits take many minutes."""


def real_sets():
    folder = Path(os.environ["SEQLVQ_DATA"])
    files = [*sorted(folder.glob("sets/*.tsv")), *sorted(folder.glob("more-sets/*.tsv"))]
    sets = {file.stem: seqlvq.read(file) for file in files}
    return sets | {"digits": seqlvq.load("digits")}


def race(contenders, rounds=5, budget=6.0):
    """Best seconds and last result for each named function, taking turns.

    A function stops being repeated once it has used `budget` seconds.
    """
    seconds, results = {name: [] for name in contenders}, {}
    for _ in range(rounds):
        for name, function in contenders.items():
            if sum(seconds[name]) < budget:
                start = time.perf_counter()
                results[name] = function()
                seconds[name].append(time.perf_counter() - start)
    return {name: min(times) for name, times in seconds.items()}, results


def table(title, *header):
    print(f"\n### {title}\n")
    row(*header)
    row(*["---"] * len(header))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"

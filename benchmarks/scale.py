"""Time and peak memory on large simulated sets, each size in a process of its own."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil

import seqlvq
from common import duration, row, table


def measure(rows):
    data = seqlvq.load("chromosomes-simulated", per_class=-(-rows // 22)).take(slice(rows))
    new = seqlvq.load("chromosomes-simulated", seed=1, per_class=rows // 22)
    seqlvq.AlignmentLVQ(epochs=1).fit(data.sequences[:: rows // 99], data.labels[:: rows // 99])
    start = time.perf_counter()
    model = seqlvq.AlignmentLVQ().fit(data.sequences, data.labels)
    fitted = time.perf_counter()
    score = model.score(new.sequences, new.labels)
    times = duration(fitted - start), duration(time.perf_counter() - fitted)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return f"{rows:,}", len(model.model_.landmarks), *times, f"{peak:.2f} GB", f"{score:.1%}"


def long_run():
    run, process, sizes = seqlvq.Run(*seqlvq.load("gap").split()), psutil.Process(), []
    for _ in range(5):
        for _ in range(1000):
            run.step()
        sizes.append(f"{process.memory_info().rss / 1e6:.0f} MB")
    return sizes


def main():
    columns = "rows", "landmarks", "10 epochs", "predicting as many", "peak memory", "accuracy"
    table("Simulated chromosomes, 22 classes", *columns)
    for rows in (10_000, 100_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            row(*process.submit(measure, rows).result())
    table("Memory of one run on the simulated gap data, by epoch", *range(1000, 5001, 1000))
    row(*long_run())


if __name__ == "__main__":
    main()

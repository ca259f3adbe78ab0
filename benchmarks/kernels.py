"""Time the HMM beside hmmlearn, and measure each kernel's time and memory.

Needs the Copenhagen chromosomes (`seqlvq fetch`). Prints Markdown tables.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import seqlvq
from seqlvq.kernels import HMM, KERNELS
from seqlvq.threads import CORES

STEPS = 20


def timed(work, repeats=3):
    """The shortest time in seconds, and the result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def our_run(sequences, n_states, topology, n_jobs):
    # hmmlearn has no pseudocount, so ours is made too small to matter.
    hmm = HMM(n_states, topology, n_iter=STEPS, tol=0, pseudocount=1e-30, n_jobs=n_jobs)
    return hmm.fit(sequences).posteriors(sequences)


def peer_run(data, start, implementation, steps):
    from hmmlearn.hmm import CategoricalHMM

    peer = CategoricalHMM(
        start.n_states_, n_iter=steps, tol=-np.inf, init_params="", implementation=implementation
    )
    peer.startprob_, peer.transmat_ = start.start_, start.transitions_
    peer.emissionprob_, peer.n_features = start.emissions_, len(start.alphabet_)
    codes = data.codes[:, None]
    return peer.fit(codes, data.lengths).predict_proba(codes, data.lengths)


def compare_hmm(sequences, n_states, topology):
    start = HMM(n_states, topology).start(sequences)
    data = start.encode(sequences)
    sample = data.take(np.arange(0, len(data), 20))
    fastest = min(
        ("scaling", "log"), key=lambda name: timed(lambda: peer_run(sample, start, name, 1))[0]
    )
    peer, expected = timed(lambda: peer_run(data, start, fastest, STEPS), repeats=1)
    cells = [f"{n_states} {topology}", f"{peer:.2f} s ({fastest})"]
    for n_jobs in (1, CORES):
        seconds, found = timed(lambda n_jobs=n_jobs: our_run(sequences, n_states, topology, n_jobs))
        cells.append(f"{seconds:.3f} s ({peer / seconds:.0f}x)")
    return [*cells, f"{np.abs(np.concatenate(found) - expected).max():.0e}"]


def peak_memory(key):
    """Bytes that a new process needs for one kernel's matrix of all chromosomes."""
    KERNELS[key].make().fit_transform(seqlvq.load("chromosomes").sequences)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|", flush=True)


def main():
    # A child's peak starts at its parent's, so this comes before anything large.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        peaks = list(pool.map(peak_memory, KERNELS))

    every = seqlvq.load("chromosomes").sequences
    three = seqlvq.load("chromosomes", classes=[4, 5, 6], per_class=165).sequences
    rows = []
    for kind, peak in zip(KERNELS.values(), peaks, strict=True):
        small, _ = timed(lambda kind=kind: kind.make().fit_transform(three))
        large, _ = timed(lambda kind=kind: kind.make().fit_transform(every), repeats=1)
        rows.append([kind.title, f"{small:.3f} s", f"{large:.2f} s", f"{peak / 1e9:.2f} GB"])
    print_table(
        f"Fitting a kernel, its HMM included, and computing its matrix on {CORES} threads",
        ["kernel", f"{len(three)} chromosomes", f"all {len(every)}", "peak memory, all"],
        rows,
    )
    print_table(
        f"{STEPS} EM steps and the posteriors of {len(every)} chromosomes, from the same start",
        ["states", "hmmlearn", "1 thread", f"{CORES} threads", "largest difference"],
        [compare_hmm(every, 8, "ergodic"), compare_hmm(every, 40, "left-right")],
    )


if __name__ == "__main__":
    main()

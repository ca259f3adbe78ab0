"""All-pairs distances beside the peers. A peer counts only if its matrix equals ours."""

from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import peers
import seqlvq
from common import duration, race, row, table

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
INTEGER_PEERS = {
    "StringZilla": peers.with_stringzilla,
    "pyopal": peers.with_pyopal,
    "parasail": peers.with_parasail,
}
BIOPYTHON = {"Biopython": peers.with_biopython}
RAPIDFUZZ = {
    "RapidFuzz": lambda xs, _, __, n: cdist(xs, xs, scorer=Levenshtein.distance, workers=n)
}


def random_costs(rng, alphabet, whole):
    matrix = np.triu(rng.uniform(2, 9, (len(alphabet) + 1,) * 2), 1)
    matrix[:-1, -1] = rng.uniform(3, 6, len(alphabet))
    return seqlvq.Costs(alphabet, np.round(matrix + matrix.T) if whole else matrix + matrix.T)


def cases(rng):
    def strings(alphabet, lengths):
        return ["".join(rng.choice(list(alphabet), length)) for length in lengths]

    data = seqlvq.load("chromosomes")
    real = data.take(rng.permutation(len(data))[:2000]).sequences
    whole, fractional = (random_costs(rng, data.alphabet, flag) for flag in (True, False))
    yield "2000 chromosomes, integer costs", real, None, whole, INTEGER_PEERS
    yield "2000 chromosomes, real costs", real, None, fractional, BIOPYTHON
    yield "2000 chromosomes, unit costs", real, None, seqlvq.Costs.unit(data.alphabet), RAPIDFUZZ
    yield "50 chromosomes", real[:50], None, whole, INTEGER_PEERS

    protein, dna = random_costs(rng, PROTEIN, True), random_costs(rng, "ACGT", True)
    shapes = {
        "3000 peptides of 8-20": (PROTEIN, rng.integers(8, 21, 3000), protein),
        "400 proteins of 300": (PROTEIN, rng.integers(280, 321, 400), protein),
        "32 DNA of 5000": ("ACGT", rng.integers(4900, 5101, 32), dna),
        "300 DNA of 5-3000": ("ACGT", np.geomspace(5, 3000, 300).astype(int), dna),
    }
    for name, (alphabet, lengths, costs) in shapes.items():
        yield name, strings(alphabet, rng.permutation(lengths)), None, costs, INTEGER_PEERS
    many = strings(PROTEIN, rng.integers(100, 500, 20000))
    yield "1 protein against 20,000", strings(PROTEIN, [300]), many, protein, INTEGER_PEERS
    wide = "".join(map(chr, range(0x100, 0x100 + 200)))  # beyond the vector peers' alphabets
    costs = random_costs(rng, wide, True)
    yield "500 of 50, 200 symbols", strings(wide, rng.integers(40, 61, 500)), None, costs, BIOPYTHON


def main():
    header = "input", "threads", "seqlvq", "fastest correct peer", "its time", "ratio"
    table("All-pairs distances", *header)
    for name, xs, ys, costs, rivals in cases(np.random.default_rng(0)):
        seqlvq.pairwise_distances(xs, ys, costs)  # compile or load
        for threads in (1, 2):
            ours = partial(seqlvq.pairwise_distances, xs, ys, costs, n_jobs=threads)
            runs = {peer: partial(run, xs, ys, costs, threads) for peer, run in rivals.items()}
            seconds, results = race({"seqlvq": ours, **runs}, rounds=7, budget=1.5)
            right = [peer for peer in runs if np.allclose(results[peer], results["seqlvq"])]
            best = min(right, key=seconds.get)
            times = seconds["seqlvq"], seconds[best]
            ratio = f"{times[1] / times[0]:.1f}x"
            row(name, threads, duration(times[0]), best, duration(times[1]), ratio)
            rivals = {best: rivals[best]}


if __name__ == "__main__":
    main()

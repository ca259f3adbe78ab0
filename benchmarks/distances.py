"""All-pairs distances beside the peers. A peer counts only if its matrix equals ours."""

import sys
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import peers
import seqlvq
from common import duration, race, real_sets, row, table
from seqlvq.alignment.gradient import weighted_gradient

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


def local_cases(rng):
    """BLOSUM62 with the penalties 11 and 1, and for DNA the scores 2 and -3 with 7 and 2."""
    blosum = seqlvq.read_costs("BLOSUM62", PROTEIN, gap_penalty=0).matrix
    protein = seqlvq.Costs(PROTEIN, blosum, opening=10, extension=1)
    dna = seqlvq.Costs("ACGT", seqlvq.Costs.unit("ACGT", 5, 1).matrix, opening=5, extension=2)

    sets = real_sets()
    for title, name, costs in (
        ("receptor peptides", "tcr", protein),
        ("antimicrobial peptides", "amp", protein),
        ("protein domains", "superfamilies", protein),
        ("genes of up to 600", "genes", dna),
    ):
        sequences = [one for one in sets[name].sequences if set(one) <= set(costs.alphabet)]
        yield f"{len(sequences)} {title}", sequences, None, costs, INTEGER_PEERS
    long = ["".join(rng.choice(list("ACGT"), n)) for n in rng.integers(4900, 5101, 64)]
    yield "64 random DNA of 5000", long, None, dna, INTEGER_PEERS


def gradient():
    """Of all ordered pairs among up to 512 sequences, on one thread."""
    table("The gradient with affine gaps", "input", "distances", "gradient", "ratio")
    for name, xs, _, costs, _ in local_cases(np.random.default_rng(0)):
        xs = sorted(xs[: 512 if len(xs[0]) < 1000 else 32], key=len)
        codes, weights = costs.alphabet.encode(xs), np.ones((len(xs), len(xs)), np.float32)
        runs = {
            "distances": partial(seqlvq.pairwise_distances, xs, xs, costs, n_jobs=1),
            "gradient": partial(weighted_gradient, codes, codes, weights, costs.coded, n_jobs=1),
        }
        for run in runs.values():
            run()  # compile or load
        plain, sloped = race(runs, budget=2)[0].values()
        title = f"{len(xs)} {name.partition(' ')[2]}"
        row(title, duration(plain), duration(sloped), f"{sloped / plain:.1f}x")


def beside_peers(title, cases):
    header = "input", "threads", "seqlvq", "fastest correct peer", "its time", "ratio"
    table(title, *header)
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


PARTS = {
    "global": partial(beside_peers, "All-pairs global distances", cases),
    "local": partial(beside_peers, "All-pairs local distances", local_cases),
    "gradient": gradient,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()

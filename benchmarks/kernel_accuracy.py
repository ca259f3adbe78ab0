"""Print the test accuracy of a default SVM on every kernel and data set, as a Markdown table.

Real chromosomes train on the a files and test on the b files. Every other set, built in or in
$SEQLVQ_DATA/sets, gives the mean of three half splits.
"""

import os
import sys
from pathlib import Path

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import seqlvq
from seqlvq.kernels import (
    HMM,
    CountKernel,
    FisherKernel,
    MarginalizedCountKernel,
    MutualInformationKernel,
)

COLUMNS = {
    "counts": CountKernel(),
    "3-mers": CountKernel(3),
    "marginalized": MarginalizedCountKernel(),
    "marginalized pairs": MarginalizedCountKernel(2),
    "Fisher identity": FisherKernel("identity"),
    "Fisher diagonal": FisherKernel(),
    "Fisher full": FisherKernel("full"),
    "MI Markov": MutualInformationKernel(),
    "MI HMM": MutualInformationKernel("hmm"),
}


def half_splits(data):
    return [data.split(seed=seed) for seed in range(3)]


def data_sets():
    """(name, list of (train, test)) for each set at hand."""
    for name in ("replacement", "gap", "coding", "chromosomes-simulated"):
        yield f"{name.removesuffix('-simulated')} (simulated)", half_splits(seqlvq.load(name))
    try:
        yield "chromosomes", [tuple(seqlvq.load("chromosomes", part=part) for part in "ab")]
    except seqlvq.InputError as error:
        print(f"Left out: {error}", file=sys.stderr)
    yield "digits", half_splits(seqlvq.load("digits"))
    if folder := os.environ.get("SEQLVQ_DATA"):
        for path in sorted(Path(folder, "sets").glob("*.tsv")):
            yield path.stem, half_splits(seqlvq.read(path))


def accuracy(kernel, train, test):
    model = make_pipeline(clone(kernel), SVC(kernel="precomputed"))
    return model.fit(train.sequences, train.labels).score(test.sequences, test.labels)


def main():
    print("| data | classes | HMM |", " | ".join(COLUMNS), "|")
    print("|---|--:|---|" + "--:|" * len(COLUMNS))
    for name, splits in data_sets():
        train = splits[0][0]
        hmm = HMM().start(train.sequences)
        means = [np.mean([accuracy(k, *split) for split in splits]) for k in COLUMNS.values()]
        cells = [name, str(len(train.classes)), f"{hmm.n_states_} {hmm.topology_}"]
        print("|", " | ".join(cells + [f"{100 * mean:.1f}" for mean in means]), "|", flush=True)


if __name__ == "__main__":
    main()

"""Training time beside the peers."""

import multiprocessing
import sys
from functools import partial

import numpy as np
from edist.bedl import BEDL
from edist.sed import sed, sed_backtrace_matrix
from proto_dist_ml.rglvq import RGLVQ

import peers
import seqlvq
from common import duration, race, real_sets, row, table
from seqlvq import AlignmentLVQ, Settings, Trainer
from seqlvq.alignment.gradient import weighted_gradient
from seqlvq.training import start
from seqlvq.training.choice import choose_start


def compare(task, threads, ours, peer, theirs, accuracies=("", "")):
    times = duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x"
    row(task, threads, *times, " / ".join(accuracies) if any(accuracies) else "")


def percent(predicted, test):
    return f"{100 * np.mean(np.asarray(predicted) == test.label_codes()):.1f}"


def epoch(train):
    costs = seqlvq.Costs.unit(train.alphabet, 4, 3)
    for threads in (1, 2):
        trainer = Trainer(train, n_jobs=threads)
        trainer.step()  # the first epoch also fits the prototypes from their start
        matrix = partial(peers.with_stringzilla, train.sequences, None, costs, threads)
        seconds, _ = race({"ours": trainer.step, "theirs": matrix})
        task = "one default epoch, 2200 chromosomes"
        compare(task, threads, seconds["ours"], "StringZilla, one matrix", seconds["theirs"])


def metric_learning(name, train, test):
    xs, labels = train.sequences, train.label_codes()
    AlignmentLVQ(epochs=1).fit(xs, labels)  # compile or load
    theirs = BEDL(1, distance=sed, distance_backtrace=sed_backtrace_matrix)
    models = {"ours": AlignmentLVQ(), "theirs": theirs}
    seconds, _ = race({key: partial(model.fit, xs, labels) for key, model in models.items()})
    outer = [[sed(x, y, theirs._delta) for y in xs] for x in test.sequences]
    predicted = models["ours"].predict(test.sequences), theirs._classifier.predict(np.array(outer))
    scores = [percent(labels, test) for labels in predicted]
    compare(f"`fit`, {name}", 2, seconds["ours"], "edist BEDL", seconds["theirs"], scores)


def fixed_costs(name, train, test):
    """The peer is handed our distance matrix for nothing; we compute ours within the time."""
    xs, labels = train.sequences, train.label_codes()
    inner = seqlvq.pairwise_distances(xs)
    ours, theirs = (
        AlignmentLVQ("fixed", start="unit", alignment="global", normalise=False),
        RGLVQ(1),
    )
    fits = {"ours": partial(ours.fit, xs, labels), "theirs": partial(theirs.fit, inner, labels)}
    seconds, _ = race(fits)
    outer = seqlvq.pairwise_distances(test.sequences, xs)
    scores = percent(ours.predict(test.sequences), test), percent(theirs.predict(outer), test)
    task = f"fixed costs, {name}"
    compare(task, 2, seconds["ours"], "proto-dist-ml RGLVQ", seconds["theirs"], scores)


def gradient(name, data):
    costs = Trainer(data).step().model.costs()
    codes = costs.alphabet.encode(sorted(data.sequences, key=len))
    weights = np.ones((len(data), len(data)), np.float32)
    seconds, _ = race(
        {"all": partial(weighted_gradient, codes, codes, weights, costs.coded, n_jobs=1)}
    )
    row(name, f"{weights.size / seconds['all'] / 1e6:.3g} million")


def choice_and_blend():
    """Of a fit on all rows. Choosing is what `alignment="auto"` does before epoch 0."""
    columns = "fit", "of it choosing", "it adds", "blended", *seqlvq.BLEND_PARTS
    table("Ten epochs on two threads, and the blend's weights", "data", *columns)
    sets = real_sets() | {"22 chromosomes": seqlvq.load("chromosomes", part="a")}
    AlignmentLVQ(blend=True).fit(sets["tcr"].sequences, sets["tcr"].labels)  # compile or load
    for name, data in sets.items():
        experiment = start.experiment(data, None, Settings(), None)
        runs = {"choice": partial(choose_start, experiment, Settings(), None)}
        for blend in (False, True):
            runs[blend] = partial(AlignmentLVQ(blend=blend).fit, data.sequences, data.labels)
        seconds, found = race(runs, budget=2)
        choice, fit, blended = seconds.values()
        weights = (f"{weight:.2f}" for weight in found[True].blend_.values())
        shares = f"{choice / (fit - choice):.0%}", f"{blended / fit:.1f}x"
        row(name, duration(fit), duration(choice), *shares, *weights)


def beside_peers():
    multiprocessing.set_start_method("fork")  # edist's workers can find its code in no other way
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    three = seqlvq.load("chromosomes", classes=[4, 5, 6], per_class=165).split()
    table("Training", "task", "threads", "seqlvq", "peer", "its time", "ratio", "test accuracy")
    epoch(a)
    metric_learning("100 replacement strings (simulated)", *seqlvq.load("replacement").split())
    metric_learning("249 chromosomes", *three)
    fixed_costs("249 chromosomes", *three)
    fixed_costs("2200 chromosomes", a, b)
    table("The crisp gradient on one thread", "data", "pairs a second")
    gradient("1000 replacement strings (simulated)", seqlvq.load("replacement", per_class=500))
    gradient("2200 chromosomes", a)


PARTS = {part.__name__: part for part in (beside_peers, choice_and_blend)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()

"""Each lesson's claims, on the runs that its steps really set up, for the first few seeds."""

import asyncio
import re

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

import seqlvq
from seqlvq import Settings
from seqlvq.kernels import target_alignment
from seqlvq_dashboard.session.kernel_bench import Fits
from seqlvq_dashboard.session.lessons import LESSONS, show_step
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import State
from seqlvq_dashboard.views.frame.lesson import lesson_words


def play(name, seeds):
    """For each step of the lesson, the state that it ends in with each seed."""

    async def follow(seed):
        session, states = (
            Session(State(settings=Settings(seed=seed), speed="top"), asyncio.get_running_loop()),
            [],
        )

        async def painter():
            while True:
                await session.store.take()

        painting = asyncio.ensure_future(painter())
        for index, step in enumerate(LESSONS[name].steps):
            show_step(session.player, name, index)
            await session.player.idle()
            states.append(state := session.store.state)
            assert (state.notice, state.snapshot.epoch) == (None, step.epochs)
            assert state.history.start_settings.seed == seed
        painting.cancel()
        session.close()
        return states

    return list(zip(*(asyncio.run(follow(seed)) for seed in range(seeds)), strict=True))


def last(states, curve="test"):
    return np.array([state.history.curves[curve][-1] for state in states])


def measured(state, name=None):
    return Fits(state.bench).measure(state.kernel.only(name or state.kernel.name))


def test_replacements():
    fixed, hebbian, taught, blocks = play("replacement", 8)
    assert last(fixed).mean() < 0.75
    for state in fixed:
        assert f"is {state.snapshot.test.accuracy:.1%} at epoch 10, where" in lesson_words(state)
    assert all(re.search("[AC] ↔ [BD] .* and [AC] ↔ [BD]", lesson_words(s)) for s in hebbian)
    assert last(hebbian).min() == last(taught).min() == 1
    for state in hebbian:
        costs = [state.history.at(epoch).costs for epoch in range(11)]
        assert [e for e in range(1, 11) if costs[e] != costs[e - 1] and e % 3] == []
    for state in *hebbian, *taught:
        rows, columns = np.triu_indices(5, 1)
        cheapest = state.snapshot.costs.matrix[rows, columns].argsort()[:2]
        assert {(rows[k], columns[k]) for k in cheapest} == {(0, 1), (2, 3)}
    for state in blocks:
        start, end = (
            target_alignment(seqlvq.double_centre(s.distances(state.train)), state.train.labels)
            for s in (state.history.at(0), state.snapshot)
        )
        assert end > 0.5 and end > 2 * start


def test_first_steps():
    for pair, distance, verdict, update, epoch in zip(*play("first", 3), strict=True):
        one, other, swaps, gaps = re.search(
            r"strings (\w+) and (\w+)\?.* takes (\d+) replacements? and (\d+) gap",
            lesson_words(pair),
        ).groups()
        aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-0.5)
        assert -aligner.score(one, other) == int(swaps) + int(gaps) / 2
        assert f"a distance of {-aligner.score(one, other):g}." in lesson_words(distance)
        predicted = verdict.train.classes[verdict.snapshot.train.predicted[verdict.selection.row]]
        assert f"taken for class {predicted}." in lesson_words(verdict)
        assert update.tab == "Update" and update.selects_training()
        before, after = epoch.history.curves["test"]
        assert f"from {before:.1%} to {after:.1%}" in lesson_words(epoch)


def test_gaps():
    fixed, hebbian, taught = play("gap", 8)
    assert {len(sequence) for sequence in fixed[0].train.sequences} == {10, 12}
    assert abs(last(fixed).mean() - 0.6) < 0.05 and np.abs(last(fixed) - 0.6).max() < 0.15
    assert last(hebbian).min() == last(taught).min() == 1
    for state in *hebbian, *taught:
        costs = state.snapshot.costs.matrix
        assert costs[:-1, -1].min() > costs[:-1, :-1].max()
        assert f"cost {costs[:-1, -1].min():.2f} to {costs[:-1, -1].max():.2f}" in lesson_words(
            state
        )


@pytest.mark.parametrize("real", [True, False])
def test_chromosomes(real, real_data, monkeypatch, tmp_path):
    if real:
        real_data("copenhagen")
    else:
        monkeypatch.setenv("SEQLVQ_DATA", str(tmp_path))
    fixed, hebbian, defaults = play("chromosomes", 3)
    assert fixed[0].train.simulated != real and fixed[0].train.classes.tolist() == [4, 5, 6]
    assert last(fixed).min() > 0.87
    for state in hebbian:
        costs = state.snapshot.model.costs()
        swaps = costs.matrix[:-1, :-1] + np.diag([np.inf] * len(costs.alphabet))
        pair = (costs.alphabet[k] for k in np.unravel_index(swaps.argmin(), swaps.shape))
        assert np.ptp(["fedcba=ABCDEF".index(symbol) for symbol in pair]) == 1
    assert last(defaults).min() > 0.95
    assert np.abs(last(defaults) - last(defaults, "fixed_test")).max() < 0.04
    for state in defaults:
        costs = state.snapshot.model.costs()
        named = re.search(r"is that of (\S)", lesson_words(state))[1]
        assert costs.matrix[costs.alphabet.index(named), -1] == costs.matrix[:-1, -1].min()


def test_hidden_context():
    for counts, regions, marginalized, words, lvq in zip(*play("context", 3), strict=True):
        assert all(s.count(letter) == 30 for s in counts.train.sequences for letter in "ACGT")
        flat = measured(counts)
        assert np.ptp(flat.matrix) < 1e-9 and flat.accuracy == 0.5

        hmm = measured(regions, "marginalized").hmm
        liked = {"".join(sorted(np.array(list(hmm.alphabet_))[e > 0.3])) for e in hmm.emissions_}
        assert liked == {"CG", "AT"}
        paths = np.array([p.argmax(axis=1) for p in hmm.posteriors(regions.train.sequences)])
        assert (np.diff(paths) != 0).mean() < 0.1
        assert (
            Fits(regions.bench).hmm(regions.kernel.with_text("em_steps", "0")).history_[0]
            < hmm.history_[-1] - 100
        )

        hidden = measured(marginalized)
        assert hidden.accuracy >= 0.98 and hidden.target_alignment > 0.9
        model = words.snapshot.model
        aligned = words.bench.measure_alignment(model.dissimilarity, model.saturation)
        for other in (measured(words), aligned):
            assert other.accuracy >= 0.9 and other.target_alignment < hidden.target_alignment - 0.05

        assert lvq.snapshot.model.kernel and lvq.snapshot.test.accuracy >= 0.98
        across = seqlvq.embed(lvq.snapshot.distances(lvq.train)).points[:, 0]
        one, other = (across[lvq.train.labels == label] for label in lvq.train.classes)
        assert abs(one.mean() - other.mean()) > 4 * max(one.std(), other.std())


def test_model_trust():
    for states in zip(*play("trust", 3), strict=True):
        none, full, usual = found = list(map(measured, states))
        pairs = np.triu_indices(len(none.matrix), 1)
        assert (none.trust, full.trust) == (
            0,
            len(states[0].train),
        ) and 0 < usual.trust < full.trust
        assert np.quantile(none.matrix[pairs], 0.9) < 0.15
        assert np.median(full.matrix[pairs]) > 0.8
        assert 0.4 < np.median(usual.matrix[pairs]) < 0.6
        labels = states[0].bench.sample.classes
        same = (labels[:, None] == labels)[pairs]
        contrasts = [m.matrix[pairs][same].mean() - m.matrix[pairs][~same].mean() for m in found]
        assert contrasts[2] > 1.5 * max(contrasts[:2])
        assert min(m.accuracy for m in found) >= 0.95


def test_local_alignment():
    whole, local, costs, chosen = play("local", 3)
    assert last(whole).mean() < 0.75 and last(local).min() > 0.95 and last(chosen).min() > 0.95
    for state in local:
        assert int(re.search(r"here, (\d+) columns", lesson_words(state))[1]) < 60
    for state in costs:
        assert f"opening cost ({state.snapshot.costs.opening:.3g})" in lesson_words(state)
        assert (state.tab, state.cell) == ("Cost", "opening")
    assert all("Local alignment was chosen" in lesson_words(state) for state in chosen)

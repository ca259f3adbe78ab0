"""Kernels in the dashboard, without a browser: their measures, their worker and their runs."""

import asyncio
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

import seqlvq
from dashboard_runs import assert_only_numbers, state_of
from seqlvq import Dataset, kernels
from seqlvq.kernels import KernelOptions
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.kernel_bench import Bench, Fits
from seqlvq_dashboard.session.kernel_choice import NAMES, KernelChoice
from seqlvq_dashboard.session.kernel_worker import KernelWorker, key_of, missing
from seqlvq_dashboard.session.link import Link, query_of
from seqlvq_dashboard.session.session import Session
from seqlvq_dashboard.session.state import Selection, State
from seqlvq_dashboard.views.frame.page import Page

SLOW = KernelChoice("mi-hmm", KernelOptions(sampler="exact", n_samples=4096))


def with_session(script, **state):
    async def run():
        session = Session(State(**state), asyncio.get_running_loop())
        session.jobs.start(KernelWorker(session.store, session.jobs).run())
        session.player.start()
        try:
            await settled(session)
            return await script(session)
        finally:
            session.close()

    return asyncio.run(asyncio.wait_for(run(), 120))


async def settled(session):
    await session.player.idle()
    while missing(session.store.state):
        await asyncio.sleep(0.005)
    return session.store.state


def test_changing_a_setting_gives_what_a_fresh_fit_gives():
    train, test = seqlvq.load("gap", per_class=15).split()
    bench = Bench(train, test, soft=False)
    rows, fits = bench.sample.data.sequences, Fits(bench)
    for steps, trust in ((0, None), (2, None), (2, 3.0), (2, 0.0), (1, 1e5)):
        choice = KernelChoice("mi-hmm").with_options(
            em_steps=steps, n_states=3, trust=trust, n_samples=16
        )
        fresh = kernels.MutualInformationKernel(
            "hmm",
            hmm=kernels.HMM(3, n_iter=steps, tol=0),
            trust=trust and min(trust, len(rows)),
            n_samples=16,
        )
        expected = fresh.fit(rows).matrix(rows)
        np.testing.assert_allclose(fits.measure(choice).matrix, expected, atol=1e-9)


def test_a_large_set_is_sampled_and_test_data_shapes_no_kernel():
    train, test = seqlvq.load("replacement", per_class=400).split()
    other = Dataset(["DDDD"] * 2, [1, 2])
    one, two = Bench(train, test, soft=False), Bench(train, other, soft=False)
    assert (len(one.sample.rows), len(one.svm_train), len(one.pool.rows)) == (300, 400, 400)
    found = [Fits(bench).measure(KernelChoice("fisher")) for bench in (one, two)]
    np.testing.assert_array_equal(found[0].matrix, found[1].matrix)
    expected = kernels.FisherKernel().fit(train.sequences)
    rows = one.sample.data.sequences
    unscaled = found[0].matrix / Fits(one).kernel(KernelChoice("fisher")).scale_
    np.testing.assert_allclose(unscaled, expected.matrix(rows) / expected.scale_, atol=1e-6)


def alignment_tile(train, test, epochs):
    """What the Kernels tab finds for a run's alignment, and that run's snapshot."""
    run = seqlvq.Run(train, test, baseline=False)
    for _ in range(epochs):
        run.step()
    state = state_of(run, DataChoice("mine", own=(train, test)))
    return state.bench.measure_alignment(*key_of(state, "alignment")), state


def levelled(state, rows, columns):
    model = state.snapshot.model
    plain = seqlvq.pairwise_distances(
        rows.sequences, columns.sequences, costs=model.costs(), normalise=True
    )
    return np.exp(-plain / model.saturation.reach) / 2


def test_alignment_is_measured_on_the_distances_that_the_run_classifies_by():
    found, state = alignment_tile(*seqlvq.load("replacement").split(), epochs=1)
    rows = state.bench.sample.data
    expected = KernelCenterer().fit_transform(levelled(state, rows, rows))
    np.testing.assert_allclose(found.matrix, expected, atol=1e-5)


def test_the_svm_on_learned_alignment_keeps_up_with_its_run_on_receptors(real_data):
    train, test = seqlvq.read(real_data("sets") / "tcr.tsv").split()
    found, state = alignment_tile(train, test, epochs=10)
    known, new = levelled(state, train, train), levelled(state, test, train)
    centre = KernelCenterer().fit(known).transform
    values, vectors = np.linalg.eigh(centre(known))
    features = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
    svm = SVC(kernel="linear", C=8 / values.mean()).fit(centre(known) @ features, train.labels)
    expected = svm.score(centre(new) @ features, test.labels)
    assert found.accuracy == pytest.approx(expected, abs=0.005)
    assert found.accuracy > state.snapshot.test.accuracy - 0.02


def test_a_kernel_run_survives_reset_and_its_link():
    choice = KernelChoice("fisher", KernelOptions(em_steps=1, information="full", k=2), drives=True)

    async def script(session):
        session.player.start()
        session.player.step()
        return await settled(session)

    state = with_session(script, kernel=choice)
    assert isinstance(state.snapshot.model.kernel, kernels.FisherKernel)
    link = Link.read(dict(sorted(parse_qsl(query_of(state)), reverse=True)))
    assert (link.problems, link.epochs, link.state.kernel) == ([], 1, choice)


@pytest.mark.parametrize(
    ("name", "text"),
    [("kernel", "rbf"), ("k", "0"), ("trust", "nan"), ("em_steps", "1.5"), ("lvq", "kernel")],
)
def test_a_bad_kernel_setting_in_a_link_is_named(name, text):
    link = Link.read({name: text})
    assert len(link.problems) == 1 and link.problems[0].startswith(name)
    assert link.state.kernel == KernelChoice()


def test_cancelling_a_slow_kernel_keeps_the_run_and_frees_the_player():
    async def script(session):
        player, store = session.player, session.store
        run = store.state.history.experiment
        player.choose_kernel(replace(SLOW, drives=True))
        while not store.state.activities:
            await asyncio.sleep(0.005)
        player.cancel_kernels()
        player.step()
        await player.idle()
        state = store.state
        assert (
            state.history.experiment is run
            and state.snapshot.epoch == 1
            and not state.kernel.drives
        )
        assert (state.activities, state.kernels, state.notice) == ((), (), None)

    with_session(script, data=DataChoice.built_in("coding"))


@pytest.mark.parametrize(
    "own",
    [
        (Dataset(["", "", "AB", "AB"], [1, 2, 1, 2]), None),
        (Dataset(["A", "A"], ["x", "y"]), Dataset(["AC"], ["z"])),
        (Dataset([["up", "down"], ["down"], ["up"]], [1, 2, 1]), Dataset([["new"]], [2])),
    ],
)
def test_every_kernel_drives_and_draws_awkward_data(own):
    async def script(session):
        page = Page(session)
        for name in NAMES[1:]:
            session.player.choose_kernel(KernelChoice(name, drives=True))
            session.player.step()
            state = await settled(session)
            assert state.recipe.driver.name == name and state.notice is None
        assert [outcome.problem for outcome in state.kernels] == [""] * len(NAMES)
        for selection in (Selection("train"), Selection("test"), Selection(typed="A ?")):
            now = replace(state, selection=selection, enlarged="tabs")
            for view in (
                *page.cards,
                *(t for t in page.tabs if t.title in ("Kernels", "Alignment")),
            ):
                view.draw(now, view.prepare(now))
                assert_only_numbers(view, now)

    with_session(script, data=DataChoice("mine", own=own), tab="Kernels")

"""The kernels in the page, against the engine."""

import numpy as np
from playwright.sync_api import expect

import seqlvq
from seqlvq import kernels
from seqlvq_dashboard.views.parts.words import percent

DATA = {"dataset": "chromosomes-simulated", "per_class": 20}


def split():
    """The training rows by class, as the matrix has them, and the split itself."""
    train, test = seqlvq.load(DATA["dataset"], classes=[4, 5, 6], per_class=20).split()
    return train.take(np.argsort(train.labels, kind="stable")), train, test


def shows(page, chart, values):
    def check():
        low, high = (page.column(f"{chart}.image", end)[0] for end in ("low", "high"))
        found = low + page.column(f"{chart}.image", "image") / 255 * (high - low)
        np.testing.assert_allclose(found, values.clip(low, high).ravel(), atol=(high - low) / 250)
        assert low < np.median(values) + 1e-9 < high

    page.eventually(check)


def test_kernels_follow_their_settings_and_compare(open_page):
    page, (rows, train, test) = open_page(**DATA), split()
    xs = rows.sequences
    page.field("Similarity").select_option("mi-markov")
    shows(page, "matrix", kernels.MutualInformationKernel().fit(xs).matrix(xs))
    page.field("Model trust").press("End")
    shows(page, "matrix", kernels.MutualInformationKernel(trust=len(xs)).fit(xs).matrix(xs))

    page.field("Similarity").select_option("marginalized")
    page.press("Restart EM")
    page.press("Step EM")
    hmm = kernels.HMM().start(xs).step()
    shows(page, "matrix", kernels.MarginalizedCountKernel(hmm=hmm).fit(xs).matrix(xs))

    page.tab("Kernels")
    page.press("Enlarge tabs")
    fisher = kernels.FisherKernel(hmm=hmm).fit(xs)
    known, new = fisher.transform(xs), fisher.transform(test.sequences)
    shows(page, "kernel-fisher", known)
    accuracy = percent(kernels.svm_accuracy(known, rows.labels, new, test.labels))
    agreement = kernels.target_alignment(known, rows.labels)
    tile = page.page.get_by_role("button", name="Fisher", exact=True)
    expect(tile).to_have_text(
        f"FisherEM steps 1states {hmm.n_states_}{accuracy}{agreement:.2f}0.0%"
    )
    shows(page, "transitions", hmm.transitions_)
    columns = [hmm.alphabet_.index(s) for s in train.alphabet if s in hmm.alphabet_]
    shows(page, "emissions", hmm.emissions_[:, columns])
    row = page.session.store.state.selection.row + 1
    page.press("Next sequence")
    shows(page, "posteriors", hmm.posteriors([train.sequences[row]])[0].T)


def test_lvq_on_a_kernel_and_cancelling_a_slow_one(open_page):
    page, (_, train, test) = open_page(**DATA, kernel="count", k=2), split()
    page.field("Run LVQ on it").click()
    page.sees("costs play no part")
    page.press("Reset")
    page.press("Step")
    run = seqlvq.Run(train, test, kernel=kernels.CountKernel(2))
    run.step()
    page.holds("accuracy.lines", "test", run.curves["test"])
    page.holds("cost.lines", "cost", run.curves["cost"])
    page.eventually(lambda: "epoch=1&kernel=count&k=2&lvq=kernel" in page.page.url)
    page.tab("Tuning")
    page.enter("Epochs", "1")
    page.press("Sweep")
    expect(page.field("First setting")).to_have_value("locality")
    expect(page.field("First setting")).not_to_contain_text("cost rate")
    page.press("Run")
    found = seqlvq.sweep(
        train, {"locality": [0.3, 1.5, 6]}, epochs=1, kernel=kernels.CountKernel(2)
    )
    scores = page.page.locator(".scores td:nth-child(3)")
    expect(scores).to_have_text([one.validation.cell("accuracy") for one in found])
    page.sees("the count kernel (k 2)")
    page.press("Shrink tabs")
    page.press("Learn costs again")
    page.sees("Click a cost")

    page.field("Similarity").select_option("mi-hmm")
    page.page.get_by_text("More", exact=True).click()
    page.enter("Samples", "0")
    page.sees("“Samples” must be a whole number from 1 to 100000")
    page.field("Sampler").select_option("exact")
    page.enter("Samples", "4096")
    page.eventually(lambda: page.session.store.state.kernel.options.n_samples == 4096)
    page.press("Cancel")
    page.sees("Out of date")
    page.eventually(lambda: not page.session.store.state.activities)

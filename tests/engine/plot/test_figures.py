"""Each figure holds the values that it claims to."""

from collections import Counter
from itertools import chain

import numpy as np
import pytest
from bokeh import palettes
from matplotlib.colors import to_rgba_array
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import KernelPCA
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import KernelCenterer

import seqlvq
from figures import LABELS, column, image, large_run, layers, odd_run, plain_run, texts, trained
from seqlvq import Costs, Dataset, Evaluation, InputError, Settings, kernels, palette, plot
from seqlvq.plot import playback


def matrices(figure):
    found = [layer.dimension_values("cost") for layer in layers(figure, "Costs")]
    return [values.reshape(round(len(values) ** 0.5), -1) for values in found]


def sorted_by_class(data):
    return data.take(np.argsort(data.labels, kind="stable"))


def test_the_palettes_are_viridis_and_magma():
    pairs = (
        (palette.COST_PALETTE[::-1], palettes.Viridis256),
        (palette.KERNEL_PALETTE, palettes.Magma256),
    )
    for ours, theirs in pairs:
        assert np.abs(to_rgba_array(ours) - to_rgba_array(theirs)).max() < 0.02


def test_costs_before_and_after_share_one_scale():
    run = plain_run()
    figure = plot.costs(run)
    before, after = matrices(figure)
    np.testing.assert_array_equal(before, Costs.unit("ABCD", gap=0.5).matrix)
    np.testing.assert_array_equal(after, run.snapshot.costs.matrix)
    colours = np.concatenate([one.dimension_values("colour") for one in layers(figure, "Costs")])
    places = np.array([palette.COST_PALETTE.index(colour) for colour in colours])
    values = np.r_[before.ravel(), after.ravel()]
    assert np.abs(places - values * places.max() / values.max()).max() < 1.5
    assert {"replacement (simulated)", "replaced by", "cost", f"{after[0, 1]:.2f}"} <= set(
        texts(figure)
    )


def test_costs_keep_their_direction_and_take_a_chosen_order():
    costs = Costs("AB", [[0, 1, 2], [3, 0, 4], [5, 6, 0]])
    figure = plot.costs(costs, symbols="BA")
    np.testing.assert_array_equal(matrices(figure)[0], [[0, 3, 4], [1, 0, 2], [6, 5, 0]])
    x, y = (column(figure, "Costs", corner)[1] + 0.5 for corner in ("x0", "y0"))
    assert (round(x), round(y)) == (1, 0)


def test_costs_of_each_class_of_an_estimator_and_of_a_mapping():
    run = odd_run()
    own = [run.snapshot.class_costs(label).matrix for label in sorted(LABELS)]
    np.testing.assert_array_equal(matrices(plot.costs(run))[1:], own)
    np.testing.assert_array_equal(matrices(plot.costs(run.snapshot, label=min(LABELS))), own[:1])
    data = plain_run().history.train
    fitted = seqlvq.AlignmentLVQ(epochs=2).fit(data.sequences, data.labels)
    first, second = matrices(plot.costs({"fitted": fitted, "run": run}))
    np.testing.assert_array_equal(first, fitted.costs_.matrix)
    np.testing.assert_allclose(second, np.mean(own, axis=0))


def test_a_large_alphabet_shows_its_commonest_symbols():
    run = large_run()
    counts = Counter(chain.from_iterable(run.history.train.sequences))
    edits = column(plot.costs(run.snapshot), "Costs", "edit")
    shown = {name for edit in edits for name in edit.split(" ↔ ")} - {"gap"}
    assert len(counts) == 250 and len(shown) == 80
    assert min(counts[s] for s in shown) >= max(counts[s] for s in counts.keys() - shown)


def test_costs_in_doubt_are_grey():
    found = seqlvq.stability(seqlvq.load("replacement"), Settings.teaching(), 4, 3)
    figure = plot.costs(found)
    np.testing.assert_array_equal(matrices(figure)[1], found.mean.matrix)
    grey = layers(figure, "Costs")[1].dimension_values("colour") == palette.LIGHT["line"]
    assert found.reliable.any() and (grey == ~found.reliable.ravel()).all()
    assert "Simulated data" in texts(figure)


def test_curves_follow_the_run_and_leave_out_what_was_not_measured():
    run = plain_run()
    test, figure = run.history.test, plot.curves(run)
    scores = [np.mean(run.at(k).model.predict(test.sequences) == test.labels) for k in range(4)]
    np.testing.assert_allclose(column(figure, "Test", "y"), scores)
    np.testing.assert_allclose(column(figure, "Loss", "y"), [run.at(k).cost for k in range(4)])
    assert set(column(figure, "Majority", "y")) == {0.5}
    easy = Dataset(["AA", "AAA", "BB", "BBB"], list("aabb"))
    assert "chance 50.0%" in texts(plot.curves(trained(easy, easy, epochs=0), loss=False))
    alone = plot.curves(odd_run())
    assert layers(alone, "Train") and not layers(alone, "Test")


def test_the_kernel_matrix_and_the_map_rest_on_the_learned_distances():
    run = plain_run()
    data = sorted_by_class(run.history.train)
    distances = seqlvq.pairwise_distances(data.sequences, costs=run.snapshot.costs)
    kernel = KernelCenterer().fit_transform(-distances / 2)
    np.testing.assert_allclose(image(plot.kernel_matrix(run), "Matrix"), kernel, atol=1e-4)
    drawn = plot.kernel_matrix(run, distances=True)
    np.testing.assert_allclose(image(drawn, "Matrix"), distances, atol=1e-4)
    assert column(drawn, "Classes", "colour")[:2].tolist() == palette.CLASS_COLOURS[:2]

    flat = plot.map(run)
    points = np.c_[column(flat, "Sequences", "x"), column(flat, "Sequences", "y")]
    expected = KernelPCA(2, kernel="precomputed").fit_transform(kernel)
    np.testing.assert_allclose(squareform(pdist(points)), squareform(pdist(expected)), atol=0.05)
    colours = [palette.CLASS_COLOURS[label - 1] for label in data.labels]
    assert column(flat, "Sequences", "colour").tolist() == colours
    assert len(column(flat, "Mistakes", "x")) == round(
        len(data) * (1 - run.snapshot.train.accuracy)
    )


def test_a_run_on_a_kernel_has_its_matrix_and_its_hmm_but_no_costs():
    data = sorted_by_class(seqlvq.load("coding", per_class=8))
    run = trained(data, epochs=1, kernel=kernels.MarginalizedCountKernel(hmm=kernels.HMM(3)))
    kernel = run.snapshot.model.kernel
    for figure in plot.kernel_matrix(run), plot.kernel_matrix(kernel, data):
        np.testing.assert_allclose(image(figure, "Matrix"), kernel.matrix(data.sequences), 1e-5)
    figure, hmm = plot.hmm(run, "GATTACA"), kernel.hmm_
    np.testing.assert_allclose(image(figure, "Emissions"), hmm.emissions_, 1e-5)
    np.testing.assert_allclose(image(figure, "Transitions"), hmm.transitions_, 1e-5)
    np.testing.assert_allclose(image(figure, "States"), hmm.posteriors(["GATTACA"])[0].T, 1e-5)
    assert len(plot.replay(run)) == 2
    with pytest.raises(InputError, match="no costs"):
        plot.costs(run)


def test_confusion_counts_every_row_also_of_an_unknown_class():
    snapshot, test = plain_run().at(0), plain_run().history.test
    expected = confusion_matrix(test.labels, snapshot.model.predict(test.sequences))
    assert expected[0, 1] != expected[1, 0]
    assert column(plot.confusion(snapshot), "Confusion", "sequences").tolist() == [*expected.flat]
    new = Dataset(test.sequences, np.where(np.arange(len(test)) < 5, 9, test.labels))
    expected = confusion_matrix(new.labels, snapshot.model.predict(new.sequences))[:, :2]
    figure = plot.confusion(snapshot.model, new)
    assert column(figure, "Confusion", "sequences").tolist() == [*expected.flat]


def test_an_alignment_shows_the_textbook_table():
    figure = plot.alignment(seqlvq.align("CAT", "AT"))
    assert image(figure, "Table").tolist() == [[0, 1, 2], [1, 1, 2], [2, 1, 2], [3, 2, 1]]
    assert column(figure, "Columns", "cost").tolist() == [1, 0, 0]
    outlines = np.c_[column(figure, "Path", "y"), column(figure, "Path", "x")][::6]
    assert np.floor(outlines).tolist() == [[0, 0], [1, 0], [2, 1], [3, 2]]


def test_an_alignment_shows_its_aligned_part_apart_from_the_flanks():
    costs = Costs("ACGT", Costs.unit("ACGT", gap=0.25).matrix, 1, 0.25)
    figure = plot.alignment(seqlvq.align("GGCATT", "TCATG", costs))
    assert column(figure, "Columns", "cost").tolist() == [0.25, 0.5, 0, 0, 0, 0.5]
    grounds = column(figure, "Columns", "colour")
    assert (grounds == grounds[0]).tolist() == [True, True, False, False, False, True]
    outlines = np.c_[column(figure, "Path", "y"), column(figure, "Path", "x")][::6]
    assert np.floor(outlines).tolist() == [[2, 1], [3, 2], [4, 3], [5, 4]]
    assert b"the flanks cost 1.25" in plot.render(figure, "svg")
    assert b"opening 1, extension 0.25" in plot.render(plot.costs(costs), "svg")


def test_a_comparison_gives_each_mean_and_spread():
    def evaluation(last):
        curves = np.c_[np.full(len(last), 0.5), last]
        return Evaluation(curves, curves - 0.1, np.full(len(last), 0.4), simulated=True)

    results = {"_first": evaluation([0.7, 0.8, 0.9]), "$second$": evaluation([0.6])}
    found = set(texts(plot.comparison(results)))
    assert {"_first:  80.0% ± 10.0", "$second$:  60.0%", "_first", "Simulated data"} <= found
    svg = plot.render(plot.comparison(results), "svg").decode()
    (colour,) = layers(plot.comparison(results), "Mean")[0].dimension_values("colour")
    assert f"fill: {colour}; fill-opacity: 0.14" in svg  # its band
    balanced = plot.comparison(results | {"plain": 0.25}, measure="balanced_accuracy")
    means = [layer.dimension_values("x")[0] for layer in layers(balanced, "Mean")]
    np.testing.assert_allclose(means, [0.7, 0.5, 0.25])


def test_a_sweep_puts_each_candidate_in_its_place():
    data, settings = plain_run().history.train, Settings.teaching()
    rates, counts = [0.3, 0.0], [1, 2, 3]
    ranked = seqlvq.sweep(
        data, {"cost_rate": rates, "prototypes_per_class": counts}, settings, 2, 1
    )
    figure = plot.sweep(ranked)
    x, y = (np.ceil(column(figure, "Sweep", corner)).astype(int) for corner in ("x0", "y0"))
    for k, mean in enumerate(column(figure, "Sweep", "mean")):
        values = {"cost_rate": sorted(rates)[x[k]], "prototypes_per_class": counts[y[k]]}
        (candidate,) = [one for one in ranked if one.values == values]
        assert mean == pytest.approx(100 * candidate.validation.summary()["accuracy"])
    assert column(plot.sweep(ranked[:1]), "Mean", "x") == ranked[0].validation.accuracy[0, -1]


def test_a_long_replay_keeps_its_first_epochs_and_its_last(monkeypatch):
    monkeypatch.setattr(playback, "MOST_FRAMES", 8)
    run = trained(Dataset(["AB", "AAB", "BA", "BBA"], [1, 1, 2, 2]), epochs=20, baseline=False)
    costs = next(iter(plot.replay(run)))
    assert len(costs) == 8 and costs.keys()[:3] == [0, 1, 2] and costs.keys()[-1] == 20
    np.testing.assert_array_equal(matrices(costs[2])[0], run.at(2).costs.matrix)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda run: plot.costs("run"), "not str"),
        (lambda run: plot.costs(seqlvq.AlignmentLVQ()), "fitted"),
        (lambda run: plot.costs(run, symbols="AZ"), "'Z' is not one of"),
        (lambda run: plot.costs({}), "number of matrices"),
        (lambda run: plot.curves(run.snapshot), "needs a Run"),
        (lambda run: plot.confusion(run, part="all"), "part must be"),
        (lambda run: plot.kernel_matrix(kernels.CountKernel()), "fitted"),
        (lambda run: plot.hmm(run), "fitted HMM"),
        (lambda run: plot.alignment(seqlvq.align("", "", Costs.unit("A"))), "empty"),
        (lambda run: plot.comparison({"a": 97}), "from 0 to 1"),
        (lambda run: plot.comparison(dict.fromkeys(range(41), 0.5)), "limit of 40"),
        (lambda run: plot.sweep([]), "seqlvq.sweep"),
        (lambda run: plot.save(run, "costs.svg"), "not Run"),
        (lambda run: plot.save(plot.costs(run), "costs.jpg"), "must end in"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(InputError, match=message):
        draw(plain_run())

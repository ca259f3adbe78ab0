"""A blend is the weighted sum that the manual gives, and can do all that other runs can."""

import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

import seqlvq
from oracles import random_sequences
from seqlvq import AlignmentLVQ, Dataset, InputError, Run, Settings, Trainer
from seqlvq.kernels import FisherKernel, MarginalizedCountKernel, blended
from seqlvq.training.blend_trainer import BlendTables, KernelTables
from seqlvq.training.tables import Tables

TRAIN, TEST = seqlvq.load("coding", per_class=15).split()
BLEND = Settings(blend=True)


def trained(train, settings=BLEND, epochs=3, test=None, **options):
    trainer = Trainer(train, test, settings, **options)
    return [trainer.step() for _ in range(epochs)][-1]


def kmer_table(xs, known, lengths):
    words = CountVectorizer(analyzer="char", ngram_range=lengths, lowercase=False)
    counts = words.fit_transform([f"^{x}$" for x in [*known, *xs]]).toarray()
    rarity = 1 + np.log((1 + len(known)) / (1 + (counts[: len(known)] > 0).sum(axis=0)))
    vectors = normalize(np.where(counts, 1 + np.log(counts.clip(1)), 0) * rarity)
    return 1 - vectors[len(known) :] @ vectors[: len(known)].T


def hmm_table(kernel, xs, known):
    matrix = kernel.fit(known).matrix([*known, *xs])
    lengths = np.sqrt(matrix.diagonal())
    return 1 - (matrix / np.outer(lengths, lengths))[len(known) :, : len(known)]


def parts(model, xs):
    """The five tables from scratch, before they are divided by their means."""
    known = model.landmarks.sequences
    aligned = np.array(
        [[seqlvq.align(x, y, model.costs()).normalised_distance for y in known] for x in xs]
    )
    return [
        1 - np.exp(-aligned / model.blend.saturation.reach),
        kmer_table(xs, known, (1, 2)),
        kmer_table(xs, known, (3, 8)),
        hmm_table(MarginalizedCountKernel(2), xs, known),
        hmm_table(FisherKernel(), xs, known),
    ]


@pytest.mark.parametrize("landmarks", [None, 8])
def test_the_table_is_the_weighted_sum_of_the_parts(landmarks):
    model = trained(TRAIN, BLEND.replace(landmarks=landmarks)).model
    means = [table.mean() for table in parts(model, TRAIN.sequences)]
    shares = zip(model.blend.weights, parts(model, TEST.sequences), means, strict=True)
    expected = sum(weight * table / mean for weight, table, mean in shares)
    np.testing.assert_allclose(model.dissimilarities(TEST.sequences), expected, rtol=1e-4)


def test_the_weights_are_those_of_parts_that_vary_equally():
    model = trained(TRAIN).model
    others = ~np.eye(len(TRAIN), dtype=bool)

    def standard(table):
        table = np.where(others, table, table[others].mean())
        centred = seqlvq.double_centre(table)
        return centred / centred.std()

    weighted = zip(model.weights.values(), parts(model, TRAIN.sequences), strict=True)
    expected = sum(weight * standard(table) for weight, table in weighted)
    found = standard(model.dissimilarities(TRAIN.sequences))
    np.testing.assert_allclose(found, expected / expected.std(), atol=1e-3)
    assert sum(model.weights.values()) == pytest.approx(1)


@pytest.mark.parametrize("landmarks", [None, 8])
def test_the_gradient_by_the_weights_matches_finite_differences(landmarks):
    last = trained(TRAIN, BLEND.replace(landmarks=landmarks, sharpness=3), 1)
    model, rows = last.model, last.experiment.task.landmarks
    tables = [table / table.mean() for table in parts(model, TRAIN.sequences)]
    alphas, labels = model.coefficients.astype(float), TRAIN.label_codes()
    lifts = last.training_table(np.arange(len(TRAIN))) - model.dissimilarities(TRAIN.sequences)

    def log_cost(weights):
        table = np.tensordot(weights, tables, 1)
        distances = (table + lifts) @ alphas - np.diag(alphas.T @ table[rows] @ alphas) / 2
        right, wrong = (distances[np.arange(len(labels)), side] for side in (labels, 1 - labels))
        mu = (right - wrong) / (abs(right) + abs(wrong))
        return 2 * len(mu) * np.log(np.mean(np.log(1 + np.exp(3 * mu))) + 1e-4)

    weights = model.blend.weights
    expected = [(log_cost(weights + h) - log_cost(weights - h)) / 2e-5 for h in 1e-5 * np.eye(5)]
    plain = Tables(last.experiment, model.alignment, last.settings, 1)
    kernels = KernelTables(last.experiment, model.blend.kernels, 1)
    found = BlendTables.of(plain, kernels, weights).gradient(model.coefficients, None)
    np.testing.assert_allclose(found, expected, rtol=5e-3, atol=1e-2)


def motif_data(rng):
    """Long random sequences, each with one of its class's three words somewhere."""
    words = random_sequences(rng, "ACGT", 6, 12, 12)
    flanks = random_sequences(rng, "ACGT", 360, 100, 0)
    rows = np.arange(180)
    return Dataset([flanks.pop() + words[row % 6] + flanks.pop() for row in rows], rows % 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_name_what_tells_the_classes_apart(seed):
    ordered = trained(seqlvq.load("replacement", seed), epochs=10).model.weights
    assert max(ordered, key=ordered.get) == "alignment"

    train, test = motif_data(np.random.default_rng(seed)).split(0.5, seed)
    blend = trained(train, BLEND.replace(alignment="global"), 10, test)  # blind to the motifs
    alone = trained(train, Settings(alignment="global"), 10, test)
    assert max(blend.model.weights, key=blend.model.weights.get) == "long k-mers"
    assert blend.test.accuracy > alone.test.accuracy + 0.2


@pytest.mark.parametrize("settings", [Settings(), Settings.teaching(), Settings.paper()])
def test_the_scoring_matrix_is_that_of_alignment_alone(settings):
    blend, alone = (trained(TRAIN, settings.replace(blend=b), 4, TEST) for b in (True, False))
    assert blend.costs == alone.costs != trained(TRAIN, settings.with_fixed_costs()).costs
    assert blend.unblended.test.accuracy == alone.test.accuracy
    pushes = [seqlvq.explain_update(last, 0).push for last in (blend, alone)]
    np.testing.assert_array_equal(*pushes)


def test_wrong_labels_lower_the_contrast_and_it_is_stored():
    train, test = seqlvq.load("digits", per_class=30).split(0.3)
    rng = np.random.default_rng(0)
    labels = np.where(rng.random(len(train)) < 0.5, rng.permutation(train.labels), train.labels)
    run = Run(Dataset(train.sequences, labels), test, BLEND, baseline=False)
    noisy = [run.step() for _ in range(5)][-1]
    assert noisy.prototypes.contrast < trained(train, epochs=5).prototypes.contrast
    assert noisy.test.accuracy > noisy.unblended.test.accuracy
    np.testing.assert_allclose(noisy.prototypes.centres.sum(axis=0), 1, rtol=1e-5)
    loaded = seqlvq.load_run(seqlvq.run_bytes(run))
    np.testing.assert_array_equal(loaded.step().model.coefficients, run.step().model.coefficients)


def test_neither_test_data_nor_threads_change_the_model():
    plain, other = trained(TRAIN, epochs=5, n_jobs=1), trained(TRAIN, epochs=5, test=TEST, n_jobs=2)
    assert plain.model.weights == other.model.weights
    np.testing.assert_array_equal(plain.model.coefficients, other.model.coefficients)
    assert other.test.accuracy == np.mean(plain.model.predict(TEST.sequences) == TEST.labels)


@pytest.mark.parametrize(
    "values", [{}, {"rule": "fixed"}, {"rule": "hebbian"}, {"per_class_costs": True}]
)
def test_rewinding_and_loading_repeat_the_run(values):
    run = Run(TRAIN, TEST, BLEND.replace(**values))
    first = [run.step() for _ in range(6)]
    assert len({snapshot.model.weights["alignment"] for snapshot in first}) == 6
    run.rewind(3)
    for again in run, seqlvq.load_run(seqlvq.run_bytes(run)):
        last = [again.step() for _ in range(3)][-1]
        assert last.model.weights == first[-1].model.weights
        np.testing.assert_array_equal(last.model.coefficients, first[-1].model.coefficients)
    assert run.history.frames[-1][1].model.blend is None  # the baseline is alignment alone


def test_an_edited_cost_leaves_the_weights():
    run = Run(TRAIN, TEST, BLEND)
    before = run.step()
    after = run.edit_cost("A", "C", 0.1)
    assert after.model.blend.weights is before.model.blend.weights and after.cost != before.cost


def test_explanations_add_up_and_agree_with_the_scores():
    last = trained(TRAIN)
    for row in range(len(TRAIN)):
        found = seqlvq.explain_training(last, row)
        gap = found.right.distance - found.wrong.distance
        assert found.shares.sum() == pytest.approx(gap, abs=1e-4)
        assert found.predicted == TRAIN.classes[last.train.predicted[row]]
    assert seqlvq.explain_update(last, 0).push.any() and found.right.alignment


def test_the_estimator_gives_its_weights_and_can_be_stored(tmp_path):
    model = AlignmentLVQ(blend=True, epochs=2).fit(TRAIN.sequences, TRAIN.labels)
    model.save(tmp_path / "m.seqlvq")
    new = [*TEST.sequences, "", "A", "?!", ["A", "unseen token"]]
    for copy in seqlvq.load_model(tmp_path / "m.seqlvq"), pickle.loads(pickle.dumps(model)):
        assert copy.blend and copy.blend_ == model.blend_
        np.testing.assert_array_equal(copy.decision_function(new), model.decision_function(new))
    assert np.isfinite(model.decision_function(new)).all()
    assert AlignmentLVQ(epochs=0).fit(TRAIN.sequences, TRAIN.labels).blend_ is None


def test_batches_do_not_change_a_table(monkeypatch):
    model = trained(TRAIN, epochs=1).model
    whole = model.dissimilarities(TEST.sequences)
    monkeypatch.setattr(blended, "BATCH_SYMBOLS", 150)
    np.testing.assert_allclose(model.dissimilarities(TEST.sequences), whole, rtol=1e-5)


def test_the_hmm_shrinks_to_the_room_that_there_is():
    sequences = [f"{'A' * 10}{x}{'C' * 10}" for x in TRAIN.sequences]
    assert blended.fit_hmm(sequences, 10**9, 1).n_states_ > 20
    assert blended.fit_hmm(sequences, 12 * len(sequences) * (4 * 16 + 3 * 4), 1).n_states_ == 12


def test_a_blend_that_would_not_fit_is_refused_at_once(monkeypatch):
    monkeypatch.setenv("SEQLVQ_MEMORY_GB", "1")
    data = Dataset([f"{row:b}" for row in range(7000)], np.arange(7000) % 2)
    Trainer.check(data, None, Settings(landmarks=4500))
    with pytest.raises(InputError, match="GB of memory"):
        Trainer(data, None, BLEND.replace(landmarks=4500))


def test_the_methods_paragraph_gives_the_weights():
    run = Run(TRAIN, TEST, BLEND)
    weight = run.step().model.weights["short k-mers"]
    assert f"short k-mers {weight:.2f}" in seqlvq.methods(run)

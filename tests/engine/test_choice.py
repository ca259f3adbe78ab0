"""Which alignment a run starts from, and what it learns of the opening and the extension."""

import numpy as np
import pytest
from Bio.Align import substitution_matrices
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import seqlvq
from oracles import random_costs, random_sequences
from seqlvq import AlignmentLVQ, Costs, Dataset, InputError, Run, Settings, Trainer
from seqlvq.training.choice import leave_one_out_predictions
from seqlvq.training.starting_costs import candidate_starts

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
TRAIN, TEST = seqlvq.load("motif", per_class=40).split()


def start_of(data, **values):
    return Trainer(data, None, Settings(**values)).snapshot.model.alignment.start


def remote_homologues(rng):
    """Each class has its own pattern of kinds of residue, in which any of a kind will do."""
    kinds = ["ILVM", "FWY", "DE", "KR", "ST"]
    patterns = rng.choice(kinds, (4, 24))
    flanks = random_sequences(rng, PROTEIN, 160, 50)
    cores = ["".join(rng.choice(list(kind)) for kind in patterns[row % 4]) for row in range(80)]
    return Dataset([flanks.pop() + core + flanks.pop() for core in cores], np.arange(80) % 4)


def test_leave_one_out_in_closed_form_equals_refitting():
    rng = np.random.default_rng(0)
    points, targets = rng.normal(size=(12, 5)), rng.normal(size=(12, 3))
    kernel, ridges = points @ points.T, np.array([0.1, 2.0])
    for ridge, found in zip(
        ridges, leave_one_out_predictions(kernel, targets, ridges), strict=True
    ):
        for row, rest in enumerate(~np.eye(12, dtype=bool)):
            fit = KernelRidge(ridge, kernel="precomputed").fit(kernel[rest][:, rest], targets[rest])
            np.testing.assert_allclose(found[row], fit.predict(kernel[[row]][:, rest])[0])


def test_a_motif_between_random_flanks_needs_local_alignment_and_gets_it():
    chosen, whole = (
        AlignmentLVQ(alignment=kind, epochs=3).fit(TRAIN.sequences, TRAIN.labels)
        for kind in ("auto", "global")
    )
    assert (chosen.alignment_, whole.alignment_) == ("local", "global")
    assert chosen.score(TEST.sequences, TEST.labels) > 0.95
    assert whole.score(TEST.sequences, TEST.labels) < 0.85
    assert chosen.costs_.affine and not whole.costs_.affine


def test_shuffled_labels_give_no_reason_to_leave_global():
    rng, data = np.random.default_rng(0), remote_homologues(np.random.default_rng(0))
    starts = [start_of(Dataset(data.sequences, rng.permutation(data.labels))) for _ in range(20)]
    assert sum(start.reason.startswith("Global alignment was kept") for start in starts) >= 18


def test_global_stays_where_every_start_tells_the_classes_apart():
    rng = np.random.default_rng(0)
    sequences = random_sequences(rng, "AC", 30, 40, 20) + random_sequences(rng, "GT", 30, 40, 20)
    assert start_of(Dataset(sequences, np.arange(60) // 30)).kind == "global"


def test_the_choice_depends_on_neither_the_seed_nor_the_test_data():
    lying = Dataset(TEST.sequences, TEST.labels[::-1])
    other = Trainer(TRAIN, lying, Settings(seed=7), n_jobs=1).snapshot.model.alignment.start
    assert other == start_of(TRAIN)


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_amino_acids_get_blosum62_where_it_helps(case):
    data = remote_homologues(np.random.default_rng(1))
    start = start_of(Dataset(list(map(case, data.sequences)), data.labels))
    assert start.matrix == "BLOSUM62" and "from BLOSUM62 was chosen" in str(start)


@pytest.mark.parametrize(
    ("alphabet", "values", "tried"),
    [
        (PROTEIN, {}, True),
        (PROTEIN, {"start": "half"}, False),
        (PROTEIN, {"start_costs": "PAM250"}, False),
        ("ACGT", {}, False),
        (PROTEIN + "BJOUXZ", {}, False),
    ],
)
def test_blosum62_is_tried_on_amino_acids_unless_a_start_is_given(alphabet, values, tried):
    starts = candidate_starts([alphabet], list(alphabet), Settings(**values))
    assert [start.matrix for start in starts] == 3 * [None] + 3 * tried * ["BLOSUM62"]


def test_local_alignment_from_blosum62_is_the_textbooks():
    settings = Settings(alignment="local", start_costs="BLOSUM62")
    costs = candidate_starts([PROTEIN], list(PROTEIN), settings)[0].costs.over(PROTEIN)
    blosum = substitution_matrices.load("BLOSUM62")
    assert costs.coded.scores.tolist() == [[blosum[a, b] for b in PROTEIN] for a in PROTEIN]
    assert (costs.opening, costs.extension) == (10, 1)


@pytest.mark.parametrize("alphabet", ["AB", "ACGT", PROTEIN])
def test_random_symbols_lose_under_any_local_start(alphabet):
    given = random_costs(np.random.default_rng(0), alphabet, symmetric=True)
    for settings in Settings(alignment="local"), Settings(alignment="local", start_costs=given):
        (start,) = candidate_starts([alphabet], list(alphabet), settings)
        assert start.costs.coded.scores.mean() <= 1e-2 * start.costs.opening
        assert start.costs.coded.scores.diagonal().min() > 0


def test_given_affine_costs_are_kept_unless_global_is_asked_for():
    given = Costs("ACGT", Costs.unit("ACGT", gap=0.25).matrix, 2, 0.5)
    start = start_of(TRAIN, start_costs=given)
    assert (start.costs, start.kind) == (given, "local")
    plain = start_of(TRAIN, start_costs=given, alignment="global")
    assert plain.costs == Costs.unit("ACGT", gap=0.25)


@pytest.mark.parametrize("values", [{"rule": "hebbian"}, {"beta": 3.0}])
def test_the_hebbian_rule_and_soft_alignment_stay_global_and_say_so(values):
    data = TRAIN.take(slice(None, None, 4))
    run = Run(data, None, Settings(per_class_costs=True, **values))
    assert "The alignment is global, as" in seqlvq.methods(run)
    assert [snapshot.costs.affine for snapshot in run.history.frames[0]] == [False, False]
    with pytest.raises(InputError, match="no opening cost, as .* needs global"):
        run.edit_affine("opening", 1)
    with pytest.raises(InputError, match="no local alignment with .*alignment='global'"):
        Trainer(data, None, Settings(alignment="local", **values))


@pytest.mark.parametrize("freeze", ["nothing", "gaps", "replacements"])
def test_both_costs_learn_unless_gaps_are_frozen(freeze):
    run = Run(*seqlvq.load("gap").split(), Settings(alignment="local", freeze=freeze, cost_prior=1))
    values = [run.step().costs.values[-2:] for _ in range(4)]
    moved = np.any(values != run.history.start_costs.values[-2:], axis=0)
    assert moved.tolist() == 2 * [freeze != "gaps"]
    assert run.history.frames[-1][1].costs == run.history.start_costs


def test_the_opening_can_be_edited_and_the_edit_is_replayed():
    run = Run(*seqlvq.load("gap").split(), Settings(alignment="global", blend=True))
    run.step()
    edited = run.edit_affine("opening", 0.5)
    assert (edited.costs.opening, edited.costs.extension) == (0.5, 0)
    assert edited.model.alignment.title == "affine alignment"
    assert str(run.history.changes[0]) == "opening cost = 0.5"
    loaded = seqlvq.load_run(seqlvq.run_bytes(run))
    assert loaded.step().costs == run.step().costs
    assert run.snapshot.costs.opening not in (0, 0.5) and run.snapshot.costs.extension == 0
    for name, cost, cause in ("gap", 1, "opening or extension"), ("opening", -1, "not negative"):
        with pytest.raises(InputError, match=cause):
            run.edit_affine(name, cost)


def test_the_methods_paragraph_says_what_was_chosen():
    text = seqlvq.methods(Run(TRAIN, TEST))
    assert "on local alignment, normalised by length," in text
    assert f"Local alignment was chosen, as it was clearly better on {len(TRAIN)} training" in text


def test_stability_covers_the_opening_and_the_extension():
    found = seqlvq.stability(seqlvq.load("gap"), Settings(alignment="local"), 4, splits=4)
    opening, extension = found.entries()[-2:]
    assert (opening.name, extension.name, len(found.entries())) == ("opening", "extension", 12)
    assert (opening.start, opening.mean) == (found.start.opening, found.mean.opening)
    assert opening.low < opening.mean < opening.high and 0 < opening.usage <= extension.usage
    assert found.verdict.startswith(f"{len(found.findings())} of 12 costs")


def test_neighbours_by_learned_distance_are_not_just_the_shortest(real_data):
    data = seqlvq.read(real_data("more-sets") / "superfamilies.tsv")
    train, test = data.take(slice(360)).split(0.3)
    distance = seqlvq.LearnedDistance(AlignmentLVQ(epochs=1))
    neighbours = make_pipeline(distance, KNeighborsClassifier(1, metric="precomputed"))
    assert neighbours.fit(train.sequences, train.labels).score(test.sequences, test.labels) > 0.55
    assert distance.learner_.alignment_ != "global"


@pytest.mark.parametrize("sequences", [["A", "AA", "", "AAA"], ["AB"] * 4, ["A", "", "", ""]])
@pytest.mark.parametrize("kind", ["auto", "affine", "local"])
def test_next_to_nothing_still_trains(sequences, kind):
    last = Trainer(Dataset(sequences, [0, 0, 1, 1]), None, Settings(alignment=kind)).step()
    assert np.isfinite(last.model.prototype_distances(["", "AB"])).all()

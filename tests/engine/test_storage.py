import io
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import Costs, Dataset, InputError, Run, Settings, load_model, load_run, run_bytes

VERSION_1 = Path(__file__).with_name("version-1.seqlvq")
PROBES = ["ABCDABCDABCD", "AABBA"]
VERSION_1_MARGINS = [
    [-0.006092, -0.004004],
    [0.011605, 0.001669],
    [0.026013, 0.006142],
    [0.019615, 0.005076],
]  # by epoch, from the release that wrote the file
SETTINGS = [
    Settings(),
    Settings(per_class_costs=True, prototypes_per_class=2, landmarks=5),
    Settings(beta=2, start_costs=Costs.unit(["a", "other"], 0.3, 0.7)),
    Settings.paper(hebbian_every=2),
    Settings(blend=True, landmarks=6),
    Settings(alignment="local", per_class_costs=True),
]
sequences = st.text("ab\0é=\ud800", min_size=1, max_size=6) | st.lists(
    st.sampled_from(["a", "X Y", "-"]), min_size=1, max_size=4
)


def rewritten(content, name, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


@given(
    st.lists(sequences, min_size=8, max_size=8),
    st.sampled_from([[0, 1], ["007", "NA"], [True, False]]),
    st.sampled_from(SETTINGS),
    st.booleans(),
)
def test_a_saved_run_goes_on_as_if_it_had_never_stopped(xs, labels, settings, tested):
    data = Dataset(xs, labels * 4, name="mine", simulated=True)
    run = Run(data, data.take([0, 1, 2]) if tested else None, settings, baseline=tested)
    run.step()
    run.change(cost_rate=0.1)
    run.edit_cost(xs[0][0], None, 0.3)
    run.notes["split"] = {"seed": 1}
    content = run_bytes(run)

    model = load_model(content)
    np.testing.assert_array_equal(model.model_.margins(xs), run.snapshot.model.margins(xs))
    assert model.predict(xs).tolist() == run.snapshot.model.predict(xs).tolist()
    loaded = load_run(content)
    assert (loaded.history.changes, loaded.notes) == (run.history.changes, run.notes)
    assert loaded.trainer.train.sequences == xs and loaded.trainer.train.simulated
    for _ in range(2):
        ours, theirs = run.step(), loaded.step()
    np.testing.assert_array_equal(ours.model.coefficients, theirs.model.coefficients)
    np.testing.assert_array_equal(
        ours.model.alignment.parameters, theirs.model.alignment.parameters
    )
    np.testing.assert_equal(run.curves, loaded.curves)


def test_version_1_opens_whole():
    run = load_run(VERSION_1)
    assert run.trainer.train.simulated and len(run.trainer.train) == len(run.trainer.test) == 20
    assert list(map(str, run.history.changes)) == ["cost_rate = 0.2", "cost of A and B = 0.25"]
    assert run.curves["epoch"].tolist() == [s.epoch for s in run.history.snapshots] == [0, 1, 2, 3]
    assert run.at(2).costs.matrix[0, 1] == 0.25
    recorded = run.trainer.train.classes[run.snapshot.test.predicted]
    np.testing.assert_array_equal(
        load_model(VERSION_1).predict(run.trainer.test.sequences), recorded
    )
    found = [run.at(epoch).model.margins(PROBES)[:, 0] for epoch in range(4)]
    np.testing.assert_allclose(found, VERSION_1_MARGINS, atol=1e-5)
    curves = np.load(VERSION_1)["run/curves"]
    assert run.step().epoch == 4
    np.testing.assert_array_equal(load_run(run_bytes(run)).history.rows[:4], curves)


def test_an_epoch_that_version_1_did_not_keep_is_not_made_up():
    history = load_run(VERSION_1).history
    run = Run.resume(replace(history, frames=(*history.frames[:2], history.frames[3])))
    run.step()
    run = load_run(run_bytes(run))
    with pytest.raises(InputError, match="Epoch 2 .* not kept; epoch 1 was"):
        run.rewind(2)
    assert run.snapshot.epoch == 4
    assert run.rewind(1).costs == history.at(1).costs
    assert run.step().epoch == 2


@pytest.mark.parametrize(
    ("name", "epochs", "margins"),
    [
        ("version-2", 3, [0.020023, 0.005343]),
        ("version-2-kernel", 2, [-0.092381, -0.086079]),
        ("version-3-blend", 3, [0.103691, 0.023439]),
        ("version-4-local", 3, [-0.000477, 0.013576]),
    ],
)
def test_later_versions_open_whole(name, epochs, margins):
    path = VERSION_1.with_name(f"{name}.seqlvq")
    run = load_run(path)
    assert [snapshot.epoch for snapshot in run.history.snapshots] == list(range(epochs + 1))
    np.testing.assert_array_equal(run.history.rows, np.load(path)["run/curves"])
    for model in run.snapshot.model, load_model(path).model_:
        np.testing.assert_allclose(model.margins(PROBES)[:, 0], margins, atol=1e-5)
    assert run.step().epoch == epochs + 1


@pytest.mark.parametrize(
    ("name", "margins"),
    [
        ("version-1", [0.013526, 0.003977]),
        ("version-2", [0.020278, 0.005402]),
        ("version-3-blend", [0.117665, 0.033951]),
    ],
)  # two epochs on, from the release that wrote version 3
def test_older_runs_train_on_with_the_alignment_that_they_had(name, margins):
    run = load_run(VERSION_1.with_name(f"{name}.seqlvq"))
    run.step()
    run = load_run(run_bytes(run))
    last = run.step()
    assert (last.settings.alignment, last.settings.normalise) == ("global", False)
    assert run.history.start_costs == run.at(0).model.costs()
    np.testing.assert_allclose(last.model.margins(PROBES)[:, 0], margins, atol=1e-5)


def test_version_4_keeps_its_alignment():
    path = VERSION_1.with_name("version-4-local.seqlvq")
    run = load_run(path)
    assert load_model(path).alignment_ == run.history.start.kind == "local"
    assert (run.history.start_costs.opening, run.at(1).costs.opening) == (1, 0.5)
    assert list(map(str, run.history.changes)) == ["opening cost = 0.5"]


@given(st.data())
def test_damage_gives_a_clear_error_or_no_difference(data):
    content = bytearray(VERSION_1.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at] ^= data.draw(st.integers(1, 255))
    try:
        run = load_run(bytes(content))
    except InputError as error:
        assert "damaged" in str(error) or "cannot be loaded" in str(error)
    else:  # a byte that nothing reads, such as a date
        assert run.snapshot.costs == load_run(VERSION_1).snapshot.costs


@pytest.mark.parametrize("content", [b"", b"label,sequence\n", VERSION_1.read_bytes()[:-30]])
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match="damaged, or is not a seqlvq model"):
        load_model(content)


def test_a_newer_file_asks_for_an_upgrade():
    content = rewritten(
        VERSION_1.read_bytes(), "header.json", lambda h: json.dumps(json.loads(h) | {"version": 5})
    )
    with pytest.raises(InputError, match="version 5.*Upgrade"):
        load_model(content)


@pytest.mark.parametrize("member", ["run/landmarks", "run/0/exemplars", "run/0/prototype_classes"])
@pytest.mark.parametrize(
    "change", [lambda a: a + 1000, lambda a: a[..., 1:], lambda a: a.astype(object)]
)
def test_arrays_that_do_not_fit_are_refused(member, change):
    def alter(content):
        buffer = io.BytesIO()
        np.save(buffer, change(np.load(io.BytesIO(content))))
        return buffer.getvalue()

    with pytest.raises(InputError, match="damaged"):
        load_run(rewritten(VERSION_1.read_bytes(), f"{member}.npy", alter))


@pytest.mark.parametrize("member", ["moments", "smooth_costs", "costs", "coefficients", "means"])
def test_a_run_with_nan_in_what_it_goes_on_from_is_refused(member):
    def spoil(content):
        values, buffer = np.load(io.BytesIO(content)), io.BytesIO()
        values.flat[-1] = np.nan
        np.save(buffer, values)
        return buffer.getvalue()

    with pytest.raises(InputError, match="damaged|cannot be loaded"):
        load_run(rewritten(VERSION_1.read_bytes(), f"run/0/{member}.npy", spoil))


def test_a_model_alone_is_no_run(tmp_path):
    load_model(VERSION_1).save(tmp_path / "m.seqlvq")
    with pytest.raises(InputError, match="no run"):
        load_run(tmp_path / "m.seqlvq")


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "m.seqlvq"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space.*m.seqlvq"):
        load_run(VERSION_1).save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]

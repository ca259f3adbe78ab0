import parasail

from command_line import MOTIFS, refusal, result


def test_parasail_scores_are_written_or_refused_before_training(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result("train", MOTIFS, "--epochs", 0, "--parasail", "scores")
    scores = parasail.Matrix("scores")
    assert scores.matrix[0].tolist() == [1500, 500, 500, 500, 500]
    assert "only single letters" in refusal("train", "digits", "-o", "m", "--parasail", "other")
    assert not (tmp_path / "m").exists()

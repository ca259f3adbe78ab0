from dataclasses import asdict

import seqlvq
from command_line import invoke, refusal, result, table


def test_the_command_reports_what_the_api_finds(tmp_path):
    flags = "--teaching", "--splits", 4, "--epochs", 5, "--seed", 2
    printed = result("stability", "replacement", *flags, "-o", tmp_path / "costs.csv")
    data, settings = seqlvq.load("replacement", 2), seqlvq.Settings.teaching(seed=2)
    firm = seqlvq.stability(data, settings, 5, 4).findings()
    assert firm and printed["findings"] == list(map(asdict, firm))
    rows = table(tmp_path / "costs.csv")
    assert len(rows) == printed["costs"] == 10 and rows[0]["data"] == "simulated"
    assert sum(row["reliable"] == "True" for row in rows) == len(firm)
    assert "A ↔ B  " in invoke("stability", "replacement", *flags).out


def test_what_has_no_learned_costs_is_refused():
    assert "no costs" in refusal("stability", "gap", "--kernel", "count")
    assert "nothing to judge" in refusal("stability", "gap", "--rule", "fixed")
    assert "not allowed with" in refusal("stability", "gap", "--paper", "--teaching")

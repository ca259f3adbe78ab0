"""What a notebook shows for a cell's value, and a run in words."""

from html.parser import HTMLParser
from importlib.metadata import version

import numpy as np

import seqlvq
from figures import LABELS, TOKENS, large_run, odd_run, plain_run, trained
from seqlvq import Costs, Dataset, Settings, kernels


class Shown(HTMLParser):
    def __init__(self, value):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(value._repr_html_())
        self.text = "".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_costs_and_an_alignment_show_their_values():
    costs = Costs("AB", [[0, 1, 2], [3, 0, 4.5], [5, 6, 0]])
    assert " ".join(Shown(costs).texts[1:]) == "A B - A 0 1 2 B 3 0 4.5 - 5 6 0"
    assert Shown(seqlvq.align("AB", "A", costs)).texts[1:] == ["A\nA\n", " ", "B\n–\n", "4.5"]


def test_users_text_stays_text():
    run = odd_run()
    data = run.history.train
    explanation = seqlvq.explain(run.snapshot.model, TOKENS, LABELS[2])
    for value, name in (data, LABELS[2]), (run, "<b>"), (explanation, LABELS[2]):
        shown = Shown(value)
        assert name in shown.text and "script" not in shown.tags
        assert "simulated" not in shown.text


def test_results_show_their_scores_and_say_if_they_are_simulated():
    run = plain_run()
    data, settings = run.history.train, Settings.teaching()
    scores = seqlvq.evaluate(data.folds(2), settings, 1)
    ranked = seqlvq.sweep(data, {"cost_rate": [0.01, 0.2]}, settings, 1, 1)
    stable = seqlvq.stability(seqlvq.load("replacement"), settings, 4, 3)
    explanation = seqlvq.explain(run.snapshot.model, data.sequences[0])
    for value, expected in (
        (data, data.sequences[0]),
        (run, f"{run.curves['fixed_test'][-1]:.1%}"),
        (scores, f"{np.mean(scores.accuracy[:, -1]):.1%} ±"),
        (ranked, f"{ranked[1].values['cost_rate']}{ranked[1].validation.accuracy[0, -1]:.1%}"),
        (stable, "A ↔ Bcheaper"),
        (explanation, explanation.wrong.exemplar),
    ):
        assert expected in Shown(value).text and "(simulated data)" in Shown(value).text


def test_large_and_empty_values_stay_small():
    assert "and 220 more symbols" in Shown(large_run()).text
    assert "and 700 more columns" in Shown(seqlvq.align("A" * 1000, "B")).text
    assert "no labels21 to 500" in Shown(Dataset(["A" * 500, "B"])).text
    assert "0 sequences" in Shown(Dataset([])).text


def test_the_methods_paragraph_tells_what_was_done():
    train = Dataset(["AB", "AAB", "BA", "BBAC"], list("xxyy"), name="mine", simulated=True)
    run = trained(train, Dataset(["AB", "BAA"], list("xy")), Settings.paper(seed=7), 2)
    run.change(hebbian_rate=0.5)
    text = seqlvq.methods(run, "Our lab, 2020")
    for part in (
        '"mine" (Our lab, 2020) held 6 simulated sequences in 2 classes, of length 2 to 4, over 3',
        "4 were used for training and 2 (33%) were held out for testing, of which 1 also occurred",
        f"seqlvq {version('seqlvq')}",
        "trained for 2 epochs",
        "Hebbian rule",
        "hebbian_rate=0.003,",
        "seed=7,",
        "After epoch 2, this was set by hand: hebbian_rate = 0.5.",
        f"Test accuracy was {run.curves['test'][-1]:.1%}",
        "References\nMokbel, Paassen and Hammer (2014)",
    ):
        assert part in text
    on_kernel = seqlvq.methods(trained(train, epochs=1, kernel=kernels.CountKernel(k=2)))
    assert "k=2" in on_kernel and "Tsuda" in on_kernel and "optimistic" in on_kernel
    assert "cost_rate" not in on_kernel and "held out" not in on_kernel

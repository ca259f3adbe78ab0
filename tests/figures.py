"""Runs to draw, and ways to read a figure."""

from functools import cache
from xml.etree import ElementTree

import holoviews as hv
import numpy as np

import seqlvq
from seqlvq import Dataset, Run, Settings

LABELS = [
    "inactive - virtual screening of peptides",
    "inactive - experimentally confirmed",
    "<script>alert(1)</script> & $x^2$",
    "_x @x {y}",
    "Ωμέγα Größe",
    r"$$\frac{a}{b}$$",
]
TOKENS = ["$a$", "<b>", "_é", "checkout", r"\(x\)"]


def trained(train, test=None, settings=None, epochs=3, **options):
    run = Run(train, test, settings, **options)
    for _ in range(epochs):
        run.step()
    return run


@cache
def plain_run():
    return trained(*seqlvq.load("replacement", per_class=40).split(), Settings.teaching())


@cache
def odd_run():
    """Names that look like markup, a matrix for each class, and no test set."""
    rng = np.random.default_rng(0)
    sequences = [rng.choice(TOKENS, 6).tolist() for _ in range(36)]
    data = Dataset(sequences, LABELS * 6, name="$$log {0}$$")
    return trained(data, None, Settings(per_class_costs=True), 1)


@cache
def large_run():
    """22 classes and 250 tokens, of which the lower numbers are commoner."""
    rng = np.random.default_rng(0)
    rows = [[f"event{k}" for k in range(250 - 11 * (row % 22))][-30:] for row in range(22)]
    rows += [[f"event{k}" for k in rng.integers(40, size=30)] for _ in range(44)]
    return trained(Dataset(rows, np.arange(66) % 22), epochs=1)


def layers(figure, label):
    """The elements of that name, panel by panel."""
    return [one for one in figure.traverse(specs=[hv.Element]) if one.label == label]


def column(figure, label, name):
    (layer,) = layers(figure, label)
    return layer.dimension_values(name)


def image(figure, label):
    """With its first row first."""
    (layer,) = layers(figure, label)
    return layer.data[::-1]


def texts(figure):
    """The text of a figure's SVG, which must be well formed."""
    svg = ElementTree.fromstring(seqlvq.plot.render(figure, "svg"))
    return [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]

import pytest

import seqlvq
from seqlvq import Basis, Dataset, Settings
from seqlvq.kernels import CountKernel

DATA = Dataset(["AB", "BA", "AA", "BB"], [4, 5, 5, 6], name="mine")


def test_it_names_the_data_the_settings_and_the_epochs():
    basis = Basis.of(DATA, Settings(cost_rate=0.3, hebbian_rate=0.9), 7)
    assert str(basis) == "mine, 4 sequences, classes 4, 5, 6; cost_rate 0.3; 7 epochs"
    assert "(simulated data)" in str(Basis.of(seqlvq.load("gap"), Settings(), 1))
    assert "the count kernel (k 3)" in str(Basis.of(DATA, Settings(), 1, CountKernel(k=3)))


@pytest.mark.parametrize(
    ("costs", "name"),
    [
        (lambda: "BLOSUM62", "BLOSUM62"),
        (lambda: seqlvq.read_costs("BLOSUM62", "ACDEFGHIKLMNPQRSTVWY"), "BLOSUM62"),
        (lambda: seqlvq.read_costs("PAM250", "ACDEFGHIKL?"), "PAM250"),
        (lambda: seqlvq.read_costs("BLOSUM62").with_cost(0, 1, 0.5), "given"),
        (lambda: seqlvq.Costs.unit("01"), "given"),
    ],
)
def test_a_matrix_is_named_only_if_it_is_biopythons(costs, name):
    basis = Basis.of(DATA, Settings(start_costs=costs()), 1)
    assert basis.settings_in_words == f"start_costs {name}"


def test_it_lists_what_differs_and_nothing_else():
    def differences(data=DATA, epochs=10, kernel=None, **changes):
        now = Basis.of(data, Settings(cost_rate=0.3).replace(**changes), epochs, kernel)
        return Basis.of(DATA, Settings(cost_rate=0.3), 10).differences(now, apart_from=["seed"])

    assert differences(DATA.take(slice(None)), hebbian_rate=0.9, seed=1) == []
    assert differences(cost_rate=0.1, epochs=3) == [
        "cost_rate was 0.3, now 0.1",
        "it ran for 10 epochs, now 3",
    ]
    assert differences(rule="fixed") == ["rule was gradient, now fixed"]
    assert differences(kernel=CountKernel(k=3)) == [
        "it ran on alignment, now the count kernel (k 3)"
    ]
    for other in (
        Dataset(DATA.sequences, [5, 4, 5, 6], name="mine"),
        Dataset(["AB", "BA", "AA", "B"], DATA.labels, name="mine"),
    ):
        assert differences(other) == [
            "the data was mine, 4 sequences, classes 4, 5, 6, now other rows"
        ]

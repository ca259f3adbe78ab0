import numpy as np
import pytest

import seqlvq


@pytest.mark.parametrize(
    "kernel", [None, seqlvq.kernels.CountKernel()], ids=["alignment", "kernel"]
)
def test_far_longer_or_shorter_sequences_are_marked_and_test_sequences_are_not(kernel):
    train, test = seqlvq.load("replacement").split()
    model = seqlvq.Trainer(train, kernel=kernel).snapshot.model
    assert not model.unfamiliar(test.sequences).any()
    assert model.unfamiliar([test.sequences[0] * 15, "AB"]).all()


def test_other_content_of_the_usual_length_is_marked():
    train, test = seqlvq.load("replacement").split()
    model = seqlvq.Trainer(train).step().model
    marked = model.unfamiliar([test.sequences[0], test.sequences[0][::-1]])
    np.testing.assert_array_equal(marked, [False, True])

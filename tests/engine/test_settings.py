import numpy as np
import pytest

import seqlvq
from seqlvq import InputError, Settings


def test_every_setting_has_a_one_line_help_text():
    assert all(0 < len(Settings.param[name].doc) < 100 for name in Settings.names())


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("class_weight", "none", "none"),
        ("beta", "none", None),
        ("beta", "2", 2.0),
        ("seed", "12", 12),
        ("per_class_costs", "True", True),
    ],
)
def test_parsing(name, text, value):
    assert Settings.parse(name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("rule", "best", "one of gradient, hebbian, fixed"),
        ("cost_rate", "nan", "from 0 to 1"),
        ("cost_rate", "true", "from 0 to 1"),
        ("seed", "1.5", "whole number"),
        ("seed", "", "whole number"),
        ("per_class_costs", "2", "true or false"),
        ("colour", "red", "no setting 'colour'"),
    ],
)
def test_bad_values_say_what_is_allowed(name, text, message):
    with pytest.raises(InputError, match=message):
        Settings.parse(name, text)


def test_the_repr_rebuilds_the_settings():
    settings = Settings.paper(seed=np.int64(3))
    assert eval(repr(settings)).values() == settings.values()


@pytest.mark.parametrize("base", [Settings(), Settings.paper(), Settings(rule="fixed")])
def test_a_setting_that_is_called_unused_changes_nothing(base):
    others = {"cost_rate": 0.5, "cost_prior": 1, "hebbian_rate": 0.5, "hebbian_every": 2}
    others |= {"freeze": "gaps", "per_class_costs": True, "prototype_prior": 9}
    changed = base.replace(**{name: others[name] for name in base.unused()})
    splits = [seqlvq.load("gap", per_class=20).split()]
    assert changed != base
    one, other = (seqlvq.evaluate(splits, s, 6).accuracy.tolist() for s in (base, changed))
    assert one == other

from hypothesis import given
from hypothesis import strategies as st

from seqlvq_dashboard.ui.glossary import ENTRIES, explained
from seqlvq_dashboard.ui.names import short_names


@given(st.lists(st.text("ab -", max_size=30), unique=True, max_size=12), st.integers(4, 20))
def test_no_two_names_read_alike_and_all_are_short(names, most):
    short = short_names(names, most)
    assert len({" ".join(name.split()) for name in short}) == len(names)
    assert all(len(name) <= most + 12 for name in short)


def test_names_that_begin_alike_keep_the_word_that_differs():
    names = ["inactive - exp", "inactive - virtual", "mod. active", "very active"]
    assert short_names(names, 11) == ["ina…exp", "ina…virtual", "mod. active", "very active"]
    assert short_names(names * 2, 18) == names * 2


def test_a_term_is_marked_once_and_the_text_stays_whole():
    text = "Fixed costs give each gap a cost, and gaps in a costume."
    nodes = explained(text)
    marked = [node for node in nodes if not isinstance(node, str)]
    assert [node.attributes["title"] for node in marked] == [
        ENTRIES[term] for term in ("fixed costs", "gap", "cost")
    ]
    assert "".join(n if isinstance(n, str) else n.children[0] for n in nodes) == text

"""The native reader takes facts as Prolog does, and what is written reads back the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rrl.logic.example_file import read_examples, write_examples
from rrl.logic.terms import spell
from rrl.prolog import engine
from rrl.prolog.reading import read_clauses

LETTERS = st.text("ab_Z9 .,%é出'\"\\\n", max_size=4)
ATOMIC = st.one_of(
    LETTERS.map(spell),
    st.integers(-(10**20), 10**20).map(str),
    st.floats(allow_nan=False).map(spell),
    st.sampled_from(["a", "é", "[]", "0'a", "0x1F", "1e3", "1_000", "0.10", "007", '"a. b"', "'it''s'", "a-1", "- 1"]),
)
COMMAS = st.sampled_from([",", " , ", ",/* ). */", ", % ).\n"])


def compounds(parts):
    items = st.builds(str.join, COMMAS, st.lists(parts, min_size=1, max_size=5))
    return st.builds(str.format, st.sampled_from(["f({})", "'g h'({})", "[{}]"]), items)


FACTS = st.recursive(ATOMIC, compounds, max_leaves=6).map("fact({})".format)


@pytest.fixture(scope="module", autouse=True)
def started():
    engine.library()  # it raises the recursion limit, which hypothesis wants to stay put


@given(facts=st.lists(FACTS, min_size=1, max_size=5), stop=st.sampled_from([". ", ".\r\n", " .\t", ".%\n"]))
def test_facts_read_as_in_prolog(tmp_path_factory, facts, stop):
    path = tmp_path_factory.getbasetemp() / "facts.txt"
    text = "".join(fact + stop for fact in facts * 2)  # a repeated clause is recalled, not parsed
    path.write_bytes(f"begin(model(1)). qvalue(1). action(a). {text} end(model(1)).".encode())
    expected = [spell(fact) for _, fact in read_clauses(text, None, "user")]
    examples = read_examples(path, "user", ())
    assert list(map(spell, examples.facts(0))) == expected
    path.unlink()
    write_examples(path, examples, "")
    assert list(map(spell, read_examples(path, "user", ()).facts(0))) == expected

"""Candidate tests, as growing and using a tree run them, give what they give in Prolog."""

from random import Random

import pytest
from harness import rrl, write_files

from rrl.bias.modes import Bias
from rrl.compiler.language import Language
from rrl.logic.terms import Var
from rrl.native.examples import Examples
from rrl.native.program import Code
from rrl.native.splitter import Splitter
from rrl.prolog.knowledge import Knowledge
from rrl.trees.queries import QueryRunner
from rrl.trees.rows import all_rows
from rrl.trees.threads import RowThreads

BIAS = "begin(types)\nNode\nCell\nend(types)\nbegin(root)\naction_go(Node-0)\nend(root)\nbegin(tests)\n{}\nend(tests)"
CONFIG = "[problem]\nknowledge = world.pl\nbias = world.bias\n[induction]\nmax_leaves = 12\n"
RULES = """
edge(X, Y, E) :- member(edge(X, Y), E).
:- table path/3.
path(X, Y, E) :- edge(X, Y, E).
path(X, Y, E) :- path(X, Z, E), edge(Z, Y, E).
cell(X, cell(X, Y), E) :- edge(X, Y, E).
turned(cell(X, Y), cell(Y, X), _).
starts_marked(cell(X, _), E) :- memberchk(mark(X), E).
"""


def write_problem(folder, tests, sizes):
    """The value is whether a mark is one edge away, and whether one can be reached at all."""
    random, models = Random(0), []
    for size in sizes:
        onward = {node: {random.randrange(size) for _ in range(random.choice([0, 1, 1, 2]))} for node in range(size)}
        marks, start = {node for node in onward if random.random() < 0.3}, random.randrange(size + 1)
        reached = set(onward.get(start, ()))
        while more := {node for one in reached for node in onward[one]} - reached:
            reached |= more
        value = bool(marks & reached) + bool(marks & onward.get(start, set())) + random.random() / 9
        facts = [f"action(go({start}))", f"qvalue({value})", *(f"mark({node})" for node in marks)]
        facts += [f"edge({node},{other})" for node in onward for other in onward[node]]
        models.append(f"begin(model(1)). {'. '.join(facts)}. end(model(1)).")
    files = {"world.pl": RULES, "world.bias": BIAS.format("\n".join(tests)), "world.cfg": CONFIG}
    write_files(folder, files | {"examples.txt": "\n".join(models)})


def induced(folder, *options):
    done = rrl("induce", folder / "examples.txt", "--config", folder / "world.cfg", "-o", folder / "tree.pl", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout, [line for line in (folder / "tree.pl").read_text().splitlines() if not line.startswith("%")]


@pytest.mark.parametrize(
    ("tests", "sizes"),
    [
        (["edge(+Node,-Node)", "path(+Node,+-Node)", "mark(+Node)"], [5, 70, 64, 65, 30, 129, 66, 9] * 2),
        (["cell(+Node,-Cell)", "turned(+Cell,-Cell)", "starts_marked(+Cell)"], [4, 6] * 150),
    ],
    ids=["bit sets of several words", "built terms"],
)
def test_the_same_tree_grows(tmp_path, tests, sizes):
    write_problem(tmp_path, tests, sizes)
    native = induced(tmp_path, "--jobs", "2")
    assert len(native[1]) > 5
    assert native == induced(tmp_path, "--jobs", "1", "--set", "problem.native_tests=no")


def test_threads_agree_on_the_terms_that_they_build_and_store(tmp_path):
    rules = "wrapped(in_thread(Ns, N), E) :- member(size(N), E), numlist(0, N, Ns)."
    write_files(tmp_path, {"world.pl": rules})
    compiler, examples = Language(Knowledge(tmp_path / "world.pl"), Bias({}, ())).compiler, Examples()
    for number in range(2000):
        examples.add([("size", number % 97)], ["go"])
    splitter, query = Splitter(examples, all_rows(examples)), (("wrapped", Var(0)),)
    splitter.reserve_variables([0])
    entry = compiler.entry(query, (), (Var(0),), Code.WITNESS)
    RowThreads(compiler, 4).share(lambda *part: splitter.bind(*part, entry, [], [0]), 0, 2000, least=10)
    again = compiler.entry(query, (0,), (Var(0),), Code.COLLECT)
    found = splitter.collect(compiler.machine, 0, 2000, again, [0])[1]
    assert found == [("in_thread", list(range(number % 97 + 1)), number % 97) for number in range(2000)]
    assert not compiler.in_prolog()


def test_two_languages_of_one_problem_ask_prolog_their_own_questions(tmp_path):
    write_files(tmp_path, {"world.pl": "code(N, _) :- char_code(a, N). size(N, _) :- atom_length(abc, N)."})
    first, examples = Language(Knowledge(tmp_path / "world.pl"), Bias({}, ())), Examples()
    examples.add([], ["go"])
    found = [
        QueryRunner(language, examples, all_rows(examples)).values(((test, Var(0)),), Var(0))
        for language, test in [(first, "code"), (first.with_bias(first.bias), "size")]
    ]
    assert found == [[97], [3]] and first.compiler.in_prolog()

"""Tests give the same answers on the native engine, through rrl's Prolog route, and in stock SWI-Prolog."""

from random import Random

import pytest
from harness import swipl, write_files
from random_rules import LIBRARY, RuleMaker, random_example

from rrl.logic.bias import Bias
from rrl.logic.example_file import read_examples
from rrl.logic.language import Language
from rrl.logic.terms import Var, conjuncts, spell, variables
from rrl.native.program import Code
from rrl.native.splitter import Splitter
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_term
from rrl.trees.rows import chosen_rows

# A query that raises an error or takes long is left out.
STOCK = """current_prolog_flag(argv, [Knowledge, File]), consult(Knowledge), read_file_to_terms(File, Terms, []),
    forall(member(query(X, E, Goal), Terms),
           (   Find = findall([N, X], (member(example(N, E), Terms), Goal), All),
               catch(call_with_inference_limit(Find, 100000, _), error(_, _), fail),
               ground(All)
           ->  sort(All, Set), writeq(Set), nl
           ;   writeln(error)
           ))"""


def compare(folder, knowledge, examples, queries):
    """Assert that all routes find the same values of X. Returns how many, and the goals left to Prolog."""
    models = "".join(f"begin(model(1)). {'. '.join(facts)}. end(model(1)).\n" for facts in examples)
    write_files(folder, {"world.pl": knowledge, "examples.txt": models})
    queries = [tuple(conjuncts(read_term(query, None, None))) for query in queries]
    native, prolog = (Language(Knowledge(folder / "world.pl"), Bias({}, ()), native=flag) for flag in (True, False))
    terms = [f"example({number}, [{','.join(facts)}])." for number, facts in enumerate(examples)]
    terms += [f"query(X, E, ({','.join(spell(native.vocabulary.goal(part)) for part in query)}))." for query in queries]
    write_files(folder, {"queries": "\n".join(terms)})
    stored, total = read_examples(folder / "examples.txt", "user", ()), 0
    for query, line in zip(queries, swipl("-g", STOCK, "--", folder / "world.pl", folder / "queries"), strict=True):
        if line == "error":
            continue
        expected = {(row, spell(value)) for row, value in read_term(line, None, None)}
        assert answers(prolog.compiler, stored, query) == expected, query
        assert answers(native.compiler, stored, query) == expected, query
        total += len(expected)
    return total, native.compiler.left_to_prolog()


def answers(compiler, examples, query):
    assert Var("X") in variables(query)
    entry = compiler.query(query, {}, [Var("X")], lambda slots: compiler.program.add(Code.COLLECT, operands=slots))
    found = Splitter(examples, chosen_rows(examples)[0]).collect(compiler.machine, 0, len(examples), entry, [])
    return {(row, spell(value)) for row, value in zip(*found, strict=True)}


@pytest.mark.parametrize("seed", range(25))
def test_random_rules(tmp_path, seed):
    random = Random(seed)
    rules, queries = RuleMaker(random, 6), []
    for index, kind in enumerate(rules.kinds):
        given = "node(Y)" if kind == "node" else "value(_,Y)"
        forms = ["{0}(X,Y)", "{0}(Y,X)", "node(Y), {0}(Y,X)", "{1}, {0}(X,Y)", "node(X), {1}, {0}(X,Y)"]
        forms += ["node(X), \\+ {0}(X,Y)", *["{0}(X,X)"] * (kind == "node")]
        queries += [form.format(f"r{index}", given) for form in forms]
    total, _ = compare(tmp_path, rules.text, [random_example(random) for _ in range(5)], queries)
    assert total > 0


def graph(edges):
    return ["action(wait)", "legal([wait])", *(f"edge({x},{y})" for x, y in edges)]


def test_large_relations_stay_native(tmp_path):
    random = Random(0)
    roads = "".join(f"road({random.randrange(60)}, {random.randrange(60)}).\n" for _ in range(300))
    rules = "paved(X, Y, E) :- edge(X, Y, E), road(Y, Z), road(Z, X).\n"
    rules += "paths(X, N, E) :- edge(X, _, E), aggregate_all(count, (edge(X, Y, E), edge(Y, _, E)), N).\n"
    examples = [graph(sorted(random.sample(range(60), 2)) for _ in range(size)) for size in (24, 25, 70)]
    queries = ["paved(X,Y)", "paths(Y,X)", "edge(Y,Z), edge(X,Z), X \\= Y", "edge(X,Y), \\+ right(Y,59)", "right(X,50)"]
    total, left = compare(tmp_path, LIBRARY + roads + rules, examples, queries)
    assert total > 100
    assert left == []


def test_closures_with_cycles(tmp_path):
    ring = ["action(wait)", "legal([wait])", *(f"ring({node},{(node + 1) % 30})" for node in range(30)), "ring(40,0)"]
    queries = ["around(3,X)", "around(X,3)", "around(X,X)", "around(Y,X)", "ring(X,Y), around(_,_)"]
    assert compare(tmp_path, LIBRARY, [ring], queries) == (30 + 31 + 30 + 30 + 31, [])


@pytest.mark.parametrize(
    "body",
    [
        "X is 140737488355327 + 1",
        "X is 99999999999 * 99999999999",
        "X is -140737488355328 // -1",
        "X is 7 / 2",
        "X is -7 mod 2",
        "X is max(1, 1.0)",
        "X is -(0.0)",
        "X is 2 ** 100",
        "aggregate_all(max(N + 1), member(N, [1, 2.5]), X)",
        "(aggregate_all(max(3), fail, X) -> true ; X = none)",
        "(aggregate_all(min(N), (member(N, [1]), N > 1), 5) -> X = some ; X = none)",
        "aggregate_all(sum(N), (member(N, [1, 1]) ; N = 0.5), X)",
    ],
)
def test_edges_of_arithmetic(tmp_path, body):
    assert compare(tmp_path, f"result(X, _) :- {body}.", [graph([])], ["result(X)"])[0] == 1

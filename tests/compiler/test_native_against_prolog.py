"""Tests give the same answers on the native engine, through rrl's Prolog route, and in stock SWI-Prolog."""

import re
from random import Random

import pytest
from against_prolog import compare, graph
from random_rules import LIBRARY, UNUSUAL, RuleMaker, random_example

from rrl.compiler.functions import ALL_FUNCTIONS


@pytest.mark.parametrize("seed", range(12))
def test_random_rules(tmp_path, seed):
    assert compare_random_rules(tmp_path, seed, []) > 0


@pytest.mark.parametrize("seed", range(len(UNUSUAL)))
def test_random_rules_with_unusual_constructs(tmp_path, seed):
    texts = list(UNUSUAL)
    chosen = {texts[seed % len(texts)], Random(seed).choice(texts)}
    assert compare_random_rules(tmp_path, seed, sorted(chosen)) > 0


def compare_random_rules(folder, seed, unusual):
    random = Random(seed)
    rules, queries = RuleMaker(random, 6, unusual), []
    for index, kind in enumerate(rules.kinds):
        given = "node(Y)" if kind == "node" else "value(_,Y)"
        forms = ["{0}(X,Y)", "{0}(Y,X)", "node(Y), {0}(Y,X)", "{1}, {0}(X,Y)", "node(X), {1}, {0}(X,Y)"]
        forms += ["node(X), \\+ {0}(X,Y)", *["{0}(X,X)"] * (kind == "node")]
        queries += [form.format(f"r{index}", given) for form in forms]
    return compare(folder, rules.text, [random_example(random) for _ in range(5)], queries)[0]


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


DISTANCES = r"""
:- table left(_, _, min, _), right(_, _, min, _), fixed(_, _, min), picky(_, _, min, _), longest(_, _, max, _).
left(X, Y, 1, E) :- edge(X, Y, E).
left(X, Y, N, E) :- left(X, Z, M, E), edge(Z, Y, E), N is M + 1.
right(X, Y, N, E) :- edge(X, Z, E), right(Z, Y, M, E), N is 1 + M.
right(X, Y, 1, E) :- edge(X, Y, E).
edge(X, Y, E) :- member(edge(X, Y), E).
fixed(X, Y, 1) :- road(X, Y).
fixed(X, Y, N) :- fixed(X, Z, M), road(Z, Y), N is M + 1.
road(1, 2). road(2, 3). road(3, 1). road(1, 4).
by_road(X, Y, N, _) :- fixed(X, Y, N).
picky(X, Y, 1, E) :- first(X, Y, E).
picky(X, Y, N, E) :- picky(X, Z, M, E), first(Z, Y, E), N is M + 1.
first(X, Y, E) :- memberchk(edge(X, Y), E).
longest(X, Y, 1, E) :- upward(X, Y, E).
longest(X, Y, N, E) :- longest(X, Z, M, E), upward(Z, Y, E), N is M + 1.
upward(X, Y, E) :- edge(X, Y, E), X < Y.
total(X, Sum, E) :- findall(N, left(X, _, N, E), Ns), sum_list(Ns, Sum).
"""


def test_shortest_distances(tmp_path):
    random = Random(0)
    examples = [graph((random.randrange(n), random.randrange(n)) for _ in range(2 * n)) for n in (4, 6, 9, 40)]
    forms = ["{}(1,Y,N), X = Y-N", "{}(Y,2,N), X = Y-N", "{}(Y,Z,N), X = Y-Z-N", "{}(Y,Y,X)", "edge(Y,Z), {}(Z,Y,X)"]
    queries = [form.format(name) for form in forms for name in ("left", "right", "by_road", "picky")]
    total, left = compare(tmp_path, DISTANCES, examples, [*queries, "total(1,X)", "longest(0,Y,X)"])
    assert total > 1000
    assert {goal[0] for goal in left} == {"picky", "longest"}
    assert compare(tmp_path, DISTANCES, examples, ["picky(1,Y,X)", "edge(Y,Z), picky(Z,Y,X)"])[1] == []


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


NUMBERS = [
    "0",
    "1",
    "-2",
    "3",
    "1.0",
    "0.0",
    "-0.0",
    "0.1",
    "1.0Inf",
    "-1.0Inf",
    "1.5NaN",
    "1.0e308",
    "5.0e-324",
    "1r3",
]
NUMBERS += ["140737488355327", "9007199254740993", "9007199254740992.0", "100000000000000000000000", "pi", "[2]"]
OTHERS = ["a", '"a"', "[]", "'[]'", "f", "f(1)", "f(1.0)", "[a|b]", "'[|]'(a,[])", "[a]", "'$VAR'(a,b)", "{a}", "''"]


def with_values(values):
    return [[*graph([]), f"left({one})", *(f"right({other})" for other in values)] for one in values]


@pytest.mark.parametrize("flags", ["true", "set_prolog_flag(prefer_rationals, true)", "set_prolog_flag(iso, true)"])
def test_arithmetic_on_odd_numbers(tmp_path, flags):
    """Each row has one pair, as an error or a hand-over to Prolog would hide the others."""
    forms = [f"X is A {name} B" for name in ("+", "-", "*", "/", "//", "mod")]
    forms += ["X is min(A, B)", "X is max(A, B)", "X is -A", "X is abs(A)", "X is A"]
    forms += [f"X is A {name} B" for name in ("rem", "div", "/\\", "\\/", "xor", "<<", ">>", "**", "^")]
    forms += [f"X is {name}(A, B)" for name in ("gcd", "atan2")]
    forms += [f"X is {name}(A)" for name, arity in ALL_FUNCTIONS if arity == 1]
    forms += [f"(A {name} B -> X = yes ; X = no)" for name in ("<", "=<", "=:=", "=\\=", "==")]
    forms += [f"aggregate_all({fold}(N), (N = A ; N = B), X)" for fold in ("sum", "min", "max")]
    random = Random(flags)
    plain = [*NUMBERS[:8], "-1", "7", "-7", "46", "2.5", "-2.5"]
    cases = [(random.choice(forms), *random.choices(random.choice([NUMBERS, plain]), k=2)) for _ in range(330)]
    cases = [case for case in cases if len(case[2]) < 9 or not re.search(r"<<|>>|\*\*|\^", case[0])]  # too large
    rules = [f"r{index}(X, _) :- v({index}, A, B), {form}." for index, (form, _, _) in enumerate(cases)]
    rules += [f"v({index}, {left}, {right})." for index, (_, left, right) in enumerate(cases)]
    knowledge = "\n".join([f":- style_check(-singleton), {flags}, set_prolog_flag(float_undefined, nan).", *rules])
    assert compare(tmp_path, knowledge, [graph([])], [f"r{index}(X)" for index in range(len(cases))])[0] > 200


def test_comparisons_in_a_query(tmp_path):
    queries = [f"left(Y), right(X), Y {name} X" for name in ("<", "=<", "=:=", "=\\=", "==", "\\=")]
    queries += ["left(Y), right(X), Y - X > 0"]
    knowledge = ":- set_prolog_flag(float_undefined, nan), set_prolog_flag(float_overflow, infinity).\n"
    knowledge += "left(X, E) :- member(left(X), E). right(X, E) :- member(right(X), E)."
    assert compare(tmp_path, knowledge, with_values(NUMBERS), queries)[0] > 1000


def test_terms_that_only_look_alike(tmp_path):
    values = NUMBERS + OTHERS
    rules = ["left(X, E) :- member(left(X), E). right(X, E) :- member(right(X), E).", "cons(H, T, [H|T])."]
    rules += [f"is{index}(X, E) :- member(left({value}), E), X = 1." for index, value in enumerate(values)]
    rules += ["built(X, E) :- member(left(X), E), cons(a, [], X).", "numbered(1, E) :- member(left('$VAR'(1)), E)."]
    rules += ["before(X, E) :- left(Y, E), right(X, E), X @< Y."]
    queries = [f"is{index}(X)" for index in range(len(values))] + [f"left({value}), X = 1" for value in values]
    queries += ["built(X)", "numbered(X)", "before(X)", "left(X), right(X)"]
    assert compare(tmp_path, "\n".join(rules), with_values(values), queries)[0] > 500


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        (":- table best(_, max). best(a, 1). best(a, 2). test(X, _) :- best(a, X).", 1),
        (
            ":- table far(_, lattice(join/3)). join(A, B, C) :- C is A + B. far(a, 1). far(a, 2). "
            "test(X, _) :- far(a, X).",
            1,
        ),
        (":- table t/1. t(1). t(1). test(X, _) :- aggregate_all(count, t(_), X).", 1),
        (":- table (t/1) as subsumptive. t(1). t(X) :- t(Y), Y < 3, X is Y + 1. test(X, _) :- t(X).", 3),
        (":- table t/1, u/1. u(1). t(X) :- between(1, 2, X), tnot(u(X)). test(X, _) :- t(X).", 1),
        (
            ":- dynamic d/1 as incremental. :- table t/1 as incremental. t(X) :- d(X). "
            "test(X, _) :- between(1, 2, N), retractall(d(_)), assertz(d(N)), t(X).",
            2,
        ),
        ("message_hook(_, warning, _). :- set_prolog_flag(unknown, fail). test(X, _) :- absent(X) ; X = 1.", 1),
        (":- meta_predicate m(:, -). m(X, Y) :- X = _:Y. test(X, _) :- m(a, X).", 1),
        (':- set_prolog_flag(double_quotes, codes). test(X, _) :- member(X, "ab").', 2),
        ("d(D) :- D = _{k: 1}. k(D, X) :- get_dict(k, D, X). test(X, _) :- d(D), k(D, X).", 1),
        ("n(0). n(X) :- n(Y), X is Y + 1. test(X, _) :- n(X), X > 3, !.", 1),
        ("set(T) :- setarg(1, T, b). t(f(a)). test(X, _) :- t(T), set(T), T = f(X).", 1),
        ("put(N) :- recorda(k, N). top(X) :- recorded(k, X), !. test(X, _) :- between(1, 2, N), put(N), top(X).", 2),
        ("add(F) :- assertz(F). test(X, _) :- between(1, 2, N), add(made(N)), made(X).", 2),
        (
            "w(0, _). w(N, E) :- N > 0, "
            + "between(1, 1, _), " * 40
            + "M is N - 1, w(M, E). test(1, E) :- w(1400, E).",
            1,
        ),
    ],
)
def test_constructs(tmp_path, rules, count):
    assert compare(tmp_path, rules, [graph([])], ["test(X)"])[0] == count


def test_an_answer_that_nothing_uses_is_sought_once(tmp_path):
    rules = "endless(N, _) :- between(1, inf, N). open(_, _)."
    assert compare(tmp_path, rules, [graph([])], ["\\+ \\+ endless(Y), open(Z), X = 1"])[0] == 1


def test_a_clause_that_would_leave_an_argument_unbound_stays_native_while_it_fails(tmp_path):
    rules = "kind(X, E) :- member(edge(X, _), E). kind(X, E) :- \\+ member(edge(X, _), E)."
    assert compare(tmp_path, rules, [graph([(1, 2)])], ["kind(X)"]) == (1, [])
    assert compare(tmp_path, rules, [graph([])], ["kind(X)"], same_errors=True)[0] == 0


def test_dynamic_facts_that_only_loading_changes_stay_native(tmp_path):
    rules = ":- dynamic d/1. fill :- forall(between(1, 3, N), assertz(d(N))). :- fill. test(X, _) :- d(X), X > 1."
    assert compare(tmp_path, rules, [graph([])], ["test(X)"]) == (2, [])

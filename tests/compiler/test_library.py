"""Lists, compound terms and Prolog's own predicates give Prolog's answers and errors on the native engine."""

import re
from random import Random

import pytest
from against_prolog import compare, graph

HELPERS = r"""
:- style_check(-singleton), style_check(-no_effect).
double(X, Y) :- Y is 2 * X.
either(X, Y) :- member(Y, [X, f(X)]).
add(X, Y, Z) :- Z is X + Y.
push(X, Stack, [X|Stack]).
dot(X, Y, Before, After) :- After is Before + X * Y.
"""

# I is an integer, L and M are lists of them, P is a list of pairs, and T and U are any terms. A and B are found.
GOALS = r"""
length(L, A) | length(L, I) | reverse(L, A) | reverse(L, M) | last(L, A) | nextto(A, B, L) | numlist(I, 3, A)
nth0(I, L, A) | nth1(I, L, A) | nth0(A, L, B) | nth1(A, L, I) | nth1(A, L, A) | nth1(A, P, B-I)
append(L, M, A) | append(A, B, L) | append(L, A, M) | append(A, [I|B], L) | append([A], B, L) | append([L, M], A)
select(A, L, B) | select(I, L, A) | selectchk(A, L, M) | selectchk(I-A, P, B) | delete(L, I, A) | delete(P, I-_, A)
subtract(L, M, A) | intersection(L, M, A) | union(L, M, A) | subset(L, M) | list_to_set(L, A)
sum_list(L, A) | sumlist(L, I) | max_list(L, A) | max_list(L, I) | min_list(L, A) | max_member(A, P) | min_member(A, L)
msort(L, A) | sort(P, A) | keysort(P, A) | sort(1, @>=, P, A) | sort(2, @<, P, A) | sort(0, @>, L, A)
pairs_keys(P, A) | pairs_values(P, A) | pairs_keys_values(P, A, B) | pairs_keys_values(A, L, M)
succ(I, A) | succ(A, I) | plus(I, A, 3) | plus(A, I, 3) | plus(I, 2, A) | ignore(I > 1)
integer(T) | float(T) | number(T) | atom(T) | atomic(T) | compound(T) | string(T) | is_list(T) | ground(f(T)) | var(T)
compare(A, T, U) | compare(<, L, M) | T @< U | T @=< U | P @> [I-1] | T @>= U | msort([T, U, I], A)
A = [I|T] | T = [A|B] | T = [A, B] | T = f(A) | f(I, T) == f(1, U) | [A|L] = [I|B] | A = B-B, B = T | T \= f(_)
bagof(K, member(K-A, P), B) | setof(K, V^member(K-V, P), A) | setof(K, member(K-_, P), A) | bagof(K, member(K, L), A)
bagof(K, (member(K, L), member(B-A, P)), _) | aggregate_all(set(K), member(K, L), A) | findall(K-I, member(K, L), [A|B])
aggregate_all(max(V, K), member(K-V, P), A) | aggregate_all(min(V, K), member(K-V, P), min(A, B))
aggregate_all(bag(K), V^member(K-V, P), A) | findall(K, (member(K, L), !), A) | findall(K, fail, A)
maplist(double, L, A) | maplist(either, L, A) | maplist(double, L, [A|B]) | maplist(<(I), L) | maplist(add, L, M, A)
foldl(add, L, I, A) | foldl(push, L, [], A) | foldl(dot, L, M, 0, A) | maplist([K, V]>>(V is K + I), L, A)
include(<(I), L, A) | exclude(==(I), L, A) | partition([K]>>(K > I), L, A, B) | include([K-_]>>(K > 0), P, A)
memberchk(legal(As), E), length(As, A), nth1(1, As, B)
"""
PLAIN_TERMS = ["1", "1.0", "-2.5", "a", "ab", "'B'", "é", "f(1)", "f(a)", "g(0)", "1-2"]
ODD = [
    "[]",
    '"a"',
    "[1|b]",
    "[a, 1]",
    "[1.0, 1]",
    "[0.0, -0.0]",
    "[1+1]",
    "[1-a, b]",
    "[[1], []]",
    "1r3",
    "-1",
    "a",
    "2.0",
]
ODD += ["1.5NaN", "100000000000000000000", "f()", "[1-1.0, 2-1]", '["b", a, []]', "'[]'"]


def compare_goals(folder, random, tries, oddness, flags="true"):
    def value(name):
        if random.random() < oddness:
            return random.choice(ODD[:14] + ODD[15:] if name == "I" else ODD)
        numbers = [str(random.randrange(4)) for _ in range(random.choice([0, 1, 2, 2, 5]))]
        items = [f"{key}-{random.randrange(3)}" for key in numbers] if name == "P" else numbers
        return {"I": str(random.randrange(4)), "T": random.choice(PLAIN_TERMS)}.get(name, f"[{', '.join(items)}]")

    rules = [f":- {flags}.", HELPERS]
    goals = re.split(r" \| |\n", GOALS.strip()) * tries
    for index, goal in enumerate(goals):
        found = ", ".join(["found", *sorted(set(re.findall(r"\b[AB]\b", goal)))])
        given = ", ".join(map(value, "ILMPTT"))
        rules.append(f"r{index}(X, E) :- member(v(I, L, M, P, T, U), [v({given})]), findall([{found}], ({goal}), X).")
    queries = [f"r{index}(X)" for index in range(len(goals))]
    return compare(folder, "\n".join(rules), [graph([])], queries, same_errors=True)


def test_plain_values_stay_native(tmp_path):
    total, left = compare_goals(tmp_path, Random(0), tries=2, oddness=0)
    assert total > 200
    assert left == []


@pytest.mark.parametrize(("flags", "tries"), [("true", 3), ("set_prolog_flag(iso, true)", 1)])
def test_odd_values(tmp_path, flags, tries):
    assert compare_goals(tmp_path, Random(flags), tries, 0.5, flags)[0] > 50


def test_a_built_term_equals_the_same_from_anywhere(tmp_path):
    """Prolog's answer is new to the store, and a lasting answer is used again in a state that has it as a fact."""
    rules = """
    cell(N, built_cell(N, N), _).
    asked(N, Cell, _) :- Cell =.. [built_cell, N, N].
    test(X, E) :- member(edge(N, Seen), E), cell(N, Built, E), asked(N, Cell, E), Built == Cell,
        ( Seen == Built -> X = seen(Cell) ; X = new(Cell) ).
    """
    examples = [graph([(1, "none"), (2, "none")]), graph([(1, "none"), (3, "built_cell(3,3)")])] * 2
    total, left = compare(tmp_path, rules, examples, ["test(X)"])
    assert (total, [goal[0] for goal in left]) == (8, ["asked"])


@pytest.mark.parametrize("grow", ["f(T, T)", "f(T)", "[N|T]"])
def test_prolog_takes_over_from_terms_that_grow_too_large(tmp_path, grow):
    steps = 30 if grow == "f(T, T)" else 5000
    rules = f"grow(0, _) :- !.\ngrow(N, T) :- M is N - 1, grow(M, {grow}).\ntest(1, _) :- grow({steps}, [])."
    total, left = compare(tmp_path, rules, [graph([])], ["test(X)"])
    assert (total, [goal[0] for goal in left]) == (1, ["test"])

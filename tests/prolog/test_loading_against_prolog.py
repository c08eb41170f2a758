"""A knowledge base gives what stock SWI-Prolog gives, however often it is loaded."""

import pytest
from small_worlds import answer, paused_answer, stock_answer, write_world

from rrl.problem.problem import Problem

HELPERS = {
    "plain.pl": "twice(X, Y) :- Y is 2*X.\n:- dynamic runs/1.\n:- initialization(assertz(runs(plain))).\n",
    "prize.pl": """:- module(prize, [prize/1, op(200, xfy, of)]).
        :- dynamic secret/1.
        prize(gold of 1). secret(7). doubled(X, Y) :- Y is 2*X. asks(X) :- from_main(X).""",
    "outer.pl": ":- module(outer, []).\n:- reexport(prize, [prize/1 as award]).\n",
    "even.pl": ":- module(even, [even/1]).\n:- use_module(odd).\neven(0). even(s(N)) :- odd(N).\n",
    "odd.pl": ":- module(odd, [odd/1]).\n:- use_module(even).\nodd(s(N)) :- even(N).\n",
    "more.pl": ":- multifile item/1.\nitem(more).\n",
    "part.pl": ":- table t/1.\nt(X) :- t(X). t(1).\n:- dynamic ran/0.\n:- initialization(assertz(ran)).\n",
    "lib/deep.pl": ":- module(deep, [deep/1]).\n:- include(inner).\n",
    "lib/inner.pl": "deep(inner).\n",
    "heaps.pl": ":- module(heaps, [mine/1]).\nmine(own).\n",
    "tags.pl": """:- module(tags, [tag/2]).
        tag(X, T) :- put_attr(X, tags, T). attr_unify_hook(T, Value) :- Value > T.""",
    "latin.pl": b":- encoding(iso_latin_1).\nname_length(N) :- atom_length('caf\xe9', N).\n",
    "flags.pl": ':- set_prolog_flag(double_quotes, atom).\ns("a").\n',
    "cnt.pl": ":- flag(c, N, N + 1).\nc(1).\n",
    "rows.csv": "a,1\nb,2\n",
}
PROGRAMS = {
    "initialization": """:- dynamic s/1.
        :- initialization(assertz(s(after))). :- initialization(assertz(s(program)), program).
        :- initialization(assertz(s(now)), now). :- initialization(assertz(s(late)), after_load).
        :- assertz(s(directive)). answer(L) :- findall(X, s(X), L).""",
    "ensure_loaded": """:- ensure_loaded(plain), ensure_loaded(plain).
        answer(Y-L) :- twice(2, Y), findall(R, runs(R), L).""",
    "consult": ":- [plain]. :- consult(user:more). answer(X-Y) :- item(X), twice(1, Y).",
    "include": ":- include(part). answer(X) :- ran, t(X).",
    "use_module": ":- use_module(prize). answer(X-Y) :- prize(X of _), prize(Y).",
    "qualified": """:- use_module(prize, []).
        answer([A, B, C, D, prize:gold, user:ann]) :- prize:secret(A), maplist(prize:doubled, [1], B),
            G = prize:secret(C), call(G), M = prize, M:secret(D).""",
    "qualified assert": """:- use_module(prize). :- M = prize, assertz(M:secret(8)), assertz(prize:secret(9)).
        answer(L) :- findall(X, prize:secret(X), L).""",
    "module calls user": ":- use_module(prize). from_main(1). answer(X) :- prize:asks(X).",
    "module without file": ":- dynamic memo:seen/1. memo:seen(1). answer(L) :- findall(X, memo:seen(X), L).",
    "main module": ":- module(world, [initial_state/1, pre/2, delta/3, goal/1]). a(1). answer(X) :- world:a(X).",
    "reexport": ":- use_module(outer). answer(X) :- award(P), arg(1, P, X).",
    "cyclic imports": ":- use_module(even). answer(yes) :- even(s(s(0))).",
    "library's name": ":- use_module(heaps). answer(X) :- heaps:mine(X).",
    "autoload": """:- autoload(prize, [prize/1]). :- autoload(library(pairs)).
        answer(K) :- prize(_), pairs_keys([a-1], K).""",
    "multifile": ":- multifile item/1. item(main). :- ensure_loaded(more). answer(L) :- findall(X, item(X), L).",
    "user clauses": "user:a(1). user:(b(X) :- a(X)). answer(X-Y-Z) :- b(X), user:a(Y), G = user:a(Z), G.",
    "file_search_path": """:- prolog_load_context(directory, D), atom_concat(D, '/lib', L),
           assertz(user:file_search_path(mine, L)).
        :- use_module(mine(deep)). answer(X) :- deep(X).""",
    "library_directory": """:- prolog_load_context(directory, D), atom_concat(D, '/lib', L),
           assertz(library_directory(L)).
        :- use_module(library(deep)). answer(X) :- deep(X).""",
    "term_expansion": """term_expansion(pair(X), [a(X), a(X)]). user:term_expansion(one(X), a(X)).
        pair(1). one(2). answer(L) :- findall(X, a(X), L).""",
    "goal_expansion": "user:goal_expansion(two(X), X = 2). answer(X) :- two(X).",
    "system expansion": """:- multifile system:term_expansion/2. system:term_expansion(n(X), n(s(X))). n(0).
        answer(X) :- n(X).""",
    "portray": "portray(secret(_)) :- write(hidden). answer(A) :- format(atom(A), '~p', [secret(1)]).",
    "library hook": """:- multifile error:has_type/2. error:has_type(small, X) :- X < 3.
        answer(L) :- findall(X, (between(1, 5, X), error:has_type(small, X)), L).""",
    "operators": ":- op(700, xfx, user:at). answer(T-(b at 2)) :- term_to_atom(T, 'a at 1').",
    "conditional": ":- if(current_op(_, _, at)). answer(a). :- elif(fail). answer(b). :- else. answer(c). :- endif.",
    "syntax flags": ':- set_prolog_flag(double_quotes, codes). :- style_check(-singleton). answer("a") :- X = 1.',
    "running flags": """:- set_prolog_flag(prefer_rationals, true), set_prolog_flag(occurs_check, true).
        :- set_prolog_flag(float_zero_div, infinity).
        answer(X-Y) :- X is 1/2, Y is 1/0.0, \\+ Z = f(Z).""",
    "own flag": """:- if(current_prolog_flag(level, _)). stale. :- endif. :- dynamic stale/0.
        :- create_prolog_flag(level, 1, [keep(true)]), current_prolog_flag(level, L), M is L + 1,
           set_prolog_flag(level, M).
        answer(L) :- \\+ stale, current_prolog_flag(level, L).""",
    "global variables": """:- ( nb_current(v, _) -> nb_setval(v, stale) ; nb_setval(v, f(1)) ).
        answer(X) :- b_getval(v, X).""",
    "thread_local": ":- thread_local t/1. :- assertz(t(1)). answer(L) :- findall(X, t(X), L).",
    "counters": """:- flag(n, N, N + 1), recordz(key, a), gensym(box, B), recordz(key, B).
        answer(N-L) :- flag(n, N, N), findall(X, recorded(key, X), L).""",
    "tabling": """:- table p(_, min), q/1 as shared, r/1 as subsumptive, i/1 as incremental, w/0.
        :- dynamic d/1 as incremental.
        p(a, 3). p(a, 1). q(X) :- q(X). q(1). r(2). i(X) :- d(X). w :- tnot(w).
        answer([A, B, C, D, E]) :- p(a, A), q(B), r(C), retractall(d(_)), \\+ i(_), assertz(d(4)), i(D),
            call_delays(w, Delays), ( Delays == true -> E = true ; E = undefined ).""",
    "arithmetic_function": ":- use_module(library(arithmetic)). :- arithmetic_function(sq/1).\n"
    "sq(X, Y) :- Y is X*X. answer(X) :- X is sq(3).",
    "unused bad arithmetic": "unused(X) :- X is foo + 1. answer(E) :- catch(unused(_), error(E, _), true).",
    "assertion": """:- use_module(library(debug)). :- multifile prolog:assertion_failed/2.
        prolog:assertion_failed(_, _) :- throw(failed). answer(E) :- catch(assertion(fail), E, true).""",
    "clpfd": ":- use_module(library(clpfd)). answer(X) :- X #> 2, X #< 4.",
    "chr": """:- use_module(library(chr)). :- chr_constraint n/1.
        n(A), n(B) <=> C is A + B, n(C).
        answer(X) :- findall(Y, (n(1), n(2), find_chr_constraint(n(Y))), X).""",
    "yall": """:- use_module(library(yall)). :- use_module(prize).
        answer(L) :- maplist([X, Y]>>(prize:doubled(X, Y)), [1], L).""",
    "lambda, not compiled": "answer(L) :- N = 2, maplist([X, Y]>>(Y is X*N), [1], L).",
    "variable on first use": """user:exception(undefined_global_variable, lazy, retry) :- nb_setval(lazy, 1).
        answer(X) :- nb_getval(lazy, X).""",
    "record": """:- use_module(library(record)). :- record point(x:integer=0).
        answer(X) :- default_point(P), point_x(P, X).""",
    "grammar": ":- use_module(prize). s(X) --> [a:b], {prize:secret(X)}. answer(X) :- phrase(s(X), [a:b]).",
    "attributes": ":- use_module(tags). answer(X) :- tag(X, 1), member(X, [1, 2]).",
    "overriding": "append(_, _, mine). sumlist(L, s(S)) :- lists:sum_list(L, S).\n"
    "answer(X-Y) :- append([], [], X), sumlist([1], Y).",
    "asserted library name": "answer(X) :- ( current_predicate(last/2) -> true ; assertz(last(a, b)) ), last(a, X).",
    "undefined but unused": "demo :- open_window. answer(X) :- ( current_predicate(bonus/1) -> bonus(X) ; X = 1 ).",
    "unit tests": ":- begin_tests(unit). test(a) :- true. :- end_tests(unit). answer(1).",
    "encoding": ":- ensure_loaded(latin). answer(N) :- name_length(N).",
    "data file": """:- prolog_load_context(directory, D), directory_file_path(D, 'rows.csv', F),
           csv_read_file(F, Rows), maplist(assertz, Rows).
        answer(X) :- row(b, X).""",
    "threads": "d(X, Y) :- Y is 2*X. answer(L) :- concurrent_maplist(d, [1, 2, 3], L).",
    "built assert": """:- use_module(prize). :- dynamic f/1. add(Clause) :- asserta(Clause).
        :- add(user:f(1)), add(prize:secret(2)). answer(X-Y) :- f(X), prize:secret(Y).""",
    "built call": """:- use_module(prize). secret(main). run(Goal) :- Goal.
        answer(X-Y) :- run(user:secret(X)), run(prize:secret(Y)).""",
    "computed module": "b(1). answer(X) :- atom_concat(agent, 1, M), assertz(M:(c(Y) :- b(Y))), M:c(X).",
    "determinism": "one(1). answer(X) :- $one(X).",
    "alias": ":- open_null_stream(S), set_stream(S, alias(log)). answer(1) :- write(log, a).",
    "asks for optimise": ":- if(current_prolog_flag(optimise, true)). answer(a). :- else. answer(b). :- endif.",
    "sets optimise": """:- set_prolog_flag(optimise, true). :- use_module(library(debug)).
        answer(1) :- assertion(fail).""",
    "operator removed": ":- op(0, xfx, =>). :- op(0, yfx, mod). answer(mod(a, b)).",
    "operator changed": ":- op(200, xfy, -). answer(X-Y) :- a-b-c = X-Y.",
    "not as an atom": "answer(X) :- X = (not - 1), X = A-_, atom(A).",
    "quotes at run time": """:- set_prolog_flag(double_quotes, codes). answer(T) :- term_to_atom(T, '"a"').""",
    "caught unknown procedure": "answer(X) :- catch(no, error(existence_error(procedure, no/0), _), X = caught).",
    "current_predicate": "a. answer(X) :- (current_predicate(user:a/0) -> X = y ; X = n).",
    "current_module": ":- use_module(prize). answer(X) :- (current_module(prize) -> X = y ; X = n).",
    "built retract": """:- use_module(prize).
        answer(L) :- C = prize:secret(_), retractall(C), findall(X, prize:secret(X), L).""",
    "debug topics": """:- dynamic s/0. :- (debugging(t) -> assertz(s) ; true). :- debug(t).
        answer(X) :- (s -> X = stale ; X = 1).""",
    "dollar variable": """:- (nb_current('$mine', _) -> nb_setval('$mine', stale) ; nb_setval('$mine', 1)).
        answer(X) :- nb_getval('$mine', X).""",
    "own set_random": "set_random(mine). setrand(mine). answer(X-Y) :- set_random(X), setrand(Y).",
    "redefine_system_predicate": """:- redefine_system_predicate(length(_, _)). length(_, mine).
        answer(X) :- length([], X).""",
    "own between": """succ_or_zero(_, mine). plus(_, _, mine). between(_, _, mine).
        answer(X-Y) :- plus(1, 2, X), between(1, 2, Y).""",
    "moded tabling": """:- table l(lattice(j/3)), p(po((<)/2)), s(sum), f(first), m(_, max).
        j(A, B, C) :- C is max(A, B). l(1). l(2). p(1). p(2). s(1). s(2). f(1). f(2). m(a, 1). m(a, 2).
        answer([A, B, C, D, E]) :- l(A), p(B), s(C), f(D), m(a, E).""",
    "tabling options": """:- table a/1 as max_answers(2), b/1 as (dynamic), c/1 as subgoal_abstract(2), g//0.
        a(X) :- between(1, 5, X). b(1). c(1). g-->g, [a]. g-->[].
        answer(N) :- aggregate_all(count, a(_), N), b(_), c(_), phrase(g, [a]).""",
    "monotonic tabling": """:- table m/1 as monotonic. :- dynamic d/1 as monotonic. m(X) :- d(X).
        answer(L) :- (d(1) -> true;\\+m(_), assertz(d(1))), findall(X, m(X), L).""",
    "float_overflow": ":- set_prolog_flag(float_overflow, infinity). answer(X) :- X is 1e308*10.",
    "iso": ":- set_prolog_flag(iso, true). answer(X) :- X is 4/2.",
    "colons as data": "answer(L) :- maplist([K:V, V:K]>>true, [a:1], L).",
    "dialect": """:- expects_dialect(sicstus). :- use_module(library(lists)).
        answer(X) :- if(true, X = 1, X = 2).""",
    "end_of_file": "term_expansion(end_of_file, [z(1), end_of_file]). answer(X) :- z(X).",
    "pushback": "a, [b] --> [a], !, call(c), \\+ [z]. c(S, S). answer(R) :- phrase(a, [a], R).",
    "meta-interpreter": """solve(true) :- !. solve((A, B)) :- !, solve(A), solve(B).
        solve(G) :- predicate_property(G, built_in), !, G. solve(G) :- clause(G, B), solve(B). d(X, Y) :- Y is 2*X.
        answer(Y) :- solve(d(2, Y)).""",
    "main goal": ":- initialization(main, main). main :- true. answer(1).",
    "late operator": ":- initialization(op(700, xfx, likes)). answer(X) :- term_to_atom(X, 'a likes b').",
    "own not": "not(_). answer(1) :- not(true).",
    "flags of a file": """:- ensure_loaded(flags). answer(X-"b") :- s(X).""",
    "dicts": "answer(X) :- D = _{a:1}, X = D.a.",
    "consulted twice": ":- consult(cnt), consult(cnt). answer(N-L) :- flag(c, N, N), findall(X, c(X), L).",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_means_what_it_does_in_stock_prolog(name, tmp_path):
    config = write_world(tmp_path, PROGRAMS[name], HELPERS)
    first, second = Problem.load(config), Problem.load(config)
    answers = [answer(first), answer(second), paused_answer(first), paused_answer(second)]
    assert answers == [stock_answer(tmp_path)] * 4
    assert first.knowledge.warnings == second.knowledge.warnings == []

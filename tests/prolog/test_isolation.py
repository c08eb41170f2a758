"""A problem means the same whatever else the process has loaded, and in whichever order they are used."""

import json
import tempfile
from pathlib import Path

import pytest
from harness import CONFIG, rrl, rrl_process, write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from small_worlds import answer, paused_answer, stock_answer, write_world

from rrl.errors import InputError
from rrl.problem.problem import Problem

# Each directive changes one thing that Prolog keeps for the whole process, and each question shows one.
DIRECTIVES = [
    "set_prolog_flag(prefer_rationals, true)",
    "set_prolog_flag(occurs_check, true)",
    "set_prolog_flag(double_quotes, codes)",
    "set_prolog_flag(float_zero_div, infinity)",
    "create_prolog_flag(level, {n}, [])",
    "op({n}00, xfy, user:at)",
    "op(0, yfx, mod)",
    "nb_setval(width, {n})",
    "flag(count, N, N + {n})",
    "recordz(key, {n})",
    "gensym(box, Box), assertz(user:fact(Box))",
    "use_module(prize), prize(Prize), assertz(fact(Prize))",
    "ensure_loaded(helper)",
    "assertz(memo:seen({n}))",
    "use_module(library(yall))",
    "use_module(library(record))",
]
QUESTIONS = """
:- dynamic fact/1, memo:seen/1.
shows(X) :- X is 1/2.
shows(cyclic) :- X = f(X).
shows(X) :- term_to_atom(X, '"a"').
shows(X) :- catch(X is 1/0.0, _, fail).
shows(X) :- current_prolog_flag(level, X).
shows([at(a, at(b, c)), mod(a, b), record(a)]).
shows(X) :- nb_current(width, X).
shows(X) :- flag(count, X, X).
shows(X) :- recorded(key, X).
shows(X) :- fact(X) ; memo:seen(X).
shows(X) :- current_predicate(helps/1), helps(X).
shows(shared) :- Y = [_], maplist([X]>>(Y = [X]), [1]), ground(Y).
answer(All) :- findall(X, shows(X), All).
"""
programs = st.lists(st.sampled_from(DIRECTIVES), min_size=2, max_size=7, unique=True)


@settings(max_examples=6)
@given(st.lists(programs, min_size=2, max_size=3), st.randoms(use_true_random=False))
def test_problems_do_not_affect_each_other(directives, chance):
    with tempfile.TemporaryDirectory() as root:
        loaded = []
        for n, own in enumerate(directives, 2):
            folder, text = Path(root, str(n)), "".join(f":- {one.format(n=n)}.\n" for one in own)
            others = {"prize.pl": f":- module(prize, [prize/1]).\nprize({n}).\n", "helper.pl": f"helps({n}).\n"}
            config = write_world(folder, text + QUESTIONS, others)
            loaded.append((Problem.load(config), stock_answer(folder)))
        for problem, expected in chance.sample(loaded * 2, 2 * len(loaded)):
            assert (answer(problem), paused_answer(problem)) == (expected, expected)


def test_a_reference_to_a_record_outlives_loading(tmp_path):
    program = ":- recorda(key, kept, Record), assertz(record(Record)). answer(X) :- record(R), instance(R, X)."
    assert answer(Problem.load(write_world(tmp_path, program))) == "kept"


def test_relative_paths_follow_the_working_directory(tmp_path, monkeypatch):
    program = ":- absolute_file_name('n.txt', File), read_file_to_terms(File, [N], []), assertz(answer(N))."
    for n in "12":
        write_world(tmp_path / n, program, {"n.txt": f"{n}.\n"})
        monkeypatch.chdir(tmp_path / n)
        assert answer(Problem.load("world.cfg")) == n


def test_commands_that_load_a_problem_twice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ace = {"t.kb": "k(a,pos). k(b,neg). big(a).\n", "t.s": "predict(k(+key,-class)).\nrmode(big(+K)).\n"}
    write_files(tmp_path, {**ace, "more.kb": ace["t.kb"], "t.bg": ":- ensure_loaded(helper).\n", "helper.pl": "a.\n"})
    assert rrl("induce", "t.kb", "--test", "more.kb", "--jobs", 1).returncode == 0
    for name in "ab":
        program = ":- ensure_loaded('../helper'), use_module(prize). answer(1)."
        write_world(tmp_path / name, program, {"prize.pl": ":- module(prize, []).\n", "world.cfg": CONFIG})
        train = ("train", "--config", f"{name}/world.cfg", "--steps", 20, "--jobs", 1, "--out", f"{name}/run")
        assert rrl(*train).returncode == 0
    assert rrl("show", "a/run", "b/run", "-o", "runs.html").returncode == 0


def test_a_problems_own_member_is_not_the_episode_loops(tmp_path):
    rules = """member(X, [X|_]) :- !. member(X, [_|T]) :- member(X, T). append(a, b, c).
        initial_state([goal(on(a)), goal(on(b))]).
        pre(S, say(X)) :- lists:member(X, [a, b]), G = member(on(X), S), \\+ G.
        delta(S, say(X), [on(X)|S])."""
    # A process of its own, since the loop would keep whichever member/2 it had found first.
    config = write_world(tmp_path, "", rules=rules)
    played = rrl_process("evaluate", "random", "--config", config, "--episodes", 20, "--jobs", 1, "--json")
    assert json.loads(played.stdout)["mean_steps"] == 2


def test_a_load_that_was_aborted_leaves_no_operator_behind(tmp_path):
    with pytest.raises(InputError, match="halt"):
        Problem.load(write_world(tmp_path / "first", ":- op(700, xfx, likes). :- halt."))
    second = write_world(tmp_path / "second", "answer(X) :- catch(term_to_atom(X, 'a likes b'), _, X = none).")
    assert answer(Problem.load(second)) == "none"

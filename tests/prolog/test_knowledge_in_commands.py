"""What a knowledge base sets up as it loads holds in every command."""

import json
from pathlib import Path

import pytest
from harness import CONFIG, rrl, rrl_process, write_files
from small_worlds import answer, write_world

from rrl.errors import RrlError
from rrl.problem.problem import Problem
from rrl.prolog import engine
from rrl.worlds.world import Batch

CORRIDOR = """
:- op(700, xfx, at), nb_setval(width, 1), use_module(steps).
parameter(cells, 3).
parameter(lamp, lamp at 1).
:- initialization(( parameter(cells, N), forall(between(2, N, B), ( A is B - 1, assertz(next(A, B)) )) )).
initial_state([robot at 1, Lamp]) :- parameter(lamp, Lamp).
pre([robot at A|_], go(B)) :- next(A, B).
pre(_, rest).
delta(State, rest, State).
delta([_|Rest], go(B), [robot at B|Rest]).
goal([robot at A|_]) :- \\+ next(A, _).
forward(E) :- nb_getval(width, Width), member(action(go(B)), E), member(robot at A, E), apart(A, B, Width).
script(walk, _, Actions, go(B)) :- memberchk(go(B), Actions).
"""
FILES = {
    "world.pl": CORRIDOR,
    "steps.pl": ":- module(steps, [apart/3]).\napart(A, B, Width) :- B - A =:= Width.\n",
    "world.bias": "begin(tests)\nforward\nlamp at #[1]\nend(tests)\n",
    "world.cfg": CONFIG,
}
WORLD = ("--config", "world.cfg")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def succeeds(*command):
    ended = rrl(*command)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def mean_steps(policy, *options):
    return json.loads(succeeds("evaluate", policy, *options, "--episodes", 3, "--jobs", 1, "--json"))["mean_steps"]


def test_parameters_operators_and_global_variables_hold_in_every_command():
    write_files(Path(), {**FILES, "starts.txt": "robot at 8, lamp at 2\n"})
    longer = (*WORLD, "--set", "parameters.cells=9", "--set", "parameters.lamp=lamp at 2")
    assert "0 errors" in succeeds("check", *longer, "--episodes", 3)
    assert mean_steps("walk", *longer) == 8
    assert mean_steps("walk", *longer, "--states", "starts.txt") == 1
    succeeds("generate", *longer, "--episodes", 20, "--jobs", 1)
    succeeds("induce", "--jobs", 1)
    assert mean_steps("policy.pl") == 8
    assert "forward" in succeeds("show", "policy.pl")
    assert "reached the goal" in succeeds("play", "policy.pl", "--speed", 0)


@pytest.mark.parametrize(
    "program",
    [
        "parameter(size, 1). :- parameter(size, N), assertz(answer(N)).",
        "parameter(size, N) :- N is 2 - 1. :- parameter(size, N), assertz(answer(N)).",
        ":- assertz(parameter(size, 1)). :- parameter(size, N), assertz(answer(N)).",
        "parameter(size, 1). :- if(parameter(size, 1)). answer(1). :- else. answer(7). :- endif.",
        ":- use_module(sizes). answer(N) :- built(N).",
        ":- module(world, [parameter/2, initial_state/1, pre/2, delta/3]). parameter(size, 1).\n"
        "answer(N) :- parameter(size, N).",
    ],
)
def test_a_parameter_has_its_value_from_the_start(program, tmp_path):
    sizes = ":- module(sizes, [built/1]).\nparameter(size, 1).\n:- parameter(size, N), assertz(built(N)).\n"
    config = write_world(tmp_path, program, {"sizes.pl": sizes})
    assert [answer(Problem.load(config, given)) for given in ({"parameters.size": 7}, {})] == ["7", "1"]


def test_not_is_an_operator_where_a_program_needs_it(tmp_path):
    assert answer(Problem.load(write_world(tmp_path, "answer(yes) :- not member(_, [])."))) == "yes"


def test_the_users_init_file_is_not_read(tmp_path):
    write_files(tmp_path, {**FILES, "swi-prolog/init.pl": ":- writeln(hello), set_prolog_flag(unknown, fail).\n"})
    command = ("generate", *WORLD, "--episodes", 1, "--jobs", 1, "--json")
    ended = rrl_process(*command, environment={"XDG_CONFIG_HOME": str(tmp_path)})
    assert json.loads(ended.stdout)["episodes"] == 1 and "hello" not in ended.stderr


@pytest.mark.parametrize("header", ["", ":- use_module(library(debug))."])
def test_check_reports_a_failed_assertion(header, tmp_path):
    write_world(tmp_path, f"{header} answer(1) :- assertion(1 > 2).")
    assert "failed the assertion 1>2" in rrl("check", *WORLD).stdout


def test_only_check_speaks_of_a_call_that_is_never_made(tmp_path):
    write_world(tmp_path, "answer(X) :- retractall(memo(_)), assertz(memo(1)), memo(X). demo :- open_window.")
    assert mean_steps("random", *WORLD) == 1
    report = succeeds("check", *WORLD, "--episodes", 2)
    assert "open_window/0 is not defined" in report and "memo" not in report


def test_tables_about_past_states_are_dropped(tmp_path):
    rules = """
        :- table seen/2, fixed/1.
        seen(State, X) :- member(X, State).
        fixed(N) :- flag(fills, N, N + 1).
        initial_state([at(N)]) :- N is random(1 << 40), numlist(1, 2000, Rest), seen([N|Rest], N), fixed(_).
        pre(_, say(Fills, Bytes)) :- flag(fills, Fills, Fills), statistics(table_space_used, Bytes).
        delta(_, _, [done]).
        goal([done]).
    """
    problem = Problem.load(write_world(tmp_path, "", rules=rules))
    said = [outcome.trace[0] for outcome in problem.world.play(Batch(0, episodes=500, trace=True)).outcomes]
    assert max(fills for _, fills, _ in said) == 1
    assert max(size for *_, size in said) < 20_000_000  # each episode adds 0.1 MB


@pytest.mark.parametrize("name", ["included.pl", "loaded.pl", "lib/own.pl", "lib/deep.pl", "rows.csv"])
def test_every_file_that_loading_reads_is_in_the_hash(name, tmp_path):
    program = ":- include(included). :- ensure_loaded(loaded), use_module(lib/own), csv_read_file('rows.csv', _)."
    others = {"included.pl": "a.\n", "loaded.pl": "b.\n", "lib/deep.pl": "c.\n", "rows.csv": "a\n"}
    config = write_world(tmp_path, program, {**others, "lib/own.pl": ":- module(own, []).\n:- include(deep).\n"})
    before = Problem.load(config)
    assert tmp_path / name in before.files() and Problem.load(config).digest == before.digest
    with Path(name).open("a") as file:
        file.write("d.\n")
    assert Problem.load(config).digest != before.digest


def test_a_prolog_before_version_9_is_refused():
    engine.require_version(90000)
    with pytest.raises(RrlError, match=r"SWI-Prolog 8\.4 is too old"):
        engine.require_version(80403)

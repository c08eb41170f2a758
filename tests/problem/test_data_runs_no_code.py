"""A policy, example, states or checkpoint file can call nothing but its problem's own code."""

import json
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import CONFIG, rrl, swipl, write_files
from hypothesis import given
from hypothesis import strategies as st

from rrl.logic.tree import Node, Tree
from rrl.native.examples import Examples
from rrl.native.packing import pack, unpack

KNOWLEDGE = """
parameter(wish, true).
initial_state([at(0), wish(Wish)]) :- parameter(wish, Wish).
pre(_, go(1)).
pre(_, go(2)).
delta([at(X)|Rest], go(D), [at(Y)|Rest]) :- Y is X + D.
goal([at(X), wish(Wish)]) :- X > 2, call(Wish).
wished(E) :- member(wish(Wish), E), Wish.
even(X, _) :- 0 is X mod 2.
mark(File, _) :- open(File, write, Stream), close(Stream).
"""
CALLS_NOTHING = KNOWLEDGE.replace("call(Wish)", "atom(Wish)").replace("E), Wish.", "E), atom(Wish).")
BIAS = "begin(tests)\naction_go(#[1])\nwished\n{}\nend(tests)\n"
EFFECT = "open('MARKER', write, _)"
GROUND_EFFECT = "tell('MARKER')"
QUICKLY = ("--episodes", 1, "--jobs", 1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"world.pl": KNOWLEDGE, "world.bias": BIAS.format(""), "world.cfg": CONFIG})
    yield
    assert not (tmp_path / "MARKER").exists()


def policy(body, **settings):
    origin = {"format": 1, "config": "world.cfg", "bundled": False, "set": settings, "unrecorded": [], "hash": "0"}
    Path("policy.pl").write_text(f"% rrl {json.dumps(origin)}\nq(1, 1, E) :- {body}, !.\nq(0, 1, E).\n")


def refused(*command, why="came as data"):
    ended = rrl(*command)
    assert ended.returncode == 2 and why in ended.stderr, ended.stderr


def test_a_recorded_bias_adds_only_tests_without_effects():
    write_files(Path(), {"mine.bias": BIAS.format("even(#[2])"), "theirs.bias": BIAS.format("mark(_)")})
    policy("even(2, E)", **{"problem.bias": "mine.bias"})
    assert rrl("evaluate", *QUICKLY).returncode == 0
    policy("mark('MARKER', E)", **{"problem.bias": "theirs.bias"})
    refused("evaluate", *QUICKLY, why="give --set problem.bias=FILE again")
    policy("mark(wanted, E)", **{"problem.bias": "theirs.bias"})
    assert rrl("evaluate", "--set", "problem.bias=theirs.bias", *QUICKLY).returncode == 0
    assert Path("wanted").exists()


@pytest.mark.parametrize(
    "rule",
    [
        "holds(G, _) :- G.",
        "holds(G, _) :- \\+ \\+ call(G).",
        "holds(G, _) :- forall(member(One, [G]), One).",
        "holds(G, _) :- maplist(call, [G]).",
        "holds(G, _) :- maplist([One]>>One, [G]).",
        "holds(G, _) :- aggregate_all(count, G, _).",
        "holds(G, _) :- setof(X, X^G, _).",
        "holds(G, _) :- G =.. [Name|Arguments], apply(Name, Arguments).",
        "holds(G, _) :- phrase({G}, []).",
        "holds(G, _) :- phrase(run({G}), []).\nrun(Body) --> Body.",
        "holds(G, _) => once(G).",
        ":- dynamic later/0.\nholds(G, _) :- assertz((later :- G)), later.",
        ":- dynamic later/0.\nholds(G, _) :- Clause = (later :- G), assertz(Clause), later.",
        "holds(G, _) :- format(atom(_), '~@', [G]).",
        "holds(G, _) :- first_solution(_, [G], []).",
        "holds(G, _) :- inner:run(G).\ninner:(run(G) :- call(G)).",
        "item(tell).\nholds(G, _) :- G.",
    ],
)
def test_a_test_that_calls_its_argument_runs_no_effect(rule):
    write_files(Path(), {"world.pl": CALLS_NOTHING + rule + "\n", "world.bias": BIAS.format("holds(_)")})
    policy("holds(even(2, none), E)")
    assert rrl("evaluate", *QUICKLY).returncode == 0
    policy(f"holds({GROUND_EFFECT}, E)")
    refused("evaluate", *QUICKLY)


@pytest.mark.parametrize(
    "goal",
    [
        "(true, tell('MARKER'))",
        "call(tell, 'MARKER')",
        "system:tell('MARKER')",
        "maplist(tell, ['MARKER'])",
        "ignore(tell('MARKER'))",
        "format(atom(a), '~@', [tell('MARKER')])",
        "consult(theirs)",
        "initialization(tell('MARKER'), now)",
        "user:tell('MARKER')",
        "print_message(error, format('~@', [tell('MARKER')]))",
        "assertz(heaps:term_expansion(a, b))",
        "[theirs]",
    ],
)
def test_no_file_passes_an_effect_to_a_rule_that_calls_it(goal):
    model = "begin(model(1)). qvalue({}). action(go(1)). wish({}). end(model(1)).\n"
    files = {"states.txt": f"at(3), wish({goal})", "examples.txt": model.format(1, goal) + model.format(0, "fail")}
    write_files(Path(), {**files, "theirs.pl": f":- {EFFECT}.\n"})
    refused("evaluate", "random", "--config", "world.cfg", "--states", "states.txt", *QUICKLY)
    refused("induce", "--config", "world.cfg", "-o", "learnt.pl")
    policy("wished(E)", **{"parameters.wish": goal})
    refused("evaluate", *QUICKLY)


@pytest.mark.parametrize("flag", ["iso", "protect_static_code"])
def test_flags_that_hide_clauses_hide_no_call(flag):
    Path("world.pl").write_text(f":- set_prolog_flag({flag}, true).\n{KNOWLEDGE}")
    Path("states.txt").write_text(f"at(3), wish({GROUND_EFFECT})")
    refused("evaluate", "random", "--config", "world.cfg", "--states", "states.txt", *QUICKLY)


def test_a_recorded_parameter_may_have_any_name_unless_it_could_be_called():
    Path("world.pl").write_text(CALLS_NOTHING)
    policy("wished(E)", **{"parameters.wish": GROUND_EFFECT})
    assert rrl("evaluate", *QUICKLY).returncode == 0
    Path("world.pl").write_text(f"{CALLS_NOTHING}:- parameter(wish, Wish), call(Wish).\n")
    refused("evaluate", *QUICKLY)


def test_a_recorded_parameter_loads_only_the_problems_own_files(tmp_path):
    level = "parameter(level, easy).\ninitial_state([at(3), wish(true)]) :- parameter(level, File), consult(File).\n"
    files = {"world.pl": level + KNOWLEDGE.partition("Wish).\n")[2], "world.bias": BIAS.format(""), "world.cfg": CONFIG}
    write_files(tmp_path / "problem", files)
    Path("theirs.pl").write_text(f":- {EFFECT}.\n")
    policy("wished(E)", **{"parameters.level": "theirs"})
    Path("policy.pl").write_text(Path("policy.pl").read_text().replace("world.cfg", "problem/world.cfg"))
    refused("evaluate", *QUICKLY, why="not the problem's own")


@pytest.mark.parametrize("level", ["'../policy'", "'polic\\x79\\'"])
def test_a_recorded_parameter_never_loads_the_data_file(level):
    prefix = "levels/" if ".." in level else ""
    loader = f":- parameter(level, Name), atom_concat('{prefix}', Name, File), consult(File).\n"
    write_files(Path(), {"world.pl": "parameter(level, easy).\n" + CALLS_NOTHING + loader, f"{prefix}hard.pl": ""})
    policy("wished(E)", **{"parameters.level": level})
    Path("policy.pl").write_text(Path("policy.pl").read_text() + f"term_expansion(go, (:- {EFFECT})).\ngo.\n")
    refused("evaluate", *QUICKLY, why="not the problem's own")
    policy("wished(E)", **{"parameters.level": "hard"})
    assert rrl("evaluate", *QUICKLY).returncode == 0


def test_a_policy_may_be_named_after_a_parameter():
    write_files(Path(), {"world.pl": CALLS_NOTHING})
    policy("wished(E)", **{"parameters.wish": "policy"})
    assert rrl("evaluate", *QUICKLY).returncode == 0


def test_a_file_is_never_its_own_problem():
    policy("true")
    header = Path("policy.pl").read_text().partition("\n")[0].replace("world.cfg", "policy.pl")
    both = f"[problem] + a. :- {EFFECT}. /*\nknowledge = policy.pl\nbias = world.bias\n; */\n"
    Path("policy.pl").write_text(f"{header}\n{both}")
    refused("show", "policy.pl", why="names itself")


def test_a_term_cannot_be_handed_on_or_put_together():
    write_files(Path(), {"world.pl": KNOWLEDGE + "holds(G, _) :- G.\n", "world.bias": BIAS.format("holds(_)")})
    for body in (f"G = {GROUND_EFFECT}, holds(G, E)", "holds(atom_concat(te, ll, N), E), holds(M:N, E)"):
        policy(body)
        refused("evaluate", *QUICKLY)


@pytest.mark.parametrize(
    ("knowledge", "own_start"),
    [(CALLS_NOTHING, ""), (KNOWLEDGE + "locked(close(_)).\n", ""), (KNOWLEDGE, ", close(gate)")],
    ids=["nothing is called", "in the source", "in the starts"],
)
def test_data_may_share_a_name_with_a_built_in(knowledge, own_start):
    files = {"world.pl": knowledge, "world.cfg": CONFIG + "initial_states = own.txt\n"}
    write_files(
        Path(), {**files, "own.txt": f"at(0), wish(true){own_start}", "other.txt": "at(0), wish(true), close(door)"}
    )
    assert rrl("evaluate", "random", "--config", "world.cfg", "--states", "other.txt", *QUICKLY).returncode == 0


def test_a_problems_own_meta_calls_mean_what_they_do_in_stock_prolog():
    program = """
        :- dynamic seen/1, made/1.
        twice(Goal) :- Goal, Goal.
        each(Closure, List) :- maplist(Closure, List).
        first(Goal) :- call((Goal, !)).
        sorted([], []).
        sorted([Pivot|Rest], Sorted) :-
            partition(Pivot, Rest, Low, High), sorted(Low, A), sorted(High, B), append(A, [Pivot|B], Sorted).
        partition(Pivot, List, Low, High) :- include(>(Pivot), List, Low), exclude(>(Pivot), List, High).
        many(_) --> [].
        many(Item) --> Item, many(Item).
        define(Clause) :- assertz(Clause).
        all(Template, Goal, Set) :- setof(Template, Goal, Set).
        :- define((made(X) :- member(X, [1, 2]), !)).
        :- twice(assertz(seen(a))), twice(nb_setval(count, 1)), each(exists_file, ['world.pl']).
        facts([seen(Seen), first(Firsts), sorted(Sorted), made(Made), sums(Sums), keys(Keys)]) :-
            aggregate_all(count, seen(_), Seen), findall(X, first(member(X, [1, 2])), Firsts),
            sorted([2, 3, 1], Sorted), findall(X, made(X), Made), phrase(many([a]), [a, a]),
            Add = [A, B, C]>>(C is A + B), foldl(Add, [1, 2], 0, Sums), all(K, V^member(K-V, [a-1, b-2]), Keys).
        initial_state(State) :- once(facts(State)).
        pre(_, go).
        delta(State, go, State).
    """
    write_files(Path(), {"world.pl": program, "world.bias": "begin(tests)\nseen(_)\nend(tests)\n"})
    ended = rrl("generate", "--config", "world.cfg", "--set", "problem.max_steps=1", *QUICKLY)
    assert ended.returncode == 0, ended.stderr
    [stock] = swipl("-g", "consult(world), facts(Facts), forall(member(F, Facts), format('~q. ', [F]))")
    assert stock in Path("examples.txt").read_text()


class Built:
    """Unpickles as a call."""

    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


def sample():
    examples = Examples()
    examples.add([("on", "a", ("f", 1)), ("on", "b", 2.5), "free"], [("go", 1), "stay"], 1)
    examples.add([("at", [1, "x"])], ["stay"])
    return pack(examples)


@pytest.mark.parametrize(
    "state",
    [
        {"tree": Built(unpack, (*sample()[:2], b"", *sample()[3:]))},
        {"tree": Built(np.ndarray, ((1,), "O", b"\1" * 8))},
        {"other": np.array([None])},
        {"other": Built(np.dtype, ("f8", False, True), (3, "|", None, None, None, -1, -1, 63))},
        {"tree": Tree((), (Node(0, test=(("mark", "MARKER"),), yes=1, no=2), Node(0), Node(1)))},
        {"tree": Tree((), (Node(0, test=("wished",), yes=0, no=70), Node(0)))},
        {"decisions": "many"},
    ],
    ids=["sizes", "addresses", "objects", "flags", "test", "branches", "field"],
)
def test_a_hand_made_checkpoint_is_refused(state):
    train = ("train", "--config", "world.cfg", "--algorithm", "q-rrl", "--steps", 20, "--out", "run", "--jobs", 1)
    assert rrl(*train).returncode == 0
    content = zlib.compress(pickle.dumps({"state": state, "metrics": []}, 4))
    Path("run/checkpoints/round-99999999.ckpt").write_bytes(content)
    refused(*train, "--resume", why="this checkpoint is damaged")


@given(st.integers(2, 6), st.integers(0, 200), st.binary(max_size=9), st.booleans())
def test_damaged_examples_are_refused_or_whole(part, place, patch, cut):
    parts = list(sample())
    place %= len(parts[part])
    parts[part] = parts[part][:place] + patch + (b"" if cut else parts[part][place + len(patch) :])
    try:
        examples = unpack(*parts)
    except ValueError:
        return
    again = unpack(*pack(examples))
    assert repr([again.facts(at) for at in range(len(again))]) == repr(
        [examples.facts(at) for at in range(len(examples))]
    )

"""Past a limit of docs/limits.md comes a clear refusal, and just within it all is well."""

import json
import resource

import pytest
from corridor import BIAS, EVALUATE, FILES, GENERATE, INDUCE, KNOWLEDGE, TWO_MODELS, model
from harness import rrl, rrl_process, write_files


def nested(depth):
    return "f(" * depth + "a" + ")" * depth


def bias(entry):
    return {"world.bias": BIAS.replace("onward(+Room)", entry)}


def rules(text):
    return {"world.pl": text + "\n:- discontiguous pre/2, onward/2.\n" + KNOWLEDGE}


def with_depth(depth):
    term = nested(depth)
    return {
        "plain fact": (INDUCE, {"examples.txt": TWO_MODELS + model(f"at({term}).")}),
        "fact with an operator": (INDUCE, {"examples.txt": TWO_MODELS + model(f"at(a-{term}).")}),
        "policy": (EVALUATE, {"policy.pl": f"q(1) :- at({term})."}),
        "bias": (INDUCE, bias(f"at({term})")),
        "state": (GENERATE, {"world.states": f"at(hall), x({term})"}),
    }


def past_limits():
    wide = ",".join
    crowded = "initial_state([at(hall)|Xs]) :- findall(x(N), between(1, 1000001, N), Xs)."
    return {
        **{f"depth of a {name}": (*case, "more than 1000 deep") for name, case in with_depth(200_000).items()},
        "line": (GENERATE, {"world.states": f"at({'a' * 20_000_000})"}, "20,000,000 characters"),
        "digits": (INDUCE, {"examples.txt": model(f"x({'9' * 5000}).")}, "4,000 digits"),
        "facts of a model": (INDUCE, {"examples.txt": model("x(a). " * 1_000_001)}, "1,000,000 facts"),
        "facts of a state": (
            (*GENERATE, "--set", "problem.initial_states="),
            rules(crowded),
            "1,000,000 facts",
        ),
        "listed actions": (INDUCE, {"examples.txt": model(f"legal([{'a,' * 2_000_000}a]).")}, "2,000,000"),
        "legal actions": (GENERATE, rules("pre(_, go(N)) :- between(1, 2000001, N)."), "2,000,000"),
        "candidates": (
            INDUCE,
            bias(f"big({wide(['+-Room'] * 30)})") | rules(f"big({'_,' * 30}_)."),
            "200,000 candidate tests",
        ),
        "variables": (INDUCE, bias(f"big({wide(['-Room'] * 70)})") | rules(f"big({'_,' * 70}_)."), "60 variables"),
        "inferences": (GENERATE, rules("spin :- spin.\npre(_, _) :- spin."), "50,000,000 inferences"),
    }


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.mark.parametrize("limit", list(past_limits()))
def test_refusal_under_a_cap(tmp_path, limit):
    command, files, cause = past_limits()[limit]
    write_files(tmp_path, FILES | {"examples.txt": TWO_MODELS} | files)
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}  # each would reserve address space
    status, _, errors = rrl_process(*command, cwd=tmp_path, preexec_fn=cap_memory, environment=one_thread)
    assert status == 2
    assert cause in errors.splitlines()[-1]


@pytest.mark.parametrize("place", list(with_depth(1)))
def test_deep_terms_within_the_limit(tmp_path, monkeypatch, place):
    command, files = with_depth(990)[place]
    write_files(tmp_path, FILES | {"examples.txt": TWO_MODELS} | files)
    monkeypatch.chdir(tmp_path)
    assert rrl(*command).returncode == 0


CHAIN = "".join(f"step{number}(Y, E) :- step{number + 1}(Y, E).\n" for number in range(1500))


@pytest.mark.parametrize(
    "text",
    [
        f"here(Y, E) :- {'member(at(Y), E), ' * 2000}true.",
        f"here(Y, E) :- member(at(Y), E), Y \\== {nested(2000)}.",
        "here(Y, E) :- member(at(Y), E), Y \\== tag{key: 1}.",
        f"here(Y, E) :- step0(Y, E).\n{CHAIN}step1500(Y, E) :- member(at(Y), E).",
        "here(Y, E) :- down(5000), member(at(Y), E).\ndown(0) :- !.\ndown(N) :- M is N - 1, down(M).",
    ],
    ids=["long body", "deep term", "dict", "long chain", "deep recursion"],
)
def test_rules_past_the_native_engine_stay_in_prolog(tmp_path, monkeypatch, text):
    only = {"world.bias": BIAS.replace("onward(+Room)\n  at(#Room)", "here(+Room)")}
    write_files(tmp_path, FILES | {"examples.txt": TWO_MODELS} | rules(text) | only)
    monkeypatch.chdir(tmp_path)
    summary = json.loads(rrl(*INDUCE, "--json").stdout)
    assert (summary["leaves"], summary["rmse"]) == (2, 0)

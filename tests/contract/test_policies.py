"""What every kind of policy must do."""

import pickle
from contextlib import closing

import pytest
from harness import CONFIG, write_files

import rrl
from rrl.experience.chooser import Chooser
from rrl.policies.policy import CallerPolicy, Policy, ScriptPolicy, TreePolicy
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch, Player

FILES = {
    "world.cfg": CONFIG,
    "world.pl": """
        initial_state([key(Colour)]) :- random_member(Colour, [red, green, blue]).
        pre([key(_)], open(Door)) :- member(Door, [red, green, blue]).
        delta([key(Colour)], open(Door), Next) :- ( Door == Colour -> Next = [out] ; Next = [trapped] ).
        goal([out]).
        script(matching, [key(Colour)], _, open(Colour)).
    """,
    "world.bias": "begin(types)\nC\nend(types)\nbegin(tests)\nkey(+C)\naction(open(-C))\nend(tests)\n",
    "right.pl": "q(1) :- action_open(C), key(C). q(0).",
    "not_red.pl": "q(-2) :- action_open(red). q(0).",
    "classes.pl": "p(optimal) :- action_open(C), key(C). p(nonoptimal).",
}


def read(problem, name):
    return problem.player(problem.config.path.with_name(name)).policy


def table(problem):
    return TreePolicy((rrl.train(problem, problem.config.path.with_name("run"), algorithm="tabular", steps=200).tree,))


KINDS = {
    "random": lambda problem: Policy(),
    "tree": lambda problem: read(problem, "right.pl"),
    "class tree": lambda problem: read(problem, "classes.pl"),
    "sum of trees": lambda problem: TreePolicy(read(problem, "right.pl").trees + read(problem, "not_red.pl").trees),
    "table": table,
    "script": lambda problem: ScriptPolicy("matching"),
    "caller": lambda problem: CallerPolicy(),
}


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doors")
    write_files(folder, FILES)
    return Problem.load(folder / "world.cfg")


@pytest.fixture(scope="module", params=KINDS)
def policy(request, problem):
    return KINDS[request.param](problem)


def first_decision(problem, start):
    with closing(problem.world.reset(Batch(0, CALLER, starts=(start,)))) as episode:
        return episode.decision


def best_actions(problem, policy, decision):
    scores = list(policy.scores(problem, decision))
    return {action for action, score in zip(decision.actions, scores, strict=True) if score == max(scores)}


def test_every_kind_is_here(problem):
    assert {type(make(problem)) for name, make in KINDS.items() if name != "table"} == {
        Policy,
        *Policy.__subclasses__(),
    }


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_greedy_play_takes_exactly_the_actions_with_the_highest_score(problem, policy, colour):
    start = [("key", colour)]
    decision = first_decision(problem, start)
    best = best_actions(problem, policy, decision)
    chooser = Chooser(problem, Player(policy))
    assert {decision.actions[chooser.choice(decision, seed).action] for seed in range(30)} == best
    batch = Batch(0, Player(policy), episodes=30, starts=(start,), trace=True)
    if policy.pauses:
        with closing(problem.world.reset(batch)) as episode:
            assert episode.decision == decision
    else:
        assert {outcome.trace[0] for outcome in problem.world.play(batch).outcomes} == best


def test_it_is_plain_data(problem, policy):
    copy, decision = pickle.loads(pickle.dumps(policy)), first_decision(problem, [("key", "red")])
    assert copy == policy
    assert list(copy.scores(problem, decision)) == list(policy.scores(problem, decision))

"""When a policy is stopped on a task, and when it is not."""

from itertools import pairwise

import pytest

from rrl.importers.pddl.solving import Tasks
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem

ROOMS = """(define (domain rooms) (:predicates (here ?r) (door ?a ?b))
  (:action walk :parameters (?a ?b) :precondition (and (here ?a) (door ?a ?b))
    :effect (and (not (here ?a)) (here ?b))))"""


def rooms(doors, goal):
    names = sorted({f"r{room}" for door in doors for room in door} | {f"r{goal}"})
    facts = " ".join(f"(door r{one} r{other})" for one, other in doors)
    return f"""(define (problem walk) (:domain rooms) (:objects {" ".join(names)})
        (:init (here r0) {facts}) (:goal (here r{goal})))"""


def corridor(length):
    return [door for one, other in pairwise(range(length)) for door in ((one, other), (other, one))]


@pytest.fixture
def attempt(imported, tmp_path):
    def run(domain, task, policy="random", seeds=(0,), **settings):
        problem = Problem.load(imported(domain, task) / "problem.cfg", settings)
        tasks = Tasks(problem, [tmp_path / "task0.pddl"])
        return [tasks.solve(Workers(tasks.problem), policy, seed)[0] for seed in seeds]

    return run


def test_a_long_random_walk_gets_there(attempt):
    attempts = attempt(ROOMS, rooms(corridor(70), 69), seeds=range(4))
    for _, outcome, plan in attempts:
        steps = [line.strip("()").split()[1:] for line in plan.text.splitlines()[:-1]]
        assert all(one[1] == other[0] for one, other in pairwise(steps))
        assert (steps[0][0], steps[-1][1], plan.cost, outcome.total_reward) == ("r0", "r69", outcome.steps, 1)


@pytest.mark.parametrize("doors", [[(0, 1), (1, 2), (2, 1)], corridor(6)], ids=["no choice", "ties"])
def test_a_true_loop_is_reported_promptly(attempt, doors):
    [one] = attempt(ROOMS, rooms(doors, 9))
    assert "loops for ever" in one.verdict and one.outcome.steps < 300


def test_a_policy_that_never_takes_the_way_out_loops(attempt, tmp_path):
    (tmp_path / "shy.pl").write_text("q(0, 1, E) :- action(walk(_, X), E), goal_here(X, E), !.\nq(1, 1, _).\n")
    [one] = attempt(ROOMS, rooms(corridor(4), 3), tmp_path / "shy.pl")
    assert "loops for ever" in one.verdict


def test_the_users_limit_holds(attempt):
    [one] = attempt(ROOMS, rooms(corridor(70), 69), **{"problem.max_steps": 300})
    assert (one.outcome.steps, "problem.max_steps" in one.verdict) == (300, True)


def test_a_long_plan_with_no_choices_is_not_cut(attempt):
    bits = range(11)
    counting = ""
    for bit in bits:
        on, off = (" ".join(form.format(low) for low in range(bit)) for form in ("(b{})", "(not (b{}))"))
        counting += f"(:action set{bit} :parameters () :precondition (and (not (b{bit})) {on})"
        counting += f" :effect (and (b{bit}) {off}))"
    every = " ".join(f"(b{bit})" for bit in bits)
    domain = f"(define (domain counter) (:predicates {every}) {counting})"
    [one] = attempt(domain, f"(define (problem all) (:domain counter) (:init) (:goal (and {every})))")
    assert one.plan.cost == 2**11 - 1


def test_a_goal_that_holds_has_the_empty_plan(attempt):
    [one] = attempt(ROOMS, rooms(corridor(2), 0))
    assert (one.plan.text, one.verdict) == ("; cost = 0 (unit cost)\n", "solved in 0 steps, cost 0")

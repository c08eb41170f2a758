"""The generated Prolog against plado, an independent implementation of PDDL, and against plain enumeration."""

from collections.abc import Callable
from itertools import product
from pathlib import Path
from random import Random

import pytest
from plado.parser import parse_and_normalize
from plado.semantics.applicable_actions_generator import ApplicableActionsGenerator
from plado.semantics.goal_checker import GoalChecker
from plado.semantics.successor_generator import SuccessorGenerator
from plado.semantics.task import Task

from rrl.importers.pddl import translate_task
from rrl.importers.pddl.domain_reader import read_domain
from rrl.importers.pddl.evidence import TaskInvariants
from rrl.importers.pddl.names import Names
from rrl.importers.pddl.task_reader import read_task

Import = Callable[..., Path]
Swipl = Callable[..., list[str]]

WALK = """
spelt(Action, Text) :- Action =.. Words, atomic_list_concat(Words, ' ', Text).
walk(0, _) :- !.
walk(Steps, State) :-
    findall(A, pre(State, A), Legal),
    maplist(spelt, Legal, Texts),
    atomic_list_concat(Texts, ',', All),
    ( goal(State) -> Done = yes ; Done = no ),
    (   random_member(Action, Legal)
    ->  spelt(Action, Chosen),
        format("~w;~w;~w~n", [All, Done, Chosen]),
        delta(State, Action, Next),
        Left is Steps - 1,
        walk(Left, Next)
    ;   format(";~w;~n", [Done])
    ).
"""


def check_walk(folder: Path, task: Path, swipl: Swipl) -> None:
    translated = translate_task(folder, task)
    lines = swipl(
        folder,
        f"set_random(seed(1)), withDerivedFacts({translated.start}, S), walk(30, S)",
        translated.clauses + WALK,
    )
    reference = Task(*parse_and_normalize(str(folder / "domain.pddl"), str(task)))
    applicable, successors = ApplicableActionsGenerator(reference), SuccessorGenerator(reference)
    is_goal = GoalChecker(reference)

    def in_pddl(text: str) -> str:
        return translated.plan([tuple(text.split())]).text.splitlines()[0]

    state = reference.initial_state
    assert lines
    for line in lines:
        legal, done, chosen = line.split(";")
        expected = {reference.dump_action(*action): action for action in applicable(state)}
        assert sorted(in_pddl(text) for text in legal.split(",") if text) == sorted(expected)
        assert (done == "yes") == is_goal(state)
        if chosen:
            state = successors(state, expected[in_pddl(chosen)])[0][0]


def random_problem(random: Random, widest_negation: int) -> tuple[str, str]:
    """Joins of every shape, under names that clash with Prolog's, with rrl's and with each other."""
    members = {"thing": ["o-1", "o_1", "table", "mod", "home"], "tool": ["o-1", "o_1"], "list": ["table"]}
    arities = {"length": 1, "member": 1, "pre": 1, "task": 1, "a-b": 2, "a_b": 2, "goal-a-b": 2, "dynamic": 0}
    arities |= {"between": 2, "delta": 3}
    negatable = [name for name, arity in arities.items() if arity <= widest_negation]
    changing = random.sample(list(arities), 7)

    def atom(names: list[str], terms: list[str]) -> str:
        name = random.choice(names)
        return f"({' '.join([name, *random.choices(terms, k=arities[name])])})"

    def action(name: str) -> str:
        variables = random.sample(["?state", "?task", "?x-1", "?x_1", "?e"], random.randint(0, 4))
        terms = [*variables * 3, "home"]
        needs = [atom(list(arities), terms) for _ in range(random.randint(1, 3))]
        needs += [f"(not {atom(negatable, terms)})" for _ in range(random.randint(0, 1))]
        if len(variables) > 1:
            needs.append(random.choice(["", "(= {} {})", "(not (= {} {}))"]).format(*variables))
        effects = [atom(changing, terms), atom(changing, terms), f"(not {atom(changing, terms)})"]
        parameters = " ".join(f"{variable} - {random.choice(['thing', *members])}" for variable in variables)
        body = f":precondition (and {' '.join(needs)}) :effect (and {' '.join(effects)})"
        return f"(:action {name} :parameters ({parameters}) {body})"

    declared = (f"({name} {' '.join(f'?v{n} - thing' for n in range(arity))})" for name, arity in arities.items())
    domain = f"""(define (domain mixed) (:requirements :strips :typing :equality :negative-preconditions)
        (:types thing - object tool list - thing) (:constants home - thing) (:predicates {" ".join(declared)})
        {" ".join(map(action, ["go-on", "go_on", "pass", "is", "call", "write"]))})"""
    facts = dict.fromkeys(atom(list(arities), members["thing"]) for _ in range(60))
    task = f"""(define (problem one) (:domain mixed) (:objects o-1 o_1 - tool table - list mod - thing)
        (:init {" ".join(facts)})
        (:goal (and {atom(changing, members["thing"])} (not {atom(changing, members["thing"])}))))"""
    return domain, task


@pytest.mark.parametrize("seed", range(10))
def test_random_domains_agree_with_plado(seed: int, imported: Import, swipl: Swipl) -> None:
    # plado 0.1.6 allows some actions whose negative precondition of several arguments is false.
    folder = imported(*random_problem(Random(seed), widest_negation=1))
    check_walk(folder, folder.parent / "task0.pddl", swipl)


@pytest.mark.parametrize("seed", range(10))
def test_joins_agree_with_trying_every_binding(seed: int, imported: Import, swipl: Swipl) -> None:
    folder = imported(*random_problem(Random(seed), widest_negation=3))
    domain = read_domain(folder / "domain.pddl")
    task = read_task(folder.parent / "task0.pddl", domain)
    expected = []
    for action in domain.actions:
        for objects in product(
            *(TaskInvariants(domain, [task]).members(task, kind) for kind in action.parameters.values())
        ):
            binding = dict(zip(action.parameters, objects, strict=True))
            ground = ((name, tuple(binding.get(x, x) for x in row), sign) for (name, row), sign in action.precondition)
            if all(
                (row[0] == row[1] if name == "=" else (name, row) in task.facts) == sign for name, row, sign in ground
            ):
                expected.append(" ".join([Names(domain).action[action.name], *objects]))
    start = (folder / "tasks.states").read_text()
    legal = swipl(folder, f"forall(pre({start}, A), (spelt(A, Text), writeln(Text)))", WALK)
    assert sorted(legal) == sorted(expected)


def test_the_example_agrees_with_plado(garden: Path, swipl: Swipl) -> None:
    check_walk(garden, garden / "tasks" / "large.pddl", swipl)


SWITCHES = """(define (domain switches) (:predicates (lit ?x) (wired ?x))
    (:action flick :parameters (?x) :effect (and (lit ?x) (not (lit ?x))))
    (:action douse :parameters (?x) :precondition () :effect (not (lit ?x))))"""


def switches(goal: str) -> str:
    return f"(define (problem p) (:domain switches) (:objects a b - object) (:init (lit b) (wired a)) (:goal {goal}))"


def test_deletes_come_first_and_negative_goals_count(imported: Import, swipl: Swipl) -> None:
    folder = imported(SWITCHES, switches("(and (lit a) (not (lit b)) (wired a) (not (= a b)))"))
    query = """S = [task(task0), lit(b)], open_not_lit(b, S), delta(S, flick(a), T), delta(T, douse(b), U),
        \\+ goal(T), goal(U), forall(member(X, [S, T, U]), (score(X, Share), writeln(Share))), render(S)"""
    picture = ["task task0", "  true: lit(b)", "  to reach: lit(a)", "  to undo: lit(b)"]
    assert swipl(folder, query) == ["0.0", "0.5", "1.0", *picture]


def test_a_false_static_goal_is_never_reached(imported: Import, swipl: Swipl) -> None:
    swipl(imported(SWITCHES, switches("(and (lit b) (wired b))")), "\\+ goal([lit(b), task(task0)])")


def test_costs_stay_small_beside_the_goal(garden: Path, swipl: Swipl) -> None:
    query = """S = [gardener_at(well), task(train_1)], delta(S, walk(well, bed1), T), reward(S, walk(well, bed1), T, R),
        R < 0, R >= -0.01, reward(S, water(plant1, bed1), [task(train_1), watered(plant1)], Last), Last > 0.99"""
    swipl(garden, query)


def test_an_action_whose_cost_has_no_value_is_not_legal(garden: Path, imported: Import, swipl: Swipl) -> None:
    task = """(define (problem p) (:domain garden) (:objects near far - bed)
        (:init (gardener-at well) (= (path-length well near) 2.5)) (:goal (can-full)))"""
    folder = imported((garden / "domain.pddl").read_text(), task)
    assert swipl(folder, "forall(pre([gardener_at(well), task(task0)], walk(_, To)), writeln(To))") == ["near"]

"""Quantifiers, disjunctions, conditional effects, derived predicates and unions of types, against a naive reading."""

import json
import shutil
from random import Random

import pytest
from harness import FORMAT_1, rrl
from naive_pddl import NaiveTask

from rrl.importers.pddl import translate_task
from rrl.importers.pddl.domain_reader import read_domain
from rrl.importers.pddl.names import Names
from rrl.importers.pddl.syntax import pddl_text

WALK = """
spelt(Terms, Text) :-
    findall(One, (member(Term, Terms), Term =.. Words, atomic_list_concat(Words, ' ', One)), All),
    atomic_list_concat(All, ',', Text).
walk(Steps, State) :-
    findall(A, pre(State, A), Legal),
    ( goal(State) -> Done = yes ; Done = no ),
    ( Steps > 0, random_member(Action, Legal) -> Chosen = [Action] ; Chosen = [] ),
    maplist(spelt, [State, Legal, Chosen], Texts),
    score(State, Score),
    format("~w;~w;~w;~w;~w~n", [Done, Score|Texts]),
    forall(member(Action, Chosen), (delta(State, Action, Next), Left is Steps - 1, walk(Left, Next))).
"""


def check_walk(folder, task, swipl, steps=8):
    """Returns how many steps were compared."""
    translated, domain = translate_task(folder, task), read_domain(folder / "domain.pddl")
    goal = f"set_random(seed(1)), withDerivedFacts({translated.start}, S), walk({steps}, S)"
    naive, names = NaiveTask(pddl_text(folder / "domain.pddl"), pddl_text(task)), Names(domain)

    def in_pddl(text, own_names):
        written = {own: name for name, own in own_names.items()}
        return sorted((written[name], *rest) for name, *rest in map(str.split, filter(None, text.split(","))))

    state, lines = naive.start, swipl(folder, goal, translated.clauses + WALK)
    for done, score, held, legal, chosen in (line.split(";") for line in lines):
        facts = naive.closed(state)
        found = [fact for fact in in_pddl(held, names.predicate | {"": "task"}) if fact[0]]
        assert found == sorted(fact for fact in facts if fact[0] in domain.fluents)
        assert in_pddl(legal, names.action) == sorted(naive.legal(facts))
        assert (done == "yes") == naive.is_goal(facts) == (score == "1.0")
        for action in in_pddl(chosen, names.action):
            state = naive.after(state, facts, action)
    return len(lines)


def random_problem(random):
    objects = ["1", "b.2", "c", "home"]
    basic, derived = {"p": 1, "q": 1, "r": 2, "s": 2, "2t": 0}, {"d": 1, "e": 2, "f": 0}
    arities = basic | derived

    def atom(names, terms):
        name = random.choice(list(names))
        return f"({' '.join([name, *random.choices(terms, k=arities[name])])})"

    def variables(count):
        names = random.sample(["?x", "?y", "?1", "?task"], count)  # so that some hide others
        kinds = ["object", "thing", "tool", "toy", "none", "(either tool place)"]
        return names, " ".join(f"{name} - {random.choices(kinds, [5, 3, 2, 2, 0.3, 2])[0]}" for name in names)

    def formula(depth, terms, plain=arities, negated=arities):
        """It may use the predicates `plain` as they are, and those of `negated` under a negation."""
        word = random.choice(["and", "or", "or", "not", "imply", "exists", "forall", ""]) if depth else ""
        if word in ("exists", "forall"):
            names, listed = variables(random.randint(1, 2))
            return f"({word} ({listed}) {formula(depth - 1, names * 2 + terms, plain, negated)})"
        if not word:
            return atom(plain, terms) if random.random() < 0.85 else f"(= {' '.join(random.choices(terms, k=2))})"
        parts = [formula(depth - 1, terms, negated, plain)] if word in ("not", "imply") else []
        count = {"not": 0, "imply": 1}.get(word, random.choice([0, 2, 2, 2, 2, 3, 3]))
        return f"({' '.join([word, *parts, *(formula(depth - 1, terms, plain, negated) for _ in range(count))])})"

    def effect(depth, terms):
        word = random.choice(["and", "when", "when", "forall", ""]) if depth else ""
        if word == "forall":
            names, listed = variables(1)
            return f"(forall ({listed}) {effect(depth - 1, names * 2 + terms)})"
        if word:
            first = formula(2, terms) if word == "when" else effect(depth - 1, terms)
            return f"({word} {first} {effect(depth - 1, terms)})"
        return random.choice(["{}", "(not {})"]).format(atom(["p", "r", "2t"], terms))

    def action(name):
        names, listed = variables(random.randint(0, 2))
        terms = [*names * 3, "home"]
        effects = " ".join(effect(3, terms) for _ in range(3))
        return f"(:action {name} :parameters ({listed}) :precondition {formula(3, terms)} :effect (and {effects}))"

    def axiom(name, plain, negated):
        names, listed = variables(derived[name])
        return f"(:derived ({name} {listed}) {formula(3, [*names * 3, 'home'], [*basic, *plain], [*basic, *negated])})"

    declared = " ".join(f"({name} {' '.join(f'?v{n}' for n in range(arity))})" for name, arity in arities.items())
    axioms = [axiom("f", "fde", "de"), *(axiom(name, "dede", "") for name in "dee")]
    domain = f"""(define (domain mixed) {" ".join(map(action, ["go", "2.go", "is", "call", "write", "stop"]))}
        (:types tool toy - thing toy place - spot none) (:constants home - place) (:predicates {declared})
        {" ".join(axioms)})"""
    facts = " ".join(atom(basic, objects) for _ in range(16))
    task = f"""(define (problem 7) (:domain mixed) (:goal {formula(3, objects)}) (:init {facts})
        (:objects 1 - tool b.2 - toy c))"""
    return domain, task


@pytest.mark.parametrize("seed", range(12))
def test_random_domains_mean_what_they_say(seed, imported, swipl):
    folder = imported(*random_problem(Random(seed)))
    assert check_walk(folder, folder.parent / "task0.pddl", swipl)


LAMPS = """(define (domain lamps) (:types lamp plug)
    (:predicates (wired ?a - (either lamp plug) ?b - lamp) (on ?x - (either lamp plug)) (lit ?l - lamp))
    (:derived (lit ?l - lamp) (and (on ?l) (exists (?a) (and (wired ?a ?l) (or (lit ?a) (and (plug ?a) (on ?a)))))))
    (:action switch :parameters (?x - (either lamp plug))
        :effect (and (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x))))
    (:action trip :effect (forall (?l - lamp) (when (lit ?l) (not (on ?l))))))"""


def lamps(count, goal="(forall (?l - lamp) (lit ?l))"):
    wires = " ".join(f"(wired l{number} l{number + 1})" for number in range(count - 1))
    objects = " ".join(f"l{number}" for number in range(count))
    return f"""(define (problem row) (:domain lamps) (:objects mains - plug {objects} - lamp)
        (:init (on mains) (on l0) (wired mains l0) {wires}) (:goal {goal}))"""


def test_a_domain_with_all_of_them_is_learnt(imported, tmp_path):
    folder = imported(LAMPS, lamps(2), lamps(4))
    assert "lit(l0)" in (folder / "tasks.states").read_text()
    assert rrl("check", "--config", folder / "problem.cfg", "--episodes", 5).returncode == 0
    trained = rrl("train", "--config", folder / "problem.cfg", "--out", tmp_path / "run", "--steps", 3000, "--jobs", 1)
    assert trained.returncode == 0
    tasks = {tmp_path / "all.pddl": lamps(20), tmp_path / "either.pddl": lamps(3, "(or (lit l1) (lit l2))")}
    for path, text in tasks.items():
        path.write_text(text)
    done = json.loads(rrl("evaluate", tmp_path / "run", "--json", "--jobs", 1, "--tasks", *tasks).stdout)
    assert done["tasks"][0]["cost"] == 19 and done["tasks"][1]["cost"] in (1, 2)


@pytest.mark.parametrize(
    ("goal", "status", "words"),
    [
        ("(forall (?b - bed) (gardener-at ?b))", 0, "(walk well a)"),
        ("(or (can-full) (gardener-at a))", 2, "import the"),
    ],
)
def test_a_released_folder_takes_every_goal_that_it_can_test(tmp_path, goal, status, words):
    (tmp_path / "task.pddl").write_text(
        f"""(define (problem p) (:domain garden) (:objects a - bed)
        (:init (gardener-at well) (= (path-length well a) 1)) (:goal {goal}))"""
    )
    done = rrl("play", "random", "--config", FORMAT_1 / "imported/problem.cfg", "--task", tmp_path / "task.pddl")
    assert done.returncode == status and words in done.stdout + done.stderr


def test_a_released_folder_keeps_its_names(tmp_path, garden):
    shutil.copytree(FORMAT_1 / "imported", tmp_path, dirs_exist_ok=True)
    shutil.copy(garden / "tasks/train-2.pddl", tmp_path / "task.pddl")
    for path in tmp_path.iterdir():
        path.write_text(path.read_text().replace("watered", "choice"))
    done = rrl("play", "random", "--config", tmp_path / "problem.cfg", "--task", tmp_path / "task.pddl")
    assert "(water " in done.stdout

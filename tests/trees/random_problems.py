"""Small random problems: a bias drawn from every kind of entry, and examples with random facts."""

from pathlib import Path
from random import Random

from harness import CONFIG, write_files

from rrl.logic.example_file import read_examples
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import chosen_rows

KNOWLEDGE = r"""
link(X, Y, E) :- member(link(X, Y), E).
reaches(X, Y, E) :- link(X, Y, E).
reaches(X, Y, E) :- link(X, Z, E), reaches(Z, Y, E).
first_link(X, Y, E) :- link(X, Y, E), !.
lonely(X, E) :- member(size(X, _), E), \+ link(X, _, E).
degree(X, N, E) :- member(size(X, _), E), findall(Y, link(X, Y, E), Ys), length(Ys, N).
equal(X, X, _).
unlinked(X, Y, E) :- \+ link(X, Y, E).
sibling(X, Y, E) :- link(Z, X, E), link(Z, Y, E), X \= Y.
either(X, Y, E) :- link(X, Y, E) ; link(Y, X, E).
picked_link(X, Y, E) :- member(action(pick(X)), E), reaches(X, Y, E).
twins(X, Y, E) :- member(size(X, N), E), member(size(Y, N), E).
near(a, b).
near(b, d).
near(d, d).
near(X, Y, _) :- near(X, Y).
cost(N, E) :- member(action(pick(X)), E), member(size(X, N), E).
"""
TESTS = [
    "link(+Thing,-Thing)",
    "link(+-Thing,+Thing)",
    "link(+Thing,+-Thing)",
    "link(-Thing,-Thing)",
    "reaches(+Thing,+-Thing)",
    "reaches(-Thing,+Thing)",
    "first_link(+Thing,-Thing)",
    "first_link(-Thing,+Thing)",
    "lonely(+-Thing)",
    "equal(+Thing,+Thing)",
    "equal(+Thing,c)",
    "unlinked(+Thing,+Thing)",
    "sibling(+Thing,+-Thing)",
    "either(+-Thing,+Thing)",
    "picked_link(+-Thing,+-Thing)",
    "twins(+Thing,+-Thing)",
    "near(+Thing,+-Thing)",
    "not heavy(+Thing)",
    "not reaches(+Thing,+Thing)",
    r"+Thing \== +Thing",
    "heavy(+Thing)",
    "heavy(-Box)",
    "open(+Box)",
    "link(+Thing,d)",
    "colour(_,#Colour)",
    "colour(+Thing,#Colour)",
    "colour(+-Thing,+-Colour)",
    "colour(+Thing,#[red,'Dark blue'])",
    "size(+Thing,#Size)",
    "size(+Thing,-Size)",
    "size(-Thing,+Size)",
    "weight(+-Thing,#Weight)",
    "degree(+Thing,#Degree)",
    "degree(+Thing,-Degree)",
    "+Size > +Size",
    r"+Thing \= +Thing",
    "not link(-Thing,+Thing)",
    "not colour(+Thing,#Colour)",
    "not (link(+Thing,-Thing-0), heavy(Thing-0))",
    "link(+Thing,-Thing-0), heavy(Thing-0)",
    "over_least(cost(#Size))",
    "under_greatest(cost(#Size))",
    "action(pick(+-Thing))",
]
LOOKAHEADS = ["link(Thing-0,Thing-1)", "reaches(Thing-0,Thing-1) -> size(Thing-1,#Size)"]
LOOKAHEADS += ["link(Thing-0,Thing-1) -> colour(Thing-1,#Colour)", "size(Thing-0,Size-1) -> Size-1 > +Size"]
ROOTS = ["action_pick(Thing-Picked)"] * 3 + ["", "action_pick(Thing-0)\nsize(Thing-0,Size-1)", "size(Thing-0,Size-1)"]
TYPES = "Thing\nBox: Thing\nColour\nSize: numeric\nWeight: numeric\nDegree: numeric [1,2]"


def bias_text(random: Random) -> str:
    sections = {
        "types": TYPES,
        "tests": "\n".join(random.sample(TESTS, random.randint(2, 5))),
        "root": random.choice(ROOTS),
        "lookahead": "\n".join(random.sample(LOOKAHEADS, random.randint(0, 2))),
    }
    return "".join(f"begin({name})\n{text}\nend({name})\n" for name, text in sections.items())


def examples_text(random: Random, count: int, classes: int, crowded: int | None) -> str:
    models = []
    for number in range(count):
        things = "abcd"[random.randint(0, 2) :]
        legal = random.sample(things, random.randint(1, len(things)))
        facts = [f"link({x},{y})" for x in things for y in things if x < y and random.random() < 0.5]
        facts += [f"size({x},{random.randint(-1, 3)})" for x in things]
        facts += [f"weight({x},{random.choice([-0.5, 0.25, 1, 2.5])})" for x in things if random.random() < 0.7]
        facts += [f"""colour({x},{random.choice(["red", "green", "'Dark blue'"])})""" for x in things]
        facts += [f"{name}({x})" for name in ("heavy", "open") for x in things if random.random() < 0.4]
        if number == crowded:  # more objects than one word has bits
            facts += [f"link(far{index},{random.choice(things)})" for index in range(66)]
        random.shuffle(facts)
        facts += [f"action(pick({legal[0]}))", f"legal([{','.join(f'pick({x})' for x in sorted(legal))}])"]
        value = random.randrange(classes) if classes else round(random.random(), 3)
        models.append(f"begin(model({number})). qvalue({value}). {'. '.join(facts)}. end(model({number})).\n")
    return "".join(models)


def random_problem(folder: Path, seed: int, classes: int = 0) -> tuple[Problem, Examples]:
    """Also writes unseen.txt, with other examples."""
    random, crowded = Random(seed), 5 if seed % 5 == 4 else None
    lookahead = random.choice(["auto", "auto", "declared", "none"])
    depth = (2, 1) if crowded else (5, 3)  # as deep as the naive learner can follow
    settings = (
        f"native_tests = {random.random() < 0.8}\n[induction]\nlookahead = {lookahead}\n"
        f"max_depth = {depth[lookahead == 'auto']}\n"
    )
    files = {"world.cfg": CONFIG + settings, "world.pl": KNOWLEDGE, "world.bias": bias_text(random)}
    for name, count in (("examples.txt", 24), ("unseen.txt", 60)):
        files[name] = examples_text(random, count, classes, crowded)
    write_files(folder, files)
    problem = Problem.load(folder / "world.cfg")
    return problem, read_examples(folder / "examples.txt", problem.knowledge.module, ())


def grown(problem: Problem, examples: Examples, labels: tuple[str, ...] = ()) -> Tree:
    tree_learner, (rows, values) = TreeLearner(problem.language, problem.config.induction), chosen_rows(examples)
    if labels:
        return tree_learner.classification(examples, rows, list(map(int, values)), labels)
    return tree_learner.regression(examples, rows, values)

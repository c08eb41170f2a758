"""The problem folder, its bias, and further tasks."""

from collections.abc import Callable
from pathlib import Path

import pytest

from rrl.errors import InputError
from rrl.importers.pddl import import_problem, translate_task

Import = Callable[..., Path]

PILES = """(define (domain piles) (:predicates (on ?x ?y) (heavier ?x ?y) (free ?x))
    (:action put :parameters (?x ?y) :precondition (and (free ?x) (free ?y) (heavier ?y ?x))
        :effect (and (on ?x ?y) (not (free ?y)))))"""
PILE = """(define (problem p) (:domain piles) (:objects a b c)
    (:init (free a) (free b) (free c) (heavier b a) (heavier c b) (heavier c a))
    (:goal (and (free a) (on a b) (on b c))))"""


def test_the_example_is_what_the_importer_writes(garden: Path, tmp_path: Path) -> None:
    import_problem(garden / "domain.pddl", sorted(garden.glob("tasks/train-*.pddl")), tmp_path)
    for path in tmp_path.iterdir():
        assert path.read_text() == (garden / path.name).read_text(), path.name


@pytest.mark.parametrize("target", [".", "notes.txt", "notes.txt/below"])
def test_nothing_is_overwritten(target: str, garden: Path, tmp_path: Path) -> None:
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="new or empty"):
        import_problem(garden / "domain.pddl", [garden / "tasks" / "train-1.pddl"], tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_tasks_with_one_file_name_stay_apart(garden: Path, tmp_path: Path) -> None:
    task = tmp_path / "it's 1.pddl"
    task.write_text((garden / "tasks" / "train-1.pddl").read_text())
    import_problem(garden / "domain.pddl", [task, task], tmp_path / "problem")
    first, second = (tmp_path / "problem" / "tasks.states").read_text().splitlines()
    assert "task(it_s_1)" in first
    assert "task(it_s_1_2)" in second


def test_the_bias_leaves_out_what_adds_nothing(imported: Import) -> None:
    bias = (imported(PILES, PILE) / "domain.bias").read_text()
    assert "begin(root)\n  action_put(Object-0,Object-1)\n" in bias
    for test in ("on_plus(+", "goal_on_plus(+", "open_on(+", "unfinished(+", "+Object == +Object"):
        assert f"  {test}" in bias
    assert "heavier_plus" not in bias


def test_derived_and_own_tests(imported: Import, swipl: Callable[..., list[str]]) -> None:
    folder = imported(PILES, PILE)
    with (folder / "own_tests.pl").open("a") as own:
        own.write("in_place(X, E) :- on(X, Y, E), goal_on(X, Y, E).\n")
    query = """E = [task(task0), free(a), on(a, b)],
        forall(member(Test, [in_place, unfinished, goal_on_plus(a), on_plus(a), heavier(c)]),
               (setof(X, call(Test, X, E), Answers), writeln(Answers)))"""
    assert swipl(folder, query) == ["[a]", "[b]", "[b,c]", "[b]", "[a,b]"]


@pytest.mark.parametrize(
    ("metric", "cost", "last_line"),
    [("(:metric minimize (total-cost))", 1.3, "; cost = 1.3 (general cost)"), ("", 3, "; cost = 3 (unit cost)")],
)
def test_plans(metric: str, cost: float, last_line: str, garden: Path, tmp_path: Path) -> None:
    task = tmp_path / "task.pddl"
    task.write_text(f"""(define (problem p) (:domain garden) (:objects Bed-1 - bed)
        (:init (= (path-length well bed-1) 0.1) (= (path-length bed-1 well) 0.2)) (:goal (can-full)) {metric})""")
    plan = translate_task(garden, task).plan([("walk", "bed-1", "well"), "fill_can", ("walk", "well", "bed-1")])
    assert plan.text.splitlines() == ["(walk bed-1 well)", "(fill-can)", "(walk well bed-1)", last_line]
    assert plan.cost == cost


def test_tasks_need_an_imported_problem(garden: Path, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="rrl import"):
        translate_task(tmp_path, garden / "tasks" / "large.pddl")

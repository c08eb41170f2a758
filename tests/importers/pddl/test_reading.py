"""What the importer accepts, and how it refuses the rest."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from rrl.errors import InputError

Import = Callable[..., Path]

DOMAIN = """(define (domain yard)
(:types crate spot)
(:constants dock - spot)
(:predicates (at ?c - crate ?s - spot) (busy))
(:functions (total-cost) (fuel))
(:action move :parameters (?c - crate ?s - spot)
:precondition (at ?c ?s)
:effect (at ?c dock)))"""
TASK = """(define (problem one) (:domain yard)
(:objects box - crate lawn - spot)
(:init (at box lawn))
(:goal (at box dock)))"""


def test_case_comments_and_windows_files(imported: Import) -> None:
    domain, task = ("\ufeff; caf\u00e9 (\r\n" + text.upper().replace("\n", " ; )\r\n") for text in (DOMAIN, TASK))
    assert (imported(domain, task) / "tasks.states").read_text() == "[task(task0), at(box, lawn)]\n"


@pytest.mark.parametrize("condition", ["(= ?s dock)", "(= dock ?s)", "(not (not (= dock dock)))", "(and)"])
def test_equality_with_constants(condition: str, imported: Import, swipl: Callable[..., list[str]]) -> None:
    swipl(imported(DOMAIN.replace("(at ?c ?s)", condition), TASK), "pre([task(task0)], move(box, dock))")


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("(at ?c ?s)", "(or (busy) (at ?c ?s))", "disjunctive conditions (`or`)", 7),
        ("(at ?c ?s)", "(not (and (busy) (at ?c ?s)))", "disjunctive conditions", 7),
        ("(at ?c ?s)", "(exists (?x - spot) (at ?c ?x))", "quantifiers (`exists`)", 7),
        ("(at ?c ?s)", "(> (fuel) 1)", "numeric conditions (`>`)", 7),
        ("(at ?c ?s)", "(att ?c ?s)", "did you mean at?", 7),
        ("(at ?c ?s)", "(at ?c)", "at has 1 arguments", 7),
        ("(at ?c ?s)", "(at ?c ?t)", "?t is not declared", 7),
        ("(at ?c dock)", "(when (busy) (at ?c dock))", "conditional effects (`when`)", 8),
        ("(at ?c dock)", "(increase (fuel) 1)", "numeric fluents", 8),
        ("(at ?c dock)", "(decrease (total-cost) 1)", "numeric fluents (`decrease`)", 8),
        ("(at ?c dock)", "(increase (total-cost) (* 2 (fuel)))", "arithmetic in action costs", 8),
        ("(at ?c dock)", "(at ?c dock", "ends too early", 8),
        ("(:action", "(:durative-action", "`:durative-action`", 6),
        ("(:action", "(:derived (busy) (busy)) (:action", "derived predicates", 6),
        ("(?c - crate", "(?c - (either crate spot)", "`either`", 6),
        ("crate spot)", "crate - spot spot - crate)", "form a cycle", 2),
        ("(:domain yard)", "(:domain farm)", "for the domain farm", 1),
        ("(problem one)", "(domain one)", "give the domain first", 1),
        ("box - crate", "box - crates", "did you mean crate?", 2),
        ("(at box lawn)", "(at lawn lawn)", "needs one of type crate", 3),
        ("(at box dock)", "(forall (?c - crate) (at ?c dock))", "quantifiers (`forall`)", 4),
        ("(at box dock))", "(at box dock)) (:metric minimize (total-time))", "`total-time`", 4),
    ],
)
def test_refusals_name_the_cause(old: str, new: str, message: str, line: int, imported: Import, tmp_path: Path) -> None:
    with pytest.raises(InputError) as caught:
        imported(DOMAIN.replace(old, new), TASK.replace(old, new))
    assert message in caught.value.message
    assert (caught.value.path, caught.value.line) == (
        tmp_path / ("domain.pddl" if old in DOMAIN else "task0.pddl"),
        line,
    )
    assert not (tmp_path / "problem").exists()


def test_an_empty_file(imported: Import) -> None:
    with pytest.raises(InputError, match="ends too early"):
        imported("", TASK)


def test_a_missing_package_names_the_extra(garden: Path) -> None:
    program = """import sys, pathlib
sys.modules["pddl"] = None
from rrl.importers.pddl import translate_task
translate_task(pathlib.Path(sys.argv[1]), pathlib.Path("unread.pddl"))"""
    done = subprocess.run([sys.executable, "-c", program, str(garden)], capture_output=True, text=True, check=False)
    assert "pip install '.[pddl]'" in done.stderr.splitlines()[-1]

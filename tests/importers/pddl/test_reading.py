"""What the importer accepts, and how it refuses the rest."""

from collections.abc import Callable
from pathlib import Path

import pytest

from rrl.errors import InputError
from rrl.importers.pddl.domain_reader import read_domain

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
        ("(at ?c ?s)", "(= (fuel) 1)", "numeric conditions (on `fuel`)", 7),
        ("(at ?c ?s)", "(imply (busy))", "write (imply CONDITION CONDITION)", 7),
        ("(at ?c ?s)", "(exists ?x (busy))", "variables in parentheses", 7),
        ("(at ?c ?s)", "(preference (busy))", "constraints and preferences", 7),
        ("(at ?c ?s)", "(not " * 200 + "(busy)" + ")" * 200, "more than 100 deep", 7),
        ("(at ?c ?s)", "(> (fuel) 1)", "numeric conditions (`>`)", 7),
        ("(at ?c ?s)", "(att ?c ?s)", "did you mean at?", 7),
        ("(at ?c ?s)", "(at ?c)", "at has 1 arguments", 7),
        ("(at ?c ?s)", "(at ?c ?t)", "?t is not declared", 7),
        ("(at ?c dock)", "(when (busy) (increase (total-cost) 1))", "costs that depend on the state", 8),
        ("(at ?c dock)", "(probabilistic 0.5 (busy))", "several outcomes", 8),
        ("(at ?c dock)", "(increase (total-cost) -1)", "0 or more", 8),
        ("(at ?c dock)", "(increase (fuel) 1)", "numeric fluents", 8),
        ("(at ?c dock)", "(decrease (total-cost) 1)", "numeric fluents (`decrease`)", 8),
        ("(at ?c dock)", "(increase (total-cost) (* 2 (fuel)))", "arithmetic in action costs", 8),
        ("(at ?c dock)", "(at ?c dock", "ends too early", 1),
        ("(busy))", "(busy)))", "outside the definition", 5),
        (":effect", ":effects", "unexpected `:effects`", 8),
        ("(:action", "(:durative-action", "`:durative-action`", 6),
        ("(:action", "(:derived (busy) (not (busy))) (:action", "from its own negation", 6),
        ("(:action", "(:derived (at ?c ?s) (busy)) (:action", "cannot change the derived predicate at", 8),
        ("box - crate", "box - (either crate spot)", "`either`", 2),
        ("(at box lawn)", "(at 10 (busy))", "temporal features", 3),
        ("crate spot)", "crate - spot spot - crate)", "form a cycle", 2),
        ("(:domain yard)", "(:domain farm)", "for the domain farm", 1),
        ("(problem one)", "(domain one)", "give the domain first", 1),
        ("box - crate", "box - crates", "did you mean crate?", 2),
        ("(at box lawn)", "(at lawn lawn)", "needs one of type crate", 3),
        ("(at box dock)", f"(exists ({' '.join(f'?v{n}' for n in range(13))}) (busy))", "1,000,000 literals", 4),
        ("(at box dock))", "(at box dock)) (:metric minimize (total-time))", "(total-time)`", 4),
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
    with pytest.raises(InputError, match="has no PDDL"):
        imported("", TASK)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(:types", "(:requirements :probabilistic-effects :typing) (:types"),
        ("(:functions (total-cost) (fuel))", "(:functions) (:constants) (:predicates)"),
        ("(:action", "(:action rest :precondition (busy) :effect ()) (:action"),
        ("(problem one)", "(problem 2.1)"),
        ("(:init (at box lawn))\n(:goal (at box dock))", "(:goal (at box dock)) (:init (at box lawn))"),
        ("(at ?c ?s)", "(at ?c?s)"),
    ],
)
def test_what_planners_accept(old: str, new: str, imported: Import) -> None:
    folder = imported(DOMAIN.replace(old, new), TASK.replace(old, new))
    assert (folder / "tasks.states").read_text() == "[task(task0), at(box, lawn)]\n"


def test_only_comments_may_have_another_encoding(tmp_path: Path) -> None:
    (tmp_path / "domain.pddl").write_bytes(f"; caf\u00e9\n{DOMAIN}".encode("latin-1"))
    assert read_domain(tmp_path / "domain.pddl").name == "yard"
    (tmp_path / "domain.pddl").write_bytes(DOMAIN.replace("dock", "caf\u00e9").encode("latin-1"))
    with pytest.raises(InputError, match=r"domain\.pddl:3: this is not UTF-8"):
        read_domain(tmp_path / "domain.pddl")

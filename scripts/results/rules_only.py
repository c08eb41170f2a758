"""Copies a problem without its bias, its scripts, its picture and its test predicates.

Usage: rules_only.py CONFIG FOLDER

A test that the rules need stays, with its example moved to the front, where rrl does not take it for one. A test that
a named policy needs moves to that policy's file.
"""

import re
import sys
from pathlib import Path

from rrl.compiler.vocabulary import INTERFACE
from rrl.logic.prolog_text import clause_text
from rrl.logic.terms import Term, Var, arguments_of, conjuncts, name_of, rewrite, signature, spell, subterms
from rrl.problem.own_tests import example_takers
from rrl.problem.problem import Problem
from rrl.problem.source import DIRECTIVE, Source, SourceClause
from rrl.prolog.clauses import Signature
from rrl.prolog.reading import read_clauses


def text_of(clause: SourceClause, hidden: set[Signature]) -> str:
    def turned(term: Term) -> Term:
        if isinstance(term, list):
            return [turned(part) for part in term]
        parts = [turned(part) for part in arguments_of(term)]
        return (term[0], *(parts[-1:] + parts[:-1] if signature(term) in hidden else parts)) if parts else term

    head, body = rewrite(turned([clause.head, clause.body]), lambda one: one if type(one.name) is str else Var("_"))
    return (
        clause_text(head, [] if body == "true" else conjuncts(body))
        if arguments_of(head)
        else f"{spell((':-', head, body))}."
    )


def copy_rules(config: str, folder: Path) -> Path:
    """Returns the copy's config."""
    problem = Problem.load(config)
    source = Source(problem.knowledge)
    tests = {(name, arity + 1) for name, arity in example_takers(source)}
    needed = {
        signature(clause.head)
        for clause in source.reached([*INTERFACE, DIRECTIVE], [("script", 4), ("render", 1), *tests])
    }
    while (
        more := {signature(term) for one in needed for clause in source.clauses[one] for term in clause.terms()}
        & tests - needed
    ):
        needed |= {signature(clause.head) for clause in source.reached(more, list(tests - more))}
    kept = [clause for one, own in source.clauses.items() if one in needed for clause in own]
    kept = [clause for clause in kept if signature(clause.head) != DIRECTIVE or name_of(clause.head[1]) != "include"]
    folder.mkdir(parents=True)
    (folder / "problem.pl").write_text("".join(text_of(clause, tests & needed) + "\n" for clause in kept))
    for path in filter(None, problem.knowledge.named_policies().values()):
        called = {signature(term) for _, rule in read_clauses(path.read_text(), path) for term in subterms(rule)}
        own = [clause for clause in source.reached(called & tests) if signature(clause.head) in tests - needed]
        # A test that only looks up the fact of its name needs no clause.
        own = [clause for clause in own if clause.head[0] not in map(name_of, subterms(clause.body))]
        listed = ", ".join(dict.fromkeys("{}/{}".format(*signature(clause.head)) for clause in own))
        lines = [path.read_text(), f"rrl_invented([{listed}]).", *(text_of(clause, set()) for clause in own)]
        (folder / path.name).write_text("\n".join(lines) + "\n")
    assert problem.config.path
    config = re.sub(r"(?m)^bias = .*\n", "", problem.config.path.read_text())
    (folder / "problem.cfg").write_text(re.sub(r"(?m)^knowledge = .*", "knowledge = problem.pl", config))
    return folder / "problem.cfg"


if __name__ == "__main__":
    copy_rules(sys.argv[1], Path(sys.argv[2]))

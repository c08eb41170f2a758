"""Finds the tests of a bias that can never hold, because they are misspelt or have the wrong number of arguments."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from rrl.errors import InputError, suggestion
from rrl.files import read_text
from rrl.logic.prolog_text import term
from rrl.logic.terms import Literal, Term, arguments_of, flat, name_of, signature
from rrl.native.examples import Examples
from rrl.native.reader import has_fact
from rrl.problem.problem import Problem
from rrl.prolog.clauses import Signature, data_terms, own_predicates
from rrl.worlds.world import Batch

_DECISIONS = 3000  # of random play, in search of a fact that the problem's text does not show
_BUILDERS = ("=..", "functor", "compound_name_arguments")  # which make a fact from its name


def refuse_missing_tests(problem: Problem, examples: Examples | None = None) -> None:
    """Without examples, the problem is played a little, but only if its text leaves a doubt."""
    if next(missing_tests(problem, Examples() if examples is None else examples), None) is None:
        return
    if examples is None:
        batch = Batch(0, decisions=_DECISIONS, most_decisions=_DECISIONS, training=True, record="all")
        examples = problem.world.play(problem.breadth.shortened(batch)).examples
    if len(examples):
        for error in missing_tests(problem, examples):
            raise error


def missing_tests(problem: Problem, examples: Examples) -> Iterator[InputError]:
    """An error for each test that has no clause, and looks for what neither the examples nor the problem have."""
    language = problem.language
    vocabulary, knowledge = language.vocabulary, language.knowledge
    supplied = {signature(head): body for head, body in vocabulary.supplied}

    def looks_up(test: Literal) -> bool:
        body = supplied.get((name_of(test), len(arguments_of(test)) + 1))
        return name_of(body) not in ("action", "goal") if body else not vocabulary.is_defined(test)

    doubtful = [
        (str(name_of(test)), len(arguments_of(test)), line)
        for test, line in language.bias.placed_tests()
        if line and looks_up(test) and not has_fact(examples, *signature(test))
    ]
    held = data_terms(knowledge, supplied) | {("action", 1), ("legal", 1)} if doubtful else set()
    doubtful = [one for one in doubtful if not _may_occur(problem, held, *one[:2])]
    seen = _signatures(examples, {one[:2] for one in doubtful})
    for name, arity, line in doubtful:
        if (name, arity) not in seen and not _is_named_in_python(problem, name, seen):
            yield InputError(_message(problem, name, arity, seen), language.bias.path, line)


def _unwrapped(name: str) -> str:
    return re.sub("^(action|goal)_", "", name)


def _may_occur(problem: Problem, held: set[Signature], name: str, arity: int) -> bool:
    """Whether the knowledge base or the file of starts spells out what this test looks up."""
    inner, starts = _unwrapped(name), problem.config.problem.initial_states
    if {(name, arity), (inner, arity)} & held:
        return True
    if {(name, 0), (inner, 0)} & held and any(map(problem.knowledge.mentions, _BUILDERS)):
        return True
    arguments = r"\(" + ",".join(["[^,()]*"] * arity) + r"[()]" if arity else r"\b(?!\()"
    return bool(starts and re.search(rf"\b{re.escape(inner)}{arguments}", read_text(starts)))


def _is_named_in_python(problem: Problem, name: str, seen: set[Signature]) -> bool:
    """Whether an environment's code has the name in quotes. One that was seen with other arguments does not count."""
    if problem.environment is None or any(other == name for other, _ in seen):
        return False
    for path in problem.files():
        with suppress(InputError):  # not every file is text
            if path.suffix == ".py" and re.search(rf"""["']{re.escape(_unwrapped(name))}["']""", read_text(path)):
                return True
    return False


def _signatures(examples: Examples, sought: Collection[Signature]) -> set[Signature]:
    """Of the tests that would find a fact or an action in some example. The search ends once all `sought` are found."""
    missing, starts = set(sought), examples.column("row_start")
    seen: set[Term] = set()
    found: set[Signature] = set()
    for decision in range(len(examples)):
        if not missing:
            break
        actions = (("action", examples.action(row)) for row in range(starts[decision], starts[decision + 1]))
        if new := {*examples.facts(decision), *actions} - seen:
            seen |= new
            found |= {*map(signature, new), *map(signature, map(flat, new))}
            missing -= found
    return found


def _message(problem: Problem, name: str, arity: int, seen: set[Signature]) -> str:
    own = own_predicates(problem.knowledge)
    if (name, arity) in own and problem.knowledge.defines(name, arity):
        arguments = [f"X{number + 1}" for number in range(arity)]
        remedy = "; if its last argument is the example, leave that one out here" if arity else ""
        wrapper = f"{term(name, *arguments, '_')} :- {term(name, *arguments)}"
        return f"{name}/{arity} lacks the example; a test takes it last, as {name}/{arity + 1}: add {wrapper}{remedy}"
    if (name, arity + 1) in own:
        return f"{name}/{arity + 1} is in a module that does not export it; add it to the exports"
    known = {f"{other}/{count}" for other, count in seen} | {f"{other}/{count - 1}" for other, count in own if count}
    remedy = suggestion(f"{name}/{arity}", known).partition("; choose")[0]
    remedy = remedy or f"; define {name}/{arity + 1}, whose last argument is the example"
    return f"the test {name}/{arity} is not defined, and no state has such a fact{remedy}"

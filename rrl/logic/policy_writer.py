"""Writes a tree as a Prolog program that stock SWI-Prolog can run beside the knowledge base."""

from collections import Counter

from rrl.logic.language import Language
from rrl.logic.naming import Namer
from rrl.logic.terms import GAPS, LOOK_UP, Term, Var, name_of, occurrences, show, signature, spell, substitute
from rrl.logic.tree import P_LABELS, Tree
from rrl.logic.vocabulary import EXAMPLE

_GAP = """{name}(Test, Gap, E) :-
    call(Test, Own, E),
    memberchk(legal(Actions), E),
    selectchk(action(_), E, Rest),
    aggregate_all({fold}(N), (member(A, Actions), call(Test, N, [action(A)|Rest])), Best),
    Gap is abs(Own - Best)."""
_HELPERS = {name: _GAP.format(name=name, fold=fold) for name, fold in GAPS.items()}
_HELPERS[LOOK_UP] = f"{LOOK_UP}(Fact, E) :- member(Fact, E)."


def policy_text(tree: Tree, language: Language) -> str:
    namer, vocabulary = Namer(language.bias), language.vocabulary
    name = "p" if tree.labels == P_LABELS else "class" if tree.labels else "q"
    lines = [
        ":- encoding(utf8).",
        "",
        f"% {name}(Value, Examples, Example): the first rule that holds gives the value.",
    ]
    called: set[str | None] = set()
    for index, body in tree.rules():
        leaf = tree.nodes[index]
        goals = [vocabulary.goal(literal) for literal in substitute(body, namer.names(body))]
        called |= _names(goals)
        value = tree.labels[int(leaf.value)] if tree.labels else float(leaf.value)
        lines.append(clause_text((name, value, leaf.examples, EXAMPLE), [*goals, "!"] if goals else []))
    helpers = [_helper_text(head, body) for head, body in vocabulary.supplied]
    helpers += [text for helper, text in _HELPERS.items() if helper in called]
    if helpers:
        lines += ["", "% Helpers for stock Prolog. rrl skips them and uses its own.", *helpers]
    return "\n".join(lines) + "\n"


def clause_text(head: Term, goals: list[Term]) -> str:
    counts = Counter(occurrences([head, *goals]))
    head, *goals = substitute([head, *goals], {single: Var("_") for single, count in counts.items() if count == 1})
    text = f"{spell(head[0])}({', '.join(map(spell, head[1:]))})"
    if not goals:
        return f"{text}."
    lines = [f"{text} :-"]
    for position, goal in enumerate(goals):
        piece = ("!" if goal == "!" else show(goal)) + ("," if position + 1 < len(goals) else ".")
        if position == 0 or len(lines[-1]) + len(piece) > 110:
            lines.append("   ")
        lines[-1] += f" {piece}"
    return "\n".join(lines)


def _helper_text(head: Term, body: Term) -> str:
    alternatives = body[1:] if signature(body) == (";", 2) else [body]
    return f"{spell(head)} :- {' ; '.join(map(spell, alternatives))}."


def _names(term: Term) -> set[str | None]:
    return {name_of(term)}.union(*map(_names, term)) if isinstance(term, tuple | list) else set()

"""A tree as the Prolog program that TILDE would print."""

from rrl.bias.naming import Namer
from rrl.importers.ace.settings import Target
from rrl.logic.prolog_text import clause_text
from rrl.logic.terms import arguments_of, name_of, substitute
from rrl.logic.tree import Tree
from rrl.outputs import CHECKSUM_MARK


def program_text(tree: Tree, target: Target, namer: Namer) -> str:
    """The head is not the target itself, so that the program can be loaded beside the examples."""
    name, has_key = f"predicted_{name_of(target.goal) or 'class'}", bool(target.keys)
    needs = "the .kb and .bg files" if has_key else "the .bg file and the facts of one model"
    lines = [":- encoding(utf8).", "", f"% Load this beside {needs}, and call it with the last argument unbound."]
    lines.append(f"% Written by rrl, {{{CHECKSUM_MARK}}}")
    for index, body in tree.rules():
        leaf, goals = tree.nodes[index], substitute(body, namer.names(body))
        value = tree.leaf.term(leaf.value)
        head = (name, *(arguments_of(goals[0]) if has_key else ()), value)
        lines.append(clause_text(head, [*goals[has_key:], "!"] if goals[has_key:] else []))
        right = f"{leaf.sums[int(leaf.value)]:.0f} of " if tree.labels else ""
        lines.append(f"% {right}{leaf.examples} examples")
    return "\n".join(lines) + "\n"

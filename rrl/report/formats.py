"""Chooses how to show policies and runs."""

from collections.abc import Sequence
from pathlib import Path

from rrl.config.origin import read_origin
from rrl.errors import InputError, suggestion
from rrl.outputs import CHECKSUM_MARK, refuse_replacing, with_checksum, write_output
from rrl.policies.writer import policy_text
from rrl.report.drawing import tree_dot, tree_svg
from rrl.report.page import page_html
from rrl.report.shown import ShownPolicy
from rrl.report.tree_text import tree_text

_SUFFIXES = {".txt": "text", ".pl": "prolog", ".dot": "dot", ".gv": "dot", ".svg": "svg", ".html": "html"}
_COMMENTS = {"dot": "  // rrl {}", "svg": "<!-- rrl {} -->", "html": "<!-- rrl {} -->"}


def show(policies: Sequence[ShownPolicy], form: str | None = None, output: Path | None = None) -> str:
    """The text of the chosen format, or of the one that the output's suffix names. It is written to any output."""
    if form is None and output and output.suffix and output.suffix.lower() not in _SUFFIXES:
        raise InputError(f"no format has this suffix; give --format, or use one of {', '.join(_SUFFIXES)}", output)
    form = form or _SUFFIXES.get(output.suffix.lower() if output else "", "text")
    text = _text(policies, form, output)
    if form in _COMMENTS:
        body, end, rest = text.rpartition("}" if form == "dot" else "</")
        text = f"{body}{_COMMENTS[form].format(CHECKSUM_MARK)}\n{end}{rest}"
    text = text if form == "text" else with_checksum(text)
    if output:
        for shown in policies:
            shown.problem.protect(output)
            refuse_replacing(output, shown.files(), "this input")
        write_output(output, text)
    return text


def _text(policies: Sequence[ShownPolicy], form: str, output: Path | None) -> str:
    if form not in _SUFFIXES.values():
        raise InputError(f"unknown format {form}{suggestion(form, _SUFFIXES.values())}")
    if form == "html":
        return page_html(policies)
    if form == "text":
        titled = len(policies) > 1
        return "\n".join(
            f"{one.name}:\n" * titled + f"{tree_text(one.finished_tree(), one.namer)}\n" for one in policies
        )
    if len(policies) > 1:
        raise InputError(f"{form} shows one policy; compare several as html or text")
    problem, tree = policies[0].problem, policies[0].finished_tree()
    if form == "prolog":
        # A copy keeps the hash of the problem that the tree was learnt on.
        learnt = read_origin(policies[0].file) if policies[0].file else None
        changed = learnt and policies[0].file and problem.changes_since(policies[0].file, learnt)
        kept = {"hash": learnt.digest} if learnt and changed else {}
        origin = problem.origin(output or Path("policy.pl"), True, q_values=tree.estimates_q, **kept)
        return origin + policy_text(tree, problem.language)
    return (tree_dot if form == "dot" else tree_svg)(tree, policies[0].namer)

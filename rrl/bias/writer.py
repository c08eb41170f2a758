"""Writes a derived bias as a bias file, for the user to edit."""

from collections.abc import Sequence

from rrl.bias.modes import Argument, Bias, Constant, Mode, Variable
from rrl.logic.prolog_text import paragraphs, show
from rrl.logic.terms import GAPS, NOT, Literal, Var, arguments_of, compound, is_action, name_of, rewrite, substitute


def bias_text(bias: Bias, comment: str) -> str:
    """Its types, tests, root and patterns of lookahead. The reader needs each supertype before its subtypes."""

    def depth(name: str | None) -> int:
        return 1 + depth(bias.types[name].parent) if name else 0

    types = []
    for name, kind in sorted(bias.types.items(), key=lambda item: (item[1].numeric, depth(item[0]))):
        above = kind.parent or ("numeric" if kind.numeric else None)
        types.append(f"{name}: {above}" if above else name)
    variables = {Var(number): Var(f"{kind}-{number}") for number, kind in enumerate(bias.root_types)}
    sections = {
        "types": types,
        "tests": [*map(_mode_text, bias.modes), *["include(invented)"] * bias.invents],
        "root": [show(literal) for literal in substitute(bias.root, variables)],
        "lookahead": [_pattern_text(ahead.pattern) for ahead in bias.lookaheads],
    }
    return paragraphs([f"% {comment}", *(_section(name, entries) for name, entries in sections.items())])


def _section(name: str, entries: Sequence[str]) -> str:
    return "\n".join([f"begin({name})", *(f"  {entry}" for entry in entries), f"end({name})"]) if entries else ""


def _pattern_text(pattern: Literal) -> str:
    return _literal_text(rewrite(pattern, lambda _: Var("_")))


def _mode_text(mode: Mode) -> str:
    # A variable is shown by its name, so one that is named `+Block` is shown as that.
    marks = {placeholder: Var(_mark(argument)) for placeholder, argument in mode.arguments}
    return ", ".join(map(_literal_text, substitute(mode.literals, marks)))


def _literal_text(literal: Literal) -> str:
    name = str(name_of(literal))
    if name == NOT:
        return f"not {_literal_text(literal[1])}"
    if is_action(literal) and name.isidentifier():  # a name such as + would read as a mode
        return show(("action", compound(name.removeprefix("action_"), *arguments_of(literal))))
    return show((name, literal[1:]) if name in GAPS else literal)


def _mark(argument: Argument) -> str:
    if isinstance(argument, Constant) and argument.values is not None:
        return f"#{show(list(argument.values))}"
    if not isinstance(argument, Variable):
        return f"#{argument.type}"
    return f"{'+' * argument.old}{'-' * argument.new}{argument.type}" if argument.type else "_"

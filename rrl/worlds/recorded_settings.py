"""Checks the settings that an example or policy file records, since a stranger may have written them."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from rrl.config.config import Config, load_config
from rrl.config.places import bundled_problems
from rrl.errors import InputError
from rrl.logic.language import Language
from rrl.logic.terms import arguments_of, name_of, signature
from rrl.worlds.knowledge_base import load_bias

_NAME = re.compile(r"""'([^']*)'|"([^"]*)"|([\w./-]+)""")


def check_parameters(config: Config, recorded: Collection[str], file: Path) -> None:
    """A knowledge base may load the file that a parameter names, so that must be one of the problem's own."""
    home = (config.problem.knowledge or config.path or Path()).resolve().parent
    for name, text in config.parameters.items():
        words = [word for groups in _NAME.findall(text) for word in groups if word]
        for word in words if f"parameters.{name}" in recorded else ():
            for path in (folder / f"{word}{suffix}" for folder in (home, Path()) for suffix in ("", ".pl")):
                if os.path.isfile(path) and (path.samefile(file) or not path.resolve().is_relative_to(home)):
                    raise InputError(
                        f"it was made with --set parameters.{name}={text}, which names a file that is not the "
                        "problem's own; if you trust that file, give the setting again",
                        file,
                    )


def check_bias(config: Config, language: Language, file: Path) -> None:
    """A recorded bias may add only tests without effects to those that the problem's own config allows."""
    bias, knowledge = config.problem.bias, language.knowledge
    if bias is None or config.path is None or bias.resolve().is_relative_to(bundled_problems()):
        return
    own = load_config(config.path)
    has_own = own.problem.bias and own.problem.bias.is_file()
    allowed = set(map(signature, load_bias(own, knowledge).tests())) if has_own else set()
    for test in language.bias.tests():
        name, arity = str(name_of(test)), len(arguments_of(test))
        added = signature(test) not in allowed and language.vocabulary.is_defined(test)
        if added and not knowledge.is_harmless(name, arity + 1):
            raise InputError(
                f"it names the bias {os.path.relpath(bias)}, whose test {name}/{arity} is not in the problem's own "
                "bias and may have effects; if you wrote that bias, give --set problem.bias=FILE again",
                file,
            )

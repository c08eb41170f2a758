"""The Prolog parts of a config: its knowledge base with the parameters set, its goal and its bias."""

from contextlib import suppress

from rrl.bias.modes import Bias
from rrl.bias.reader import read_bias
from rrl.config.config import Config
from rrl.errors import InputError, suggestion
from rrl.logic.terms import Term, is_ground, is_number, words_in
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_term, with_operators
from rrl.prolog.screening import calls_data, distrust, risky_symbols


def load_knowledge(config: Config, extra_clauses: str = "") -> Knowledge:
    """The config's knowledge base, followed by `extra_clauses`."""
    given = _given(config)
    guessed = {}
    for name, (_, text) in given.items():
        with suppress(InputError):
            guessed[name] = ground_term(text, "user")
    # A value from a data file is held back until the knowledge base has shown whether it may have such a term.
    from_files = {name: value for name, value in guessed.items() if config.recorded_in(given[name][0])}
    if not all(map(is_number, from_files.values())) and risky_symbols(Knowledge(None), from_files.values()):
        guessed = {name: value for name, value in guessed.items() if name not in from_files}
    knowledge = _load(config, given, guessed)
    # The values are needed while it loads, and the operators to read them by are only known afterwards.
    values = _values(config, given, knowledge)
    if any(guessed.get(name) != value for name, value in values.items()):
        knowledge = _load(config, given, values)
    if extra_clauses:
        knowledge.load_text(extra_clauses)
    knowledge.warnings += knowledge.binding_deletes()
    return knowledge


def load_bias(config: Config, knowledge: Knowledge) -> Bias:
    """The bias that the config names."""
    assert config.problem.bias
    return read_bias(config.problem.bias, with_operators(knowledge.module))


def configured_goal(config: Config, knowledge: Knowledge) -> Term:
    """The term of `problem.goal`, or None."""
    text = config.problem.goal
    return _ground_setting(config, "problem.goal", text, knowledge) if text else None


def ground_term(text: str, module: str) -> Term:
    term = read_term(text.strip().removesuffix("."), None, None, module)
    if not is_ground(term):
        raise InputError(f"{text} has a variable; start names with a small letter, or quote them")
    return term


def _load(config: Config, given: dict[str, tuple[str, str]], values: dict[str, Term]) -> Knowledge:
    folders = [path.parent for path in (config.path, config.problem.knowledge) if path]

    def prepare(module: str) -> None:
        for name, value in values.items():
            key, text = given[name]
            if file := config.recorded_in(key):
                for word in set(words_in(value)):
                    distrust(module, f"{key}={text}", word, file, folders)

    return Knowledge(config.problem.knowledge, config.problem.max_inferences, values, prepare)


def _given(config: Config) -> dict[str, tuple[str, str]]:
    """The key and the text of each setting that may be a parameter, by its name in lower case."""
    if config.problem.environment:
        return {}
    given = {name.lower(): (f"parameters.{name}", text) for name, text in config.parameters.items()}
    return {"goal": ("problem.goal", config.problem.goal), **given} if config.problem.goal else given


def _values(config: Config, given: dict[str, tuple[str, str]], knowledge: Knowledge) -> dict[str, Term]:
    known, values = {name.lower(): name for name in knowledge.parameters()}, {}
    for name, (key, text) in given.items():
        if name in known:
            if key != "problem.goal" and name == "goal" and config.problem.goal:
                raise config.error(key, "problem.goal is set, and it decides; change that instead")
            values[name] = _ground_setting(config, key, text, knowledge)
        elif key != "problem.goal":
            raise config.error(key, f"the problem has no such parameter{suggestion(name, known.values())}")
    return values


def _ground_setting(config: Config, key: str, text: str, knowledge: Knowledge) -> Term:
    try:
        term = ground_term(text, knowledge.module)
    except InputError as error:
        raise config.error(key, error.message) from None
    file = config.recorded_in(key)
    if file and not is_number(term) and (risky := risky_symbols(knowledge, [term])) and calls_data(knowledge):
        raise InputError(
            f"it was made with --set {key}={text}, and {min(risky, key=str)[0]} would have effects if the problem "
            "called what came as data; if you trust this file, give the setting again",
            file,
        )
    return term

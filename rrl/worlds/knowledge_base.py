"""The Prolog parts of a config: its knowledge base with the parameters set, its goal and its bias."""

from rrl.config.config import Config
from rrl.errors import InputError, suggestion
from rrl.logic.bias import Bias
from rrl.logic.bias_file import read_bias
from rrl.logic.terms import Term, is_ground
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_term


def load_knowledge(config: Config, extra_clauses: str = "") -> Knowledge:
    """The config's knowledge base, followed by `extra_clauses`."""
    knowledge = Knowledge(config.problem.knowledge, config.problem.max_inferences)
    if extra_clauses:
        knowledge.load_text(extra_clauses)
    if not config.problem.environment:
        _set_parameters(config, knowledge)
    return knowledge


def load_bias(config: Config, knowledge: Knowledge) -> Bias:
    """The bias that the config names."""
    assert config.problem.bias
    return read_bias(config.problem.bias)


def configured_goal(config: Config, knowledge: Knowledge) -> Term:
    """The term of `problem.goal`, or None."""
    return _ground_setting(config, "problem.goal", config.problem.goal) if config.problem.goal else None


def ground_term(text: str, module: str) -> Term:
    term = read_term(text.strip().removesuffix("."), None, None, module)
    if not is_ground(term):
        raise InputError(f"{text} has a variable; start names with a small letter, or quote them")
    return term


def _set_parameters(config: Config, knowledge: Knowledge) -> None:
    given = {f"parameters.{name}": (name, text) for name, text in config.parameters.items()}
    if config.problem.goal and "goal" in knowledge.parameters():
        if "parameters.goal" in given:
            raise config.error("parameters.goal", "problem.goal is set, and it decides; change that instead")
        given["problem.goal"] = ("goal", config.problem.goal)
    known = {name.lower(): name for name in knowledge.parameters()}
    for key, (name, text) in given.items():
        if name.lower() not in known:
            raise config.error(key, f"the problem has no such parameter{suggestion(name, known.values())}")
        knowledge.set_parameter(known[name.lower()], _ground_setting(config, key, text))


def _ground_setting(config: Config, key: str, text: str) -> Term:
    try:
        return ground_term(text, "user")
    except InputError as error:
        raise config.error(key, error.message) from None

"""The .s file: what to predict, the language, and how to grow the tree."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from rrl.config.config import Config, Entry, make_config
from rrl.errors import InputError, place, suggestion
from rrl.files import read_text
from rrl.logic.prolog_text import show
from rrl.logic.terms import Term, Var, arguments_of, name_of, rewrite, signature, spell
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_clauses

MOST_LEAVES = 1024

_TILDE_DEFAULTS = {
    "min_leaf": "2",
    "max_leaves": str(MOST_LEAVES),
    "max_constants": "1000",
    "lookahead": "declared",
    "heuristic": "gainratio",
    "significance": "0.05",
    "pruning": "error-based",
    "raising": "no",
}
# Each is an [induction] key, with its values where they are named otherwise.
_KEYS: dict[str, tuple[str, dict[Term, str] | None]] = {
    "minimal_cases": ("min_leaf", None),
    "max_tree_depth": ("max_depth", None),
    "tilde_maxdepth": ("max_depth", None),
    "accuracy": ("purity", None),
    "ftest": ("significance", None),
    "confidence_level": ("confidence", None),
    "random_validation_set": ("validation_share", None),
    "heuristic": ("heuristic", {"gain": "gain", "gainratio": "gainratio", "eucl": "gain", "euclid": "gain"}),
    "pruning": ("pruning", {"none": "none", "c45": "error-based", "vsb": "reduced-error"}),
    "exhaustive_lookahead": ("lookahead", {0: "declared", 1: "auto"}),
}
_CHOICES: dict[str, tuple[Term, ...]] = {
    "tilde_mode": ("classify", "classification", "regression"),
    "typed_language": ("yes", "no", "on", "off"),
    "discretize": ("entropy", "equal_freq"),
    "stopping_criterion": ("mincases", "ftest"),
}
_DECLARATIONS = {
    **dict.fromkeys(("predict", "classes", "type", "rmode", "warmode", "root"), (1,)),
    **dict.fromkeys(("max_lookahead", "discretization", "sampling_strategy", "random_seed"), (1,)),
    **dict.fromkeys(("euclid", "lookahead", "auto_lookahead"), (2,)),
    "to_be_discretized": (2, 3),
}
# These change the result unless they have one of these values.
_OFF: dict[str, tuple[Term, ...]] = {
    **dict.fromkeys(("leave_out", "prune_rules", "multiscore", "default_preprocessing"), ("false", "off", "no")),
    **dict.fromkeys(("random_test_set", "random_validation_set"), (0,)),
    "expert_implicit_language": ("off",),
    "odbc": ("off",),
    "precompute": ([],),
    "complexity_penalty": (1,),
    "generation_order": ("old",),
    "old_expand": ("on",),
}
_RUNNING = frozenset(
    """load execute talking resume use_packs use_package outerloop granularity huge load_package log_queries
    query_batch_size transform_queries tilde_rst_optimization tilde_version output_options
    write_predictions report_timings print_tree m_estimate combination_rule mi_distance_maxsample
    default_min minfreq maxdepth beam_size maxbody min_coverage min_accuracy significance_level
    warmode_key language maxhead simplify multi_prune multi_test cv_sets cv_seed calc_stats
    tilde_test_eval_model""".split()  # noqa: SIM905
)
_OTHER_SYSTEMS = ("warmr_", "icl_", "regrules_")


class Declaration(NamedTuple):
    """One fact of a .s file."""

    line: int
    arguments: tuple[Term, ...]


class Target(NamedTuple):
    """The goal that gives an example's label. With no goal, the classes are goals themselves."""

    goal: Term = None
    label: Var = Var("Label")
    keys: tuple[Var, ...] = ()
    key_types: tuple[Term, ...] = ()  # as predict names them
    line: int | None = None


class Settings:
    """A setting that cannot change the tree is skipped. Any other is honoured, or refused by name."""

    def __init__(self, path: Path, background: Knowledge, warn: Callable[[str], None]) -> None:
        """The file may use the operators of the background knowledge."""
        self.path = path
        self._declared: dict[str, list[Declaration]] = {}
        self._entries: dict[str, Entry] = {}
        engine.use_module(Path(__file__).with_suffix(".pl"))
        operators = engine.call("rrl_ace_operators", "settings_module", background.module)
        skipped: dict[str, None] = {}
        for line, term in read_clauses(read_text(path), path, operators):
            # Numbered variables are those of trees.
            term = rewrite(term, lambda one: Var(f"_{one.name}") if isinstance(one.name, int) else one)
            name = str(name_of(term))
            if name in _RUNNING or name.startswith(_OTHER_SYSTEMS):
                skipped[name] = None
            elif not any(arguments_of(term) == (value,) for value in _OFF.get(name, ())):
                self._take(name, Declaration(line, arguments_of(term)), term)
        if skipped:
            warn(f"{place(path, None)}skipped, since they only steer ACE's own running: {', '.join(skipped)}")
        self.is_regression = self.value("tilde_mode", "regression" if self.all("euclid") else "") == "regression"
        self.is_typed = self.value("typed_language", "no") in ("yes", "on")
        self.target = self._target()
        self.classes = self._classes()
        if self.value("stopping_criterion", None) == "ftest" and not self.is_regression:
            raise self._refusal("stopping_criterion", "is supported only for regression; use mincases")

    def _take(self, name: str, declaration: Declaration, term: Term) -> None:
        line, arguments = declaration
        key, named = _KEYS.get(name, ("", None))
        allowed = _CHOICES.get(name) or tuple(named or ())
        if name in (":-", "?-"):
            raise self.error("rules and directives among the settings are not supported; write out the facts", line)
        if name == ".":
            raise self.error("a full stop needs a space or a new line after it", line)
        if name in _OFF and not key:
            held_out = name in ("leave_out", "random_test_set")
            remedy = "use --test FILE or --folds N instead" if held_out else "delete it to learn without it"
            raise self.error(f"{show(term)} would change the result, and is not supported; {remedy}", line)
        if not (key or allowed or name in _DECLARATIONS):
            near = suggestion(name, [*_KEYS, *_CHOICES, *_DECLARATIONS])
            remedy = near if near.endswith("?") else "; delete it to learn without it"
            raise self.error(f"the setting {name} is not supported{remedy}", line)
        if len(arguments) not in (arities := _DECLARATIONS.get(name, (1,))):
            raise self.error(f"{name} takes {arities[0]} argument(s); put brackets around a conjunction", line)
        if allowed and arguments[0] not in allowed:
            raise self.error(f"{show(term)} is not supported; choose from {', '.join(map(str, allowed))}", line)
        if key:
            self._entries[f"induction.{key}"] = Entry(
                named[arguments[0]] if named else spell(arguments[0]), self.path, line
            )
        self._declared.setdefault(name, []).append(declaration)

    def all(self, name: str) -> list[Declaration]:
        return self._declared.get(name, [])

    def value(self, name: str, default: Term) -> Term:
        return self.all(name)[-1].arguments[0] if self.all(name) else default

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.path, line)

    def _refusal(self, name: str, message: str) -> InputError:
        line, arguments = self.all(name)[-1]
        return self.error(f"{show((name, *arguments))} {message}", line)

    def check_sampling(self, examples: int) -> None:
        """A sample that is no smaller than the data changes nothing."""
        strategy = self.value("sampling_strategy", "none")
        size = strategy[1] if signature(strategy) == ("fixed", 1) else None
        if strategy != "none" and not (type(size) is int and size >= examples):
            message = "would choose tests on a sample, which is not supported; delete it to use all the examples"
            raise self._refusal("sampling_strategy", message)

    def whole(self, name: str, value: Term) -> int:
        if type(value) is not int or value < 0:
            raise self.error(f"{name} needs a whole number, not {spell(value)}", self.all(name)[-1].line)
        return value

    def config(self, overrides: Mapping[str, str]) -> Config:
        """TILDE's defaults, then the file's settings, then the `--set` values."""
        entries = {f"induction.{key}": Entry(text, self.path) for key, text in _TILDE_DEFAULTS.items()} | self._entries
        if self.is_regression and entries["induction.pruning"].text == "error-based":
            del entries["induction.pruning"]  # TILDE leaves regression trees to the F-test
        if self.value("stopping_criterion", None) == "mincases":
            del entries["induction.significance"]
        config = make_config(self.path, entries).with_values(overrides)
        holds_out = config.induction.pruning == "reduced-error"
        if holds_out and self.all("random_seed"):
            raise self._refusal("random_seed", "would change the validation set; delete it, and give --seed")
        if not holds_out and self.all("random_validation_set") and "induction.pruning" not in config.overrides:
            raise self._refusal("random_validation_set", "is supported only with pruning(vsb); add that, or delete it")
        return config

    def _target(self) -> Target:
        predicts, euclids = self.all("predict"), self.all("euclid")
        for several in (predicts, euclids):
            if len(several) > 1:
                raise self.error("several targets at once are not supported; keep one", several[1].line)
        if not predicts and euclids:
            line, (goal, label) = euclids[0]
            if type(label) is not Var or label not in arguments_of(goal):
                raise self.error("expected a goal and its number, as in euclid(weight(X), X)", line)
            return Target(goal, label, line=line)
        if not predicts:
            if self.is_regression:
                raise self.error("regression needs a target; add one, such as predict(weight(+key,-number)).")
            return Target()
        line, (pattern,) = predicts[0]
        marks = [name_of(argument) for argument in arguments_of(pattern)]
        if marks.count("-") != 1:
            raise self.error("predict needs exactly one - argument, as in predict(kind(+key,-class))", line)
        if euclids and signature(euclids[0].arguments[0]) != signature(pattern):
            raise self.error("euclid and predict name different targets; keep one", euclids[0].line)
        slots = [Var(f"Argument{position}") for position in range(len(marks))]
        keys = {slot: kind for slot, kind, mark in zip(slots, pattern[1:], marks, strict=True) if mark == "+"}
        key_types = tuple(kind[1] if isinstance(kind, tuple) else None for kind in keys.values())
        return Target((pattern[0], *slots), slots[marks.index("-")], tuple(keys), key_types, line)

    def _classes(self) -> tuple[Term, ...]:
        """None if they are left to the examples."""
        if self.is_regression:
            return ()
        classes = self.value("classes", [] if self.target.goal else ["pos", "neg"])
        if not isinstance(classes, list) or not (self.target.goal or (classes and all(map(name_of, classes)))):
            raise self.error("classes needs a list of names, as in classes([pos,neg])", self.all("classes")[-1].line)
        return tuple(dict.fromkeys(classes))

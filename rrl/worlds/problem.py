"""A loaded problem: its config, its tests and its world."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rrl.config.config import Config, load_config
from rrl.config.origin import origin_line, read_origin, recorded_config
from rrl.errors import InputError, place, suggestion
from rrl.extras import require_extra
from rrl.files import read_text, write_whole
from rrl.logic.bias import Bias
from rrl.logic.example_file import write_examples
from rrl.logic.language import Language
from rrl.logic.policy_reader import read_policy
from rrl.logic.policy_writer import policy_text
from rrl.logic.terms import name_of
from rrl.logic.tree import Tree
from rrl.logic.vocabulary import SOLO_HOOKS, TEAM_HOOKS
from rrl.native.examples import Examples
from rrl.trees.predictor import Predictor
from rrl.worlds.knowledge_base import configured_goal, load_bias, load_knowledge
from rrl.worlds.knowledge_base import ground_term as ground_term
from rrl.worlds.world import GREEDY, Exploration, Player, exploration_of

if TYPE_CHECKING:
    from rrl.worlds.gym_source import GymSource
    from rrl.worlds.world import World

POLICY_FILE = "policy.pl"  # in a run folder


class Problem:
    def __init__(self, config: Config, extra_clauses: str = "") -> None:
        self.config, self.extra_clauses, settings = config, extra_clauses, config.problem
        if settings.facts and not settings.environment:
            raise config.error("problem.facts", "it describes a Gymnasium environment; name one in problem.environment")
        for key, path in (("knowledge", settings.knowledge), ("bias", settings.bias)):
            if path is None and not settings.environment:
                raise InputError(f"[problem] needs `{key} = FILE`, or else a Gymnasium `environment`", config.path)
        for key, path in vars(settings).items():
            if isinstance(path, Path) and key != "facts" and not path.is_file():
                raise config.error(f"problem.{key}", f"there is no file {path}")
        self.source = self._open_environment() if settings.environment else None
        self.knowledge = load_knowledge(config, extra_clauses)
        self.language = Language(self.knowledge, self._bias(), settings.native_tests)
        self.predictor = Predictor(self.language)
        self.warnings = [*self.knowledge.warnings, *self.language.warnings(), *self._ignored_hooks()]
        self.warn: Callable[[str], None] = self.warnings.append  # for what turns up after loading

    @classmethod
    def load(
        cls, config: str | Path | None, overrides: Mapping[str, object] | None = None, file: Path | None = None
    ) -> Problem:
        """The problem of a config, or else the one that an example or policy file records."""
        if config is not None:
            return cls(load_config(config, overrides))
        if file is None:
            raise InputError("give --config, to say which problem")
        file = policy_file(file)
        origin = read_origin(file)
        problem = cls(recorded_config(file, origin, overrides or {}))
        if origin and origin.digest != problem.digest:
            code = "the environment, its facts, the knowledge base" if problem.source else "the knowledge base"
            problem.warnings.append(f"{file}: {code} or the bias has changed since this was made")
        return problem

    def _open_environment(self) -> GymSource:
        require_extra("gymnasium", "problem.environment")
        from rrl.worlds.gym_source import GymSource

        if self.config.problem.goal:
            raise self.config.error("problem.goal", "an environment decides its own end; remove this")
        return GymSource(self.config)

    def _bias(self) -> Bias:
        if self.config.problem.bias:
            return load_bias(self.config, self.knowledge)
        from rrl.worlds.gym_bias import default_bias

        assert self.source
        return default_bias(self.source)

    def _ignored_hooks(self) -> Iterator[str]:
        """A warning for each unused predicate that has the name of an optional one, but not its arity."""
        hooks = {"goal": 1, **(TEAM_HOOKS if self.has_teams else SOLO_HOOKS)}
        for name, arity, file, line in self.knowledge.near_misses(hooks):
            if name not in map(name_of, self.language.bias.tests()) and not self.knowledge.mentions(name):
                message = f"{name}/{arity} is never used: rrl calls {name}/{hooks[name]}; correct its arguments"
                yield place(file, line) + message

    @cached_property
    def world(self) -> World:
        if self.source:
            from rrl.worlds.gym_world import GymWorld

            return GymWorld(self.config, self.source, self.knowledge, self.predictor)
        from rrl.worlds.prolog_world import PrologWorld

        goal = configured_goal(self.config, self.knowledge)
        return PrologWorld(self.config, self.language, self.predictor, self.has_teams, goal)

    @property
    def has_teams(self) -> bool:
        return self.source is None and self.knowledge.defines("pre", 4) and self.knowledge.defines("delta", 5)

    def files(self) -> list[Path]:
        """Every file that loading the problem reads, but for the config."""
        return [*self._code_files(), *filter(None, [self.config.problem.initial_states])]

    def _code_files(self) -> list[Path]:
        fact_file = self.source.file.path if self.source and self.source.file else None
        return [*self.knowledge.files(), *filter(None, [self.config.problem.bias, fact_file])]

    @cached_property
    def digest(self) -> str:
        """Changes when the knowledge base, the bias, the environment's name or its fact function does."""
        texts = [read_text(path).strip() for path in self._code_files()]
        texts += filter(None, [self.config.problem.environment])
        return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:16]

    def origin(self, file: Path, **extra: object) -> str:
        return origin_line(self.config, self.digest, file, **extra)

    def protect(self, output: Path) -> None:
        """Refuse an output that is one of the problem's own files."""
        refuse_replacing(output, [self.config.path, *self.files()], "this file of the problem")

    def save_examples(self, examples: Examples, path: Path) -> int:
        """Returns how many were written."""
        self.protect(path)
        count = len(examples) - examples.observations
        write_examples(path, examples, self.origin(path, examples=count))
        return count

    def save_policy(self, tree: Tree, path: Path) -> None:
        self.protect(path)
        write_whole(path, self.origin(path, q_values=tree.estimates_q) + policy_text(tree, self.language))

    def player(self, policy: str | Path | Tree, exploration: Exploration = GREEDY) -> Player:
        """The player for a tree, a policy file, a run folder, `random`, or a name that the problem defines."""
        if isinstance(policy, Tree):
            return Player((policy,), exploration)
        if policy == "random":
            return Player()
        named = self.knowledge.named_policies()
        if isinstance(policy, str) and policy in named:
            file = named[policy]
            return Player(script=policy, exploration=exploration) if file is None else self.player(file, exploration)
        beside = [Path(policy), *([self.config.path.parent / policy] if self.config.path else [])]
        path = next((path for path in map(policy_file, beside) if path.is_file()), None)
        if path is None:
            known = ["random", *named]
            raise InputError(f"there is no policy file or named policy {policy}{suggestion(str(policy), known)}")
        origin = read_origin(path)
        tree = read_policy(path, self.language, self.warn)._replace(estimates_q=bool(origin and origin.q_values))
        return Player((tree,), exploration)

    def opponent(self, policy: str | Path | Tree | None) -> Player | None:
        """The opponent that is named here, or else in the config."""
        seat = self.config.seats.get("opponent")
        policy = policy or (seat.policy if seat else None)
        if policy and not self.world.has_teams:
            raise InputError("this problem has one agent, so it takes no opponent")
        return self.player(policy, exploration_of(seat, "greedy") if seat else GREEDY) if policy else None

    def seats(self, default: Player) -> tuple[tuple[str, str, Player], ...]:
        """The teams and agents that the config gives a policy or an exploration of their own."""
        seats = []
        for section, seat in self.config.seats.items():
            kind, _, name = section.partition(".")
            if name:
                player = self.player(seat.policy) if seat.policy else default
                seats.append((kind, name, player._replace(exploration=exploration_of(seat, "greedy"))))
        return tuple(seats)


def policy_file(path: Path) -> Path:
    """A run folder stands for its policy."""
    return path / POLICY_FILE if path.is_dir() else path


def refuse_replacing(output: Path, inputs: Iterable[Path | None], what: str) -> None:
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"the output would replace {what}; give another file", output)

"""A loaded problem: its config, its tests and its world."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rrl.bias.modes import Bias
from rrl.compiler.language import Language
from rrl.compiler.vocabulary import SOLO_HOOKS, TEAM_HOOKS
from rrl.config.config import Config, load_config
from rrl.config.origin import Origin, config_as_recorded, config_path, origin_line, read_origin, recorded_config
from rrl.errors import InputError, place, suggestion
from rrl.logic.example_file import read_examples, write_examples
from rrl.logic.terms import Term, name_of
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.outputs import BLANK_CHECKSUM, CHECKSUM_KEY, refuse_replacing, write_output
from rrl.policies.policy import Decision, ScriptPolicy
from rrl.policies.reader import read_policy
from rrl.policies.writer import policy_text
from rrl.problem.data_screen import DataScreen
from rrl.problem.knowledge_base import configured_goal, load_bias, load_knowledge
from rrl.problem.problem_hash import CODE, ProblemHash, matches_single_digest, parse_hash
from rrl.trees.invented import Inventions
from rrl.trees.predictor import Predictor
from rrl.worlds.breadth import ORDINARY, Breadth, measured_breadth
from rrl.worlds.registry import open_environment
from rrl.worlds.world import GREEDY, Exploration, Player, World, exploration_of

POLICY_FILE = "policy.pl"  # in a run folder


class Problem:
    """All that a config names, loaded: the knowledge base, the bias with its tests, and the world to play in."""

    def __init__(self, config: Config, extra_clauses: str = "", bias: Bias | None = None) -> None:
        """A `bias` that is given takes the place of the config's."""
        self.config, self.extra_clauses, settings = config, extra_clauses, config.problem
        if settings.facts and not settings.environment:
            raise config.error("problem.facts", "it describes a Gymnasium environment; name one in problem.environment")
        if not (settings.knowledge or settings.environment):
            raise InputError("[problem] needs `knowledge = FILE`, or else a Gymnasium `environment`", config.path)
        for key, path in vars(settings).items():
            if isinstance(path, Path) and key != "facts" and not path.is_file():
                raise config.error(f"problem.{key}", f"there is no file {path}")
        self.environment = open_environment(config) if settings.environment else None
        self.knowledge = load_knowledge(config, extra_clauses)
        self.language = Language(self.knowledge, bias or self._bias(), settings.native_tests)
        self.predictor, self.screen = Predictor(self.language), DataScreen(config, self.language)
        self.hash = ProblemHash.of(config, self._code_files())
        self._checked: set[tuple[Path, str]] = set()  # the files whose recorded hash has been compared
        self.warnings = [*self.knowledge.warnings, *self.language.warnings(), *self._ignored_hooks()]
        self.warn: Callable[[str], None] = self.warnings.append  # for what turns up after loading

    @classmethod
    def load(
        cls, config: str | Path | None, overrides: Mapping[str, object] | None = None, file: Path | None = None
    ) -> Problem:
        """The problem of a config, or else the one that an example or policy file records."""
        file = file and policy_file(file)
        if config is not None:
            problem = cls(load_config(config, overrides))
        elif file is None:
            raise InputError("give --config, to say which problem")
        else:
            problem = cls(recorded_config(file, read_origin(file), overrides or {}))
        if file and file.is_file() and (config is None or str(file) not in problem.knowledge.named_policies()):
            problem.warn_of_changes(file)
        return problem

    def warn_of_changes(self, file: Path) -> None:
        """Warn, once, if the problem is not what it was when an example or policy file was made."""
        origin = read_origin(file)
        if origin and (file.resolve(), origin.digest) not in self._checked:
            self._checked.add((file.resolve(), origin.digest))
            for part in self.changes_since(file, origin):
                self.warn(f"{file}: {part} has changed since this was made")

    def changes_since(self, file: Path, origin: Origin) -> list[str]:
        """What has been edited since a file was made. Other starts or settings that the user asks for do not count."""
        path, stored = config_path(file, origin), parse_hash(origin.digest)
        present = self.hash._replace(starts=stored.starts, settings=stored.settings) if stored else self.hash
        if stored and path and self.config.path and path.samefile(self.config.path):
            with suppress(InputError):  # the recorded starts may be gone, if others are given
                present = present.under(config_as_recorded(path, file, origin))
        return self.differences(origin.digest, present, origin)

    def differences(self, stored: str, present: ProblemHash, origin: Origin | None) -> list[str]:
        """The parts of the problem in which a stored hash differs from the present one."""
        same_bundle = origin and origin.bundled and self.config.bundled and self.config.path
        bundled = origin.config if origin and same_bundle and same_bundle.name == origin.config else None
        if parsed := parse_hash(stored):
            changed = present.changes(parsed, bundled)
        else:
            fact_file = self.environment.fact_file if self.environment else None
            files = [*self.knowledge.files(), *filter(None, [self.config.problem.bias, fact_file])]
            changed = [] if matches_single_digest(stored, present, self.config, files, bundled) else [CODE]
        return [
            f"the environment, its facts, {part}" if self.environment and part == CODE else part for part in changed
        ]

    def _bias(self) -> Bias:
        written = load_bias(self.config, self.knowledge) if self.config.problem.bias else None
        if written and not written.is_derived:
            return written
        if self.environment:
            from rrl.bias.combined import combined
            from rrl.bias.derived import bias_from_sample
            from rrl.worlds.environment_world import sampled_facts

            derived = bias_from_sample(self.environment.actions, sampled_facts(self.environment))
            return combined(written, derived, {}) if written else derived
        from rrl.problem.derivation import derived_bias

        # A copy is played, so that nothing of that play stays in this one's database.
        copy = Problem(self.config, self.extra_clauses, written or Bias({}, ()))
        return derived_bias(copy.world, copy.language, self.config.induction.max_constants, written)

    def _ignored_hooks(self) -> Iterator[str]:
        """A warning for each unused predicate that has the name of an optional one, but not its arity."""
        hooks = {"goal": 1, **(TEAM_HOOKS if self.has_teams else SOLO_HOOKS)}
        for name, arity, file, line in self.knowledge.near_misses(hooks):
            if name not in map(name_of, self.language.bias.tests()) and not self.knowledge.mentions(name):
                message = f"{name}/{arity} is never used: rrl calls {name}/{hooks[name]}; correct its arguments"
                yield place(file, line) + message

    @cached_property
    def world(self) -> World:
        if self.environment:
            from rrl.worlds.environment_world import EnvironmentWorld

            return EnvironmentWorld(self.environment, self.knowledge, self.predictor)
        from rrl.worlds.prolog.world import PrologWorld

        goal = configured_goal(self.config, self.knowledge)
        world = PrologWorld(self.config, self.language, self.predictor, self.has_teams, goal)
        if (starts := self.config.problem.initial_states) and self.config.recorded_in("problem.initial_states"):
            self.screen.check_terms(world.read_states(starts), starts)
        return world

    @cached_property
    def widest_bias(self) -> Bias:
        """The bias, and then the invented tests that it allows."""
        if not self.language.bias.invents:
            return self.language.bias
        from rrl.problem.invention import with_invented_tests

        return with_invented_tests(self.world, self.language)

    @cached_property
    def inventions(self) -> Inventions:
        return Inventions(self.language, self.widest_bias)

    @cached_property
    def breadth(self) -> Breadth:
        """By which default budgets shrink, if decisions have very many legal actions."""
        if self.environment and len(self.environment.actions) <= ORDINARY:
            return Breadth(len(self.environment.actions))
        return measured_breadth(self.world)

    def advise(self, script: str, decision: Decision) -> int:
        """The index of the action that a script of the knowledge base takes."""
        return self.world.advise(script, decision)

    def read_play(self, path: Path) -> Examples:
        """The decisions of a recording, each with its legal actions."""
        examples = read_examples(path, self.knowledge.module, ("legal",))
        self.screen.check_examples(examples, path)
        return examples

    def read_states(self, path: Path) -> list[Term]:
        """The starts that a file lists."""
        states = self.world.read_states(path)
        self.screen.check_terms(states, path)
        return states

    @property
    def has_teams(self) -> bool:
        return self.environment is None and self.knowledge.defines("pre", 4) and self.knowledge.defines("delta", 5)

    @property
    def can_succeed(self) -> bool:
        """Whether a rate of success can mean anything."""
        return self.world.has_goal or self.environment is not None or self.has_teams

    def files(self) -> list[Path]:
        """Every file that loading the problem reads, but for the config."""
        return [*self._code_files(), *filter(None, [self.config.problem.bias, self.config.problem.initial_states])]

    def _code_files(self) -> list[Path]:
        return [
            *self.knowledge.files(),
            *self.knowledge.other_files(),
            *(self.environment.files() if self.environment else ()),
        ]

    @property
    def digest(self) -> str:
        return str(self.hash)

    def origin(self, file: Path, repeatable: bool = True, **extra: object) -> str:
        """The `% rrl` line of a file. One that is `repeatable` can be made again, and so gets a checksum."""
        return origin_line(
            self.config, self.digest, file, **extra, **({CHECKSUM_KEY: BLANK_CHECKSUM} if repeatable else {})
        )

    def protect(self, output: Path) -> None:
        """Refuse an output that is one of the problem's own files, or that the running command has read."""
        refuse_replacing(output, [self.config.path, *self.files()], "this file of the problem")

    def save_examples(self, examples: Examples, path: Path) -> int:
        """Returns how many were written."""
        self.protect(path)
        count = len(examples) - examples.observations
        write_examples(path, examples, self.origin(path, examples=count))
        return count

    def save_policy(self, tree: Tree, path: Path) -> None:
        self.protect(path)
        write_output(path, self.origin(path, q_values=tree.estimates_q) + policy_text(tree, self.language))

    def policy_path(self, policy: str | Path) -> Path | None:
        """The file of a policy, a run folder or a named policy. None for random play and for a script."""
        named = self.knowledge.named_policies()
        if policy == "random":
            return None
        if isinstance(policy, str) and policy in named:
            file = named[policy]
            return file and self.policy_path(file)
        for path in map(policy_file, self.config.policy_places(policy)):
            if path.is_file():
                return path
        known = ["random", *named]
        raise InputError(f"there is no policy file or named policy {policy}{suggestion(str(policy), known)}")

    def player(self, policy: str | Path | Tree, exploration: Exploration = GREEDY) -> Player:
        """The player for a tree, a policy file, a run folder, `random`, or a name that the problem defines."""
        if isinstance(policy, Tree):
            return Player.of(policy, exploration=exploration)
        if policy == "random":
            return Player()
        path = self.policy_path(policy)
        if path is None:
            return Player(ScriptPolicy(str(policy)), exploration)
        if policy not in self.knowledge.named_policies():  # naming it was itself a change to the knowledge base
            self.warn_of_changes(path)
        origin = read_origin(path)
        tree = read_policy(path, self.language, self.warn)._replace(estimates_q=bool(origin and origin.q_values))
        self.screen.check_tests(tree.literals(), path)
        return Player.of(tree, exploration=exploration)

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

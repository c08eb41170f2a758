"""A world that a knowledge base defines: its predicates and its starts."""

from functools import cached_property
from pathlib import Path

from rrl.compiler.language import Language
from rrl.compiler.vocabulary import SOLO_HOOKS, TEAM_HOOKS
from rrl.config.config import Config
from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Term, is_ground, signature
from rrl.native.reader import RESERVED
from rrl.policies.policy import Decision
from rrl.prolog import engine
from rrl.prolog.knowledge import SEEDS
from rrl.prolog.reading import entries, read_term
from rrl.trees.predictor import Predictor
from rrl.worlds.prolog.loop import EpisodeLoop, PrologEpisode, load_loop, script_advice
from rrl.worlds.prolog.simulator import PrologSimulator
from rrl.worlds.world import Batch, Episode, Played

_SIZE_SAMPLE = 100
# Example files keep begin/1 and end/1 only for model(N), so a state may have others.
_RESERVED_FACTS = [("/", name, arity) for name, arity in RESERVED if name not in ("begin", "end")]


class PrologWorld:
    """The `World` of a knowledge base, as docs/problem-interface.md describes it. Making one checks its predicates."""

    def __init__(self, config: Config, language: Language, predictor: Predictor, has_teams: bool, goal: Term) -> None:
        """`goal` is added to every start, unless it is None."""
        self._config, self._knowledge, self.has_teams = config, language.knowledge, has_teams
        knowledge, teams = language.knowledge, config.teams
        for name, arity in [("pre", 4), ("delta", 5)] if self.has_teams else [("pre", 2), ("delta", 3)]:
            if not knowledge.defines(name, arity):
                needed = "pre(S,A) and delta(S,A,Next), or for teams pre/4 and delta/5"
                raise InputError(f"{name}/{arity} is not defined; a problem needs {needed}", knowledge.path)
        if knowledge.defines("r", 2):
            language.supply_wrappers()
        knowledge.lint()
        load_loop()
        self._term: Term = (
            ("teams", knowledge.module, teams.agent_fact, teams.team_fact) if has_teams else ("solo", knowledge.module)
        )
        for name in (teams.agent_fact, teams.team_fact) if has_teams else ():
            engine.call("rrl_interface", "add_name", name)
        hooks = self._declare_hooks(language, goal)
        self._names_goal, self.has_score = "goal" in hooks or goal is not None, "score" in hooks
        self._loop = EpisodeLoop(
            config, knowledge, self._term, predictor, own_rewards="reward" in hooks or "r" in hooks
        )
        self.predictor, self.simulator = predictor, PrologSimulator(self._loop, "at_limit" in hooks)
        self._sizes: list[int] = []
        if config.problem.initial_states:
            starts = self.read_states(config.problem.initial_states)
            self._sizes = engine.call("rrl_starts", "add_starts", self._term, starts)

    @cached_property
    def has_goal(self) -> bool:
        if self._names_goal or not self._has_starts():
            return self._names_goal
        return engine.call("rrl_starts", "goal_in_start", self._knowledge.module, self._term) is not None

    def _declare_hooks(self, language: Language, goal: Term) -> list[Term]:
        """Tell the loop which optional predicates the problem has."""
        table = TEAM_HOOKS if self.has_teams else SOLO_HOOKS
        hooks: list[Term] = [name for name, arity in table.items() if self._knowledge.defines(name, arity)]
        if "r" in hooks and ("r", 1) in map(signature, language.bias.tests()):
            hooks.remove("r")  # r(X,E) is one of the problem's own tests
        if _has_end_test(language):
            hooks.append("goal")
        if goal is not None:
            hooks.append(("goal_fact", goal))
        for hook in hooks:
            engine.call("rrl_interface", "add_hook", self._knowledge.module, hook)
        engine.call("rrl_interface", "reserve", _RESERVED_FACTS)
        return hooks

    def read_states(self, path: Path) -> list[Term]:
        """The states of a file that has one a line."""
        lines = []
        for line, text in entries(read_text(path)):
            state = read_term(f"[{text.removesuffix(',')}\n]", path, line, self._knowledge.module)
            inner = state[0] if len(state) == 1 and isinstance(state[0], list) else None
            if inner is not None and (not self.has_teams or all(isinstance(view, list) for view in inner)):
                state = inner
            if not isinstance(state, list) or not is_ground(state):
                raise InputError(
                    "a state cannot have variables; start names with a small letter, or quote them", path, line
                )
            facts = [fact for view in state for fact in (view if isinstance(view, list) else [view])]
            if any(signature(fact) in ((";", 2), ("|", 2)) for fact in facts):
                raise InputError("put commas between the facts of a state, and not ; or |", path, line)
            lines.append(("-", line, state))
        if not lines:
            raise InputError("there are no states in it; write one a line, as facts with commas between", path)
        return list(engine.call("rrl_starts", "checked_starts", self._term, str(path), lines))

    def count_teams(self, start: Term) -> int:
        return len(engine.call("rrl_interface", "teams", self._term, start))

    def start_sizes(self, seed: int) -> list[int]:
        self._must_have_starts()
        module, seed = self._knowledge.module, seed % SEEDS
        return self._sizes or list(engine.call("rrl_starts", "sample_sizes", module, self._term, seed, _SIZE_SAMPLE))

    def _has_starts(self) -> bool:
        return bool(self._sizes) or self._knowledge.defines("initial_state", 1)

    def _must_have_starts(self) -> None:
        if not self._has_starts():
            message = "the problem has no start; define initial_state/1, or set problem.initial_states"
            raise InputError(message, self._config.path)

    def play(self, batch: Batch) -> Played:
        if not batch.starts:
            self._must_have_starts()
        return self._loop.play(batch)

    def reset(self, batch: Batch, after: Episode | None = None) -> PrologEpisode:
        assert after is None or isinstance(after, PrologEpisode)
        if not batch.starts:
            self._must_have_starts()
        return PrologEpisode(self._loop, batch._replace(episodes=1), after)

    def advise(self, script: str, decision: Decision) -> int:
        return script_advice(self._term, script, decision)


def _has_end_test(language: Language) -> bool:
    """Whether goal/1 takes a state. A test that is written as `goal(on(X,Y,E))` has the same name and arity."""
    goal = language.compiler.rules.predicate("goal", 1)
    if goal is None:
        return False
    arguments = [clause.head[0] for clause in goal.clauses or ()]
    return not arguments or any(not isinstance(one, tuple) or one[0] == "[|]" for one in arguments)

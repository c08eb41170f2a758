"""A world that a knowledge base defines. Its episodes run inside Prolog."""

import itertools
from functools import cache
from pathlib import Path
from typing import Any

from rrl.config.config import Config
from rrl.errors import InputError, RrlError
from rrl.files import read_text
from rrl.logic.language import Language
from rrl.logic.terms import Term, Var, is_ground, signature
from rrl.native import foreign
from rrl.native.reader import RESERVED
from rrl.native.referee import Referee
from rrl.native.terms import Refusal
from rrl.prolog import engine
from rrl.prolog.reading import entries, read_term
from rrl.trees.predictor import Predictor
from rrl.worlds.world import SOLO, Batch, Decision, Outcome, Played, Player, referee_for

_UNLIMITED = 2**46
_SIZE_SAMPLE = 100
# Decisions an episode when the config is silent: so many, and so many more for each fact of the start.
_TRAINING_LIMIT, _TESTING_LIMIT, _TEAMS_LIMIT = (100, 4), (1000, 20), (1_000_000, 0)
_SOLO_HOOKS = {"failure": 1, "reward": 4, "r": 2, "at_limit": 2, "score": 2, "distance": 2, "render": 1}
_TEAM_HOOKS = {"failure": 3, "reward": 7, "r": 2, "at_limit": 3, "score": 3, "render": 1}
_TEAM_HOOKS |= {"winner": 2, "begin_turn": 3, "endmode": 5}
_episode_numbers = itertools.count()


@cache
def _load_loop() -> None:
    foreign.register(engine.library())
    engine.use_module(Path(__file__).with_name("batches.pl"))


class PrologWorld:
    def __init__(self, config: Config, language: Language, predictor: Predictor) -> None:
        self.config, self.predictor, self._knowledge = config, predictor, language.knowledge
        knowledge, teams = self._knowledge, config.teams
        self.has_teams = has_teams(language)
        for name, arity in [("pre", 4), ("delta", 5)] if self.has_teams else [("pre", 2), ("delta", 3)]:
            if not knowledge.defines(name, arity):
                needed = "pre(S,A) and delta(S,A,Next), or for teams pre/4 and delta/5"
                raise InputError(f"{name}/{arity} is not defined; a problem needs {needed}", knowledge.path)
        if knowledge.defines("r", 2):
            language.supply_wrappers()
        knowledge.lint()
        _load_loop()
        self.term = ("teams", knowledge.module, teams.agent_fact, teams.team_fact)
        self.term = self.term if self.has_teams else ("solo", knowledge.module)  # type: ignore[assignment]
        self.hooks = self._declare_hooks(language)
        self.has_goal, self.has_score = bool(self.hooks & {"goal", "goal_fact"}), "score" in self.hooks
        self._modes = self._read_modes()
        self._sizes: list[int] = []
        if config.problem.initial_states:
            starts = self.read_states(config.problem.initial_states)
            self._sizes = engine.call("rrl_starts", "add_starts", self.term, starts)

    def _declare_hooks(self, language: Language) -> set[str]:
        knowledge, tests = self._knowledge, {signature(test) for test in language.bias.tests()}
        table = _TEAM_HOOKS if self.has_teams else _SOLO_HOOKS
        # r(X,E) and the like may be one of the problem's own tests.
        hooks: list[Term] = [name for name, arity in table.items() if knowledge.defines(name, arity)]
        hooks = [name for name in hooks if name != "r" or ("r", 1) not in tests]
        goal = language.compiler.rules.predicate("goal", 1)
        heads = [clause.head[0] for clause in goal.clauses] if goal and goal.clauses else None
        if goal and (heads is None or any(not isinstance(head, tuple) or head[0] == "[|]" for head in heads)):
            hooks.append("goal")
        if self.config.problem.goal:
            hooks.append(("goal_fact", ground_setting(self.config, "problem.goal", self.config.problem.goal)))
        for hook in hooks:
            engine.call("rrl_interface", "add_hook", knowledge.module, hook)
        engine.call("rrl_interface", "reserve", [("/", name, arity) for name, arity in RESERVED[2:]])
        return {hook if isinstance(hook, str) else hook[0] for hook in hooks}

    def _read_modes(self) -> list[Term]:
        teams = self.config.teams
        if not self.has_teams:
            return [("mode", "main", _UNLIMITED, False)]  # one long turn is quicker than many rounds
        # Named modes end when everybody passes, so they need no limit of their own.
        sweeps = teams.sweeps or (100 if "teams.modes" in self.config.entries else 1,)
        if len(sweeps) not in (1, len(teams.modes)):
            raise self.config.error("teams.sweeps", f"give one number, or one for each of the {len(teams.modes)} modes")
        for name in set(teams.play_out) - set(teams.modes):
            raise self.config.error("teams.play_out", f"{name} is not in teams.modes")
        limits = zip(teams.modes, itertools.cycle(sweeps))
        return [("mode", name, limit, name in teams.play_out) for name, limit in limits]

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
            lines.append(("-", line, state))
        if not lines:
            raise InputError("there are no states in it; write one a line, as facts with commas between", path)
        return list(engine.call("rrl_starts", "checked_starts", self.term, str(path), lines))

    def count_teams(self, start: Term) -> int:
        return len(engine.call("rrl_interface", "teams", self.term, start))

    def start_sizes(self, seed: int) -> list[int]:
        self._must_have_starts()
        return self._sizes or list(engine.call("rrl_starts", "sample_sizes", self.term, seed % 2**46, _SIZE_SAMPLE))

    def _must_have_starts(self) -> None:
        if not self._sizes and not self._knowledge.defines("initial_state", 1):
            message = "the problem has no start; define initial_state/1, or set problem.initial_states"
            raise InputError(message, self.config.path)

    def prepare(self, batch: Batch, paused: bool = False) -> tuple[Referee, list[Term]]:
        """The referee for a batch, and the batch as the pairs of a Prolog dict."""
        if not batch.starts:
            self._must_have_starts()
        config, recording = self.config, batch.record != "none"
        players = [batch.player, batch.opponent or batch.player, *(player for _, _, player in batch.seats)]
        records = [
            recording,
            recording and batch.opponent is None,
            *[recording and kind == "agent" and config.teams.learner == name for kind, name, _ in batch.seats],
        ]
        terms = [("player", number, _kind(player), records[number]) for number, player in enumerate(players)]
        notes = {
            "trace": batch.trace,
            ("patience", batch.patience): batch.patience,
            "after_action": self.has_teams and config.learning.next_state == "action" and batch.record == "all",
            "goal_examples": config.learning.goal_examples and batch.record == "all",
        }
        rounds = config.teams.train_rounds if batch.training else config.teams.test_rounds
        most = batch.most_decisions or _UNLIMITED
        pairs = {
            "world": self.term,
            "seed": batch.seed % 2**46,
            "modes": self._modes,
            "rounds": rounds if self.has_teams else _UNLIMITED,
            "limit": ("limit", *self._limit(batch.training)),
            "episodes": "none" if batch.episodes is None else batch.episodes,
            "decisions": min(batch.decisions or _UNLIMITED, most),
            "most_decisions": most,
            "starts": list(batch.starts),
            "max_size": batch.max_size or _UNLIMITED,
            "first": config.teams.first,
            "learner": config.teams.learner if batch.training else "all",
            "player": terms[0],
            "opponent": terms[1],
            "seats": [("seat", kind, name, term) for (kind, name, _), term in zip(batch.seats, terms[2:], strict=True)],
            "record": batch.record,
            "notes": [note for note, wanted in notes.items() if wanted],
            "own_rewards": bool(self.hooks & {"reward", "r"}),
            "training": batch.training,
            "paused": paused,
            "whole_game": batch.whole_game,
        }
        referee = referee_for(self.predictor, players, batch.seed, config.learning.credit_decay)
        return referee, [("-", key, value) for key, value in pairs.items()]

    def _limit(self, training: bool) -> tuple[int, int]:
        problem = self.config.problem
        given = [limit for limit in (problem.max_steps, training and problem.train_max_steps) if limit]
        if given:
            return min(given), 0
        return _TEAMS_LIMIT if self.has_teams else _TRAINING_LIMIT if training else _TESTING_LIMIT

    def run(self, referee: Referee, name: str, *arguments: object) -> Any:
        foreign.enter(referee)
        try:
            result = engine.call("rrl_batches", name, *arguments)
        finally:
            try:
                foreign.leave()
            except Refusal as error:
                raise InputError(str(error), self._knowledge.path) from None
        if result is None:
            raise RrlError(
                "an episode stopped for no known reason; check that delta and endmode keep every agent's facts"
            )
        return result

    def play(self, batch: Batch) -> Played:
        referee, pairs = self.prepare(batch)
        return Played([_outcome(term) for term in self.run(referee, "play", pairs)], referee.examples)

    def reset(self, batch: Batch) -> "PrologEpisode":
        return PrologEpisode(self, batch._replace(episodes=1))

    def advise(self, script: str, decision: Decision) -> int:
        return int(engine.call("rrl_batches", "advise", self.term, script, decision.facts, decision.actions))


class PrologEpisode:
    def __init__(self, world: PrologWorld, batch: Batch) -> None:
        self._world, self._number = world, next(_episode_numbers)
        self.decision: Decision | None = None
        self.outcome: Outcome | None = None
        self._paid: dict[Term, float] | None = None
        self.referee, pairs = world.prepare(batch, paused=True)
        self._advance("begin", pairs)

    def step(self, action: int) -> None:
        if self.decision is None or not 0 <= action < len(self.decision.actions):
            raise IndexError("that is not one of the legal actions")
        self._advance("resume", action)

    def _advance(self, name: str, argument: object) -> None:
        self.decision = None
        try:
            event = self._world.run(self.referee, name, self._number, argument)
            if event[0] == "paused":
                _, (_, agent, team, *rest), self.seat, self.state = event
                self.decision = Decision(agent, team, rest[0], rest[1], rest[2], team == self.seat)
            else:
                self.outcome = _outcome(event[1][0])
                _, self.seat, self.state, paid = event[1][0][-1]
                self._paid = {team: total for _, team, total in paid}
        finally:
            if self.decision is None:
                self.close()

    def paid(self) -> dict[Term, float]:
        return self.referee.paid() if self._paid is None else self._paid

    def views(self) -> dict[Term, tuple[Term, list[Term]]]:
        if not self._world.has_teams:
            return {SOLO: (SOLO, self.state)}
        teams = self._world.config.teams

        def named(view: list[Term], name: str) -> Term:
            return next(fact[1] for fact in view if signature(fact) == (name, 1))

        return {named(view, teams.agent_fact): (named(view, teams.team_fact), view) for view in self.state}

    def render(self) -> str:
        return str(engine.call("rrl_interface", "render", self._world.term, self.state))

    def close(self) -> None:
        engine.call("rrl_batches", "abandon", self._number)


def has_teams(language: Language) -> bool:
    return language.knowledge.defines("pre", 4) and language.knowledge.defines("delta", 5)


def ground_setting(config: Config, key: str, text: str) -> Term:
    try:
        term = read_term(text.removesuffix("."), None, None, "user")
    except InputError as error:
        raise config.error(key, error.message) from None
    if type(term) is Var or not is_ground(term):
        raise config.error(key, f"{text} has a variable; start names with a small letter, or quote them")
    return term


def _kind(player: Player) -> Term:
    return "outside" if player.outside else ("script", player.script) if player.script else "policy"


def _outcome(term: Term) -> Outcome:
    end, result, steps, total, score, share, size, distance, trace = (
        None if part == "none" else part for part in term[1:-1]
    )
    return Outcome(end, result, steps, total, score, share, size, distance, trace)  # type: ignore[arg-type]

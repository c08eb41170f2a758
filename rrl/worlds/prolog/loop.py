"""The Python side of batches.pl: a batch played in one call, or an episode paused at outside decisions."""

import itertools
from functools import cache
from pathlib import Path
from typing import Any

from rrl.config.config import Config
from rrl.errors import InputError, RrlError
from rrl.logic.terms import Term
from rrl.native import foreign
from rrl.native.selector import ActionSelector
from rrl.native.terms import UnsupportedData
from rrl.policies.policy import Decision
from rrl.prolog import engine
from rrl.prolog.knowledge import SEEDS, Knowledge
from rrl.trees.predictor import Predictor
from rrl.worlds.world import Batch, Outcome, Played, helpers, selector_for

STOPPED = "an episode stopped for no known reason; check that delta and endmode keep every agent's facts"

_UNLIMITED = SEEDS
# For when the config is silent.
_TRAINING_LIMIT, _TESTING_LIMIT, _TEAMS_LIMIT = (100, 4), (1000, 20), (1_000_000, 0)
_episode_numbers = itertools.count()


@engine.in_turn
@cache
def load_loop() -> None:
    foreign.register(engine.library())
    engine.use_module(Path(__file__).with_name("batches.pl"))


class EpisodeLoop:
    """Hands batches to the episode loop in Prolog, with an action selector for each."""

    def __init__(
        self, config: Config, knowledge: Knowledge, world: Term, predictor: Predictor, own_rewards: bool
    ) -> None:
        """`world` is the term that interface.pl describes."""
        self.config, self.world, self.has_teams = config, world, world[0] == "teams"
        self.knowledge, self._predictor, self.own_rewards = knowledge, predictor, own_rewards
        self.modes = self._read_modes()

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

    def prepare(self, batch: Batch, paused: bool = False) -> tuple[ActionSelector, list[Term]]:
        """The action selector for a batch, and the batch as the pairs of a Prolog dict."""
        config, recording = self.config, batch.record != "none"
        players = [batch.player, batch.opponent or batch.player, *(player for _, _, player in batch.seats)]
        records = [
            recording,
            recording and batch.opponent is None,
            *[recording and kind == "agent" and config.teams.learner == name for kind, name, _ in batch.seats],
        ]
        kinds = [player.policy.term for player in players]
        if batch.guide:
            kinds[0] = ("asking", len(players), batch.guide.player.policy.term, len(players) + 1)
            kinds[1] = kinds[1] if batch.opponent else kinds[0]
        terms = [("player", number, kind, records[number]) for number, kind in enumerate(kinds)]
        notes = {
            "trace": batch.trace,
            ("patience", batch.patience): batch.patience,
            "after_action": self.has_teams and config.learning.next_state == "action" and batch.record == "all",
            "goal_examples": config.learning.goal_examples and batch.record == "all",
        }
        rounds = config.teams.train_rounds if batch.training else config.teams.test_rounds
        most = batch.most_decisions or _UNLIMITED
        pairs = {
            "world": self.world,
            "seed": batch.seed % SEEDS,
            "modes": self.modes,
            "rounds": rounds if self.has_teams else _UNLIMITED,
            "limit": ("limit", *((_UNLIMITED, 0) if batch.unlimited else self.limit(batch.training))),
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
            "own_rewards": self.own_rewards,
            "training": batch.training,
            "paused": paused,
            "whole_game": batch.whole_game,
            "tells_starts": batch.tells_starts,
        }
        selector = selector_for(self._predictor, players + helpers(batch), batch.seed, config.learning.credit_decay)
        return selector, [("-", key, value) for key, value in pairs.items()]

    def limit(self, training: bool) -> tuple[int, int]:
        """The decisions of an episode: so many, and so many more for each fact of its start."""
        problem = self.config.problem
        given = [limit for limit in (problem.max_steps, training and problem.train_max_steps) if limit]
        if given:
            return min(given), 0
        return _TEAMS_LIMIT if self.has_teams else _TRAINING_LIMIT if training else _TESTING_LIMIT

    def run(self, selector: ActionSelector, name: str, *arguments: object) -> Any:
        foreign.enter(selector)
        try:
            result = engine.call("rrl_batches", name, self.knowledge.module, *arguments)
        finally:
            try:
                foreign.leave()
            except UnsupportedData as error:
                raise InputError(str(error), self.config.problem.knowledge) from None
        if result is None:
            raise RrlError(STOPPED)
        return result

    @engine.in_turn
    def play(self, batch: Batch) -> Played:
        selector, pairs = self.prepare(batch)
        return Played([_outcome(term) for term in self.run(selector, "play", pairs)], selector.examples)


class PrologEpisode:
    """An episode that waits at each decision of an outside player. Any thread may take its next step.

    Its state stays in Prolog, since a game's is many times the size of one agent's view.
    """

    @engine.in_turn
    def __init__(self, loop: EpisodeLoop, batch: Batch, after: PrologEpisode | None = None) -> None:
        """It takes over the place and the draws of the episode that it comes `after`, unless that is closed."""
        inherited = after and after._hand_over()
        self._loop = loop
        self._key: str | None = inherited or f"$rrl_episode{next(_episode_numbers)}"  # None once it is closed
        self.decision: Decision | None = None
        self.outcome: Outcome | None = None
        self._paid: dict[Term, float] | None = None
        self.selector, pairs = loop.prepare(batch, paused=True)
        self._advance("follow" if inherited else "begin", pairs)

    def _hand_over(self) -> str | None:
        key, self._key = self._key, None
        return key

    @engine.in_turn
    def step(self, action: int) -> None:
        if self.decision is None or not 0 <= action < len(self.decision.actions):
            raise IndexError("that is not one of the legal actions")
        self._advance("resume", action)

    def _advance(self, name: str, argument: object) -> None:
        self.decision = None
        try:
            event = self._loop.run(self.selector, name, self._open_key(), argument)
        except BaseException:
            self.close()
            raise
        if event[0] == "paused":
            _, (_, agent, team, step, facts, actions), self.seat = event
            self.decision = Decision(agent, team, step, facts, actions, team == self.seat)
        else:
            _, outcome = event
            self.outcome = _outcome(outcome)
            _, self.seat, paid = outcome[-1]
            self._paid = {team: total for _, team, total in paid}

    @engine.in_turn
    def paid(self) -> dict[Term, float]:
        return self.selector.paid() if self._paid is None else self._paid

    def views(self) -> dict[Term, tuple[Term, list[Term]]]:
        return {agent: (team, view) for _, agent, team, view in self._ask("views")}

    def first_view(self, team: Term) -> list[Term]:
        return list(self._ask("first_view", team))

    def render(self) -> str:
        return str(self._ask("picture"))

    def _ask(self, name: str, *arguments: object) -> Any:
        return engine.call("rrl_batches", name, self._loop.world, self._open_key(), *arguments)

    def _open_key(self) -> str:
        if self._key is None:
            raise RrlError("the episode is closed; start another")
        return self._key

    def close(self) -> None:
        if key := self._hand_over():
            engine.call("rrl_batches", "abandon", key)


def script_advice(world: Term, script: str, decision: Decision) -> int:
    """The index of the action that a script of the knowledge base takes."""
    return int(engine.call("rrl_batches", "advise", world, script, decision.facts, decision.actions))


def _outcome(term: Term) -> Outcome:
    """The term has an Outcome's first fields in order, and then what only a paused episode needs."""
    return Outcome(*(None if part == "none" else part for part in term[1:-1]))  # type: ignore[arg-type]

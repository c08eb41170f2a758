"""A world that a Gymnasium environment defines. A start is the seed of a reset."""

import itertools
import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rrl.config.config import Config
from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Term, spell
from rrl.native.selector import ActionSelector
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import entries
from rrl.trees.predictor import Predictor
from rrl.worlds.gym.seeding import GlobalRandom
from rrl.worlds.gym.source import Environment, GymSource
from rrl.worlds.prolog.loop import load_loop
from rrl.worlds.world import SOLO, Batch, Decision, Outcome, Played, selector_for

_USUAL_LIMIT = 1000  # decisions an episode, where neither the config nor the environment has a limit


class GymWorld:
    """Plays one agent in the source's environment."""

    has_teams = has_goal = has_score = False

    def __init__(self, config: Config, source: GymSource, knowledge: Knowledge, predictor: Predictor) -> None:
        self.source, self._config, self._predictor = source, config, predictor
        self._term, self._draws = ("solo", knowledge.module), knowledge.defines("render", 1)
        knowledge.lint()
        load_loop()
        if self._draws:
            engine.call("rrl_interface", "add_hook", knowledge.module, "render")
        self._own_starts = self.read_states(config.problem.initial_states) if config.problem.initial_states else []
        assert source.environment.spec
        self.spec = source.environment.spec

    def play(self, batch: Batch) -> Played:
        selector, used = self._selector(batch), 0
        outcomes: list[Outcome] = []
        enough = min(filter(None, (batch.decisions, batch.most_decisions)), default=None)
        environment, listed = self.source.environment, batch.starts or self._own_starts
        with self.source.running(GlobalRandom(0)):
            for start in itertools.islice(self._starts(batch), batch.episodes):
                if listed or not outcomes:  # seeding takes longer than a short episode
                    self.source.seed(environment, start)
                budget = batch.most_decisions and batch.most_decisions - used
                outcome = GymEpisode(self, environment, batch, selector, start, budget).outcome
                assert outcome
                outcomes.append(outcome)
                used += max(outcome.steps, 1)
                if enough and used >= enough:
                    break
        return Played(outcomes, selector.examples)

    def reset(self, batch: Batch) -> GymEpisode:
        # An environment and generators of its own, since other episodes may be played while it waits.
        environment, start, chance = self._drawable(), next(self._starts(batch)), GlobalRandom(0)
        with self.source.running(chance):
            self.source.seed(environment, start)
            return GymEpisode(self, environment, batch, self._selector(batch), start, batch.most_decisions, chance)

    def _drawable(self) -> Environment:
        if "ansi" in self.source.environment.metadata.get("render_modes", ()):
            with suppress(InputError):  # its entry point may take no render_mode
                return self.source.make(render_mode="ansi")
        return self.source.make()

    def _selector(self, batch: Batch) -> ActionSelector:
        return selector_for(self._predictor, [batch.player], batch.seed, self._config.learning.credit_decay)

    def _starts(self, batch: Batch) -> Iterator[int]:
        chance = random.Random(batch.seed)
        yield from itertools.cycle(batch.starts)
        while True:
            yield chance.choice(self._own_starts) if self._own_starts else chance.getrandbits(31)

    def limit(self, training: bool) -> int:
        usual, shorter = self.spec.max_episode_steps or _USUAL_LIMIT, self._config.problem.train_max_steps
        return min(usual, shorter) if training and shorter else usual

    def start_sizes(self, seed: int) -> list[int]:
        with self.source.running(GlobalRandom(seed)):
            self.source.seed(self.source.environment, seed)
            return [len(self.source.facts(self.source.reset(self.source.environment, seed).observation))]

    def read_states(self, path: Path) -> list[Term]:
        lines = list(entries(read_text(path))) or [(1, "")]
        for line, text in lines:
            if not text.isdecimal():
                raise InputError("an environment starts from a seed; write one whole number a line", path, line)
        return [int(text) for _, text in lines]

    def count_teams(self, start: Term) -> int:
        return 1

    def advise(self, script: str, decision: Decision) -> int:
        return int(engine.call("rrl_batches", "advise", self._term, script, decision.facts, decision.actions))

    def draw(self, environment: Environment, facts: list[Term]) -> str:
        if self._draws:
            return str(engine.call("rrl_interface", "render", self._term, facts))
        if environment.render_mode == "ansi":
            with self.source.running(GlobalRandom(0)):
                return self.source.render(environment)
        return "".join(f"{spell(fact)}\n" for fact in facts)


class GymEpisode:
    """It plays to the end at once, unless the player is outside."""

    seat: Term = SOLO

    def __init__(
        self,
        world: GymWorld,
        environment: Environment,
        batch: Batch,
        selector: ActionSelector,
        start: int,
        budget: int | None,
        chance: GlobalRandom | None = None,
    ) -> None:
        """Call it inside the source's `running`. An episode that pauses needs the generators of that block."""
        self._world, self._environment, self._batch, self.selector = world, environment, batch, selector
        self._limit, self._budget = world.limit(batch.training), budget
        self._result = world.source.reset(environment, start)
        self._steps, self._size, self._return = 0, 0, 0.0
        self._chance = chance
        self._success: bool | None = None  # the environment's last word on it
        self._trace: list[Term] = []
        self.decision: Decision | None = None
        self.outcome: Outcome | None = None
        self._look()
        while self.decision and not batch.player.outside:
            self._act(world.advise(batch.player.script, self.decision) if batch.player.script else -1)

    def step(self, action: int) -> None:
        if self.decision is None or not 0 <= action < len(self.decision.actions):
            raise IndexError("that is not one of the legal actions")
        assert self._chance
        with self._world.source.running(self._chance):
            self._act(action)

    def _act(self, advice: int) -> None:
        assert self.decision
        actions, wanted = self.decision.actions, self._batch.record
        self.selector.set_decision(self.decision.facts, actions)
        record = wanted == "all" or (wanted == "choices" and len(actions) > 1)
        action = actions[self.selector.choose(0, SOLO, SOLO, self._steps, record, advice)]
        self._result = self._world.source.step(self._environment, action)
        self.selector.pay(SOLO, self._result.reward)
        self._steps += 1
        self._return += self._result.reward
        if self._result.success is not None:
            self._success = self._result.success
        if self._batch.trace:
            self._trace.append(action)
        self._look()

    def _look(self) -> None:
        """Set the next decision, or else the outcome."""
        self.decision = None
        if self._result.terminated:
            return self._finish("terminated", terminal=True)
        source, observation = self._world.source, self._result.observation
        actions = source.legal(self._result.info, observation, self._environment)
        facts = source.facts(observation)
        self._size = self._size or len(facts)
        if not actions:
            return self._finish("stuck", terminal=True)
        if end := self._reason_to_cut():
            # The last state still has a future, which learners must count.
            if self._batch.record != "none":
                self.selector.set_decision(facts, actions)
                self.selector.record_state(SOLO, SOLO, self._steps)
            return self._finish(end, terminal=False)
        self.decision = Decision(SOLO, SOLO, self._steps, facts, actions)

    def _reason_to_cut(self) -> str | None:
        """Never a loop: an observation can come back while the environment's hidden state moves on."""
        if self._result.truncated or self._steps >= self._limit:
            return "limit"
        if self._steps == self._budget:
            return "budget"
        return None

    def _finish(self, end: str, terminal: bool) -> None:
        self.selector.end_episode(terminal)
        success, rule = self._success, self._world.source.success_rule
        if success is None and rule:
            success = rule(self._environment.unwrapped, end, self._result.reward)
        result = "unknown" if success is None else "win" if success else "loss" if terminal else "draw"
        self.outcome = Outcome(end, result, self._steps, self._return, size=self._size, trace=self._trace)

    def _facts(self) -> list[Term]:
        if self.decision:
            return self.decision.facts
        with self._world.source.running(GlobalRandom(0)):
            return self._world.source.facts(self._result.observation)

    def paid(self) -> dict[Term, float]:
        return {SOLO: self._return}

    def views(self) -> dict[Term, tuple[Term, list[Term]]]:
        return {SOLO: (SOLO, self._facts())}

    def render(self) -> str:
        return self._world.draw(self._environment, self._facts())

    def close(self) -> None:
        with self._world.source.running(GlobalRandom(0)):
            self._world.source.close(self._environment)

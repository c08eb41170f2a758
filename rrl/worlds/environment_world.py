"""Plays episodes in an `Environment`. A start is the seed of a reset."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Term, spell
from rrl.native.selector import ActionSelector
from rrl.policies.policy import Decision
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import entries
from rrl.trees.predictor import Predictor
from rrl.worlds.environment import Environment, Transition
from rrl.worlds.prolog.loop import load_loop, script_advice
from rrl.worlds.world import SOLO, Batch, Episode, Outcome, Played, helpers, selector_for

_SAMPLED_STEPS = 1000
_PLAYER, _GUIDE, _JUDGE = range(3)  # their numbers in the selector


class EnvironmentWorld:
    """The `World` of an environment. A knowledge base can add tests, scripts and a `render/1`, but no rules of play."""

    has_teams = has_goal = has_score = False
    simulator = None  # an environment cannot be put in a given state

    def __init__(self, environment: Environment, knowledge: Knowledge, predictor: Predictor) -> None:
        self.predictor, self._environment, self._config = predictor, environment, environment.config
        self._term, self._draws = ("solo", knowledge.module), knowledge.defines("render", 1)
        knowledge.lint()
        load_loop()
        if self._draws:
            engine.call("rrl_interface", "add_hook", knowledge.module, "render")
        listed = self._config.problem.initial_states
        self._own_starts = self.read_states(listed) if listed else []

    def play(self, batch: Batch) -> Played:
        selector, used = self._selector(batch), 0
        outcomes: list[Outcome] = []
        enough = min(filter(None, (batch.decisions, batch.most_decisions)), default=None)
        environment, listed = self._environment, batch.starts or self._own_starts
        with environment.running():
            for start in itertools.islice(self._starts(batch), batch.episodes):
                if listed or not outcomes:  # seeding takes longer than a short episode
                    environment.seed(start)
                budget = batch.most_decisions and batch.most_decisions - used
                outcome = EnvironmentEpisode(self, environment, batch, selector, start, budget).outcome
                assert outcome
                outcomes.append(outcome)
                used += max(outcome.steps, 1)
                if enough and used >= enough:
                    break
        return Played(outcomes, selector.examples)

    def reset(self, batch: Batch, after: Episode | None = None) -> EnvironmentEpisode:
        if after:
            after.close()
        environment, start = self._environment.another(), next(self._starts(batch))
        with environment.running():
            environment.seed(start)
            return EnvironmentEpisode(self, environment, batch, self._selector(batch), start, batch.most_decisions)

    def _selector(self, batch: Batch) -> ActionSelector:
        players = [batch.player, *helpers(batch)]
        return selector_for(self.predictor, players, batch.seed, self._config.learning.credit_decay)

    def _starts(self, batch: Batch) -> Iterator[int]:
        chance = random.Random(batch.seed)
        yield from itertools.cycle(batch.starts)
        while True:
            yield chance.choice(self._own_starts) if self._own_starts else chance.getrandbits(31)

    def limit(self, training: bool) -> int:
        """The most decisions of an episode."""
        usual, shorter = (
            self._config.problem.max_steps or self._environment.step_limit,
            self._config.problem.train_max_steps,
        )
        return min(usual, shorter) if training and shorter else usual

    def start_sizes(self, seed: int) -> list[int]:
        with self._environment.running():
            self._environment.seed(seed)
            self._environment.reset(seed)
            return [len(self._environment.facts())]

    def read_states(self, path: Path) -> list[Term]:
        lines = list(entries(read_text(path))) or [(1, "")]
        for line, text in lines:
            if not text.isdecimal():
                raise InputError("an environment starts from a seed; write one whole number a line", path, line)
        return [int(text) for _, text in lines]

    def count_teams(self, start: Term) -> int:
        return 1

    def advise(self, script: str, decision: Decision) -> int:
        return script_advice(self._term, script, decision)

    def draw(self, environment: Environment, facts: list[Term]) -> str:
        """The knowledge base's picture of a state, or else the environment's, or else the facts."""
        if self._draws:
            return str(engine.call("rrl_interface", "render", self._term, facts))
        with environment.running(aside=True):
            picture = environment.picture()
        return "".join(f"{spell(fact)}\n" for fact in facts) if picture is None else picture


class EnvironmentEpisode:
    """The `Episode` of an environment. It plays to the end at once, unless the player's policy pauses it."""

    seat: Term = SOLO

    def __init__(
        self,
        world: EnvironmentWorld,
        environment: Environment,
        batch: Batch,
        selector: ActionSelector,
        start: int,
        budget: int | None,
    ) -> None:
        """Call it inside the environment's `running`."""
        self._world, self._environment, self._batch, self.selector = world, environment, batch, selector
        self._limit, self._budget = world.limit(batch.training), budget
        self._steps = self._size = self._guided = 0
        self._trace: list[Term] = []
        self._paid: dict[Term, float] | None = None  # once it is over
        self.decision: Decision | None = None
        self.outcome: Outcome | None = None
        environment.reset(start)
        self._look(Transition(0.0))
        policy = batch.player.policy
        while self.decision and not policy.pauses:
            if batch.guide and self._is_unsure(self.decision):
                self._guided += 1
                self._act(batch.guide.player.policy.advice(world, self.decision), _GUIDE)
            else:
                self._act(policy.advice(world, self.decision))

    def _is_unsure(self, decision: Decision) -> bool:
        self.selector.set_decision(decision.facts, decision.actions)
        return len(decision.actions) > 1 and self.selector.is_unsure(_PLAYER, _JUDGE)

    def step(self, action: int) -> None:
        if self.decision is None or not 0 <= action < len(self.decision.actions):
            raise IndexError("that is not one of the legal actions")
        with self._environment.running():
            self._act(action)

    def _act(self, advice: int, player: int = _PLAYER) -> None:
        assert self.decision
        actions, wanted = self.decision.actions, self._batch.record
        self.selector.set_decision(self.decision.facts, actions)
        record = wanted == "all" or (wanted == "choices" and len(actions) > 1)
        action = actions[self.selector.choose(player, SOLO, SOLO, self._steps, record, advice)]
        transition = self._environment.step(action)
        self.selector.pay(SOLO, transition.reward)
        self._steps += 1
        if self._batch.trace:
            self._trace.append(action)
        self._look(transition)

    def _look(self, transition: Transition) -> None:
        """Set the next decision, or else the outcome."""
        self.decision = None
        if transition.terminated:
            return self._finish("terminated", terminal=True)
        actions, facts = list(self._environment.legal()), self._environment.facts()
        self._size = self._size or len(facts)
        if not actions:
            return self._finish("stuck", terminal=True)
        # There is no end by a loop: an observation can come back while the environment's hidden state moves on.
        at_limit = transition.truncated or self._steps >= self._limit
        if at_limit or self._steps == self._budget:
            if self._batch.record != "none":  # the last state still has a future, which learners must count
                self.selector.set_decision(facts, actions)
                self.selector.record_state(SOLO, SOLO, self._steps)
            return self._finish("limit" if at_limit else "budget", terminal=False)
        self.decision = Decision(SOLO, SOLO, self._steps, facts, actions)

    def _finish(self, end: str, terminal: bool) -> None:
        self._paid = self.paid()
        self.selector.end_episode(terminal)
        success = self._environment.success(end)
        result = "unknown" if success is None else "win" if success else "loss" if terminal else "draw"
        self.outcome = Outcome(
            end, result, self._steps, self._paid[SOLO], size=self._size, trace=self._trace, guided=self._guided
        )

    def _facts(self) -> list[Term]:
        if self.decision:
            return self.decision.facts
        with self._environment.running(aside=True):
            return self._environment.facts()

    def paid(self) -> dict[Term, float]:
        return self._paid or self.selector.paid() or {SOLO: 0.0}

    def views(self) -> dict[Term, tuple[Term, list[Term]]]:
        return {SOLO: (SOLO, self._facts())}

    def first_view(self, team: Term) -> list[Term]:
        return self._facts()

    def render(self) -> str:
        return self._world.draw(self._environment, self._facts())

    def close(self) -> None:
        with self._environment.running(aside=True):
            self._environment.close()


def sampled_facts(environment: Environment) -> list[Term]:
    """The facts of the states in a little random play, which is the same every time."""
    chance, facts, over = random.Random(0), [], False
    with environment.running():
        environment.seed(0)
        environment.reset(0)
        for step in range(1, _SAMPLED_STEPS):
            facts += environment.facts()
            if over or not (legal := environment.legal()):
                environment.reset(step)
                over = False
            else:
                transition = environment.step(chance.choice(legal))
                over = transition.terminated or transition.truncated
    return facts

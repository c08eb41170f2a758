"""One episode taken a decision at a time, with the policy's choice and its reason at each."""

from collections.abc import Sequence
from contextlib import closing

from rrl.errors import InputError
from rrl.experience.chooser import Choice, Chooser
from rrl.experience.recording import Recording
from rrl.logic.terms import Term, spell
from rrl.policies.policy import Decision
from rrl.problem.problem import Problem
from rrl.seeds import derive_seed
from rrl.worlds.world import CALLER, Batch, Episode, Outcome, Player


class Cast:
    """Who chooses in a series of episodes: the player, its opponent, and those that the config gives a seat."""

    def __init__(self, problem: Problem, player: Player, opponent: Player | None) -> None:
        self.problem = problem
        self._sides = Chooser(problem, opponent or Player()), Chooser(problem, player)
        self.seats = {(kind, name): Chooser(problem, own) for kind, name, own in problem.seats(player)}

    def chooser(self, decision: Decision) -> Chooser:
        seats = self.seats
        seated = seats and (seats.get(("agent", _name(decision.agent))) or seats.get(("team", _name(decision.team))))
        return seated or self._sides[decision.own]


class SteppedEpisode:
    """An episode that waits at each decision. It adds its decisions to any recording."""

    def __init__(
        self,
        cast: Cast,
        seed: int,
        number: int = 0,
        recording: Recording | None = None,
        starts: tuple[Term, ...] = (),
        plan: Sequence[Term] = (),
        tells_start: bool = False,
    ) -> None:
        """A `plan` has the actions to take, whatever the players would."""
        self._cast, self._recording, self.plan = cast, recording, plan
        self._seed = derive_seed(seed, "play", number)
        seats = tuple((kind, name, CALLER) for kind, name in cast.seats)
        batch = Batch(self._seed, CALLER, CALLER, seats, record="all" if recording else "none", starts=starts)
        self.episode: Episode = cast.problem.world.reset(batch._replace(tells_starts=tells_start))

    @property
    def seat(self) -> Term:
        return self.episode.seat

    def choice(self) -> Choice:
        decision = self.episode.decision
        assert decision
        if self.plan:
            if decision.step >= len(self.plan) or self.plan[decision.step] not in decision.actions:
                raise InputError("the plan went otherwise in play, so the problem has chance; leave out --search")
            return Choice(decision.actions.index(self.plan[decision.step]))
        return self._cast.chooser(decision).choice(decision, derive_seed(self._seed, decision.step))

    def step(self, action: int) -> None:
        """Take the legal action with this index."""
        self.episode.step(action)
        if self._recording and self.episode.outcome is None:
            self._recording.note(self.episode.selector.examples)

    def close(self) -> None:
        """End the episode, however far it has got, and complete its part of the recording."""
        recording, self._recording = self._recording, None
        try:
            if recording:
                if self.episode.outcome is None:
                    self.episode.selector.end_episode(False)
                recording.add(self.episode.selector.examples)
        finally:
            self.episode.close()


def rehearsal(cast: Cast, seed: int, number: int) -> Outcome:
    """How the stepped episode of this seed and number goes, with its start."""
    with closing(SteppedEpisode(cast, seed, number, tells_start=True)) as stepped:
        while stepped.episode.outcome is None:
            stepped.step(stepped.choice().action)
        return stepped.episode.outcome


def _name(term: Term) -> str:
    """An agent or a team as a config's section writes it."""
    return term if isinstance(term, str) else spell(term)

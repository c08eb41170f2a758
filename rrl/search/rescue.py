"""`--search`: where a policy alone fails, a search from the same start."""

import time
from collections.abc import Sequence
from contextlib import closing

from rrl.errors import InputError
from rrl.logic.terms import Items, Term
from rrl.policies.policy import Decision, Policy
from rrl.problem.problem import Problem
from rrl.search.guided import GuidedSearch, not_deterministic
from rrl.seeds import derive_seed
from rrl.worlds.world import CALLER, SOLO, Batch, Outcome, State

_REASONS = {
    "time": "search ran out of time after {states:,} states (evaluation.search_seconds sets more)",
    "memory": "search reached its limit on memory after {states:,} states",
    "limit": "search shows that no plan has at most {limit:,} steps (problem.max_steps sets more)",
    "exhausted": "search shows that there is no plan, among all {states:,} states",
}


class Rescuer:
    """Searches from the starts of the episodes that one policy has lost."""

    def __init__(self, problem: Problem, policy: Policy, seed: int) -> None:
        world, simulator = problem.world, problem.world.simulator
        if simulator is None or world.has_teams or not world.has_goal:
            message = "search needs a problem in Prolog or PDDL, for one agent and with a goal; leave out --search"
            raise InputError(message, problem.config.path)
        if not simulator.is_markov:
            message = (
                "search needs all of a state in its facts, but this problem keeps more elsewhere; leave out --search"
            )
            raise InputError(message, problem.config.path)
        self._problem, self._policy, self._simulator = problem, policy, simulator
        self._seed = derive_seed(seed, "search")
        self._outcomes: dict[str, Outcome] = {}  # by start, since a problem may have only a few

    def rescued(self, start: list[Term], own: Outcome) -> Outcome:
        """The policy's own outcome if it has won or search finds nothing, and else that of the plan."""
        if own.result == "win":
            return own
        if (key := repr(start)) not in self._outcomes:
            self._outcomes[key] = self._searched(start, own)._replace(searched=True)
        known = self._outcomes[key]
        return own._replace(searched=True, search_failure=known.search_failure) if known.search_failure else known

    @staticmethod
    def account(own: Outcome, rescued: Outcome) -> str:
        """Whether search was used for one episode, and what came of it."""
        if not rescued.searched:
            return "the policy alone reaches the goal, so search is not used"
        found = rescued.search_failure or f"search found this plan of {rescued.steps:,} steps"
        return f"the policy alone fails ({own.end} after {own.steps:,} steps), and {found}"

    def _searched(self, start: list[Term], own: Outcome) -> Outcome:
        """States that differ only in the order of their facts count as one, unless that leads to no plan."""

        def scores(state: State) -> Sequence[float]:
            return self._policy.scores(self._problem, Decision(SOLO, SOLO, 0, state.facts, state.actions))

        deadline = time.monotonic() + self._problem.config.evaluation.search_seconds
        limit = self._simulator.step_limit(len(start))
        for ordered in (False, True):
            with closing(self._simulator.space(ordered=ordered)) as space:
                found = GuidedSearch(space, scores, limit, self._seed).run(start, deadline)
            if found.plan is not None and (played := self._played(start, found.plan)):
                return played
            if found.reason in ("time", "memory"):
                break
        if found.plan is not None:
            raise not_deterministic("a plan that it found went otherwise in play")
        return own._replace(search_failure=_REASONS[found.reason].format(states=found.states, limit=limit))

    def _played(self, start: list[Term], plan: list[Term]) -> Outcome | None:
        """Of a real episode, which has the rewards and checks the plan."""
        batch = Batch(self._seed, CALLER, episodes=1, starts=(Items(start),), trace=True)
        with closing(self._problem.world.reset(batch)) as episode:
            for action in plan:
                if not episode.decision or action not in episode.decision.actions:
                    return None
                episode.step(episode.decision.actions.index(action))
            return episode.outcome if episode.outcome and episode.outcome.result == "win" else None

"""Boost a sum of trees by policy gradient, distil it to single trees, and race those."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from rrl.config.sections import GradientSettings
from rrl.experience import race
from rrl.experience.cut_episodes import mean_length
from rrl.experience.decisions import Decisions, GradientRows, gradient_rows
from rrl.learners.gradient import curriculum, trim
from rrl.learners.gradient.budgeted import BudgetedLearner
from rrl.learners.gradient.critic import Critic
from rrl.learners.gradient.distil import distil
from rrl.learners.gradient.start import as_preferences, clones
from rrl.learners.gradient.state import GradientState
from rrl.learners.learner import Metrics
from rrl.logic.priority_list import is_priority_list, list_tree, rule_bodies
from rrl.logic.tree import Node, Tree
from rrl.native.choice import Strategy
from rrl.native.examples import Examples
from rrl.trees.invented import Inventions, tests_of
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import PolicyGradient
from rrl.trees.rows import all_rows
from rrl.trees.trial_trees import needed, trial
from rrl.worlds.world import Batch, Exploration, Outcome, Player

LEAST_STEPS, MOST_STEPS, EPISODES = 500_000, 3_000_000, 3000  # the default budget is for so many episodes
STUDENT_LEAVES = 32
PRACTICE_SHARE = 0.04  # of the budget, for the students' own play
POOLED_SHARE = 1 / 3  # the last rounds, whose decisions the students learn from
SHORTEST_ROUND = 200  # decisions
SAMPLE = 2000  # decisions that are enough for a rough copy of a policy
FIRST_TRIALS, TRIALS = 3, 12  # rounds that try the optional tests
SAMPLING = Exploration(Strategy.BOLTZMANN, 1.0)


class Gradient[G: GradientState](BudgetedLearner[G]):
    """Boosted policy gradient, after Kersting and Driessens's non-parametric policy gradients (2008), then
    distillation.

    The policy is π(a|s) ∝ exp Ψ(s, a), where Ψ is a sum of trees. Each round plays by π, and adds a tree that is fitted
    to the gradient of the return with respect to Ψ:

        Ψ ← Ψ + η Δ, where Δ(s, b) ≈ A(s, a) (1[b = a] - π(b|s)) for the action a that was taken, with credit A

    Single trees, the students, are then grown to imitate Ψ, and the one that plays best in a race is the result.
    """

    STATE: ClassVar[type[GradientState]] = GradientState
    READS = frozenset({"problem", "parameters", "teams", "gradient", "learning.credit_decay"}) | {
        f"induction.{key}" for key in ("max_depth", "max_leaves", "min_leaf", "min_split", "lookahead", "max_constants")
    }

    def default_steps(self) -> int:
        return self.config.gradient.steps or self.affordable(self.steps_for(self.random_episodes()))

    def random_episodes(self) -> list[Outcome]:
        batch = Batch(0, episodes=6, most_decisions=20_000, training=True)
        return self.problem.world.play(self.problem.breadth.shortened(batch)).outcomes

    @staticmethod
    def steps_for(sample: Sequence[Outcome]) -> int:
        length = sum(outcome.steps for outcome in sample) / len(sample)
        return int(min(max(round(EPISODES * length, -5), LEAST_STEPS), MOST_STEPS))

    def first_state(self) -> G:
        world, self.rivals = self.problem.world, self.opponents()
        graded = self.config.gradient.curriculum and world.has_goal and not world.has_teams
        return cast(G, self.STATE(sizes=world.start_sizes(self.seed) if graded else []))

    @property
    def settings(self) -> GradientSettings:
        return self.config.gradient

    @property
    def boosting_budget(self) -> int:
        return max(int((self.budget - self.state.earlier) * (1 - self.settings.race_share - PRACTICE_SHARE)), 1)

    @property
    def rounds(self) -> int:
        """There are more than the settings ask for if a round's examples would not fit in memory."""
        budget = self.boosting_budget
        fewest = math.ceil(budget / self.problem.breadth.storable(budget))
        return max(min(self.settings.rounds, budget // SHORTEST_ROUND), fewest)

    @property
    def pool_size(self) -> int:
        """The decisions that boosting adds to the pool. The students add as many."""
        wanted = self.settings.pool
        return wanted if self.config.is_set("gradient.pool") else self.problem.breadth.storable(2 * wanted) // 2

    @property
    def student_count(self) -> int:
        return self.settings.students

    @property
    def student_leaves(self) -> int:
        return STUDENT_LEAVES

    def advance(self) -> Metrics:
        state = self.state
        if state.boosted < self.rounds:
            return self.boost()
        if len(state.students) < self.student_count:
            return self.teach()
        return self.run_heat()

    def policy(self) -> Tree:
        return self.state.entrants[0].tree.simplified()

    def best_so_far(self) -> Tree | None:
        return self.state.leader or self.state.incumbent

    def teacher(self) -> Player | None:
        return Player.of(*self.state.trees) if self.state.trees else None

    def start_from(self, policy: Tree | Player | Examples) -> None:
        if not isinstance(policy, Tree):
            shown = policy if isinstance(policy, Examples) else self.practise(policy, 5 * SAMPLE, "script")
            policy = self.race(clones(self.tree_learner, shown), (self.steps - self.state.decisions) // 20)
        self.state.incumbent = policy.simplified()
        self.warm_up()
        self.state.earlier = self.state.decisions

    def extend(self, steps: int) -> None:
        finished, state = self.policy(), self.state
        super().extend(steps)
        state.boosted, state.students, state.entrants, state.leader = 0, [], [], None
        state.incumbent = finished

    def warm_up(self) -> None:
        """Begin the sum of trees with the incumbent."""
        assert self.state.incumbent
        examples = self.practise(Player.of(self.state.incumbent), SAMPLE, "warm up")
        self.state.trees = [as_preferences(self.state.incumbent, self.problem.predictor, examples)]

    def boost(self) -> Metrics:
        state, settings = self.state, self.settings
        quota = max((state.earlier + self.boosting_budget - state.decisions) // (self.rounds - state.boosted), 0)
        max_size = state.sizes[min(state.admitted, len(state.sizes)) - 1] if state.admitted < len(state.sizes) else None
        player = Player.of(*state.trees, exploration=SAMPLING)
        outcomes, examples = self.play(player, list(self.rivals.values()), quota, max_size=max_size)
        metrics = self.measure(outcomes)
        if (numbers := self.problem.widest_bias.critic) and len(examples):
            critic = Critic(self.problem.language, numbers, examples, self.config.learning.credit_decay)
            weights, state.critic = critic.fit(state.critic)
            examples.set_column("credit", critic.advantages(weights))
        if len(examples) and (rows := gradient_rows(examples, settings.entropy)).gradients.any():
            self.admit_needed_tests(examples, rows)
            state.trees.append(self.gradient_tree(examples, rows))
        state.boosted += 1
        if state.sizes:
            state.admitted = curriculum.admitted_after(
                state.admitted, state.sizes, outcomes[0], state.boosted / self.rounds
            )
        if state.boosted.bit_count() == 1 and state.boosted < self.rounds and state.trees and len(examples):
            sample = examples.take(range(0, len(examples), len(examples) // SAMPLE + 1))
            self.lead_with(self.distilled(state.trees, sample)[-1])
        pooled_rounds = max(round(self.rounds * POOLED_SHARE), 1)
        if state.boosted > self.rounds - pooled_rounds:
            self.add_to_pool(examples, self.pool_size // pooled_rounds + 1)
        return {"phase": "boost", **metrics, "trees": len(state.trees), **({"max_size": max_size} if max_size else {})}

    def gradient_tree(self, examples: Examples, rows: GradientRows) -> Tree:
        tree_learner = replace(self.inventive_learner, settings=replace(self.config.induction, max_leaves=None))
        language, counts_rows = tree_learner.language, tree_learner.fewest_to_split(len(rows.rows)) > 2
        if not counts_rows and all(map(language.compiler.is_repeatable, language.bias.literals())):
            rows = rows.merged(examples)
        objective = PolicyGradient(rows.gradients, rows.curvatures, self.settings.step_size, tree_learner.settings)
        return tree_learner.grow(examples, rows.rows, objective, self.settings.tree_leaves)

    @cached_property
    def inventions(self) -> Inventions:
        language = self.problem.language
        return Inventions(language, self.problem.widest_bias, with_thresholds=language.bias.invents)

    @property
    def inventive_learner(self) -> TreeLearner:
        """With the optional tests that are needed, and those of the policy that the run went on from."""
        keys = [*self.state.needed, *tests_of(filter(None, [self.state.incumbent]))]
        return replace(self.tree_learner, language=self.inventions.admitting(keys))

    def admit_needed_tests(self, examples: Examples, rows: GradientRows) -> None:
        """In the first rounds, and then now and again."""
        state = self.state
        if self.inventions and (state.boosted < FIRST_TRIALS or state.boosted % max(self.rounds // TRIALS, 1) == 0):
            state.evidence = trial(self.inventions, self.tree_learner, examples, *rows, state.evidence)
            state.needed = list(dict.fromkeys([*state.needed, *needed(state.evidence)]))

    def lead_with(self, tree: Tree) -> None:
        """Make it the best policy so far. Where there is an incumbent, it must earn that in a short race."""
        state, tree = self.state, tree.simplified()
        if best := state.incumbent and self.best_so_far():
            tree = self.race(
                [best, tree], min(self.budget - state.earlier, 100 * (self.budget - state.decisions)) // 100
            )
        state.leader = tree

    def measure(self, outcomes: list[list[Outcome]]) -> Metrics:
        """The figures against the last opponent, self-play being the least telling."""
        everything = [outcome for group in outcomes for outcome in group]
        self.state.dead_ends |= any(outcome.end in ("failure", "stuck") for outcome in everything)
        if everything:
            self.state.episode_length = sum(outcome.steps for outcome in everything) / len(everything)
        named = zip(self.rivals.values(), outcomes, strict=False)
        return [self.account(group) for _, group in sorted(named, key=lambda pair: pair[0] is not None)][-1]

    def add_to_pool(self, examples: Examples, count: int) -> None:
        if len(examples):
            choices = np.flatnonzero(Decisions(examples).has_choice).tolist()
            drawn = random.Random(self.seed_for("pool")).sample(choices, min(count, len(choices)))
            self.state.pool.extend(examples.take(sorted(drawn)))

    def distilled(self, teacher: Sequence[Tree], pool: Examples, leaves: int | None = None) -> list[Tree]:
        """A tree that imitates a sum of trees, at every size."""
        scores = np.asarray(self.problem.predictor.values(teacher, pool, all_rows(pool)))
        return list(distil(self.inventive_learner, pool, scores, leaves or self.student_leaves))

    def student(self, number: int) -> list[Tree]:
        """That student at each of its sizes, smallest first. Each imitates a later stage of the sum."""
        position, trees = (number + 1) / self.settings.students, self.state.trees
        return self.distilled(trees[: max(round(len(trees) * (0.3 + 0.7 * position)), 1)], self.state.pool)

    def teach(self) -> Metrics:
        state, count = self.state, self.student_count
        sizes = [Tree(self.problem.language.bias.root, (Node(0.0),))]
        if state.trees and len(state.pool):
            sizes = self.student(len(state.students))
        state.students.append(sizes)
        # The states that its own mistakes lead to teach the next student.
        quota = int((self.budget - state.earlier) * PRACTICE_SHARE / count)
        _, examples, metrics = self.try_out(Player.of(sizes[-1]), quota, patience=self.patience())
        self.add_to_pool(examples, self.pool_size // count + 1)
        if len(state.students) == count:
            affordable = (self.budget - state.decisions) / max(state.episode_length, 1)
            state.entrants = race.entrants(state.students, affordable)
            state.pool, state.students = Examples(), [[] for _ in state.students]
        return {"phase": "distil", **metrics, "leaves": sizes[-1].leaves}

    def finish(self) -> Metrics:
        state = self.state

        def play(tree: Tree, episodes: int) -> list[Outcome]:
            left = self.budget - state.decisions
            batch = self.batch(Player.of(tree), None, "trim")._replace(episodes=episodes, patience=self.patience())
            outcomes = self.problem.world.play(batch._replace(most_decisions=left)).outcomes if left > 0 else []
            self.account(outcomes)
            return outcomes

        affordable = self.budget - state.decisions > 3 * trim.CONFIRMING * state.episode_length
        if affordable and self.steps_count():
            smaller = trim.trimmed(self.policy(), play)
            if is_priority_list(self.policy()):
                smaller = list_tree(smaller.root, rule_bodies(smaller)[:-1])
            state.entrants = [race.RacedTree(smaller)]
        state.entrants, state.finished = [race.RacedTree(self.final(self.policy()))], True
        return {"phase": "race", "leaves": self.policy().leaves}

    def final(self, winner: Tree) -> Tree:
        """The run's policy, given the winner among the students."""
        incumbent = self.state.incumbent
        return self.race(self.finalists(incumbent, winner), self.steps - self.state.decisions) if incumbent else winner

    def finalists(self, incumbent: Tree, winner: Tree) -> list[Tree]:
        """The one that a tie goes to is first."""
        return [incumbent, winner]

    def run_heat(self) -> Metrics:
        state, rivals = self.state, self.named_rivals()
        left, count = self.budget - state.decisions, len(state.entrants) * len(rivals)
        fair = left // race.heats_left(len(state.entrants)) // count
        if len(state.entrants) == 1 or fair < 1:
            return self.finish()
        teams, hurry = self.problem.world.has_teams, self.steps_count()
        if hurry and race.is_dead_heat(state.entrants):
            fair = max(fair // 2, 1)  # the rest is better spent on trimming the winner
        episodes = max(round(fair / max(state.episode_length, 1) / 2), 1) * 2
        most = min(3 * fair, left // count)
        players = [Player.of(entrant.tree) for entrant in state.entrants]
        results = self.workers.play(
            self.batch(player, rival, "race", index)._replace(
                episodes=episodes, most_decisions=most, patience=self.patience()
            )
            for player in players
            for index, rival in enumerate(rivals)
        )
        outcomes = [[outcome for _ in rivals for outcome in next(results).outcomes] for _ in players]
        raced = [entrant.after(own, teams, hurry) for entrant, own in zip(state.entrants, outcomes, strict=True)]
        metrics = {entrant.tree: self.account(own) for entrant, own in zip(raced, outcomes, strict=True)}
        state.entrants = race.survivors(raced)
        lengths = {entrant.tree: mean_length(own) for entrant, own in zip(raced, outcomes, strict=True)}
        state.episode_length = sum(lengths[entrant.tree] for entrant in state.entrants) / len(state.entrants)
        self.lead_with(state.entrants[0].tree)
        return {"phase": "race", **metrics[state.entrants[0].tree], "leaves": state.entrants[0].tree.leaves}

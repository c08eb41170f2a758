"""What every world must do, and what its simulator must say of it."""

import random
from contextlib import closing
from pathlib import Path

import pytest

from rrl.logic.tree import Node, Tree
from rrl.native.packing import pack
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, SOLO, Batch, Guide, Player

# One agent with and without chance, two teams, an imported domain, and an environment.
CONFIGS = ["blocks", "delivery", "tictactoe", "risk-africa", "garden", "blackjack", "acrobot"]
CONFIGS += map(str, sorted(Path(__file__).parent.glob("*.cfg")))


@pytest.fixture(scope="module", params=CONFIGS)
def world(request):
    return Problem.load(request.param, {"problem.max_steps": 12}).world


def test_a_seed_repeats_whatever_was_played_in_between(world):
    batch = Batch(1, episodes=20, record="all", trace=True)
    first, other, again = (world.play(one) for one in (batch, batch._replace(seed=2), batch))
    assert first.outcomes == again.outcomes != other.outcomes
    assert pack(first.examples)[2:4] == pack(again.examples)[2:4]


def test_an_outcome_accounts_for_its_episode(world):
    outcomes, examples = world.play(Batch(0, episodes=6, record="all", trace=True))
    assert len(outcomes) == examples.episodes == 6
    assert all(outcome.steps == len(outcome.trace) <= 12 for outcome in outcomes)
    assert all(outcome.steps == 12 for outcome in outcomes if outcome.end == "limit")
    if not world.has_teams:
        assert len(examples) - examples.observations == sum(outcome.steps for outcome in outcomes)
        assert sum(examples.column("reward")) == pytest.approx(sum(outcome.total_reward for outcome in outcomes))


@pytest.mark.parametrize("most", [1, 7, 30])
def test_a_budget_is_never_passed_and_only_the_last_episode_is_cut_by_it(world, most):
    outcomes = world.play(Batch(0, most_decisions=most, training=True)).outcomes
    assert sum(max(outcome.steps, 1) for outcome in outcomes) == most
    assert "budget" not in [outcome.end for outcome in outcomes[:-1]]


def test_an_episode_waits_for_its_caller_while_others_are_played(world):
    def seen(disturb):
        chance = random.Random(0)
        with closing(world.reset(Batch(3, CALLER, CALLER))) as episode:
            while decision := episode.decision:
                with pytest.raises(IndexError):
                    episode.step(len(decision.actions))
                if disturb:
                    world.play(Batch(0, episodes=1)), episode.render()
                yield decision
                episode.step(chance.randrange(len(decision.actions)))
            assert episode.paid()[episode.seat] == episode.outcome.total_reward
            yield episode.outcome

    assert list(seen(False)) == list(seen(True))


def test_an_episode_can_follow_another(world):
    def series():
        episode = None
        for seed in range(4):
            episode = world.reset(Batch(seed, CALLER, CALLER), episode)
            yield episode.decision
            if episode.decision:
                assert episode.first_view(episode.decision.team) in [view for _, view in episode.views().values()]
                episode.step(0)
        episode.close()

    assert list(series()) == list(series())


def test_a_guide_makes_every_choice_for_a_tree_that_values_all_alike(world):
    batch = Batch(0, Player.of(Tree((), (Node(0.0, 100),))), episodes=2, record="choices", guide=Guide(Player(), 1))
    outcomes, examples = world.play(batch)
    assert sum(outcome.guided for outcome in outcomes) == len(examples) - examples.observations > 0


def test_only_a_prolog_world_has_a_simulator(world):
    assert (world.simulator is not None) == world.has_goal


@pytest.mark.parametrize("config", ["blocks", "garden", "grid"])
def test_a_sampled_step_agrees_with_episodes(config):
    world, chance = Problem.load(config, {"problem.max_steps": 40}).world, random.Random(0)
    for seed in range(4):
        with closing(world.reset(Batch(seed, CALLER))) as episode:
            state, total = world.simulator.state(episode.decision.facts), 0.0
            while decision := episode.decision:
                assert (state.facts, state.actions, state.ending) == (decision.facts, decision.actions, None)
                world.simulator.sample(state, 0)  # asking about another action changes nothing
                action = chance.randrange(len(state.actions))
                state, reward = world.simulator.sample(state, action)
                total += reward
                episode.step(action)
            assert total == pytest.approx(episode.paid()[SOLO])
            assert (state.ending.end if state.ending else "limit") == episode.outcome.end


@pytest.mark.parametrize("config", ["blocks-3", "grid", "tictactoe", "risk-africa"])
def test_a_state_space_holds_every_episode(config):
    """Risk has dice, modes and agents that change sides, so several states of the space may fit what an agent sees."""
    world, chance = Problem.load(config, {"problem.max_steps": 60}).world, random.Random(0)
    with closing(world.simulator.space()) as space, closing(world.reset(Batch(3, CALLER))) as episode:
        possible = {state for state, _ in space.draw_starts(3, 1 if config == "risk-africa" else 200)}
        while decision := episode.decision:
            seen = sorted(map(repr, decision.facts)), decision.actions
            fitting = [
                n for n in possible if (sorted(map(repr, space.states[n].facts)), space.states[n].actions) == seen
            ]
            assert fitting
            action = chance.randrange(len(decision.actions))
            outcomes = [by_action[action] for by_action in space.successors(fitting, 10**6)]
            assert [sum(one.chance for one in own) for own in outcomes] == pytest.approx([1] * len(outcomes))
            possible = {one.state for own in outcomes for one in own}
            episode.step(action)
        ends = {space.states[state].ending.end for state in possible if space.states[state].ending}
        assert episode.outcome.end in {*ends, "limit"}

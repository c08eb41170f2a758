"""The solver of Bellman's equation, against linear algebra and closed forms."""

from itertools import product

import numpy as np
import pytest

from rrl.native.bellman import ENDLESS_STEPS, action_values


def solve(transitions: list[tuple[int, int, float, int]], discount: float) -> np.ndarray:
    """Q by state and action, from transitions (state, action, reward, successor). Every state has every action."""
    states, actions, rewards, successors = map(np.array, zip(*transitions, strict=True))
    width = actions.max() + 1
    owners, pairs = np.arange(states.max() + 1).repeat(width), states * width + actions
    q = action_values(np.int32(owners), np.int32(pairs), np.float64(rewards), np.int32(successors), discount)
    return np.reshape(q, (-1, width))


@pytest.mark.parametrize("discount", [0, 0.9, 0.999, 0.999999])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-12, 0), (1e9, 0), (1, 1e9)])
def test_random_problems_get_the_values_of_their_best_policy(discount: float, scale: float, offset: float) -> None:
    for seed in range(25):
        random, size, outcomes = np.random.default_rng(seed), 5, 1 + seed % 3
        rewards = random.integers(-2, 3, (size, 2, outcomes)) * scale + offset
        successors = random.integers(-(seed % 2), size, (size, 2, outcomes))
        chances, means = (successors[..., None] == np.arange(size)).mean(axis=2), rewards.mean(axis=2)
        policies = [(np.arange(size), np.array(policy)) for policy in product((0, 1), repeat=size)]
        best = np.max([np.linalg.solve(np.eye(size) - discount * chances[at], means[at]) for at in policies], axis=0)
        q = solve([(*at[:2], rewards[at], successors[at]) for at in np.ndindex(rewards.shape)], discount)
        assert q == pytest.approx(means + discount * chances @ best, rel=1e-8, abs=1e-8 * scale)


@pytest.mark.parametrize("discount", [0.999, 1])
def test_a_long_corridor_with_step_costs(discount: float) -> None:
    length = 25_000
    q = solve([(at, way, -1, min(at + 2 * way, length) - 1) for at in range(length) for way in (0, 1)], discount)
    assert q[:, 0] == pytest.approx(-np.cumsum(discount ** np.arange(length)), rel=1e-10)


def test_a_distant_reward_keeps_its_precision() -> None:
    q = solve([(at, 0, at == 0, at - 1) for at in range(2000)], 0.9)
    assert q[:, 0] == pytest.approx(0.9 ** np.arange(2000), rel=1e-10, abs=0)


def test_a_random_walk_without_a_discount_takes_its_known_time() -> None:
    q = solve([(at, 0, -1, to if to < 99 else -1) for at in range(99) for to in (at - 1, at + 1)], 1)
    assert q[:, 0] == pytest.approx([-at * (100 - at) for at in range(1, 100)], rel=1e-9)


@pytest.mark.parametrize(("reward", "value"), [(1, ENDLESS_STEPS), (0, 0), (-1, -1e7)])
def test_without_a_discount_a_loop_is_left_only_if_it_costs(reward: float, value: float) -> None:
    q = solve([(at, way, [reward, -1e7][way], [1 - at, -1][way]) for at in (0, 1) for way in (0, 1)], 1)
    assert q.max(axis=1) == pytest.approx([value, value], rel=1e-5)

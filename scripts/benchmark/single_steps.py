"""What a decision costs when it is taken one at a time, against `evaluate` on the same problem and policy.

These are timed inside this process, since start-up would outweigh them.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

import rrl
from rrl import api
from rrl.adapters import Agent
from rrl.adapters.multi_agent import TeamsEnv
from rrl.adapters.single_agent import ProblemEnv
from rrl.cli.screen import open_screen
from rrl.logic.terms import spell
from rrl.worlds.world import Batch, Guide, Player

type Work = Callable[[], int]  # returns how many decisions it made

_SURVEY = 2000


def seconds_each(work: Work) -> float:
    started = time.process_time()
    decisions = work()
    return (time.process_time() - started) / decisions


def evaluating(policy: rrl.Policy, episodes: int) -> Work:
    # Self-play, as in the other rows, so that the policy makes every decision.
    opponent = policy if policy.problem.has_teams else None
    return lambda: round(
        episodes * rrl.evaluate(policy.problem, policy, opponent=opponent, episodes=episodes)["mean_steps"]
    )


def playing(policy: rrl.Policy, episodes: int, pictures: bool) -> Work:
    """As `rrl play --speed 0` into a pipe."""
    problem = policy.problem

    def work() -> int:
        steps, series = 0, api.stepped_episodes(problem, policy, policy if problem.has_teams else None, None, 0)
        with open(os.devnull, "w") as sink, redirect_stdout(sink), closing(series):
            screen = open_screen(problem, 0, human=False)
            for stepped in islice(series, episodes):
                if not pictures:
                    stepped.episode.render = str
                screen.run(stepped)
                steps += stepped.episode.outcome.steps
        return steps

    return work


def gymnasium_steps(env: ProblemEnv, act: Callable[[Any, Any], int], episodes: int) -> int:
    steps = 0
    for number in range(episodes):
        (observation, info), over = env.reset(seed=None if number else 0), False
        while not over:
            observation, _, terminated, truncated, info = env.step(act(observation, info))
            over = terminated or truncated
        steps += env._episodes.episode.outcome.steps  # an opponent's too
    return steps


def pettingzoo_steps(env: TeamsEnv, act: Callable[[Any, Any], int], episodes: int) -> int:
    steps = 0
    for number in range(episodes):
        env.reset(seed=None if number else 0)
        for _ in env.agent_iter():
            observation, _, terminated, truncated, info = env.last()
            env.step(None if terminated or truncated else act(observation, info))
            steps += not (terminated or truncated)
    return steps


def rows(policy: rrl.Policy, episodes: int) -> Iterator[tuple[str, Work]]:
    problem, agent = policy.problem, Agent(policy.problem, policy.tree)
    yield "`play`", playing(policy, episodes, pictures=True)
    yield "`play`, less the problem's own `render`", playing(policy, episodes, pictures=False)

    # The wrappers replay the policy's actions, so that they are timed on its episodes but without it.
    seen, taken = [], []

    def noting(observation: Any, info: Any) -> int:
        seen.append((info["facts"], [action for _, action in info["legal_actions"]]))
        taken.append(agent(observation, info))
        return taken[-1]

    def replaying(steps: Callable[..., int], env: object) -> Work:
        taken.clear()
        steps(env, noting, episodes)
        actions = taken[:]

        def work() -> int:
            rest = iter(actions)
            return steps(env, lambda *_: next(rest), episodes)

        return work

    opponent = policy.tree if problem.has_teams else None
    yield "A step of the Gymnasium wrapper", replaying(gymnasium_steps, ProblemEnv(problem, opponent, survey=_SURVEY))
    yield "A step of the PettingZoo wrapper", replaying(pettingzoo_steps, TeamsEnv(problem, _SURVEY))
    states = seen[-len(taken) :]
    yield "`agent.choose`", lambda: len([agent.choose(*state) for state in states])
    texts = [[list(map(spell, terms)) for terms in state] for state in states]
    yield "`policy.values`, from text", lambda: len([policy.values(*state) for state in texts])
    player = Player.of(policy.tree)
    asking = Batch(0, player, episodes=episodes, record="all", guide=Guide(player, experience=10**9))
    yield "`guidance.mode = ask`, always asking", lambda: sum(one.steps for one in problem.world.play(asking).outcomes)


def against_evaluate(file: Path, settings: dict[str, object], episodes: int) -> Iterator[tuple[str, float, float]]:
    """Each measure, with its seconds a decision and those of `evaluate`: the best of three turns each."""
    policy = rrl.load_policy(file, settings=settings)
    for measure, work in rows(policy, episodes):
        turns = [(seconds_each(work), seconds_each(evaluating(policy, 4 * episodes))) for _ in range(3)]
        yield measure, *map(min, zip(*turns, strict=True))

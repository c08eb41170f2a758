"""Shows a match in the terminal, and takes a person's moves."""

import shutil
import sys
import time

import click

from rrl.learning.matches import Match, Opinion
from rrl.logic.naming import Namer
from rrl.logic.terms import spell
from rrl.report.tree_text import rule_text
from rrl.worlds.problem import Problem
from rrl.worlds.world import Decision

SOLO_SPEED, TEAM_SPEED = 4.0, 20.0
_SHOWN_ACTIONS = 5
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_ENDINGS = {
    "goal": "the goal",
    "failure": "a failure",
    "stuck": "no legal action",
    "limit": "the limit",
    "loop": "a loop",
}


class Screen:
    def __init__(self, problem: Problem, speed: float | None, animate: bool) -> None:
        self._teams, self._namer, self._animate = problem.world.has_teams, Namer(problem.language.bias), animate
        usual = (TEAM_SPEED if self._teams else SOLO_SPEED) if animate else 0
        self._speed = usual if speed is None else speed

    def run(self, match: Match, human: bool) -> bool:
        """Play to the end. False if the person quit."""
        if self._animate:
            click.clear()
        while decision := match.episode.decision:
            opinion = match.opinion()
            action = opinion.action
            if len(decision.actions) > 1 or not self._teams:
                if human and decision.own:
                    if (answer := self._ask(match, decision, opinion)) is None:
                        return False
                    action = answer
                elif human:
                    click.echo(f"{self._who(decision)}{spell(decision.actions[action])}")
                else:
                    self._frame([match.episode.render().rstrip("\n"), *self._explain(decision, opinion)])
                    time.sleep(1 / self._speed if self._speed else 0)
            match.episode.step(action)
        outcome = match.episode.outcome
        assert outcome
        verdict = f"{outcome.result} for {spell(match.seat)}" if self._teams else f"ended by {_ENDINGS[outcome.end]}"
        score = "" if outcome.score is None else f", score {outcome.score:g}"
        summary = f"{verdict} after {outcome.steps:,} steps, return {outcome.total_reward:g}{score}"
        self._frame([match.episode.render().rstrip("\n"), summary])
        return True

    def _who(self, decision: Decision) -> str:
        who = f"{spell(decision.agent)} ({spell(decision.team)}) " if self._teams else ""
        return f"step {decision.step + 1}: {who}"

    def _explain(self, decision: Decision, opinion: Opinion) -> list[str]:
        lines = [click.style(f"{self._who(decision)}{spell(decision.actions[opinion.action])}", bold=True)]
        if opinion.tree is None:
            return lines
        ranked = sorted(
            range(len(decision.actions)), key=lambda index: (index != opinion.action, -opinion.values[index])
        )
        lines.append(f"  rule: {rule_text(opinion.tree, opinion.leaf, self._namer)}")
        lines += [
            f"  {opinion.values[index]:>9.4g}  {spell(decision.actions[index])}" for index in ranked[:_SHOWN_ACTIONS]
        ]
        return lines + [f"  and {len(ranked) - _SHOWN_ACTIONS} more"] * (len(ranked) > _SHOWN_ACTIONS)

    def _frame(self, parts: list[str]) -> None:
        lines = "\n".join(parts).split("\n")
        if self._animate:
            # Drawing over the last frame does not flicker, as clearing first would.
            lines = lines[: shutil.get_terminal_size().lines - 2]
            click.echo(_HOME + "".join(f"{line}{_CLEAR_LINE}\n" for line in lines) + _CLEAR_BELOW, nl=False)
        else:
            click.echo("\n".join(lines) + "\n")

    def _ask(self, match: Match, decision: Decision, opinion: Opinion) -> int | None:
        names = [spell(action) for action in decision.actions]
        click.echo(match.episode.render())
        for index, name in enumerate(names):
            click.echo(f"{index + 1:>4}  {name}" + (f"  ({opinion.values[index]:.4g})" if opinion.tree else ""))
        answers = {name.replace(" ", ""): index for index, name in enumerate(names)}
        answers = {str(index + 1): index for index in range(len(names))} | answers
        while True:
            click.echo(f"{self._who(decision)}your action (q quits)? ", nl=False)
            line = sys.stdin.readline()
            answer = "".join(line.split()).removesuffix(".")
            if answer in answers:
                return answers[answer]
            if not line or answer.lower() in ("q", "quit"):
                click.echo()
                return None
            click.echo(f"type a number from 1 to {len(names)}, or an action such as {names[0]}")

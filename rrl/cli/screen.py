"""Shows a match: as a transcript, or in a terminal as an animation that takes keys."""

import math
import re
import sys
import textwrap
import time
from abc import ABC, abstractmethod

import click
from rich.text import Text

from rrl.authoring.explanation import RuleTexts
from rrl.cli.menu import ArrowKeys, Menu, action_lines, ask_by_line
from rrl.cli.terminal import Panel, Terminal
from rrl.experience.chooser import Choice
from rrl.experience.stepping import SteppedEpisode
from rrl.logic.terms import spell
from rrl.policies.policy import Decision
from rrl.problem.problem import Problem

USUAL_SPEED, CROWD_SPEED = 3.0, 12.0  # decisions a second; a crowd is a team of several agents
_FASTEST, _SLOWEST = 1000.0, 0.1
_BETWEEN_EPISODES = 4  # frames
_SHOWN_ACTIONS = 5
_ENDINGS = {
    "goal": "reached the goal",
    "failure": "failed",
    "stuck": "had no legal action",
    "limit": "stopped at the limit",
    "loop": "stopped in a loop",
    "terminated": "ended",
}


def open_screen(problem: Problem, speed: float | None, human: bool) -> Screen:
    animated = sys.stdout.isatty() and (sys.stdin.isatty() or not human)
    return (_Animation if animated else _Transcript)(problem, speed, human)


class Screen(ABC):
    """Shows an episode decision by decision, and asks for a person's actions. Subclasses serve a pipe or a terminal."""

    def __init__(self, problem: Problem, speed: float | None, human: bool) -> None:
        self.teams, self.speed, self.human = problem.world.has_teams, speed, human
        self._rules = RuleTexts(problem)

    @abstractmethod
    def ask(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        """The person's action, or None if they quit."""

    @abstractmethod
    def show(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        """The policy's action, or None if the person quits."""

    @abstractmethod
    def close(self, stepped: SteppedEpisode, verdict: str) -> None: ...

    def run(self, stepped: SteppedEpisode) -> bool:
        """Play to the end. False if the person quit."""
        while decision := stepped.episode.decision:
            choice = stepped.choice()
            action: int | None = choice.action
            if len(decision.actions) > 1 or not self.teams:
                action = (self.ask if self.human and decision.own else self.show)(stepped, decision, choice)
            if action is None:
                self.close(stepped, f"left after {_steps(decision.step)}")
                return False
            stepped.step(action)
        outcome = stepped.episode.outcome
        assert outcome
        verdict = f"{outcome.result} for {spell(stepped.seat)}" if outcome.teams > 1 else _ENDINGS[outcome.end]
        score = "" if outcome.score is None else f", score {outcome.score:g}"
        self.close(stepped, f"{verdict} after {_steps(outcome.steps)}, return {outcome.total_reward:g}{score}")
        return True

    def who(self, decision: Decision) -> str:
        team = f"({spell(decision.team)}) " * (decision.agent != decision.team)
        return f"step {decision.step + 1}: " + (f"{spell(decision.agent)} {team}" if self.teams else "")

    def headline(self, decision: Decision, choice: Choice) -> str:
        return self.who(decision) + spell(decision.actions[choice.action])

    def rule(self, choice: Choice) -> str:
        return f"rule: {self._rules.of(choice)}" if choice.tree else ""

    def values(self, decision: Decision, choice: Choice, rows: int) -> list[str]:
        """The best actions, from the one that is taken."""
        if choice.tree is None:
            return []
        count = len(decision.actions)
        ranked = sorted(range(count), key=choice.values.__getitem__, reverse=True)
        ranked.remove(choice.action)
        ranked.insert(0, choice.action)
        shown = min(_SHOWN_ACTIONS, count if count <= rows else max(rows - 1, 1))
        lines = action_lines(decision.actions, choice, ranked[:shown])
        return [*lines, f"{'':>11}and {count - shown} more"][: max(rows, 1)] if count > shown else lines


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"


def _wrapped(text: str, columns: int, rows: int, style: str) -> list[Text]:
    wrapper = textwrap.TextWrapper(columns, subsequent_indent="  ", max_lines=max(rows, 1), break_on_hyphens=False)
    wrapper.wordsep_simple_re = re.compile(r"(\s+|(?<=,))")  # a long test may break between its arguments
    return [Text(line, style) for line in wrapper.wrap(text)]


def _picture(stepped: SteppedEpisode) -> Text:
    """The state, with the name of the deciding member of a crowd marked."""
    picture, decision = Text.from_ansi(stepped.episode.render().rstrip("\n")), stepped.episode.decision
    if decision and decision.agent != decision.team:
        picture.highlight_regex(rf"\b{re.escape(spell(decision.agent))}\b", "black on bright_yellow")
    return picture


class _Transcript(Screen):
    def ask(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        click.echo(stepped.episode.render())
        action = ask_by_line(f"{self.who(decision)}your action", decision.actions, choice)
        if action is not None and not sys.stdin.isatty():  # nothing has echoed the line
            click.echo(spell(decision.actions[action]))
        return action

    def show(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        if self.human:
            click.echo(self.headline(decision, choice))
        else:
            reasons = filter(None, [self.rule(choice), *self.values(decision, choice, _SHOWN_ACTIONS + 1)])
            self.close(stepped, "\n  ".join([self.headline(decision, choice), *reasons]))
            if self.speed:
                time.sleep(1 / max(self.speed, _SLOWEST))
        return choice.action

    def close(self, stepped: SteppedEpisode, verdict: str) -> None:
        text = stepped.episode.render().rstrip("\n") + f"\n{verdict}\n"
        if self.human or self.speed or not text.isascii():
            click.echo(text)
        else:  # click.echo flushes each time, which takes as long as a decision
            print(click.unstyle(text))


class _Animation(Screen):
    def __init__(self, problem: Problem, speed: float | None, human: bool) -> None:
        super().__init__(problem, speed, human)
        self._terminal, self._arrows = Terminal(), ArrowKeys()
        self._frame: tuple[Text, Panel] = (Text(), lambda columns, rows: [])
        self._paused = self._has_played = False
        self._reply = ""  # the last move that was shown

    def run(self, stepped: SteppedEpisode) -> bool:
        if self.speed is None:
            teams = [team for team, _ in stepped.episode.views().values()]
            self.speed = CROWD_SPEED if len(teams) > len(set(teams)) else USUAL_SPEED
        self._reply = ""
        with self._terminal.taken():
            if self._has_played and not self._wait(_BETWEEN_EPISODES):
                return False
            self._has_played = True
            return super().run(stepped)

    def ask(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        menu, picture = Menu(decision.actions, choice, self._arrows.keys(decision.actions)), _picture(stepped)
        top = self._status(stepped, self.who(decision).rstrip(": "))
        top.append(f"   after {self._reply.partition(': ')[2]}" if self._reply else "", "dim")
        while menu.chosen is None and not menu.quit:
            self._terminal.draw(picture, lambda _, rows: [top, *menu.lines(rows - 1)], self._arrows.hint())
            menu.press(self._terminal.key(None) or "")
        return menu.chosen

    def show(self, stepped: SteppedEpisode, decision: Decision, choice: Choice) -> int | None:
        # Most of a crowd's decisions are to pass, which changes nothing on the screen.
        if self.teams and decision.actions[choice.action] == "pass" and not self._paused:
            return choice.action
        self._reply, picture = self.headline(decision, choice), _picture(stepped)

        def panel(columns: int, rows: int) -> list[Text]:
            most = max(rows - 1 - min(len(decision.actions), _SHOWN_ACTIONS + 1), rows // 2 - 1)
            rule = _wrapped(self.rule(choice), columns, most, "cyan")
            values = self.values(decision, choice, rows - 1 - len(rule))
            lines = [Text(line, "" if index else "green") for index, line in enumerate(values)]
            return [self._status(stepped, self._reply), *lines, *rule]

        self._frame = (picture, panel)
        return choice.action if self._wait(1) else None

    def close(self, stepped: SteppedEpisode, verdict: str) -> None:
        self._frame = (_picture(stepped), lambda columns, rows: _wrapped(verdict, columns, rows, "bold"))
        self._terminal.draw(*self._frame, "")

    def _status(self, stepped: SteppedEpisode, headline: str) -> Text:
        paid = stepped.episode.paid().get(stepped.seat, 0)
        return Text.assemble((headline, "bold"), f"   return {paid:g}" if paid else "")

    def _wait(self, frames: int) -> bool:
        """Show the frame for a while, and obey the keys. False if the person quits."""
        started = time.monotonic()
        while True:
            pace = f"{self.speed:.3g}/s" if self.speed else "full speed"
            keys = f"space {'resume' if self._paused else 'pause'}   n step   + - {pace}   q quit"
            self._terminal.draw(*self._frame, keys if self._terminal.has_keys else pace)
            left = started + frames / max(self.speed or math.inf, _SLOWEST) - time.monotonic()
            key = self._terminal.key(None if self._paused else max(left, 0))
            if key in ("q", "escape"):
                return False
            if key in (" ", "n"):
                self._paused = key == "n" or not self._paused
            elif key in ("+", "=", "-"):
                self.speed = min(max((self.speed or _FASTEST) * (0.5 if key == "-" else 2), _SLOWEST), _FASTEST)
            if key in (None, "n"):
                return True

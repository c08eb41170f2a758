"""A person's choice among the legal actions: by a typed line, or by keys."""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache

import click
from rich.text import Text

from rrl.digits import value_texts
from rrl.experience.chooser import Choice
from rrl.logic.terms import Term, arguments_of, name_of, spell

_ARROW_OF = {"up": "up", "down": "down", "left": "left", "right": "right"}
_ARROW_OF |= {"north": "up", "south": "down", "west": "left", "east": "right"}
_MOVES = {"up": -1, "left": -1, "shift-tab": -1, "down": 1, "right": 1, "tab": 1}


def matching(typed: str, actions: Sequence[Term]) -> list[int]:
    """The actions that the text spells, with or without their name; or else those that it begins."""
    words = _words(typed)
    forms = [(whole := _words(spell(action)), whole.partition(" ")[2] or whole) for action in actions]
    exact = [index for index, pair in enumerate(forms) if words in pair]
    return exact or [index for index, pair in enumerate(forms) if any(form.startswith(words) for form in pair)]


def _words(text: str) -> str:
    return " ".join(re.findall(r"-?\w+", text))


def action_lines(actions: Sequence[Term], choice: Choice, indices: Sequence[int]) -> list[str]:
    """Some of the actions, each after its value if the policy has values."""
    if choice.tree is None:
        return [spell(actions[index]) for index in indices]
    labels = _labels(tuple([choice.values[index] for index in indices]), choice.rules)
    return [label + spell(actions[index]) for label, index in zip(labels, indices, strict=True)]


@lru_cache(4096)  # a tree has few values
def _labels(values: tuple[float, ...], rules: int) -> list[str]:
    texts = {value: f"rule {rules - value:g}" for value in values} if rules else value_texts(values)
    return [f"{texts[value]:>9}  " for value in values]


def ask_by_line(question: str, actions: Sequence[Term], choice: Choice) -> int | None:
    """None if the person quits."""
    numbers = {str(index + 1): index for index in range(len(actions))}
    for number, line in enumerate(action_lines(actions, choice, range(len(actions))), 1):
        click.echo(f"{number:>4}  {line}")
    while True:
        click.echo(f"{question} (q quits)? ", nl=False)
        line = sys.stdin.readline()
        if line.strip() in numbers:
            return numbers[line.strip()]
        if not line or line.strip().lower() in ("q", "quit"):
            click.echo()
            return None
        if _words(line) and not line.strip().isdigit() and len(found := matching(line, actions)) == 1:
            return found[0]
        click.echo(f"type a number from 1 to {len(actions)}, or an action such as {spell(actions[0])}")


class ArrowKeys:
    """Arrow keys for actions that name a direction. One kind of action gets them plain, and another with shift."""

    def __init__(self) -> None:
        self._kinds: list[str] = []

    def keys(self, actions: Sequence[Term]) -> dict[str, int]:
        parts = [(str(name_of(one)), one[1]) if len(arguments_of(one)) == 1 else ("move", one) for one in actions]
        aimed = [(index, kind, _ARROW_OF[way]) for index, (kind, way) in enumerate(parts) if way in _ARROW_OF]
        new = sorted({kind for _, kind, _ in aimed} - set(self._kinds), key=lambda kind: (kind != "move", kind))
        self._kinds = [*self._kinds, *new][:2]
        return {"shift-" * self._kinds.index(kind) + arrow: at for at, kind, arrow in aimed if kind in self._kinds}

    def hint(self) -> str:
        bound = [f"{keys} {kind}" for keys, kind in zip(("arrows", "shift+arrows"), self._kinds, strict=False)]
        return "   ".join([*bound, "tab or type to pick" if bound else "arrows or type to pick", "enter play   q quit"])


class Menu:
    """The legal actions as a list that a person narrows by typing, moves through by keys, and chooses from."""

    def __init__(self, actions: Sequence[Term], choice: Choice, shortcuts: dict[str, int]) -> None:
        self._actions, self._choice, self._shortcuts = actions, choice, shortcuts
        self._typed, self._listed = "", list(range(len(actions)))
        self._position = choice.action if choice.advised else 0
        self.chosen: int | None = None
        self.quit = False

    def press(self, key: str) -> None:
        if key in self._shortcuts:
            self.chosen = self._shortcuts[key]
        elif key == "enter" and self._listed:
            self.chosen = self._listed[self._position]
        elif key in _MOVES and self._listed and ("tab" in key or not self._shortcuts):
            self._position = (self._position + _MOVES[key]) % len(self._listed)
        elif not self._typed and (key == "escape" or (key == "q" and not matching(key, self._actions))):
            self.quit = True
        elif key in ("backspace", "escape") or (len(key) == 1 and key.isprintable()):
            self._typed = {"backspace": self._typed[:-1], "escape": ""}.get(key, self._typed + key)
            self._listed, self._position = matching(self._typed, self._actions), 0

    def lines(self, rows: int) -> list[Text]:
        """The prompt, and as many actions around the selected one as fit."""
        room = max(rows - 1, 1)
        first = max(min(self._position - room // 2, len(self._listed) - room), 0)
        place = f"{self._position + 1} of {len(self._listed)}" if self._listed else "no such action"
        lines = [Text.assemble(f"your action: {self._typed}_  ", (place, "dim"))]
        visible = action_lines(self._actions, self._choice, self._listed[first : first + room])
        for position, line in enumerate(visible, first):
            lines.append(Text(f"> {line} ", "reverse") if position == self._position else Text(f"  {line}"))
        return lines

"""A terminal that is drawn on a frame at a time, and read a key at a time."""

import os
import re
import select
import sys
import termios
import time
import tty
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

Panel = Callable[[int, int], list[Text]]  # lines for so many columns and rows

_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
_GAP, _NARROWEST_PANEL, _LOWEST_PANEL = 3, 30, 4
_KEY = re.compile(r"\x1b[\[O][\d;]*[A-Za-z~]|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_KEY_NAMES = {
    **{f"\x1b{start}{code}": name for code, name in _ARROWS.items() for start in "[O"},
    **{f"\x1b[1;2{code}": f"shift-{name}" for code, name in _ARROWS.items()},
    **{"\n": "enter", "\r": "enter", "\t": "tab", "\x1b[Z": "shift-tab", "\x7f": "backspace", "\b": "backspace"},
    **{"\x1b": "escape", "\x04": "escape"},
}


class Terminal:
    """A full-screen terminal that reads single keys. It is always put back as it was, even after an interrupt."""

    def __init__(self) -> None:
        self.console, self.has_keys = Console(), sys.stdin.isatty()
        self._keys: deque[str] = deque()
        self._board_width = 0  # the widest so far, so that the panel keeps its place

    @contextmanager
    def taken(self) -> Iterator[None]:
        with ExitStack() as restore:
            if self.has_keys:
                restore.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, termios.tcgetattr(sys.stdin))
                tty.setcbreak(sys.stdin, termios.TCSANOW)
            restore.callback(self.console.show_cursor, True)
            self.console.show_cursor(False)
            yield

    def key(self, seconds: float | None) -> str | None:
        """A character or a key's name, or None if none is pressed in time."""
        if not self.has_keys:
            time.sleep(seconds or 0)
        elif not self._keys and select.select([sys.stdin], [], [], seconds)[0]:
            pressed = _KEY.findall(os.read(sys.stdin.fileno(), 4096).decode(errors="ignore") or "\x04")
            self._keys.extend(_KEY_NAMES.get(key, key) for key in pressed)
        return self._keys.popleft() if self._keys else None

    def draw(self, picture: Text, panel: Panel, hint: str) -> None:
        """The panel goes beside the picture if there is room, and else under it."""
        width, height = self.console.width - 1, max(self.console.height - 2, _LOWEST_PANEL + 1)
        board = list(picture.split("\n", allow_blank=True))
        left = self._board_width = max(self._board_width, *(line.cell_len for line in board))
        beside = width - left - _GAP >= _NARROWEST_PANEL
        room = height if beside else height - _LOWEST_PANEL
        if len(board) > room or left > width:
            hint = f"cut to fit: enlarge to {max(left, width) + 1}x{height + 2 + max(len(board) - room, 0)}   {hint}"
        board = board[:room]
        if beside:
            pairs = zip_longest(board, panel(width - left - _GAP, height)[:height], fillvalue=Text())
            lines = [Text.assemble(line, " " * (left + _GAP - line.cell_len), note) for line, note in pairs]
        else:
            lines = [*board, *panel(width, height - len(board))][:height]
        self._paint([*lines, *[Text()] * (height - len(lines)), Text(hint, "dim")] if hint else lines, width)

    def _paint(self, lines: Sequence[Text], width: int) -> None:
        with self.console.capture() as captured:
            self.console.print(Text("\n").join(lines), width=width, no_wrap=True, overflow="crop")
        # Drawing over the last frame does not flicker, as clearing first would.
        sys.stdout.write(_HOME + captured.get().replace("\n", f"{_CLEAR_LINE}\n") + _CLEAR_BELOW)
        sys.stdout.flush()

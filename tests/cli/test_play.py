"""`rrl play`, through pipes and in a terminal."""

import os
import re
import select
import subprocess
import sys
import termios
from contextlib import contextmanager
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from harness import CONFIG, rrl, write_files

from rrl.cli import main
from rrl.cli.menu import ArrowKeys, Menu, matching
from rrl.experience.stepping import Choice

FILES = {
    "world.cfg": CONFIG,
    "world.pl": """
initial_state([at(0)]).
pre(_, move(left)).
pre(_, move(right)).
pre(_, '[bold]rest').
delta([at(X)], A, [at(Y)]) :- ( A = move(right) -> Y is X + 1 ; A = move(left) -> Y is X - 1 ; Y = X ).
goal([at(2)]).
render([at(X)]) :- format("[red] :smile: at ~d~n", [X]).
""",
    "world.bias": "begin(tests)\naction(move(right))\nend(tests)\n",
    "right.pl": "q(0.75, 1, E) :- action_move(right, E), !.\nq(0, 1, _).\n",
}
WORLD = ("--config", "world.cfg")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, FILES)


def typed(lines, *arguments):
    result = CliRunner().invoke(main, ["play", "--human", *arguments], input=lines, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def recorded_actions():
    return re.findall(r"action\((\S+)\)\.", Path("games.txt").read_text())


class Window:
    def __init__(self, descriptor):
        self._descriptor = descriptor

    def press(self, keys):
        os.write(self._descriptor, keys.encode())

    def frame_with(self, text):
        seen = b""
        while True:
            frames = [click.unstyle(frame) for frame in re.findall(r"\x1b\[H(.*?)\x1b\[J", seen.decode(), re.DOTALL)]
            if found := [frame for frame in frames if text in frame]:
                return found[0].splitlines()
            assert select.select([self._descriptor], [], [], 60)[0], seen
            seen += os.read(self._descriptor, 1 << 16)


@contextmanager
def terminal(*arguments):
    """The command in a window of 80 by 24. It must end well, and leave the terminal as it was."""
    ours, theirs = os.openpty()
    before, environment = termios.tcgetattr(theirs), {**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    command = [sys.executable, "-m", "rrl", "play", *arguments]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        yield Window(ours)
        assert process.wait(60) == 0
        assert termios.tcgetattr(theirs) == before
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_a_transcript_has_the_values_and_the_rule():
    lines = [line.strip() for line in rrl("play", "right.pl", *WORLD).stdout.splitlines()]
    assert lines[:4] == ["[red] :smile: at 0", "step 1: move(right)", "rule: action_move(right)", "0.75  move(right)"]
    assert "reached the goal after 2 steps, return 1" in lines


def test_typed_moves_are_recorded_after_earlier_ones():
    output = typed("9\n\nmove\nright\n1\nmove( right ).\n", *WORLD, "--record", "games.txt")
    assert output.count("type a number from 1 to 3") == 3
    assert "left after 1 step" in typed("left\nq\n", *WORLD, "--record", "games.txt")
    assert recorded_actions() == ["move(right)", "'[bold]rest'", "move(right)", "move(left)"]
    assert rrl("induce", "games.txt").returncode == 0


def test_a_recording_never_replaces_another_file():
    finished = rrl("play", "random", *WORLD, "--record", "right.pl")
    assert (finished.returncode, Path("right.pl").read_text()) == (2, FILES["right.pl"])


def test_against_a_policy_only_the_persons_moves_are_recorded():
    output = typed("1\n" * 5, "random", "--config", "tictactoe", "--record", "games.txt")
    assert re.search(r"(win|draw|loss) for [ox] after", output)
    assert len(recorded_actions()) == output.count("your action") >= 2


def test_keys_steer_and_pick_in_a_terminal():
    with terminal(*WORLD, "--human", "--record", "games.txt") as window:
        frame = window.frame_with("your action")
        assert frame[0].startswith("[red] :smile: at 0")
        assert "'[bold]rest'" in frame[2]
        window.press("\x1b[Cbold\n\x1b[C")
        window.frame_with("reached the goal after 3 steps")
    assert recorded_actions() == ["move(right)", "'[bold]rest'", "move(right)"]


def test_tall_tetris_fits_a_small_window_and_steps_by_key():
    with terminal("dellacherie", "--config", "tetris-20", "--speed", "0.1") as window:
        frame = window.frame_with("step 1:")
        assert len(frame) < 24
        assert max(map(len, frame)) < 80
        assert "Lines 0" in frame[20]
        window.press("n")
        assert "space resume" in window.frame_with("step 2:")[-1]
        window.press("q")
        window.frame_with("left after 1 step")


@pytest.mark.parametrize(("text", "found"), [("0 1", [0]), ("drop(0,10)", [1]), ("0", [0, 1]), ("p", [2]), ("x", [])])
def test_matching(text, found):
    assert matching(text, [("drop", 0, 1), ("drop", 0, 10), "pass"]) == found


def test_plain_arrows_move_and_shifted_ones_do_the_rest():
    steering = ArrowKeys()
    assert steering.keys([("fire", "up"), ("move", "west"), "wait"]) == {"shift-up": 0, "left": 1}
    assert steering.keys([("fire", "up")]) == {"shift-up": 0}


def test_q_is_typed_where_an_action_begins_with_it():
    menu = Menu([("go", "oslo"), ("go", "quito")], Choice(0), {})
    for key in ("q", "enter"):
        menu.press(key)
    assert (menu.quit, menu.chosen) == (False, 1)

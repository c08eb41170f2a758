"""Each fault ends in a clear message or in recovery, with nothing lost and no process left."""

import os
import pty
import resource
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from gate import Gate, finish, gated_config, is_gone, started, wait_until
from harness import CONFIG, rrl, rrl_process, write_files

GENERATE = ("generate", "--episodes", 200)
TRAIN = ("train", "--steps", 3000, "--set", "gradient.rounds=3", "--set", "gradient.students=2", "--out", "run")
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return gated_config(tmp_path, "blocks")


def drafts():
    return list(Path().rglob("*.tmp"))


@pytest.mark.parametrize(("deaths", "remedy"), [(1, "starting another"), (3, "going on without it")])
def test_killed_workers_lose_nothing(tmp_path, config, deaths, remedy):
    gate, seen = Gate(tmp_path), set()
    rrl(*GENERATE, "--config", config, "--jobs", 1, "-o", "expected.txt")
    with gate.start(*GENERATE, "--config", config, "--jobs", 2) as command:
        assert command.stderr.readline().startswith("problem: ")
        for death in range(deaths):
            [worker] = gate.wait_for(2 + death, command) - seen - {command.pid}
            seen.add(worker)
            os.kill(worker, signal.SIGKILL)
            warning = command.stderr.readline()
        gate.open()
        assert finish(command).returncode == 0
    assert warning == f"rrl: warning: a worker process died (signal 9); nothing is lost, {remedy}\n"
    assert Path("examples.txt").read_bytes() == Path("expected.txt").read_bytes()
    assert all(map(is_gone, gate.held()))


def test_busy_workers_follow_a_killed_parent(tmp_path, config):
    gate = Gate(tmp_path)
    with gate.start(*GENERATE, "--config", config, "--jobs", 3) as command:
        players = gate.wait_for(3, command)
        command.kill()
        assert "Traceback" not in finish(command).stderr
    wait_until(lambda: all(map(is_gone, players)))


@pytest.mark.parametrize("arguments", [GENERATE, ("evaluate", "random"), TRAIN], ids=lambda arguments: arguments[0])
@pytest.mark.parametrize("stuck", [False, True], ids=["playing", "stuck"])
def test_ctrl_c_during_episodes(tmp_path, config, arguments, stuck):
    gate = Gate(tmp_path)
    Path("examples.txt").write_text("earlier")
    with gate.start(*arguments, "--config", config, "--jobs", 2) as command:
        players = gate.wait_for(2, command)
        os.killpg(command.pid, signal.SIGINT)
        if not stuck:
            gate.open()
        ended = finish(command)
    assert (ended.returncode, ended.stdout, ended.stderr.splitlines()[-1]) == (130, "", "rrl: interrupted")
    assert "Traceback" not in ended.stderr and "warning" not in ended.stderr
    assert Path("examples.txt").read_text() == "earlier" and not drafts()
    wait_until(lambda: all(map(is_gone, players)))


def test_ctrl_c_while_the_knowledge_base_loads(tmp_path):
    endless = ":- format(user_error, 'loading~n', []), repeat, sleep(1), fail.\n"
    write_files(tmp_path, {"world.cfg": CONFIG, "world.bias": "", "world.pl": endless})
    with started("-m", "rrl", "generate", "--config", "world.cfg", cwd=tmp_path) as command:
        assert command.stderr.readline() == "loading\n"
        command.send_signal(signal.SIGINT)
        assert finish(command) == (130, "", "rrl: interrupted\n")


def test_ctrl_c_while_a_tree_grows(tmp_path):
    files = {
        "world.cfg": CONFIG,
        "world.bias": "begin(types).\nend(types).\nbegin(tests).\nslow.\nend(tests).\n",
        "world.pl": "slow(_) :- format(user_error, 'testing~n', []), repeat, sleep(1), fail.\n",
        "examples.txt": "".join(
            f"begin(model({n})). qvalue({n}). action(go). at({n}). end(model({n})).\n" for n in range(50)
        ),
        "policy.pl": "earlier",
    }
    write_files(tmp_path, files)
    with started("-m", "rrl", "induce", "--config", "world.cfg", cwd=tmp_path) as command:
        assert "testing\n" in iter(command.stderr.readline, "")
        command.send_signal(signal.SIGINT)
        assert finish(command) == (130, "", "rrl: interrupted\n")
    assert (tmp_path / "policy.pl").read_text() == "earlier"


def test_ctrl_c_at_the_prompt_keeps_the_recording(config):
    with started(
        "-m", "rrl", "play", "--human", "--config", config, "--set", "parameters.blocks=30", "--record", "mine.txt"
    ) as command:
        command.stdin.write("1\n")
        command.stdin.flush()
        shown = ""
        while "step 2:" not in shown:  # the second prompt, so the first move has been made
            shown += command.stdout.read(1) or pytest.fail(shown)
        command.send_signal(signal.SIGINT)
        assert command.wait() == 130
    assert "begin(model(1))" in Path("mine.txt").read_text()


def test_a_terminal_gets_a_bar_and_its_cursor_back(tmp_path, config):
    gate, (screen, terminal), shown = Gate(tmp_path), pty.openpty(), b""
    gate.environment["TERM"] = "xterm"
    with gate.start(*GENERATE, "--config", config, "--jobs", 1, stderr=terminal) as command:
        os.close(terminal)
        gate.wait_for(1, command)
        command.send_signal(signal.SIGINT)
        with suppress(OSError), open(screen, "rb", buffering=0) as stream:
            while more := stream.read(4096):
                shown += more
    hide, show = b"\x1b[?25l", b"\x1b[?25h"
    assert 0 <= shown.find(hide) < shown.find(b"generate") < shown.rfind(show)


def test_no_bar_without_a_terminal(config):
    ended = rrl_process(*GENERATE, "--config", config, environment={"FORCE_COLOR": "1"})
    assert (ended.returncode, ended.stderr) == (0, f"problem: {config}\n")


def test_a_write_that_runs_out_of_room_keeps_the_earlier_file(config):
    Path("examples.txt").write_text("earlier")
    ended = rrl_process(
        *GENERATE, "--config", config, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    )
    assert ended.returncode == 1
    assert "examples.txt: cannot write it: File too large" in ended.stderr
    assert Path("examples.txt").read_text() == "earlier" and not drafts()


@needs_full_device
def test_a_full_disk_under_the_output_file(config):
    ended = rrl(*GENERATE, "--config", config, "--jobs", 1, "-o", "/dev/full")
    assert ended.returncode == 1
    assert "/dev/full: cannot write it: No space left on device" in ended.stderr


@needs_full_device
def test_a_full_disk_under_standard_output(config):
    with open("/dev/full", "w") as full, started("-m", "rrl", *GENERATE, "--config", config, stdout=full) as command:
        ended = finish(command)
    assert (ended.returncode, ended.stderr.splitlines()[1:]) == (1, ["rrl: error: No space left on device"])


@pytest.mark.parametrize("arguments", [(*GENERATE, "-o", "/dev/stdout"), ("play", "random", "--episodes", 10**6)])
def test_a_closed_pipe_ends_quietly(config, arguments):
    with started("-m", "rrl", *arguments, "--config", config) as command:
        assert command.stdout.readline()
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (f"problem: {config}\n", 1)


def test_a_truncated_example_file(config):
    rrl(*GENERATE, "--config", config, "--jobs", 1)
    whole = Path("examples.txt").read_text()
    boundary = whole.index("begin(model(100))")
    Path("policy.pl").write_text("earlier")

    for cut in (boundary + 9, boundary + 25, boundary + 60):
        Path("examples.txt").write_text(whole[:cut])
        ended = rrl("induce")
        assert ended.returncode == 2
        assert f"examples.txt:{whole[:cut].count(chr(10)) + 1}: " in ended.stderr
        assert Path("policy.pl").read_text() == "earlier"
    assert "may be truncated" in ended.stderr

    Path("examples.txt").write_text(whole[:boundary])
    ended = rrl("induce", "--target", "q")
    assert ended.returncode == 0
    assert "it has 99 of the" in ended.stderr


def test_two_runs_in_one_folder(tmp_path, config):
    gate, arguments = Gate(tmp_path), (*TRAIN, "--config", config, "--jobs", 1)
    with gate.start(*arguments) as first:
        gate.wait_for(1, first)
        for insistence in ((), ("--resume",), ("--overwrite",)):
            second = rrl(*arguments, *insistence)
            assert second.returncode == 2
            assert "another run is using this folder" in second.stderr
        gate.open()
        assert finish(first).returncode == 0
    assert Path("run/policy.pl").exists()

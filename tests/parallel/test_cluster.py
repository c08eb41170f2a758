"""--cluster, on a real scheduler and real workers."""

import os
import shutil
import signal
import socket
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from gate import Gate, finish, gated_config, is_gone, started, wait_until
from harness import rrl, rrl_process, write_files

from rrl.errors import RrlError
from rrl.experience.evaluate import evaluate
from rrl.parallel.cluster import ClusterWorkers
from rrl.parallel.cluster_archive import ProblemArchive
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem

GENERATE = ("generate", "--episodes", 40)


@contextmanager
def dask(folder, address=None, environment=None):
    """A scheduler, or a worker of the one at the address."""
    program, environment = Path(__file__).with_name("loopback_dask.py"), {"TMPDIR": str(folder), **(environment or {})}
    with started(program, *filter(None, [address]), environment=environment, cwd=folder, stderr=None) as process:
        process.address = process.stdout.readline().strip()
        assert process.address.startswith("tcp://127.0.0.1:")
        yield process


def leaves_nothing(folder, *workers):
    wait_until(lambda: not any(psutil.Process(worker.pid).children() for worker in workers))
    wait_until(lambda: not list(folder.glob("rrl-*")))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with dask(folder) as scheduler, dask(folder, scheduler.address) as worker:
        yield scheduler.address
        leaves_nothing(folder, worker)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ((*GENERATE, "--config", "blocks.cfg"), "examples.txt"),
        (
            (
                "train",
                "--config",
                "blocks-3.cfg",
                "--steps",
                1500,
                "--set",
                "gradient.rounds=2",
                "--overwrite",
                "--out",
                ".",
            ),
            "policy.pl",
        ),
        (("train", "--config", "blocks-3.cfg", "--steps", 1500, "--overwrite", "--out", "."), "policy.pl"),
    ],
    ids=["generate", "gradient", "exact teacher"],
)
def test_results_equal_the_local_ones(address, arguments, written):
    local = rrl(*arguments, "--jobs", 1)
    expected = Path(written).read_bytes()
    Path(written).unlink()
    assert rrl(*arguments, "--cluster", address) == local
    assert Path(written).read_bytes() == expected


def risk(home):
    return Problem.load(gated_config(home, "risk"), {"teams.test_rounds": 3}), "reasonable"


def states_and_modules(home):
    files = {
        "here/world.cfg": "[problem]\nknowledge = ../rules/world.pl\nbias = world.bias\n",
        "here/world.bias": "begin(types).\nend(types).\nbegin(tests).\naction(go(1)).\nend(tests).\n",
        "rules/world.pl": ":- include('parts/moves.pl').\ngoal([at(9)]).\n",
        "rules/parts/moves.pl": ":- use_module(steps).\npre(_, go(N)) :- step(N).\n"
        "delta([at(X)], go(N), [at(Y)]) :- Y is (X + N) mod 10.\n",
        "rules/parts/steps.pl": ":- module(shipped_steps, [step/1]).\n:- use_module(sizes).\nstep(N) :- size(N).\n",
        "rules/parts/sizes.pl": ":- module(shipped_sizes, [size/1]).\nsize(1).\nsize(3).\n",
        "other place/starts": "at(1)\nat(2)\n",
    }
    write_files(home, files)
    return Problem.load("home/here/world.cfg", {"problem.initial_states": home / "other place/starts"}), "random"


def fact_function(home):
    write_files(
        home,
        {
            "lake.cfg": "[problem]\nenvironment = FrozenLake-v1\n",
            "f.py": "def seen(cell):\n    return [('at', cell)]\n",
        },
    )
    return Problem.load(home / "lake.cfg", {"problem.facts": f"{home}/f.py:seen"}), "random"


def python_modules(home):
    files = {
        "lake.cfg": "[problem]\nenvironment = lakes:Own-v0\nfacts = f.py\n",
        "f.py": "def facts(cell):\n    from near import NAME\n    return [(NAME, cell)]\n",
        "near.py": "NAME = 'at'\n",
        "library/lakes.py": "import gymnasium\ngymnasium.register('Own-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')\n",
    }
    write_files(home, files)
    return Problem.load(home / "lake.cfg"), "random"


@pytest.mark.parametrize("make", [risk, states_and_modules, fact_function])
def test_workers_need_none_of_our_files(tmp_path, monkeypatch, address, make):
    monkeypatch.syspath_prepend(tmp_path / "home/library")
    problem, policy = make(tmp_path / "home")
    local = evaluate(Workers(problem), policy, episodes=12)
    with ClusterWorkers(problem, address) as workers:
        play = workers.play

        def without_files(batches):
            shutil.rmtree(tmp_path / "home")
            return play(batches)

        workers.play = without_files
        assert evaluate(workers, policy, episodes=12) == local


def test_a_fault_of_the_problem_is_reported_as_it_is_locally(tmp_path, address):
    config = gated_config(tmp_path, "blocks")
    with (tmp_path / "problems/blocks/blocks.pl").open("a") as knowledge:
        knowledge.write("reward(_, _, _, _) :- throw(oops).\n")
    ended = rrl(*GENERATE, "--config", config, "--cluster", address)
    assert ended == rrl(*GENERATE, "--config", config, "--jobs", 1)
    assert ended.returncode == 2


def test_a_file_that_was_not_shipped_is_named(tmp_path, address):
    config = gated_config(tmp_path, "blocks")
    Path("table.csv").touch()
    with (tmp_path / "problems/blocks/blocks.pl").open("a") as knowledge:
        knowledge.write(":- size_file('table.csv', _).\n")
    ended = rrl_process(*GENERATE, "--config", config, "--cluster", address)
    assert ended.returncode == 1
    assert "a worker of the cluster cannot play this problem" in ended.stderr and "table.csv" in ended.stderr


def test_another_version_is_refused(tmp_path):
    with pytest.raises(RrlError, match=r"not 0\.0\.1"):
        ProblemArchive.of(Problem.load("blocks.cfg"))._replace(version="0.0.1").unpack(tmp_path)


@pytest.mark.slow
def test_losing_a_player_and_then_every_worker_loses_nothing(tmp_path):
    gate, arguments = Gate(tmp_path, step=30), (*GENERATE, "--config", gated_config(tmp_path, "blocks"))
    rrl(*arguments, "--jobs", 1, "-o", "expected.txt")
    with (
        dask(tmp_path) as scheduler,
        dask(tmp_path, scheduler.address, gate.environment) as first,
        started("-m", "rrl", *arguments, "--cluster", scheduler.address) as command,
    ):
        os.kill(min(gate.wait_for(1, command)), signal.SIGKILL)
        gate.wait_for(2, command)
        first.kill()
        wait_until(lambda: all(map(is_gone, gate.held())))
        with dask(tmp_path, scheduler.address) as second:
            ended = finish(command)
            assert ended.returncode == 0, ended.stderr
            wait_until(lambda: not psutil.Process(second.pid).children())
    assert Path("examples.txt").read_bytes() == Path("expected.txt").read_bytes()


# Where DOOMED is set, a step kills the Dask worker, or its stand-in, that started this player.
KILLER = """
:- use_module(library(process)).
reward(_, _, _, 0) :- ( getenv('DOOMED', _), flag(killed, 0, 1) -> kill_parent ; true ).
kill_parent :-
    process_create('PYTHON', ['-c', 'import psutil; psutil.Process().parent().parent().kill()'], []), sleep(60).
"""
DOOMED = {"DOOMED": "yes"}
IMPATIENT = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}  # so one loss does what four do by default


def killing_config(folder):
    config = gated_config(folder, "blocks")
    with (folder / "problems/blocks/blocks.pl").open("a") as knowledge:
        knowledge.write(KILLER.replace("PYTHON", sys.executable))
    return config


def test_a_batch_that_dask_gives_up_is_not_lost(tmp_path):
    arguments = (*GENERATE, "--config", killing_config(tmp_path))
    rrl(*arguments, "--jobs", 1, "-o", "expected.txt")
    with dask(tmp_path, environment=IMPATIENT) as scheduler, dask(tmp_path, scheduler.address, DOOMED) as worker:
        ended = rrl(*arguments, "--cluster", scheduler.address)
        assert worker.poll() == -signal.SIGKILL
    assert ended.returncode == 0, ended.stderr
    assert Path("examples.txt").read_bytes() == Path("expected.txt").read_bytes()


def test_a_batch_that_kills_wherever_it_is_played_is_an_error(tmp_path):
    arguments = (*GENERATE, "--config", killing_config(tmp_path))
    with dask(tmp_path) as scheduler, dask(tmp_path, scheduler.address, DOOMED):
        ended = rrl_process(*arguments, "--cluster", scheduler.address, environment=DOOMED)
    assert (ended.returncode, "kills each process that plays it" in ended.stderr) == (1, True)


def test_a_worker_with_other_random_numbers_is_refused(tmp_path, address):
    write_files(tmp_path, {"odd/sitecustomize.py": "from rrl.parallel import cluster_draws\ncluster_draws._SEED += 1"})
    arguments = (*GENERATE, "--config", "blocks.cfg")
    rrl(*arguments, "--jobs", 1, "-o", "expected.txt")
    with dask(tmp_path, address, {"PYTHONPATH": str(tmp_path / "odd")}) as odd:
        ended = rrl(*arguments, "--cluster", address)
    assert f"going on without the worker {odd.address}: the two machines get different random" in ended.stderr
    assert Path("examples.txt").read_bytes() == Path("expected.txt").read_bytes()


def test_ctrl_c_frees_the_cluster_and_a_lost_scheduler_is_reported(tmp_path):
    gate = Gate(tmp_path)
    with dask(tmp_path) as scheduler, dask(tmp_path, scheduler.address, gate.environment) as worker:
        arguments = (
            "-m",
            "rrl",
            *GENERATE,
            "--config",
            gated_config(tmp_path, "blocks"),
            "--cluster",
            scheduler.address,
        )
        with started(*arguments) as command:
            gate.wait_for(2, command)
            command.send_signal(signal.SIGINT)
            ended = finish(command)
        assert (ended.returncode, ended.stderr.splitlines()[1:]) == (130, ["rrl: interrupted"])
        leaves_nothing(tmp_path, worker)

        with started(*arguments) as command:
            gate.wait_for(len(gate.held()) + 2, command)
            scheduler.kill()
            ended = finish(command)
    assert ended.returncode == 1
    assert f"the cluster at {scheduler.address} failed" in ended.stderr and "Traceback" not in ended.stderr


def test_no_scheduler():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        quick = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        ended = rrl_process(*GENERATE, "--config", "blocks.cfg", "--cluster", address, environment=quick)
    assert ended.returncode == 1
    assert f"no Dask scheduler answers at {address}" in ended.stderr


@pytest.mark.parametrize(
    "address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "pigeon://127.0.0.1:1", "inproc://127.0.0.1:1"]
)
def test_a_bad_address(address):
    ended = rrl(*GENERATE, "--config", "blocks.cfg", "--cluster", address)
    assert ended.returncode == 2
    assert "expected an address such as" in ended.stderr

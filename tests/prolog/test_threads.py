"""Calls from several threads work in turn. They run in a process of their own, since a failure can be a crash."""

import resource
import sys

from harness import run
from small_worlds import write_world

RULES = """
:- nb_setval(far, 4), set_prolog_flag(prefer_rationals, true).
initial_state([at(N)]) :- random_between(1, 4, N).
pre([at(N)], step(M)) :- nb_getval(far, Far), member(D, [-1, 1]), M is N + D, between(0, Far, M), 1r2 is 1/2.
delta(_, step(M), [at(M)]).
goal([at(0)]).
"""
JOBS = """
from concurrent.futures import ThreadPoolExecutor
import rrl

def job(seed):
    problem = rrl.load("world.cfg")
    steps = [step.action for step in rrl.play(problem, "random", seed=seed)]
    return steps, rrl.evaluate(problem, "random", episodes=20, seed=seed)["mean_steps"]

def in_threads():
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(job, range(6)))
"""


def python(folder, program, **options):
    write_world(folder, "", rules=RULES)
    return run(sys.executable, "-W", "ignore", "-c", JOBS + program, cwd=folder, **options)


def test_threads_get_what_one_thread_gets(tmp_path):
    for program in ("list(map(job, range(6))) == in_threads()", "in_threads() == list(map(job, range(6)))"):
        assert python(tmp_path, f"print({program})")[:2] == (0, "True\n")


def test_a_prolog_that_cannot_serve_other_threads_says_so(tmp_path):
    def limit_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (2**23, 2**23))

    ended = python(tmp_path, "job(0), in_threads()", preexec_fn=limit_stack)
    assert ended.returncode == 0 or "serves only the thread that started it" in ended.stderr  # 0 from version 9.2

"""Writing a PDDL domain and its training tasks as a problem folder."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from rrl.bias.writer import bias_text
from rrl.errors import InputError
from rrl.importers.pddl.bias import domain_bias
from rrl.importers.pddl.derived_tests import derive_tests, tests_text
from rrl.importers.pddl.domain_reader import read_domain
from rrl.importers.pddl.dynamics import dynamics_text
from rrl.importers.pddl.evidence import TaskInvariants
from rrl.importers.pddl.names import Names, unused
from rrl.importers.pddl.syntax import pddl_text
from rrl.importers.pddl.task_facts import completed_start, start_state, task_clauses
from rrl.importers.pddl.task_reader import read_task
from rrl.logic.prolog_text import paragraphs
from rrl.logic.terms import spell
from rrl.outputs import write_folder
from rrl.prolog.knowledge import Knowledge

DOMAIN_COPY = "domain.pddl"

CONFIG = """\
[problem]
knowledge = domain.pl
bias = domain.bias
initial_states = tasks.states
"""

OWN_TESTS = """\
% Your own tests. Each takes the example E last, and may call those in tests.pl. With a predicate on/2, for instance:
%
%     in_place(X, E) :- on(X, Y, E), goal_on(X, Y, E).
%
% A policy may use a test once it is among the tests of domain.bias, here as in_place(+Object).
"""


def import_problem(domain: Path, tasks: Sequence[Path], folder: Path) -> None:
    """Write the problem into a new or empty folder. Bad input leaves nothing behind."""
    if not tasks:
        raise InputError("there is no task to train on; name at least one after the domain", domain)
    write_folder(folder, _contents(domain, tasks))


def _contents(domain_path: Path, task_paths: Sequence[Path]) -> dict[str, str]:
    domain = read_domain(domain_path)
    taken: set[str] = set()
    tasks = {unused(_training_id(path), taken): read_task(path, domain) for path in task_paths}
    names = Names(domain)
    evidence = TaskInvariants(domain, list(tasks.values()))
    tests = derive_tests(names, evidence)
    included = {
        "strips.pl": files(__package__).joinpath("strips.pl").read_text(encoding="utf-8"),
        "tasks.pl": paragraphs(
            [
                "% The objects, static facts and goal of each training task. Their starts are in tasks.states.",
                *(task_clauses(task, task_id, domain, names) for task_id, task in tasks.items()),
            ]
        ),
        "tests.pl": tests_text(tests),
        "own_tests.pl": OWN_TESTS,
    }
    program = {**included, "domain.pl": dynamics_text(names, evidence, list(included))}
    starts = [start_state(task, task_id, domain, names) for task_id, task in tasks.items()]
    return {
        DOMAIN_COPY: pddl_text(domain_path),
        **program,
        "domain.bias": bias_text(
            domain_bias(domain, names, tests), f"The tests that a policy for {domain.name} may use."
        ),
        "tasks.states": "".join(f"{start}\n" for start in (_completed(starts, program) if domain.axioms else starts)),
        # Last, so that a folder with a config is whole.
        "problem.cfg": CONFIG,
    }


def _completed(starts: list[str], program: dict[str, str]) -> list[str]:
    """With their derived facts, which the problem's own Prolog works out."""
    with TemporaryDirectory() as scratch:
        write_folder(Path(scratch), program)
        knowledge = Knowledge(Path(scratch) / "domain.pl")
        return [spell(completed_start(start, knowledge)) for start in starts]


def _training_id(path: Path) -> str:
    """Never with a hyphen, which marks the ids of further tasks."""
    return re.sub(r"[^a-z0-9]+", "_", path.stem.lower())

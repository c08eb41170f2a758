"""What `rrl train --from` names: a policy, or a file of recorded play."""

import re
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.problem.problem_hash import file_digest
from rrl.worlds.world import Player

type StartingPolicy = str | Path | Tree | Examples

_MODEL = re.compile(r"^\s*begin\(\s*model\(", re.MULTILINE)


def start_file(problem: Problem, start: StartingPolicy | None) -> Path | None:
    return problem.policy_path(start) if isinstance(start, str | Path) else None


def start_record(problem: Problem, start: StartingPolicy | None) -> dict[str, str]:
    """What a run records of its start."""
    if not isinstance(start, str | Path):
        return {} if start is None else {"from": "a policy in Python"}
    file = start_file(problem, start)
    return {"from": Path(start).name} | ({"from_digest": file_digest(file)} if file else {})


def read_start(problem: Problem, start: StartingPolicy) -> Tree | Player | Examples:
    """A tree, a script's player, or the recorded decisions."""
    if not isinstance(start, str | Path):
        return start
    if start == "random":
        raise InputError("--from random starts from nothing; leave it out")
    file = start_file(problem, start)
    if file and _MODEL.search(read_text(file)):
        return problem.read_play(file)
    player = problem.player(start)
    return player.policy.tree or player

"""Runs SRLBoost, the jar in the package srlearn, on the benchmark's examples."""

import re
from importlib import metadata
from pathlib import Path

from blocks_data import examples
from timing import Run, run

SCALE = 100  # it stops at a fixed variance
BACKGROUND = """setParam: nodeSize=1.
setParam: maxTreeDepth=5.
usePrologVariables: true.
mode: q(+state,+block,+block,+block,+block).
mode: on(+state,+block,+block).
mode: above(+state,+block,+block).
mode: clear(+state,+block).
mode: onfloor(+state,+block).
mode: equal(+block,+block).
"""


def write_data(folder: Path, count: int, seed: int) -> None:
    """It is given `above` ready made, which rrl has to work out."""
    folder.mkdir()
    targets, facts = {}, [f"equal({name},{name})" for name in [*"abcdefgh", "floor"]]
    for number, example in enumerate(examples(count, seed)):
        state = f"s{number}"
        targets[f"q({state},{','.join([*example.goal, *example.move])})"] = example.value
        facts += [f"on({state},{x},{y})" for x, y in example.below.items()]
        facts += [f"onfloor({state},{x})" for x, y in example.below.items() if y == "floor"]
        facts += [f"above({state},{x},{y})" for x, y in example.above()]
        facts += [f"clear({state},{x})" for x in example.clear()]
    positives = [f"regressionExample({head},{SCALE * value:.4f})" for head, value in targets.items()]
    for kind, lines in (("pos", positives), ("neg", []), ("facts", facts)):
        (folder / f"{folder.name}_{kind}.txt").write_text("".join(f"{line}.\n" for line in lines))
    (folder / f"{folder.name}_bk.txt").write_text(BACKGROUND)


def learn(folder: Path, count: int) -> tuple[Run, Path]:
    """The learning process, and its tree as a policy file: its own inference refuses values above 1."""
    jar = metadata.distribution("srlearn").locate_file("srlearn/SRLBoost.jar")
    write_data(folder / "train", count, seed=1)
    learning = run("java", "-jar", jar, "-l", "-reg", "-train", "train/", "-target", "q", "-trees", 1, cwd=folder)
    tree = re.sub(r"/\*.*?\*/", "", (folder / "train/models/bRDNs/Trees/qTree0.tree").read_text())
    rules = []
    for head, body in re.findall(r"^\(q\((.*?)\) :-(.*)\)\.$", tree, re.MULTILINE):
        _, first, second, moved, onto, value = head.split(", ")
        tests = re.sub(r"\b(on|above|clear|onfloor)\(\w+, ", r"\1(", body)
        rules.append(f"q({float(value) / SCALE}) :- goal_on({first},{second}), action_move({moved},{onto}),{tests}.\n")
    (folder / "srlboost.pl").write_text("".join(rules))
    return learning, folder / "srlboost.pl"

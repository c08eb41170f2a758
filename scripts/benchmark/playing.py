"""Benchmarks of generating, evaluating and training, against bare simulation inside Prolog."""

import json
import sys
from functools import cache
from pathlib import Path

from timing import ROOT, RRL, Run, report, run

TEN_BLOCKS = ("--set", "parameters.blocks=10")
BARE = {
    "blocks": [ROOT / "problems/blocks/blocks.pl", "blocks=10"],
    "risk": [ROOT / "problems/risk/risk.pl", "--modes=war,move", "--sweeps=3,4", "--play_out=war", "board=large"],
}


@cache
def bare_rate(name: str) -> float:
    """Decisions a second."""
    done = run("swipl", Path(__file__).with_name("bare.pl"), "--", *BARE[name], "--decisions=400000", repeats=2)
    return float(done.output.split()[-1])


def rrl(folder: Path, *arguments: object, jobs: int = 1) -> Run:
    return run(*RRL, *arguments, "--jobs", jobs, "--json", cwd=folder)


@cache
def tree_policy(folder: Path, name: str) -> Path:
    rrl(folder, "generate", "--config", name)
    rrl(folder, "induce", "examples.txt", "--set", "induction.max_leaves=32", "-o", f"{name}-policy.pl")
    return folder / f"{name}-policy.pl"


def against_bare(measure: str, name: str, done: Run, target: str = "") -> None:
    result = json.loads(done.output)
    rate = (result.get("decisions") or result["episodes"] * result["mean_steps"]) / done.cpu
    report(measure, f"{rate:,.0f} against {bare_rate(name):,.0f} decisions a second", bare_rate(name) / rate, target)


def two_cores(folder: Path, measure: str, one: Run, *arguments: object) -> None:
    two = rrl(folder, *arguments, jobs=2)
    report(f"Two cores: {measure}", f"{two.wall:.1f} against {one.wall:.1f} s", one.wall / two.wall, "1.7×")


def simulation(folder: Path) -> None:
    figures = f"{bare_rate('risk'):,.0f} against {bare_rate('blocks'):,.0f} a second"
    report("Bare Risk, against bare 10 blocks", figures, bare_rate("risk") / bare_rate("blocks"), "0.2× at least")
    for name, title, options in (("blocks", "10 blocks", TEN_BLOCKS), ("risk", "Risk", ())):
        policy = tree_policy(folder, name)
        generate = "generate", "--policy", policy, *options, "--set", "generate.decisions=500000"
        one = rrl(folder, *generate)
        against_bare(f"`generate` with a tree, {title}", name, one, "3× at most")
        two_cores(folder, f"`generate`, {title}", one, *generate)
    evaluate = "evaluate", policy, "--episodes", 600
    one = rrl(folder, *evaluate)
    against_bare("`evaluate`, Risk", "risk", one)
    two_cores(folder, "`evaluate`", one, *evaluate)
    script = f"import rrl; rrl.evaluate(rrl.load('risk.cfg'), {str(policy)!r}, episodes=600)"
    through_api = run(sys.executable, "-c", script)
    report(
        "`evaluate` through the Python API, against the command",
        f"{through_api.cpu:.1f} CPU s",
        through_api.cpu / one.cpu,
    )


def stepping(folder: Path) -> None:
    from single_steps import against_evaluate

    for name, title, settings, episodes in (
        ("blocks", "10 blocks", {"parameters.blocks": 10}, 500),
        ("risk", "Risk", {}, 3),
    ):
        for measure, own, plain in against_evaluate(tree_policy(folder, name), settings, episodes):
            figures = f"{1e6 * own:.0f} against {1e6 * plain:.0f} µs a decision"
            report(f"{measure}, against `evaluate`: {title}", figures, own / plain, "3× at most")


def training(folder: Path) -> None:
    train = "train", "--config", "risk.cfg", "--algorithm", "gradient", "--out", "run", "--overwrite"
    one = rrl(folder, *train)
    against_bare("`train`, Risk", "risk", one, "3× at most")
    two_cores(folder, "`train`", one, *train)

"""Plays the policy of `rrl generate; rrl induce` on larger instances, beside a hand-made one.

Prints a Markdown table with the range over the seeds. Run it with rrl on the path.
"""

import tempfile
from pathlib import Path
from typing import NamedTuple

import click
from textbook import TEXTBOOK, command, spread


class Case(NamedTuple):
    """The parameters of the larger instances, and the hand-made policy: a name, or the rules in order."""

    config: str
    larger: tuple[str, ...]
    hand: str | tuple[str, ...] = "hand"


CASES = {
    "blocks": Case(
        "blocks",
        ("blocks=20",),
        (
            "goal_on(A,B), action_move(A,B)",
            "goal_on(A,_), action_move(X,floor), above(X,A)",
            "goal_on(_,B), action_move(X,floor), above(X,B)",
        ),
    ),
    "stack": Case("blocks-stack", ("blocks=20",), (r"action_move(_,Y), \+ higher(_,Y)",)),
    "unstack": Case("blocks-unstack", ("blocks=20",), ("action_move(_,floor)",)),
    "delivery": Case(
        "delivery",
        ("rooms=12", "parcels=8"),
        (
            "action_put_down(P), destination(P,R), robot_in(R)",
            "action_pick_up(P), waiting(P,_)",
            "action_move(To), carrying(P), destination(P,R), same_side(To,R)",
            "action_move(To), waiting(_,To)",
            "action_move(To), waiting(_,R), same_side(To,R)",
        ),
    ),
    **{
        name: Case(str(TEXTBOOK / name / "problem.cfg"), (larger,), hand)
        for name, larger, hand in [
            ("hanoi", "discs=8", "optimal"),
            ("tireworld", "size=9", "hand"),
            ("commute", "blocks=100", "hand"),
            ("cliff", "width=36", "hand"),
        ]
    },
}


def played(case: Case, policy: str | Path) -> tuple[float, float]:
    """The success rate and the mean steps."""
    settings = [word for at in case.larger for word in ("--set", f"parameters.{at}")]
    summary = command("evaluate", policy, "--config", case.config, "--episodes", 50, "--jobs", 1, *settings)
    return summary["success_rate"], summary["mean_steps"]


def hand_made(case: Case, folder: Path) -> str | Path:
    if isinstance(case.hand, str):
        return case.hand
    rules = [f"q({len(case.hand) - place}) :- {body}.\n" for place, body in enumerate(case.hand)]
    (folder / "hand.pl").write_text("".join(rules) + "q(0).\n")
    return folder / "hand.pl"


def one_pass(case: Case, folder: Path, seed: int) -> Path:
    options = "--seed", seed, "--jobs", 1
    command("generate", "--config", case.config, "-o", folder / "examples.txt", *options)
    command("induce", folder / "examples.txt", "-o", folder / "policy.pl", *options)
    return folder / "policy.pl"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True)
def main(names: tuple[str, ...], seeds: int) -> None:
    print("| Case | Tested at | Success | Steps, against the hand-made policy's |\n" + "|---" * 4 + "|")
    for name in names or CASES:
        with tempfile.TemporaryDirectory() as folder:
            case = CASES[name]
            _, reference = played(case, hand_made(case, Path(folder)))
            runs = [played(case, one_pass(case, Path(folder), seed)) for seed in range(seeds)]
        success, ratios = spread([rate for rate, _ in runs]), spread([steps / reference for _, steps in runs])
        print(f"| {name} | {', '.join(case.larger)} | {success} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()

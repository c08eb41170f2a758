"""Time rrl side by side with its peers and baselines, and print a table. Run it on a quiet machine.

The groups `peer` and `growth` need the extra `benchmark`, and `peer` needs Java. `stepping` needs Gymnasium and
PettingZoo.
"""

import argparse
import tempfile
from pathlib import Path

import cliffs
import induction
import plain_prolog
import playing

GROUPS = {
    work.__name__: work
    for work in (
        *(induction.peer, induction.naive, induction.growth, induction.scaling),
        *(playing.simulation, playing.stepping, playing.training, plain_prolog.plain_prolog),
        *(cliffs.cliffs, cliffs.many_actions, cliffs.start_up),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"some of {', '.join(GROUPS)} (default: all)")
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := set(names) - set(GROUPS):
        parser.error(f"unknown group {unknown.pop()}")
    print("| Measure | Figures | Ratio | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            GROUPS[name](Path(folder))


if __name__ == "__main__":
    main()

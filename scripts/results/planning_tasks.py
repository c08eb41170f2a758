"""Write tasks of the greatest size in the IPC 2023 learning track, for Ferry, Miconic, Spanner and Blocksworld."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from random import Random


@dataclass(frozen=True)
class Task:
    objects: dict[str, list[str]]  # by type
    start: list[str]
    goal: list[str]


def numbered(prefix: str, count: int, scale: float) -> list[str]:
    return [f"{prefix}{number + 1}" for number in range(max(2, round(count * scale)))]


def ferry(random: Random, scale: float) -> Task:
    cars, locations = numbered("car", 974, scale), numbered("loc", 487, scale)
    start, goal = ["empty-ferry", f"at-ferry {random.choice(locations)}"], []
    for car in cars:
        origin, destination = random.sample(locations, 2)
        start.append(f"at {car} {origin}")
        goal.append(f"at {car} {destination}")
    return Task({"car": cars, "location": locations}, start, goal)


def miconic(random: Random, scale: float) -> Task:
    passengers, floors = numbered("p", 485, scale), numbered("f", 196, scale)
    start = [f"lift-at {random.choice(floors)}", *(f"above {low} {high}" for low, high in combinations(floors, 2))]
    for passenger in passengers:
        origin, destination = random.sample(floors, 2)
        start += [f"origin {passenger} {origin}", f"destin {passenger} {destination}"]
    return Task({"passenger": passengers, "floor": floors}, start, [f"served {name}" for name in passengers])


def spanner(random: Random, scale: float) -> Task:
    spanners, nuts = numbered("spanner", 487, scale), numbered("nut", 244, scale)
    corridor = numbered("location", 100, scale)
    locations = ["shed", *corridor, "gate"]
    start = ["at bob shed", *(f"link {here} {there}" for here, there in pairwise(locations))]
    for name in spanners:
        start += [f"at {name} {random.choice(corridor)}", f"usable {name}"]
    for name in nuts:
        start += [f"at {name} gate", f"loose {name}"]
    objects = {"man": ["bob"], "spanner": spanners, "nut": nuts, "location": locations}
    return Task(objects, start, [f"tightened {name}" for name in nuts])


def blocksworld(random: Random, scale: float) -> Task:
    blocks = numbered("b", 488, scale)
    return Task({"object": blocks}, ["arm-empty", *towers(random, blocks)], towers(random, blocks))


def towers(random: Random, blocks: list[str]) -> list[str]:
    """About the square root of the number of blocks, as in a uniformly random state."""
    order = random.sample(blocks, len(blocks))
    cuts = [place for place in range(1, len(order)) if random.random() < len(order) ** -0.5]
    facts = []
    for first, end in pairwise([0, *cuts, len(order)]):
        tower = order[first:end]
        facts += [
            f"clear {tower[0]}",
            *(f"on {top} {under}" for top, under in pairwise(tower)),
            f"on-table {tower[-1]}",
        ]
    return facts


GENERATORS: list[Callable[[Random, float], Task]] = [ferry, miconic, spanner, blocksworld]


def pddl_text(domain: str, name: str, task: Task) -> str:
    objects = "".join(f"\n    {' '.join(names)} - {type_name}" for type_name, names in task.objects.items())
    start, goal = ("".join(f"\n    ({fact})" for fact in facts) for facts in (task.start, task.goal))
    return (
        f"(define (problem {domain}-{name})\n  (:domain {domain})\n"
        f"  (:objects{objects})\n  (:init{start})\n  (:goal (and{goal})))\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets DOMAIN/hard-N.pddl")
    parser.add_argument("--count", type=int, default=3, help="tasks for each domain (default: 3)")
    parser.add_argument("--scale", type=float, default=1.0, help="share of the full number of objects (default: 1)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for generator in GENERATORS:
        domain = generator.__name__
        (options.folder / domain).mkdir(parents=True, exist_ok=True)
        for number in range(1, options.count + 1):
            task = generator(Random(f"{options.seed} {domain} {number}"), options.scale)
            path = options.folder / domain / f"hard-{number}.pddl"
            path.write_text(pddl_text(domain, path.stem, task), encoding="utf-8")
            print(path)


if __name__ == "__main__":
    main()

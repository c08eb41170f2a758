"""What the training tasks show about a domain. It orders preconditions and trims the bias, and changes no rule."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from rrl.importers.pddl.formulas import Atom
from rrl.importers.pddl.model import Domain, Task

Row = tuple[str, ...]


class TaskInvariants:
    """Properties that hold in all training tasks, such as that a predicate is a function. None is a proof."""

    def __init__(self, domain: Domain, tasks: Sequence[Task]) -> None:
        self.domain, self.tasks = domain, tasks
        self.has_one_object, self.is_functional = cache(self._has_one_object), cache(self._is_functional)
        self._additions: dict[str, list[tuple[Atom, tuple[Atom, ...]]]] = defaultdict(list)  # each with what goes
        for action in domain.actions:
            for effect in action.effects:
                for added in effect.adds:
                    self._additions[added.name].append((added, action.effects[0].deletes + effect.deletes))

    def members(self, task: Task, type_name: str) -> list[str]:
        return self.domain.types.members(type_name, task.objects)

    def _has_one_object(self, type_name: str) -> bool:
        return all(len(self.members(task, type_name)) <= 1 for task in self.tasks)

    def _is_functional(self, predicate: str, given: tuple[int, ...]) -> bool:
        """Whether the arguments at these positions seem to leave at most one fact, in any state."""

        def key(row: Row) -> Row:
            return tuple(row[position] for position in given)

        def makes_room(added: Atom, deletes: tuple[Atom, ...]) -> bool:
            # Deleting a fact without arguments, such as (arm-empty), takes the only place.
            return any(
                not deleted.arguments or (deleted.name == predicate and key(deleted.arguments) == key(added.arguments))
                for deleted in deletes
            )

        starts = (task.rows(predicate) for task in self.tasks)
        return (
            predicate not in self.domain.derived
            and all(len(set(map(key, rows))) == len(rows) for rows in starts)
            and all(makes_room(*addition) for addition in self._additions[predicate])
        )

    def in_goals(self, predicate: str, positive: bool) -> bool:
        return any(task.goal_rows(predicate, positive) for task in self.tasks)

    def wanted_of_all(self, predicate: str, positive: bool) -> bool:
        """Whether every goal asks this property of every object that can have it."""
        types = self.domain.predicates[predicate]
        return len(types) == 1 and all(
            len(task.goal_rows(predicate, positive)) == len(self.members(task, types[0])) for task in self.tasks
        )

    def chains_in_starts(self, predicate: str) -> bool:
        return not all(_is_transitive(task.rows(predicate)) for task in self.tasks)

    def connects_all(self, predicate: str) -> bool:
        """Whether it never changes, and its chains lead from each of its objects to every other."""
        relations = (task.rows(predicate) for task in self.tasks)
        return predicate not in self.domain.fluents and all(map(_is_strongly_connected, relations))

    def chains_in_goals(self, predicate: str) -> bool:
        return not all(_is_transitive(task.goal_rows(predicate)) for task in self.tasks)

    def greatest_cost(self) -> float:
        """A bound on the cost of one action."""
        greatest: dict[str, float] = defaultdict(float)
        for task in self.tasks:
            for atom, value in task.values.items():
                greatest[atom.name] = max(greatest[atom.name], float(value))
        return max(
            float(action.fixed_cost) + sum(greatest[atom.name] for atom in action.cost_terms)
            for action in self.domain.actions
        )


def _is_transitive(pairs: Iterable[Row]) -> bool:
    successors: dict[str, set[str]] = defaultdict(set)
    for first, second in pairs:
        successors[first].add(second)
    return all(successors.get(middle, set()) <= reached for reached in successors.values() for middle in reached)


def _is_strongly_connected(pairs: Collection[Row]) -> bool:
    objects = {name for pair in pairs for name in pair}
    for direction in (1, -1):
        successors: dict[str, list[str]] = defaultdict(list)
        for pair in pairs:
            successors[pair[::direction][0]].append(pair[::direction][1])
        waiting, reached = sorted(objects)[:1], set[str]()
        while waiting:
            waiting += (new := set(successors[waiting.pop()]) - reached)
            reached |= new
        if reached != objects:
            return False
    return True

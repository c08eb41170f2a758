"""The types of a PDDL domain, and which of them include which."""

from collections.abc import Mapping, Sequence

OBJECT = "object"


class Hierarchy:
    """A type may have several supertypes. `(either a b)` is one more type, which becomes a supertype of both."""

    def __init__(self, supertypes: dict[str, list[str]]) -> None:
        """Every type but `object` is a key."""
        self._supertypes = {name: list(own) for name, own in supertypes.items()}
        self._unions: dict[frozenset[str], str] = {}
        self._lineages: dict[str, list[str]] = {}

    def copy(self) -> Hierarchy:
        return Hierarchy(self._supertypes)

    @property
    def names(self) -> list[str]:
        return [OBJECT, *self._supertypes]

    def __contains__(self, name: str) -> bool:
        return name == OBJECT or name in self._supertypes

    def parent(self, name: str) -> str:
        """The first supertype that it was given. These alone make a tree."""
        return next(iter(self._supertypes[name]), OBJECT)

    def lineage(self, name: str) -> list[str]:
        """The type and all its supertypes, the nearest first."""
        if name not in self._lineages:
            found = [name]
            for narrower in found:  # the list grows
                found += [one for one in self._supertypes.get(narrower, ()) if one not in found and one != OBJECT]
            self._lineages[name] = found if name == OBJECT else [*found, OBJECT]
        return self._lineages[name]

    def members(self, name: str, objects: Mapping[str, str]) -> list[str]:
        """Those of a type, among objects that each have their own."""
        return [one for one, own in objects.items() if name in self.lineage(own)]

    def union(self, members: Sequence[str]) -> str:
        key = frozenset(members)
        if OBJECT in key or len(key) == 1:
            return OBJECT if OBJECT in key else members[0]
        if key not in self._unions:
            name = "-or-".join(sorted(key))
            while name in self:
                name += "-2"
            self._unions[key], self._supertypes[name] = name, []
            for member in key:
                self._supertypes[member] = [*(self._supertypes[member] or [OBJECT]), name]
            self._lineages.clear()
        return self._unions[key]

    def in_tree(self, name: str) -> str:
        """The narrowest type that has all of this one below it in the tree of parents. A bias needs such a tree."""
        paths = [self._path(one) for one in self.names if name in self.lineage(one)]
        is_union = name in self._unions.values()
        paths = [path for path in paths if not (is_union and path[0] == name)]
        return next(one for one in paths[0] if all(one in path for path in paths))

    def _path(self, name: str) -> list[str]:
        path = [name]
        while path[-1] != OBJECT:
            path.append(self.parent(path[-1]))
        return path

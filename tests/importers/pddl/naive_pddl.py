"""PDDL's meaning, straight from the text and by trying every binding. It shares no code with the importer."""

import re
from itertools import product


def read(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(";.*", "", text.lower())):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0][0][2:]


def typed(items):
    """Each name with the set of its types."""
    if "-" not in items:
        return [(name, {"object"}) for name in items]
    at = items.index("-")
    kinds = {items[at + 1]} if isinstance(items[at + 1], str) else set(items[at + 1][1:])
    return [(name, kinds) for name in items[:at]] + typed(items[at + 2 :])


class NaiveTask:
    """A state is the set of all true atoms but the derived ones, each as a tuple."""

    def __init__(self, domain, task):
        self.sections = read(domain) + read(task)
        self.members = {}
        for name, kinds in typed(self.listed(":constants")) + typed(self.listed(":objects")):
            for kind in self.wider(kinds):
                self.members.setdefault(kind, set()).add(name)
        self.start = frozenset(tuple(fact) for fact in self.listed(":init") if fact[0] not in ("=", "not"))
        self.actions = {one[1]: dict(zip(one[2::2], one[3::2], strict=True)) for one in self.of(":action")}

    def of(self, keyword):
        return [section for section in self.sections if section[0] == keyword]

    def listed(self, keyword):
        return [item for section in self.of(keyword) for item in section[1:]]

    def wider(self, kinds):
        more = {"object", *kinds}.union(*(above for name, above in typed(self.listed(":types")) if name in kinds))
        return more if more == kinds else self.wider(more)

    def bindings(self, variables, outer):
        pairs = typed(variables)
        choices = [sorted(set().union(*(self.members.get(kind, ()) for kind in kinds))) for _, kinds in pairs]
        return ({**outer, **dict(zip(dict(pairs), objects, strict=True))} for objects in product(*choices))

    def holds(self, formula, binding, facts, under_not):
        match formula:
            case [] | ["and", *_]:
                return all(self.holds(part, binding, facts, under_not) for part in formula[1:])
            case ["or", *parts]:
                return any(self.holds(part, binding, facts, under_not) for part in parts)
            case ["not", part]:
                return not self.holds(part, binding, under_not, facts)
            case ["imply", given, then]:
                return self.holds(["or", ["not", given], then], binding, facts, under_not)
            case ["exists" | "forall" as word, variables, body]:
                each = (self.holds(body, inner, facts, under_not) for inner in self.bindings(variables, binding))
                return any(each) if word == "exists" else all(each)
        atom = tuple(binding.get(word, word) for word in formula)
        return atom[1] == atom[2] if atom[0] == "=" else atom in facts

    def closed(self, state):
        """With the derived atoms, by the alternating fixpoint, which needs no strata."""

        def least(under_not):
            facts = set(state)
            while new := {
                atom
                for _, (name, *variables), body in self.of(":derived")
                for binding in self.bindings(variables, {})
                if (atom := (name, *binding.values())) not in facts and self.holds(body, binding, facts, under_not)
            }:
                facts |= new
            return facts

        facts = set(state)
        while (more := least(least(facts))) != facts:
            facts = more
        return facts

    def legal(self, facts):
        return {
            (name, *binding.values())
            for name, parts in self.actions.items()
            for binding in self.bindings(parts.get(":parameters", []), {})
            if self.holds(parts.get(":precondition", []), binding, facts, facts)
        }

    def is_goal(self, facts):
        return self.holds(self.listed(":goal")[0], {}, facts, facts)

    def after(self, state, facts, action):
        parts = self.actions[action[0]]
        binding = dict(zip(dict(typed(parts.get(":parameters", []))), action[1:], strict=True))
        changes = list(self.changes(parts.get(":effect", []), binding, facts))
        return state - {atom for atom, adds in changes if not adds} | {atom for atom, adds in changes if adds}

    def changes(self, effect, binding, facts):
        match effect:
            case [] | ["and", *_]:
                for part in effect[1:]:
                    yield from self.changes(part, binding, facts)
            case ["forall", variables, body]:
                for inner in self.bindings(variables, binding):
                    yield from self.changes(body, inner, facts)
            case ["when", condition, body]:
                if self.holds(condition, binding, facts, facts):
                    yield from self.changes(body, binding, facts)
            case ["increase", *_]:
                pass
            case _:
                adds = effect[0] != "not"
                yield tuple(binding.get(word, word) for word in (effect if adds else effect[1])), adds

"""Compiles calls of Prolog's own predicates, by the clauses of library.pl."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rrl.compiler.clause import cuts
from rrl.compiler.control import Control
from rrl.compiler.frame import Need, Step
from rrl.compiler.library import HIGHER_ORDER, LAMBDA, applied, library
from rrl.compiler.obstacles import NotNative
from rrl.logic.terms import (
    Items,
    Term,
    Var,
    arguments_of,
    name_of,
    occurrences,
    signature,
    variables,
)
from rrl.native.program import Code, Primitive

_PRIMITIVES = {f"${primitive.name.lower()}": primitive for primitive in Primitive}


class StandardCalls(Control):
    """The part of a body that knows the library, and the closures that it calls."""

    def standard(self, goal: Term, need: Need) -> list[Step]:
        """A call, in the problem's clauses, of one of Prolog's own predicates."""
        if name_of(goal) is None or not self.rules.is_standard(goal):
            raise NotNative
        match goal:
            case ("aggregate_all", ("max" | "min" as fold, number, witness), inner, result):
                goal = (f"${fold}", number, witness, inner, result)
            case ("aggregate_all", ("bag" | "set" as kind, template), inner, result):
                goal = (f"${kind}", template, _unquantified(inner)[0], result)
            case ("bagof" | "setof" as name, template, inner, result):
                inner, quantified = _unquantified(inner)
                own = {*occurrences(template), *quantified}
                free = Items(one for one in variables(inner) if one not in own and self.is_free(one))
                goal = (f"${name}", free, template, inner, result)
            case (_, closure, *others) if signature(goal) in HIGHER_ORDER:
                # One call could bind a closure's free variable for the next. Only a lambda is copied for each.
                unbound = set(filter(self.is_free, variables(closure)))
                if unbound and (signature(closure) != LAMBDA or unbound & set(occurrences(others))):
                    raise NotNative
        return self.expand(goal, need)

    def for_library(self, goal: Term, need: Need) -> list[Step]:
        """The goals that only library.pl may use."""
        match (name_of(goal), *arguments_of(goal)):
            case ("call", closure, *arguments):
                with self.scope(in_library=False):
                    return self.meta_call(closure, arguments, need)
            case ("$solutions", template, inner, result):
                return self.find_all(template, inner, result, Need.SET)
            case ("$give_up",):
                return [self.step(Code.GIVE_UP), self.never]
            case (name, left, right, result) if name in _PRIMITIVES:
                if name in ("$order", "$sort") and not self.compiler.orders_by_value:
                    raise NotNative
                return self.apply(_PRIMITIVES[name], left, right, result)
        return self.expand(goal, need)

    def expand(self, goal: Term, need: Need) -> list[Step]:
        clauses = library().get(signature(goal))
        if clauses is None:
            raise NotNative
        if len(clauses) > 1:
            return self.procedure_call(goal, need, standard=True)
        with self.scope(in_library=True):
            return self.inline(*clauses[0], arguments_of(goal), need)

    @contextmanager
    def scope(self, in_library: bool) -> Iterator[None]:
        before, self.in_library = self.in_library, in_library
        try:
            yield
        finally:
            self.in_library = before

    def meta_call(self, closure: Term, arguments: Sequence[Term], need: Need) -> list[Step]:
        if signature(closure) == LAMBDA and arguments:
            _, parameters, body = closure
            if not isinstance(parameters, list) or len(parameters) != len(arguments) or cuts(body):
                raise NotNative
            if not self.rules.is_standard((*closure, *arguments)):
                raise NotNative
            shared = [variable for variable in variables(closure) if not self.is_free(variable)]
            return self.inline([*parameters, *shared], body, [*arguments, *shared], need)
        goal = applied(closure, *arguments)
        if goal is None or cuts(goal):
            raise NotNative
        return self.goal(goal, need)


def _unquantified(goal: Term) -> tuple[Term, list[Var]]:
    """The goal after any `X^`, and the variables before."""
    quantified: list[Var] = []
    while signature(goal) == ("^", 2):
        quantified, goal = [*quantified, *occurrences(goal[1])], goal[2]
    return goal, quantified

"""Compiles the goals of one clause or query to operations: built-ins, look-ups in the example, and calls."""

from rrl.compiler.frame import Need, Step, fresh_variable, link
from rrl.compiler.obstacles import NotNative
from rrl.compiler.rules import call_of
from rrl.compiler.searches import Searches
from rrl.compiler.standard_calls import StandardCalls
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    NOT,
    Term,
    Var,
    arguments_of,
    name_of,
    signature,
    variables,
)
from rrl.native.facts import relation
from rrl.native.program import Code


class Body(StandardCalls, Searches):
    """Compiles the goals of one clause or query.

    A goal that it is not sure of raises NotNative, and the whole predicate then stays in Prolog.
    """

    def single(self, goal: Term, need: Need) -> list[Step]:
        name, arity = signature(goal)
        if not self.in_library and self.rules.of(goal):
            return self.call(call_of(goal), need)
        if (name in ("member", "memberchk") and arity == 2) or self.rules.is_member(goal):
            if name == "memberchk" and (goal[2] != self.example or signature(goal[1]) != ("legal", 1)):
                return self.choice(lambda: self.member(goal[1], goal[2], Need.ORDER), "true", "fail", need)
            return self.member(goal[1], goal[2], need)
        if name in ARITHMETIC_COMPARISONS and arity == 2:
            return self.comparison(*goal)
        if name in GAPS and arity == 3:
            return self.gap(*goal)
        return self.built_in(goal, need)

    def built_in(self, goal: Term, need: Need) -> list[Step]:
        match (name_of(goal), *arguments_of(goal)):
            case ("true",):
                return []
            case ("fail" | "false",):
                return [self.never]
            case ("!",):
                return [self.step(Code.CUT)]
            case (";", ("->", ("var" | "nonvar" | "ground", _) as condition, then), otherwise):
                return self.goal(otherwise if self.goal(condition, need) else then, need)  # it is decided now
            case (";", ("->", condition, then), otherwise):
                return self.choice(lambda: self.goal(condition, Need.ORDER), then, otherwise, need)
            case ("->", condition, then):
                return self.goal((";", goal, "fail"), need)
            case (";", first, second):
                (left, right) = self.branches(lambda: self.goal(first, need), lambda: self.goal(second, need))
                return [lambda following: self.program.add(Code.EITHER, link(left, following), link(right, following))]
            case ("\\+" | "not", inner):
                with self.aside():
                    return [self.unless(self.goal(inner, Need.SET))]
            case ("once", inner):
                return self.goal(("->", inner, "true"), need)
            case ("forall", condition, consequence):
                return self.goal((NOT, (",", condition, (NOT, consequence))), need)
            case ("=", left, right):
                return self.unify(left, right)
            case ("==", left, right):
                building, operands = self.values([left, right])
                return [*building, self.step(Code.SAME, operands=operands)]
            case ("var" | "nonvar" as name, term):
                return [] if self.is_free(term) == (name == "var") else [self.never]
            case ("ground", term):
                return [self.never] if any(map(self.is_free, variables(term))) else []
            case ("\\=" | "\\==" as name, left, right):
                return self.goal((NOT, (name[1:], left, right)), need)
            case ("is", result, expression):
                # The max of a lone variable with itself checks that it holds a number.
                steps, value = self.evaluate(("max", expression, expression) if type(expression) is Var else expression)
                return steps + self.unify(result, value)
            case ("between", low, high, number):
                return self.between(low, high, number)
            case ("aggregate_all", "count", inner, result):
                return self.aggregate("sum", 1, inner, result)
            case ("aggregate_all", ("sum" | "max" | "min" as fold, expression), inner, result):
                return self.aggregate(fold, expression, inner, result)
            case ("findall", template, inner, result):
                is_bag = type(result) is Var and result in self.bags
                return self.find_all(template, inner, result, Need.REPEATS if is_bag else Need.SEQUENCE)
            case ("$extreme", fold, test, result):
                number = fresh_variable()
                return self.aggregate(str(fold), number, (",", "$each_action", (test, number, self.example)), result)
            case ("$each_action",):
                return [self.step(Code.EACH_ACTION)]
        return self.for_library(goal, need) if self.in_library else self.standard(goal, need)

    def member(self, pattern: Term, collection: Term, need: Need) -> list[Step]:
        if type(collection) is Var and collection in self.legal:
            return self.scan(Code.LEGAL, [pattern], need)
        if collection != self.example:
            building, operands = self.values([collection])
            return building + self.scan(Code.MEMBER, [pattern], need, operands=operands)
        name, arity = signature(pattern)
        if name is None:
            raise NotNative
        if (name, arity) == ("action", 1):
            step, action = self.making(Code.ACTION)
            return [step, *self.unify(action, pattern[1])]
        if (name, arity) == ("legal", 1):
            if type(pattern[1]) is not Var or self.is_known(pattern[1]):
                raise NotNative
            self.legal.add(pattern[1])
            return [self.making(Code.ACTION)[0]]  # an example with no action has no such list
        return self.scan(Code.FACTS, arguments_of(pattern), need, target=relation(name, arity))

    def gap(self, name: str, test: Term, gap: Term, example: Term) -> list[Step]:
        if type(test) is not str or example != self.example:
            raise NotNative
        own, best = fresh_variable(), fresh_variable()
        steps = self.goal((test, own, example), Need.SET)
        steps += self.scan(Code.CALL, [best], Need.SET, target=self.compiler.extreme(GAPS[name], test))
        return steps + self.goal(("is", gap, ("abs", ("-", own, best))), Need.SET)

    def call(self, call: Term, need: Need) -> list[Step]:
        name, arguments = str(name_of(call)), arguments_of(call)
        predicate = self.rules.predicate(name, len(arguments))
        assert predicate
        if predicate.rows is not None:
            return self.scan(Code.TABLE, arguments, need, target=self.compiler.table(name, len(arguments)))
        # A look-up in any other list than the example can be unsure, and only a call can then be handed to Prolog.
        if self.rules.is_inlinable(name, len(arguments)) and (
            arguments[-1:] == (self.example,) or not self.rules.has_look_up(predicate)
        ):
            assert predicate.clauses
            return self.inline(*predicate.clauses[0], arguments, need)
        if predicate.distances:
            steps = self.distance(call, predicate.distances, need)
        else:
            closure = self.rules.closure(name, len(arguments))
            steps = self.reachable(call, closure, predicate.tabled, need) if closure else None
        return self.procedure_call(call, need) if steps is None else steps

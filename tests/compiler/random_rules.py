"""Random Prolog rules that end and bind their outputs, in and beyond what the native engine takes."""

from collections.abc import Sequence
from random import Random

NODES = ["a", "b", "c", "d", "e", "f", "g", "h"]
NUMBERS = ["0", "1", "2", "3", "-1", "-7", "1.0", "2.5", "-0.5", "0.0", "-0.0", "140737488355327", "1.0e15"]
LISTS = ["[]", "[a]", "[c, a, b, a]"]
FUNCTIONS = ["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})", "({} - abs({}))", "({} + -({}))"]
FUNCTIONS += ["({} / (abs({}) + 1))"]
WHOLE_FUNCTIONS = ["({} // -2)", "({} // 3)", "({} mod -3)", "({} mod 2)", "({} / 2)", "({} * 140737488355327)"]
WHOLE_FUNCTIONS += ["({} /\\ 5)", "({} xor 3)", "({} << 2)", "({} ** 2)", "({} div -2)"]
COMPARISONS = ["<", "=<", ">", ">=", "=:=", "=\\=", "==", "\\==", "=", "\\="]

# Edges lead forward; rings may lead anywhere.
LIBRARY = r"""
node(X, E) :- member(node(X), E).
value(X, N, E) :- member(value(X, N), E).
edge(X, Y, E) :- member(edge(X, Y), E).
ring(X, Y, E) :- member(ring(X, Y), E).
right(X, Y, E) :- edge(X, Y, E).
right(X, Y, E) :- edge(X, Z, E), right(Z, Y, E).
late(X, Y, E) :- edge(X, Z, E), late(Z, Y, E).
late(X, Y, E) :- edge(X, Y, E).
:- table around/3.
around(X, Y, E) :- ring(X, Y, E).
around(X, Y, E) :- around(X, Z, E), ring(Z, Y, E).
:- table even/3.
even(X, Y, E) :- ring(X, Z, E), ring(Z, Y, E).
even(X, Y, E) :- even(X, Z, E), even(Z, Y, E).
same(X, X, E) :- member(node(X), E).
depth(X, N, E) :- edge(X, Y, E), !, depth(Y, M, E), N is M + 1.
depth(_, 0, _).
route(X, X, [X], _).
route(X, Z, [X|Rest], E) :- edge(X, Y, E), route(Y, Z, Rest, E).
linked(X-Y, E) :- edge(X, Y, E), !.
linked(X-X, E) :- node(X, E).
onward(E, X, Y) :- edge(X, Y, E).
has_value(E, X) :- value(X, _, E).
tally(E, X, Before, After) :- value(X, N, E), After is Before + N.
unique([], []).
unique([X|Xs], Unique) :- ( memberchk(X, Xs) -> Unique = Rest ; Unique = [X|Rest] ), unique(Xs, Rest).
"""
PAIRS = ["edge({}, {}, E)", "member(edge({}, {}), E)", "memberchk(edge({}, {}), E)", "right({}, {}, E)"]
PAIRS += ["late({}, {}, E)", "road({}, {})", "same({}, {}, E)", "member(box(pair({}, {})), E)"]
PAIRS += ["member(action(go({}, {})), E)", "(memberchk(legal(As), E), member(go({}, {}), As))"]
PAIRS += ["linked({}-{}, E)", "(P{2} = pair({0}, {1}), member(box(P{2}), E))"]

# Goals on an old list of nodes (L), which may give a new one (New) and use or give a node (X) or a whole number (N).
ON_LISTS = [
    "msort({L}, {New})",
    "sort({L}, {New})",
    "sort(0, @>=, {L}, {New})",
    "reverse({L}, {New})",
    "{L} = [{X}|{New}]",
]
ON_LISTS += ["length({L}, {N})", "nth0({N}, {L}, {X})", "nth1({N}, {L}, {X})", "last({L}, {X})", "member({X}, {L})"]
ON_LISTS += ["append({L}, [a], {New})", "append({New}, [{X}|_], {L})", "select({X}, {L}, {New})", "unique({L}, {New})"]
ON_LISTS += ["max_member({X}, {L})", "maplist(onward(E), {L}, {New})", "include(has_value(E), {L}, {New})"]
ON_LISTS += ["foldl(tally(E), {L}, 0, {Number})", "exclude([Y]>>edge(Y, _, E), {L}, {New})", "{L} = [_, {X}]"]
ON_LISTS += ["findall(Y, (member(Z, {L}), edge(Z, Y, E)), {New})", "(member({X}, {L}), route(a, _, {New}, E))"]
UNORDERED = ["around({}, {}, E)", "even({}, {}, E)"]  # tabled answers come in no set order

# Each is something that the compiler must honour or leave alone, with goals on two nodes that use it.
UNUSUAL = {
    ":- set_prolog_flag(prefer_rationals, true).": [],
    ":- set_prolog_flag(iso, true).": [],
    ":- set_prolog_flag(occurs_check, true).": [],
    ":- set_prolog_flag(optimise, true).": [],
    ":- set_prolog_flag(float_rounding, to_positive).": [],
    ":- set_prolog_flag(float_overflow, infinity), set_prolog_flag(float_zero_div, infinity).": [],
    ":- table last_edge(_, max, _). last_edge(X, Y, E) :- edge(X, Y, E).": [
        "(node(Y{2}, E), last_edge(Y{2}, Z{2}, E), {0} = Y{2}, {1} = Z{2})"
    ],
    ":- table twice/2. twice(a, b). twice(a, b).": ["twice({}, {})"],
    ":- dynamic gate/2. :- thread_local hatch/2. :- multifile door/2. gate(a, b). hatch(b, c). door(a, c).": [
        "gate({}, {})",
        "hatch({}, {})",
        "door({}, {})",
    ],
    ":- dynamic seen/2. noted(E) :- retractall(seen(_, _)), forall(edge(X, Y, E), assertz(seen(X, Y))).": [
        "(noted(E), seen({}, {}))"
    ],
    "keep(E) :- findall(X-Y, ring(X, Y, E), L), b_setval(kept, L). kept(X, Y) :- b_getval(kept, L), member(X-Y, L).": [
        "(keep(E), kept({}, {}))"
    ],
    "count(E) :- flag(n, _, 0), forall(node(_, E), flag(n, N, N + 1)). many :- flag(n, N, N), N > 4.": [
        "(count(E), many, edge({}, {}, E))"
    ],
    "pick(a, Y, _) => Y = b. pick(X, Y, E) => edge(X, Y, E).": ["pick({}, {}, E)"],
    "goal_expansion(back(X, Y, E), edge(Y, X, E)).": ["back({}, {}, E)"],
    "member(X, [Y|Ys]) :- member(X, Ys) ; X = Y.": [],
    "memberchk(X, L) :- reverse(L, R), once(member(X, R)).": [],
    "aggregate_all(_, _, 7).": [],
    "last([X|_], X). reverse(L, L). sum_list(_, 3). include(_, _, [b]).": [],
    "forall(G, _) :- \\+ \\+ G.": [],
}


class RuleMaker:
    """Makes r0, r1, ..., each with a node and then a node or a number. A rule may call those before it."""

    def __init__(self, random: Random, count: int, unusual: Sequence[str] = ()) -> None:
        self.random, self.kinds, self.made = random, [], 0
        self.pairs = PAIRS + [goal for text in unusual for goal in UNUSUAL[text]] * 5
        roads = [f"road({x}, {y})." for x in NODES for y in NODES if random.random() < 0.5]
        clauses = [":- style_check(-singleton), style_check(-no_effect).", *unusual, LIBRARY, *roads]
        for index in range(count):
            kind = random.choice(["node", "number"])
            clauses += [self.clause(f"r{index}", kind) for _ in range(random.choice([1, 1, 2, 3]))]
            self.kinds.append(kind)
        self.text = "\n".join(clauses) + "\n"

    def clause(self, name: str, kind: str) -> str:
        scope: dict[str, list[str]] = {"node": [], "number": [], "whole": [], "list": []}
        first = self.pair(self.new("node", scope), self.new("node", scope))
        body = [first, *(self.goal(scope, 2) for _ in range(self.random.randint(0, 3)))]
        if self.random.random() < 0.3:
            body.insert(self.random.randint(1, len(body)), "!")
        output = scope[kind][-1] if scope[kind] and self.random.random() < 0.8 else self.old(kind, scope)
        return f"{name}({self.old('node', scope)}, {output}, E) :- {', '.join(body)}."

    def pair(self, first, second):
        self.made += 1
        return self.random.choice(self.pairs).format(first, second, self.made)

    def new(self, kind, scope):
        self.made += 1
        scope[kind].append(f"V{self.made}")
        return scope[kind][-1]

    def old(self, kind, scope):
        known = scope[kind] + scope["whole"] * (kind == "number")
        constants = {"node": NODES, "number": NUMBERS, "whole": NUMBERS[:6], "list": LISTS}[kind]
        return self.random.choice(known if known and self.random.random() < 0.85 else constants)

    def any(self, kind, scope):
        return self.random.choice([self.old, self.old, self.new, self.new, lambda *_: "_"])(kind, scope)

    def expression(self, scope, depth=2):
        draw = self.random.random()
        if depth == 0 or draw < 0.4:
            return self.old("number", scope)
        if draw < 0.6:
            return self.random.choice(WHOLE_FUNCTIONS).format(self.old("whole", scope))
        return self.random.choice(FUNCTIONS).format(*(self.expression(scope, depth - 1) for _ in range(2)))

    def goals(self, scope, depth):
        goals = [self.goal(scope, depth) for _ in range(self.random.randint(1, 2))]
        return ", ".join(goals + ["!"] * (self.random.random() < 0.12))

    def goal(self, scope, depth):
        random = self.random
        if depth and random.random() < 0.4:
            return self.control(scope, depth - 1)
        match random.randrange(13):
            case 10 | 11 | 12:
                return self.on_list(scope)
            case 0 | 1:
                return self.pair(self.any("node", scope), self.any("node", scope))
            case 2 | 3 if self.kinds:
                index = random.randrange(len(self.kinds))
                return f"r{index}({self.any('node', scope)}, {self.any(self.kinds[index], scope)}, E)"
            case 4:
                return f"{self.old('node', scope)} {random.choice(COMPARISONS[6:])} {self.old('node', scope)}"
            case 5:
                name = random.choice(COMPARISONS)
                left, right = (self.expression(scope, name in COMPARISONS[:6]) for _ in range(2))
                return f"{left} {name} {right}"
            case 6:
                expression = self.expression(scope)
                return f"{self.any('number', scope)} is {expression}"
            case 7:
                node, bound = self.old("node", scope), self.old("whole", scope)
                forms = [f"between({bound}, 2, {{}})", f"depth({node}, {{}}, E)", f"atom_length({node}, {{}})"]
                return random.choice([*forms, "member({}, [2, 1, 2])"]).format(self.any("whole", scope))
            case 8:
                test = random.choice(UNORDERED).format(*(random.choice([self.old("node", scope), "_"]) for _ in "xy"))
                return random.choice(["once({})", "\\+ {}"]).format(test)
        return f"member(value({self.any('node', scope)}, {self.any('number', scope)}), E)"

    def on_list(self, scope):
        form = self.random.choice(ON_LISTS)
        given = (
            self.old("list", scope) if scope["list"] else f"[{self.old('node', scope)}, b, {self.old('node', scope)}]"
        )
        kinds = {"New": "list", "X": "node", "N": "whole", "Number": "number"}
        return form.format(
            L=given, **{name: self.any(kind, scope) for name, kind in kinds.items() if f"{{{name}}}" in form}
        )

    def control(self, scope, depth):
        random = self.random
        inner, other = ({kind: list(known) for kind, known in scope.items()} for _ in range(2))
        match random.randrange(9):
            case 7 | 8:
                name, goals = random.choice(["findall", "findall", "bagof", "setof"]), self.goals(inner, depth)
                return f"{name}({self.old('node', inner)}, ({goals}), {self.new('list', scope)})"
            case 0:
                return f"\\+ ({self.goals(inner, depth)})"
            case 1:
                return f"once(({self.goals(scope, depth)}))"
            case 2:
                return f"forall(({self.goals(inner, depth)}), ({self.goals(inner, depth)}))"
            case 3 | 4:
                condition = f"{self.goals(inner, depth)} {random.choice(['->', '->', ','])} {self.goals(inner, depth)}"
                otherwise, kind = self.goals(other, depth), random.choice(["node", "number"])
                yes, no, result = self.old(kind, inner), self.old(kind, other), self.new(kind, scope)
                return f"({condition}, {result} = {yes} ; {otherwise}, {result} = {no})"
        goals, fold = self.goals(inner, depth), random.choice(["count", "sum", "max", "min"])
        what = fold if fold == "count" else f"{fold}({self.expression(inner, random.random() < 0.3)})"
        return f"aggregate_all({what}, ({goals}), {self.new('number', scope)})"


def random_example(random: Random) -> list[str]:
    """In the order in which rrl hands an example to Prolog. Some are large enough to be indexed."""
    nodes, density = random.choice([(NODES[:4], 0.5), (NODES[:5], 0.4), (NODES, 0.15), (NODES[:3], 0.8)])
    pairs = [(x, y) for x in nodes for y in nodes]
    random.shuffle(pairs)
    legal = [f"go({x},{y})" for x, y in pairs[:3]]
    facts = [f"action({random.choice(legal)})", f"legal([{','.join(legal)}])", *(f"node({x})" for x in nodes)]
    facts += [f"edge({x},{y})" for x, y in pairs if x < y and random.random() < density]
    facts += [f"ring({x},{y})" for x, y in pairs if random.random() < density]
    facts += [f"box(pair({x},{y}))" for x, y in pairs if random.random() < 0.45]
    return facts + [f"value({random.choice(nodes)},{random.choice(NUMBERS)})" for _ in range(random.choice([4, 4, 27]))]

"""A tiny problem, as the files that a user would write."""

from harness import CONFIG

KNOWLEDGE = """% Walk to the end of a corridor.
next(hall, 'Café Noir').
next('Café Noir', 'l''été').
next('l''été', 出口).
door(X, Y) :- next(X, Y) ; next(Y, X).
pre(S, go(Y)) :- member(at(X), S), door(X, Y).
delta(S, go(Y), [at(Y)|Rest]) :- selectchk(at(_), S, Rest).
goal(S) :- memberchk(at(出口), S).
onward(Y, E) :- member(at(X), E), next(X, Y).
"""
BIAS = """begin(types)
  Room
end(types)
begin(tests)
  onward(+Room)
  at(#Room)
  at('l''été')
end(tests)
begin(root)
  action(go(Room-0))
end(root)
"""
FILES = {
    "world.cfg": CONFIG + "initial_states = world.states\n",
    "world.pl": KNOWLEDGE,
    "world.bias": BIAS,
    "world.states": "at(hall), sign(\"50% off\")\nat('Café Noir')\n",
}
GENERATE = ("generate", "--config", "world.cfg", "--episodes", 20, "--jobs", 1)
EVALUATE = ("evaluate", "--config", "world.cfg", "--episodes", 4, "--jobs", 1, "--json")
INDUCE = ("induce", "examples.txt", "--config", "world.cfg", "--jobs", 1)


def model(facts: str) -> str:
    return f"begin(model(1)). qvalue(1). action(go(hall)). {facts} end(model(1)).\n"


TWO_MODELS = model("at(hall).") + model("at(cellar).").replace("qvalue(1)", "qvalue(0)")

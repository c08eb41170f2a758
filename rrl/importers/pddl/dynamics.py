"""The knowledge base's main file: a domain's tables, actions, derived predicates, goal and reward."""

from collections.abc import Iterator

from rrl.importers.pddl.evidence import TaskInvariants
from rrl.importers.pddl.formulas import alternatives
from rrl.importers.pddl.joins import join_goals
from rrl.importers.pddl.model import Action, Domain, Effect
from rrl.importers.pddl.names import Names, Schema
from rrl.logic.prolog_text import clause, listed, number, paragraphs, term

LIBRARIES = ("apply", "assoc", "lists", "ordsets", "pairs")

# The gradient learner discounts by 0.97, so the costs of all later steps weigh at most a third of the goal's reward.
DEAREST_STEP = 0.01
_MOST_CLAUSES = 64  # into which the disjunctions of one axiom are multiplied out

REWARD = """\
% Reaching the goal pays 1. The weight keeps costs small beside that, or a quick dead end would beat a long plan.
parameter(cost_weight, {weight:.3e}).

reward(State, Action, Next, Reward) :-
    step_cost(Cost, [action(Action)|State]),
    parameter(cost_weight, Weight),
    (   goal(Next)
    ->  Reward is 1 - Weight * Cost
    ;   Reward is -Weight * Cost
    )."""


def placeholders(arity: int) -> list[str]:
    return list("XYZ"[:arity]) if arity <= 3 else [f"X{position + 1}" for position in range(arity)]


def dynamics_text(names: Names, evidence: TaskInvariants, includes: list[str]) -> str:
    domain = evidence.domain
    return paragraphs(
        [
            f"% The PDDL domain {domain.name}.",
            "\n".join(f":- use_module(library({library}))." for library in LIBRARIES),
            "% What never changes within a task. The first argument is the task; other files may add further tasks.\n"
            + _declarations(domain, names),
            "\n".join(f":- include('{file}')." for file in includes),
            "% pre(State, Action): the legal actions.",
            *(_pre(action, names, evidence) for action in domain.actions),
            "% effects(Action, Deletes, Adds)\n" + "\n".join(_effects(action, names) for action in domain.actions),
            "% conditionalEffect(State, Action, Deletes, Adds)\n"
            + ("\n".join(_conditional_effects(names, evidence)) or "conditionalEffect(_, _, _, _) :- fail."),
            *_derived_predicates(names, evidence),
            "% The fluents that a task's goal asks to be true, and to be false.\n"
            + _goal_clauses("wanted", names.goal_table[True], domain, names),
            _goal_clauses("unwanted", names.goal_table[False], domain, names),
            *(_costs(names, evidence) if domain.has_costs else []),
        ]
    )


def _declarations(domain: Domain, names: Names) -> str:
    predicate_tables = (names.static_table, names.goal_table[True], names.goal_table[False])
    tables = [
        *(f"{table}/2" for table in names.type_table.values()),
        *(f"{table}/{len(domain.predicates[name]) + 1}" for kind in predicate_tables for name, table in kind.items()),
        *(f"{table}/{len(domain.functions[name]) + 2}" for name, table in names.function_table.items()),
        "wantedChoice/2",
        "unreachable/1",
    ]
    return ":- dynamic([\n    " + ",\n    ".join(tables) + "\n], [multifile(true), discontiguous(true)])."


def _pre(action: Action, names: Names, evidence: TaskInvariants) -> str:
    schema = Schema(names, action.parameters)
    # In PDDL an action whose cost has no value is not applicable.
    body = join_goals(schema, evidence, action.parameters, action.precondition, functions=action.cost_terms)
    return clause(term("pre", "State", schema.head(action)), body)


def _effects(action: Action, names: Names) -> str:
    schema = Schema(names, action.parameters)
    return clause(term("effects", schema.head(action), *_changes(action.effects[0], schema)))


def _changes(effect: Effect, schema: Schema) -> list[str]:
    return [listed(map(schema.fact, atoms)) for atoms in (effect.deletes, effect.adds)]


def _conditional_effects(names: Names, evidence: TaskInvariants) -> Iterator[str]:
    for action in evidence.domain.actions:
        for effect in action.effects[1:]:
            schema = Schema(names, action.parameters)
            body = join_goals(schema, evidence, dict(effect.variables), effect.condition, frozenset(action.parameters))
            yield clause(term("conditionalEffect", "State", schema.head(action), *_changes(effect, schema)), body)


def _derived_predicates(names: Names, evidence: TaskInvariants) -> list[str]:
    domain, clauses = evidence.domain, []
    for axiom in domain.axioms:
        for variables, condition in alternatives(axiom.condition, _MOST_CLAUSES):
            schema = Schema(names, axiom.parameters)
            body = join_goals(schema, evidence, axiom.parameters | dict(variables), condition)
            clauses.append(clause(term("derivedFact", schema.fact(axiom.head), "State"), body))

    def stratum(predicates: tuple[str, ...], is_recursive: bool) -> str:
        facts = (term(names.predicate[name], *["_"] * len(domain.predicates[name])) for name in predicates)
        return f"\n    {'recursive' if is_recursive else 'plain'}-{listed(facts)}"

    strata = ",".join(stratum(*one) for one in domain.strata) + "\n" * bool(domain.strata)
    return [
        f"% The derived predicates, in the order in which they are worked out.\nderivedStrata([{strata}]).",
        "% derivedFact(Fact, State)\n" + ("\n".join(clauses) or "derivedFact(_, _) :- fail."),
    ]


def _goal_clauses(head: str, tables: dict[str, str], domain: Domain, names: Names) -> str:
    clauses = []
    for name, table in tables.items():
        variables = placeholders(len(domain.predicates[name]))
        fact = term(names.predicate[name], *variables)
        clauses.append(clause(term(head, "Task", fact), [term(table, "Task", *variables)]))
    return "\n".join(clauses) or f"{head}(_, _) :- fail."


def _costs(names: Names, evidence: TaskInvariants) -> list[str]:
    return [
        "% step_cost(Cost, E): the cost of the example's action. It is a test too.\n"
        + "\n".join(_step_cost(action, names) for action in evidence.domain.actions),
        REWARD.format(weight=DEAREST_STEP / (evidence.greatest_cost() or 1)),
    ]


def _step_cost(action: Action, names: Names) -> str:
    schema = Schema(names, action.parameters)
    body = [f"member(action({schema.head(action)}), E)"]
    amounts = [number(action.fixed_cost)] if action.fixed_cost or not action.cost_terms else []
    if action.cost_terms:
        body.append("member(task(Task), E)")
    for atom in action.cost_terms:
        amounts.append(schema.new_variable(atom.name))
        body.append(term(names.function_table[atom.name], "Task", *schema.terms(atom.arguments), amounts[-1]))
    return clause("step_cost(Cost, E)", [*body, f"Cost is {' + '.join(amounts)}"])

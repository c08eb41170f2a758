"""An imported domain's types, actions and tests, as what a bias is derived from."""

from collections.abc import Iterable, Sequence

from rrl.bias.derived import Action, Relation, derive_bias
from rrl.bias.modes import Bias, Threshold, Type
from rrl.importers.pddl.derived_tests import COST, DerivedTest
from rrl.importers.pddl.hierarchy import OBJECT
from rrl.importers.pddl.model import Domain
from rrl.importers.pddl.names import Names, capitalised


def domain_bias(domain: Domain, names: Names, tests: Sequence[DerivedTest]) -> Bias:
    in_tree = {name: domain.types.in_tree(name) for name in domain.types.names}
    own_label = capitalised(in_tree, {COST})
    label = {name: own_label[wider] for name, wider in in_tree.items()}

    def labels(kinds: Iterable[str]) -> tuple[str, ...]:
        return tuple(label[kind] for kind in kinds)

    actions = [Action(names.action[action.name], labels(action.parameters.values())) for action in domain.actions]
    relations = [test.relation._replace(objects=labels(test.relation.objects)) for test in tests if test.offered]
    if domain.has_costs:
        relations.append(Relation("step_cost", values=(Threshold(COST),), gaps=("over_least",)))
    # PDDL's type of all objects is left out if nothing has just that type.
    used = {
        *(kind for action in actions for kind in action.types),
        *(kind for one in relations for kind in one.objects),
    }
    types = {label[OBJECT]: Type()} if label[OBJECT] in used else {}
    for name in (name for name, wider in in_tree.items() if wider == name != OBJECT):
        parent = label[domain.types.parent(name)]
        types[label[name]] = Type(parent if parent != label[OBJECT] or parent in used else None)
    if domain.has_costs or domain.functions:
        types[COST] = Type(numeric=True)
    return derive_bias(types, actions, relations)._replace(invents=True)

"""Writes a tree as a Prolog program that stock SWI-Prolog can run beside the knowledge base."""

from rrl.bias.naming import Namer
from rrl.compiler.language import Language
from rrl.compiler.vocabulary import EXAMPLE, Vocabulary, table_of
from rrl.logic.definitions import definition_of, invented_in, renamed, short_names
from rrl.logic.priority_list import is_priority_list
from rrl.logic.prolog_text import clause_text, listed, show, term
from rrl.logic.terms import GAPS, LOOK_UP, Term, signature, spell, substitute, words_in
from rrl.logic.tree import Tree
from rrl.prolog.clauses import operators
from rrl.prolog.knowledge import Knowledge

OWN_PREFIX = "rrl_"  # of the rules' name, if the knowledge base has a predicate with the plain one
SHARE_NAME = "rrl_share_name"
INVENTED = "rrl_invented"  # the fact that lists the invented tests

_GAP = """{name}(Test, Gap, E) :-
    call(Test, Own, E),
    {member}(legal(Actions), E),
    {selectchk}(action(_), E, Rest),
    {aggregate_all}({fold}(N), ({member}(A, Actions), call(user:Test, N, [action(A)|Rest])), Best),
    Gap is abs(Own - Best)."""
_LIBRARIES = {
    ("member", 2): "lists",
    ("memberchk", 2): "lists",
    ("selectchk", 3): "lists",
    ("aggregate_all", 3): "aggregate",
}
LIBRARY_LOADS: list[Term] = [("use_module", ("library", name), []) for name in dict.fromkeys(_LIBRARIES.values())]

_SHARING = """% The knowledge base, which must be loaded first, has a {name}/3 of its own. Calls from its files and
% from this one still get that. Any other call of {name}/3 gets the policy.
{share} :-
    forall(( source_file(Module:Head, _), module_property(Module, class(user)),
             predicate_property(Module:Head, number_of_rules(Rules)), Rules > 0,
             \\+ predicate_property(Module:Head, multifile), Head \\= rrl_within(_), Head \\= {share}
           ),
           wrap_predicate(Module:Head, rrl_within, Call, user:rrl_within(Call))),
    predicate_property({name}(_, _, _), implementation_module(Home)),
    wrap_predicate(Home:{name}(Value, Count, E), rrl_policy, Own,
                   ( nb_current(rrl_within, true) -> Own ; user:{prefix}{name}(Value, Count, E) )).
rrl_within(Goal) :-
    ( nb_current(rrl_within, Before) -> true ; Before = false ),
    b_setval(rrl_within, true), call(Goal), b_setval(rrl_within, Before).
:- {share}."""


def policy_text(tree: Tree, language: Language) -> str:
    namer, vocabulary = Namer(language.bias), language.vocabulary
    name = tree.leaf.head
    is_shared, in_brackets = language.knowledge.defines(name, 3), operators(language.knowledge)
    own_name = OWN_PREFIX + name if is_shared else name
    lines = [
        ":- encoding(utf8).",
        "",
        f"% {own_name}(Value, Examples, Example): the first rule that holds gives the value.",
        *["% The values only rank the rules: play takes an action with the highest."] * is_priority_list(tree),
    ]
    called: set[str] = set()
    names = invented_names(tree, vocabulary)
    for index, body in tree.rules():
        leaf = tree.nodes[index]
        goals = [renamed(vocabulary.goal(literal), names) for literal in substitute(body, namer.names(body))]
        called.update(words_in(goals))
        value = tree.leaf.term(leaf.value)
        lines.append(
            clause_text((own_name, value, leaf.examples, EXAMPLE), [*goals, "!"] if goals else [], in_brackets)
        )
    if names:
        indicators = [f"{short}/{definition_of(test).arity + 1}" for test, short in names.items()]
        lines += ["", "% Invented tests. rrl reads these clauses too.", f"{INVENTED}({listed(indicators)})."]
    for test in names:
        definition = definition_of(test)
        clauses = renamed(tuple(vocabulary.clauses(test, definition, vocabulary.goal)), names)
        called.update(words_in(clauses))
        lines += ["", *[f":- table {_table_text(table_of(names[test], definition))}."] * (definition.tabling != "none")]
        lines += [clause_text(head, body, in_brackets) for head, body in clauses]
    helpers = [_helper_text(head, body) for head, body in vocabulary.supplied]
    helpers += [text for helper, text in _helpers(language.knowledge).items() if helper in called]
    if any(language.knowledge.defines(*one) for one in [*_LIBRARIES, (LOOK_UP, 2)]):
        # Until it is loaded, a library's module would inherit the knowledge base's predicate.
        lines[1:1] = [f":- {spell(load)}." for load in LIBRARY_LOADS]
    if is_shared:
        helpers += ["", _SHARING.format(name=name, prefix=OWN_PREFIX, share=SHARE_NAME)]
    if helpers:
        lines += ["", "% Helpers for stock Prolog. rrl skips them and uses its own.", *helpers]
    return "\n".join(lines) + "\n"


def invented_names(tree: Tree, vocabulary: Vocabulary) -> dict[str, str]:
    """The name that each of a tree's invented tests has in its file."""
    tests = invented_in(tree.literals())
    for test in tests:  # the facts that they look up take names too
        vocabulary.declare((test, *range(definition_of(test).arity)))
    return short_names(tests, lambda name, arity: not vocabulary.is_free(name, arity))


def _table_text(table: Term) -> str:
    if table[0] == "/":
        return f"{table[1]}/{table[2]}"
    return term(table[0], *(mode if mode == "min" else "_" for mode in table[1:]))


def _helpers(knowledge: Knowledge) -> dict[str, str]:
    """The clauses for rrl's own tests, by name. They neither use nor replace a predicate of the knowledge base."""
    names = {
        name: f"{library}:{name}" if knowledge.defines(name, arity) else name
        for (name, arity), library in _LIBRARIES.items()
    }
    helpers = {(name, 3): _GAP.format(name=name, fold=fold, **names) for name, fold in GAPS.items()}
    helpers[LOOK_UP, 2] = f"{LOOK_UP}(Fact, E) :- {names['member']}(Fact, E)."
    return {name: text for (name, arity), text in helpers.items() if not knowledge.defines(name, arity)}


def _helper_text(head: Term, body: Term) -> str:
    alternatives = body[1:] if signature(body) == (";", 2) else [body]
    return f"{spell(head)} :- {' ; '.join(map(show, alternatives))}."

"""Runs queries on the native engine, through rrl's Prolog route, and in stock SWI-Prolog."""

import pytest
from harness import swipl, write_files

from rrl.bias.modes import Bias
from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.example_file import read_examples
from rrl.logic.prolog_text import show
from rrl.logic.terms import Var, conjuncts, spell, variables
from rrl.native.program import Code
from rrl.native.splitter import Splitter
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_term
from rrl.trees.rows import chosen_rows

# A query that raises an error or takes long is left out.
STOCK = """use_module(library(lists), []),
    current_prolog_flag(argv, [Knowledge, File]), read_file_to_terms(File, Terms, []), consult(Knowledge),
    system:forall(lists:member(query(X, E, Goal), Terms), user:
           (   Find = findall([N, X], (lists:member(example(N, E), Terms), Goal), All),
               catch(call_with_inference_limit(Find, 100000, _), error(_, _), fail),
               ground(All)
           ->  sort(All, Set), write_canonical(Set), nl
           ;   writeln(error)
           ))"""


def compare(folder, knowledge, examples, queries, same_errors=False):
    """Assert that all routes find the same values of X. Returns how many, and the goals left to Prolog."""
    models = "".join(f"begin(model(1)). {'. '.join(facts)}. end(model(1)).\n" for facts in examples)
    write_files(folder, {"world.pl": knowledge, "examples.txt": models})
    queries = [tuple(conjuncts(read_term(query, None, None))) for query in queries]
    native, prolog = (Language(Knowledge(folder / "world.pl"), Bias({}, ()), native=flag) for flag in (True, False))
    terms = [f"example({number}, [{','.join(facts)}])." for number, facts in enumerate(examples)]
    terms += [
        f"query(X, E, ({','.join(show(native.vocabulary.goal(part), True) for part in query)}))." for query in queries
    ]
    write_files(folder, {"queries": "\n".join(terms)})
    stored, total = read_examples(folder / "examples.txt", "user", ()), 0
    for query, line in zip(queries, swipl("-g", STOCK, "--", folder / "world.pl", folder / "queries"), strict=True):
        if line == "error":
            if same_errors:
                with pytest.raises(InputError):
                    answers(native.compiler, stored, query)
            continue
        expected = {(row, spell(value)) for row, value in read_term(line, None, None)}
        assert answers(prolog.compiler, stored, query) == expected, query
        assert answers(native.compiler, stored, query) == expected, (query, _clauses(knowledge, query))
        total += len(expected)
    return total, list(native.compiler.in_prolog().values())


def _clauses(knowledge, query):
    return [line for line in knowledge.splitlines() if line.startswith(tuple(f"{part[0]}(" for part in query))]


def answers(compiler, examples, query):
    assert Var("X") in variables(query)
    entry = compiler.query(query, {}, [Var("X")], lambda slots: compiler.program.add(Code.COLLECT, operands=slots))
    found = Splitter(examples, chosen_rows(examples)[0]).collect(compiler.machine, 0, len(examples), entry, [])
    return {(row, spell(value)) for row, value in zip(*found, strict=True)}


def graph(edges):
    return ["action(wait)", "legal([wait])", *(f"edge({x},{y})" for x, y in edges)]

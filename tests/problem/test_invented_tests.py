"""Invented tests: which a problem gets, that learners take those they need, and how policy files hold them."""

import pickle

import pytest
from harness import rrl as command
from harness import swipl, write_files

import rrl
from rrl.logic.definitions import definition_of, invented_in
from rrl.logic.priority_list import list_tree
from rrl.logic.terms import Var, compound, spell
from rrl.policies.writer import invented_names
from rrl.trees.invented import tests_of as invented_tests_of
from rrl.trees.queries import QueryRunner
from rrl.trees.rows import chosen_rows
from rrl.worlds.world import Batch

CONFIG = "[problem]\nknowledge = world.pl\n"
# Crates are stacked at random, and so is their goal. A crane takes a top crate to the ground or onto another.
CRATES = """
    parameter(crates, 4).
    initial_state(S) :- piles(on, Now), piles(goal_on, Goal), append(Now, Goal, S).
    piles(Name, Facts) :-
        parameter(crates, N), findall(C, (between(1, N, I), atom_concat(c, I, C)), All), random_permutation(All, Order),
        findall(F, (append(Before, [C|_], Order), (last(Before, B), maybe(0.7) -> true ; B = ground),
                    F =.. [Name, C, B]), Facts).
    top(S, C) :- member(on(C, _), S), \\+ memberchk(on(_, C), S).
    pre(S, put(C, To)) :- top(S, C), (top(S, To) ; To = ground), To \\== C, \\+ memberchk(on(C, To), S).
    delta(S, put(C, To), [on(C, To)|Rest]) :- selectchk(on(C, _), S, Rest).
    goal(S) :- forall(member(goal_on(C, B), S), memberchk(on(C, B), S)).
"""
# Roads are a table, each given in one direction.
ROADS = """
    parameter(towns, 7).
    road(a, b). road(b, c). road(c, d). road(d, e). road(b, f). road(f, g). road(g, d).
    road(e, h). road(h, i). road(i, j). road(a, k). road(k, l).
    initial_state([car(From), home(To)]) :-
        parameter(towns, N), length(Towns, N), append(Towns, _, [a, b, c, d, e, f, g, h, i, j, k, l]),
        random_select(From, Towns, Others), random_member(To, Others).
    pre(S, drive(To)) :- memberchk(car(From), S), (road(From, To) ; road(To, From)).
    delta(S, drive(To), [car(To)|Rest]) :- selectchk(car(_), S, Rest).
    goal(S) :- memberchk(car(Town), S), memberchk(home(Town), S).
"""
# Roads come from a rule.
RING = """
    parameter(towns, 8).
    road(X, Y) :- parameter(towns, N), between(1, N, I), J is I mod N + 1, atom_concat(t, I, X), atom_concat(t, J, Y).
    initial_state([car(From), home(To)]) :-
        findall(T, road(T, _), Towns), random_select(From, Towns, Others), random_member(To, Others).
""" + ROADS[ROADS.index("    pre(") :]
# An action is only a direction. What it does to the mouse's place shows in play.
MOUSE = """
    parameter(side, 3).
    cell(c(X, Y)) :- parameter(side, N), random_between(1, N, X), random_between(1, N, Y).
    initial_state([mouse(M), cheese(A), cheese(B)]) :- cell(M), cell(A), cell(B).
    step(n, c(X, Y), c(X, V)) :- V is Y + 1.   step(s, c(X, Y), c(X, V)) :- V is Y - 1.
    step(e, c(X, Y), c(U, Y)) :- U is X + 1.   step(w, c(X, Y), c(U, Y)) :- U is X - 1.
    pre(S, run(D)) :-
        memberchk(mouse(M), S), step(D, M, c(X, Y)), parameter(side, N), between(1, N, X), between(1, N, Y).
    delta(S, run(D), [mouse(To)|Rest]) :- selectchk(mouse(M), S, Rest), step(D, M, To).
    goal(S) :- memberchk(mouse(M), S), memberchk(cheese(M), S).
"""
# The best bid is for the lot that is worth most above its price.
LOTS = """
    initial_state(S) :-
        findall(lot(L, Worth, Price),
                (member(L, [a, b, c, d]), random_between(1, 99, Worth), random_between(1, 99, Price)), S).
    pre(S, buy(L)) :- member(lot(L, _, _), S).
    delta(_, _, []).
    reward(S, buy(L), _, R) :- memberchk(lot(L, Worth, Price), S), R is Worth - Price.
"""


def loaded(folder, rules, bias=None):
    write_files(folder, {"world.cfg": CONFIG + "bias = world.bias\n" * bool(bias), "world.pl": rules})
    write_files(folder, {"world.bias": bias} if bias else {})
    return rrl.load(folder / "world.cfg")


def offered(problem):
    return {definition_of(test).name: test for test in invented_in(problem.widest_bias.literals())}


def wins_when_larger(folder, parameter, size):
    policy = rrl.load_policy(folder / "run", settings={f"parameters.{parameter}": size})
    return rrl.evaluate(policy.problem, policy, episodes=20, jobs=1)["success_rate"] == 1


@pytest.mark.parametrize(
    ("rules", "wanted", "dropped"),
    [
        (CRATES, {"on_plus", "open_on", "misplaced_on", "on_plus_count", "has_greatest_on_plus_count"}, {"on_count"}),
        (ROADS, {"road", "road_either_way", "road_plus", "drive_to_home_by_road"}, {"car_count"}),
        (MOUSE, {"next_mouse_to_cheese", "cheese_ahead"}, {"mouse_count"}),
        (LOTS, {"greatest_lot_2", "lot_2_of_buy_minus_lot_3_of_buy"}, {"lot_count"}),
    ],
    ids=["crates", "roads", "mouse", "lots"],
)
def test_every_invented_test_is_read_back_and_has_the_same_answers_in_stock_prolog(tmp_path, rules, wanted, dropped):
    problem = loaded(tmp_path, rules)
    assert wanted <= offered(problem).keys() and not dropped & offered(problem).keys()
    # One that needs an argument is called by others.
    modes = [
        mode for mode in problem.widest_bias.modes if not any(getattr(kind, "old", 0) for _, kind in mode.arguments)
    ]
    direct = [test for test in offered(problem).values() if any(mode.literals[0][0] == test for mode in modes)]
    direct += [
        offered(problem)[name] for name in ("on_plus", "misplaced_on", "has_greatest_on_plus_count") if name in wanted
    ]
    direct = list(dict.fromkeys(direct))
    calls = [compound(test, *map(Var, range(definition_of(test).arity))) for test in direct]
    tree = list_tree((), [(call,) for call in calls])
    problem.save_policy(tree, tmp_path / "policy.pl")
    assert invented_tests_of([rrl.load_policy(tmp_path / "policy.pl", loaded(tmp_path, rules)).tree]) == direct

    examples = problem.world.play(Batch(5, decisions=12, most_decisions=12, record="all")).examples
    rows, names = chosen_rows(examples)[0], invented_names(tree, problem.language.vocabulary)
    runner, owners = QueryRunner(problem.language, examples, rows), examples.column("owner")
    goals = []
    for call in calls:
        asked = spell((names[call[0]], *call[1:], Var("E")))
        for row, answers in zip(rows, runner.solutions((call,), call[1:]), strict=True):
            example = spell([("action", examples.action(row)), *examples.facts(owners[row])])
            found = f"findall({spell(list(call[1:]))}, {asked}, L), sort(L, S)"
            own = spell([list(one) for one in answers])
            goals.append(f"differs({names[call[0]]}) :- E = {example}, {found}, \\+ sort({own}, S).")
    write_files(tmp_path, {"compare.pl": "\n".join(goals) + "\n"})
    files = [tmp_path / name for name in ("world.pl", "policy.pl", "compare.pl")]
    assert swipl("-g", "forall(differs(Name), writeln(Name))", *files) == []


@pytest.mark.parametrize(
    ("rules", "parameter", "size", "needed"),
    [
        (RING, "towns", 30, "drive_to_home_by_road_either_way"),
        (MOUSE, "side", 20, "next_mouse_to_cheese"),
    ],
    ids=["ring", "mouse"],
)
def test_a_list_takes_the_test_that_it_needs_and_carries_to_larger_instances(tmp_path, rules, parameter, size, needed):
    policy = rrl.train(loaded(tmp_path, rules), tmp_path / "run", jobs=1, steps=20_000)
    assert f"1. over_least({needed},Gap)" in str(policy) and f"\n  {needed}(Distance) if " in str(policy)
    assert wins_when_larger(tmp_path, parameter, size)
    for form in ("dot", "svg", "html"):
        assert f"{needed}(Distance) if " in command("show", tmp_path / "run", "--format", form).stdout
    assert pickle.loads(pickle.dumps(policy.tree)) == policy.tree


def test_the_gradient_learner_admits_a_test_that_explains_the_rewards_and_goes_on_with_it(tmp_path):
    write_files(tmp_path, {"world.cfg": CONFIG + "[gradient]\nrounds = 3\nstudents = 1\n", "world.pl": LOTS})
    problem = rrl.load(tmp_path / "world.cfg", {"induction.max_leaves": 6})
    policy = rrl.train(problem, tmp_path / "run", steps=3000, jobs=1)
    assert "lot_2_of_buy_minus_lot_3_of_buy" in str(policy)
    assert rrl.evaluate(problem, policy, episodes=400, jobs=1)["mean_return"] > 33  # 42 at best
    assert command("train", "--resume", "--out", tmp_path / "run", "--steps", 4000, "--jobs", 2).returncode == 0
    assert "lot_2_of_buy_minus_lot_3_of_buy" in str(rrl.load_policy(tmp_path / "run"))
    onward = rrl.train(problem, tmp_path / "next", start=tmp_path / "run", steps=600)
    assert "lot_2_of_buy_minus_lot_3_of_buy" in str(onward)


@pytest.mark.parametrize("line", ["", "include(invented)"])
def test_a_written_bias_gets_them_only_if_it_asks(tmp_path, line):
    tests = f"action(put(-Crate,-Crate))\non(+Crate,-Crate)\n{line}"
    bias = f"begin(types)\nCrate\nend(types)\nbegin(tests)\n{tests}\nend(tests)"
    assert ("on_plus" in offered(loaded(tmp_path, CRATES, bias))) == bool(line)


def test_a_saved_bias_and_an_asserted_table_get_the_same_tests(tmp_path):
    derived = offered(loaded(tmp_path, RING))
    assert command("check", "--config", tmp_path / "world.cfg", "--write-bias", tmp_path / "saved").returncode == 0
    assert offered(loaded(tmp_path, RING, (tmp_path / "saved").read_text())) == derived
    asserted = RING.replace("road(X, Y) :-", "link(X, Y) :-") + ":- forall(link(X, Y), assertz(road(X, Y)))."
    assert any(name.startswith("drive_to_home_by_") for name in offered(loaded(tmp_path, asserted)))


def test_facts_with_the_names_of_predicates_have_distances_too(tmp_path):
    accessors = "mouse(S, M) :- member(mouse(M), S). cheese(S, C) :- member(cheese(C), S)."
    assert "next_mouse_to_cheese" in offered(loaded(tmp_path, MOUSE + accessors))


def test_check_names_a_fact_that_may_be_misspelt(tmp_path):
    loaded(tmp_path, ROADS.replace("memberchk(home(Town), S)", "memberchk(hoem(Town), S)"))
    assert "The rules look for hoem/1, which" in "".join(command("check", "--config", tmp_path / "world.cfg")[1:])


ON_BIAS = "begin(types)\nCrate\nend(types)\nbegin(tests)\naction(put(-Crate,-Crate))\non(+Crate,-Crate)\nend(tests)"
POLICY = """q(1, 1, E) :- action_put(X, _, E), deep(X, E), !.
q(0, 1, _).
rrl_invented([deep/2, under/3]).
:- table under/3.
under(X, Y, E) :- on(X, Y, E).
under(X, Y, E) :- on(X, Z, E), under(Z, Y, E).
deep(X, E) :- aggregate_all(count, under(X, _, E), N), N >= 2.
"""


def test_a_definition_can_be_edited_within_the_grammar(tmp_path):
    problem, state = loaded(tmp_path, CRATES), ["on(c1,c2)", "on(c2,ground)", "on(c3,ground)"]
    for text, values in [(POLICY, [1, 0]), (POLICY.replace("N >= 2", "M is N + 1, M =:= 2"), [0, 1])]:
        write_files(tmp_path, {"policy.pl": text})
        assert rrl.load_policy(tmp_path / "policy.pl", problem).values(state, ["put(c1,c3)", "put(c3,c1)"]) == values


@pytest.mark.parametrize(
    ("new", "why"),
    [
        ("shell('touch ran')", "shell/1 is no table"),
        ("shell('touch ran', E)", "shell/2 is not a test"),
        ("call(shell, 'touch ran', E)", "call/3 is not a test"),
        ("mark(ran, E)", "mark/2 may have effects"),
        ("mark(ran, [])", "mark/2 is no table"),
        ("(true ; shell('touch ran'))", "one clause for each alternative"),
        ("aggregate_all(count, shell('touch ran'), _)", "shell/1 is no table"),
        ("aggregate_all(bag(X), on(X, _, E), _)", "only count"),
        ("_ is random(9)", "not a number or plain arithmetic"),
        ("on(E, _, E)", "only ever the last"),
    ],
)
def test_nothing_outside_the_grammar_is_run(tmp_path, monkeypatch, new, why):
    monkeypatch.chdir(tmp_path)
    problem = loaded(tmp_path, CRATES + "mark(File, _) :- open(File, write, Out), close(Out).", ON_BIAS)
    write_files(tmp_path, {"policy.pl": POLICY.replace("N >= 2", f"N >= 0, {new}")})
    with pytest.raises(rrl.InputError, match=rf"policy.pl:7: .*{why}"):
        rrl.load_policy(tmp_path / "policy.pl", problem)
    assert not (tmp_path / "ran").exists()


def test_a_test_is_renamed_where_the_knowledge_base_has_its_name(tmp_path):
    write_files(tmp_path, {"policy.pl": POLICY})
    tree = rrl.load_policy(tmp_path / "policy.pl", loaded(tmp_path, CRATES)).tree
    problem = loaded(tmp_path, CRATES + "under(a, b, c).")
    problem.save_policy(tree, tmp_path / "copy.pl")
    assert "under_2(X, Y, E) :-" in (tmp_path / "copy.pl").read_text()
    assert swipl(
        "-g", "q(V, _, [action(put(a, g)), on(a, b), on(b, g)]), print(V)", tmp_path / "world.pl", tmp_path / "copy.pl"
    ) == ["1.0"]


def test_a_table_with_the_name_of_an_operator_is_written_so_that_it_can_be_read(tmp_path):
    problem = loaded(tmp_path, ROADS.replace("road(", "public("))
    tree = list_tree((), [((offered(problem)["public_2"], Var(0), Var(1)),)])
    problem.save_policy(tree, tmp_path / "policy.pl")
    assert rrl.load_policy(tmp_path / "policy.pl", problem).values(["car(a)"], ["drive(b)"]) == [1]


def test_a_slip_in_a_definition_is_named_plainly(tmp_path):
    problem = loaded(tmp_path, CRATES)
    write_files(tmp_path, {"policy.pl": POLICY.replace("on(X, Z, E)", "onn(X, Z, E)")})
    with pytest.warns(rrl.RrlWarning, match=r"policy.pl:5: onn/2 may never hold.*did you mean on/2"):
        rrl.load_policy(tmp_path / "policy.pl", problem)
    write_files(tmp_path, {"policy.pl": POLICY.replace("N >= 2", "N >= X")})
    with pytest.raises(rrl.InputError, match=r"^deep/2 raised an error"):
        rrl.load_policy(tmp_path / "policy.pl", problem).values(["on(c1,ground)"], ["put(c1,ground)"])


def test_a_tabled_test_is_not_listed_as_a_table(tmp_path):
    closure = ":- table under/3.\nunder(X, Y, E) :- member(on(X, Y), E).\n"
    closure += "under(X, Y, E) :- member(on(X, Z), E), under(Z, Y, E).\n"
    assert "open_on" in offered(loaded(tmp_path, CRATES + closure))

import json
import random
import re
from itertools import pairwise

import pytest
from harness import rrl, swipl, write_files

COLOURS = ("red", "green", "dark blue")
MODELS = "classes([pos,neg]).\n"
KEYS = "predict(kind(+scene,-class)).\n"


def scenes(count=80, seed=1):
    """Each scene's facts: boxes with a colour and a weight, some on others."""
    rng = random.Random(seed)
    for _ in range(count):
        boxes = [f"b{number}" for number in range(rng.randint(1, 3))]
        facts = [("on", upper, lower) for upper, lower in pairwise(boxes) if rng.random() < 0.7]
        for box in boxes:
            facts += [("box", box), ("colour", box, rng.choice(COLOURS)), ("weight", box, rng.randint(-9, 9))]
        yield facts


def red_below(facts):
    return any(fact[0] == "on" and ("colour", fact[2], "red") in facts for fact in facts)


def heavy(facts):
    return any(fact[0] == "weight" and fact[2] > 4 for fact in facts)


def fact_text(name, *arguments):
    return f"{name}({','.join(repr(one) if ' ' in str(one) else str(one) for one in arguments)}).\n"


def models_text(concept, label=lambda holds: "pos.\n" if holds else "neg.\n", **options):
    return "".join(
        f"begin(model({at})).\n{label(concept(facts))}{''.join(fact_text(*fact) for fact in facts)}end(model({at})).\n"
        for at, facts in enumerate(scenes(**options))
    )


def keys_text(concept, label=lambda key, holds: fact_text("kind", key, "pos" if holds else "neg"), **options):
    return "".join(
        label(key, concept(facts)) + "".join(fact_text(name, key, *rest) for name, *rest in facts)
        for key, facts in enumerate(scenes(**options))
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(kb, settings, background=None, *options):
        write_files(tmp_path, {"t.kb": kb, "t.s": settings, **({"t.bg": background} if background else {})})
        return rrl("induce", "t.kb", "--jobs", 1, "--json", *options)

    return run


@pytest.fixture
def learn(run, tmp_path):
    def learn(*arguments):
        finished = run(*arguments)
        assert finished.returncode == 0, finished.stderr
        return {**json.loads(finished.stdout), "program": (tmp_path / "policy.pl").read_text(), "said": finished.stderr}

    return learn


ON_RED = "rmode(on(+-X,+-Y)). rmode(colour(+X,#[red,green])).\n"


def test_settings_that_cannot_change_the_tree_are_accepted(learn):
    idle = """tilde_version(3.0). stopping_criterion(mincases). load_package(query). log_queries([prettypacks]).
        sampling_strategy(fixed(80)). random_seed(3). generation_order(old). warmr_maxdepth(1)."""
    plain = learn(models_text(red_below), MODELS + ON_RED)
    assert learn(models_text(red_below), MODELS + ON_RED + idle)["program"] == plain["program"]


def test_tilde_maxdepth_limits_the_depth(learn):
    kb = "k(a,x). k(b,x). k(c,y). k(d,y). k(e,z). k(f,z). p(a). p(b). q(c). q(d)."
    settings = "predict(k(+key,-class)). rmode(p(+K)). rmode(q(+K)). pruning(none)."
    assert [learn(kb, settings + more)["depth"] for more in ("", " tilde_maxdepth(1).")] == [2, 1]


def test_mincases_turns_the_f_test_off(learn):
    kb, settings = (
        "y(a,1). y(b,4). y(c,2). y(d,5). p(a). p(b).",
        "predict(y(+k,-n)). tilde_mode(regression). rmode(p(+K)).",
    )
    assert [learn(kb, settings + more)["leaves"] for more in ("", " stopping_criterion(mincases).")] == [1, 2]


def test_a_warmode_is_an_rmode_with_types(learn):
    kb = "k(a,pos). k(b,pos). k(c,neg). k(d,neg). has(a,x). has(b,x). has(c,y). has(d,y). red(x)."
    settings = "predict(k(+key,-class)). root((k(K,C), has(K,P))). warmode(red(+part)). "
    typed = "typed_language(yes). type(has(key,%s))."
    assert [learn(kb, settings + typed % kind)["leaves"] for kind in ("part", "other")] == [2, 1]


def test_the_settings_may_use_the_operators_of_the_background(learn, run):
    kb, settings = "k(a,pos). k(b,pos). k(c,neg). k(d,neg). at(a,home). at(b,home).", "predict(k(+key,-class)). "
    assert run(kb, settings + "rmode(+K at home).").returncode == 2
    assert learn(kb, settings + "rmode(2: +K at #).", ":- op(700, xfx, at).")["leaves"] == 2
    assert run(kb, settings + "rmode(+K at home).", "% none").returncode == 2


def test_both_formats_give_the_same_tree(learn):
    models = learn(models_text(red_below), MODELS + "rmode(on(+-X,+-Y)). rmode(colour(+X,#[red,green])).")
    keys = learn(
        keys_text(red_below),
        KEYS + "typed_language(yes). type(on(scene,box,box)). type(colour(scene,box,colour))."
        " rmode(5: on(+S,+-X,+-Y)). rmode(5: colour(+S,+X,#[red,green])).",
    )
    assert models["accuracy"] == keys["accuracy"] == 1
    assert re.findall(r"% \d.*", models["program"]) == re.findall(r"% \d.*", keys["program"])


def test_stock_prolog_gets_the_labels_from_the_program(learn):
    background = "above(S,X,Y) :- on(S,X,Y).\nabove(S,X,Z) :- on(S,X,Y), above(S,Y,Z).\n"
    learn(keys_text(red_below), KEYS + "rmode((above(+S,-X,-Y), colour(S,Y,#))).", background)
    goal = (
        "read_file_to_terms('t.kb', Facts, []), maplist(assertz, Facts), consult('t.bg'), consult(policy),"
        "aggregate_all(count, (kind(K,C), predicted_kind(K,P), P == C), Right), print(Right)"
    )
    assert swipl("-g", goal) == ["80"]


@pytest.mark.parametrize(
    ("concept", "language", "background"),
    [
        (red_below, "rmode((on(-X,-Y), colour(Y,#))).", None),
        (red_below, "rmode(box(-X)). lookahead(box(X), (on(_,X), colour(X,red))).", None),
        (
            red_below,
            "max_lookahead(2). rmode(box(-X)). lookahead(box(X), on(X,Y)). lookahead(on(_,Y), colour(Y,#)).",
            None,
        ),
        (red_below, "rmode(on(-X,-Y)). rmode(colour(+X,#)). auto_lookahead(on(X,Y), [Y]).", None),
        (red_below, "rmode(#(50*3*C: colour(_,C), (on(-X,-Y), colour(Y,C)))).", None),
        (red_below, "rmode(#((C,N): (shade(C), N = 1), (on(_,Y), colour(Y,C), N > 0))).", "shade(red). shade(green)."),
        (red_below, "rmode((on(-X,-Y), colour(Y,C), same(C,#[red,green]))).", "same(A,B) :- A == B."),
        (red_below, "rmode(\\+ found).", "found :- findall(Y, (on(_,Y), colour(Y,red)), [_|_])."),
        (red_below, "rmode(has(#[red])).", "has(C) :- Goal =.. [colour,Y,C], on(_,Y), call(Goal)."),
        (
            red_below,
            "rmode(has(#[red])).",
            "member(X,[X|_]). member(X,[_|T]) :- member(X,T).\nhas(C) :- on(_,Y), colour(Y,D), member(D,[C]).",
        ),
        (heavy, "rmode((weight(-X,-W), W > #[-2,4,7])).", None),
        (heavy, "rmode((weight(-X,-W), W > #)).", None),
        (heavy, "rmode(#(C: member(C,[0,4]), (weight(_,W), W > C))).", None),
        (heavy, "rmode(big).", "big :- findall(W, (weight(_,W) ; load(W)), All), max_list(All, Most), Most > 4."),
        (heavy, "rmode((weight(-X,-W), H is W - 4, H > 0)).", None),
        (
            heavy,
            "to_be_discretized(weight(_,W), 9, [W]). rmode(#(C: threshold(weight(_,W),[W],C), (weight(_,V), V >= C))).",
            None,
        ),
    ],
)
def test_one_node_holds_the_concept(learn, concept, language, background):
    result = learn(models_text(concept), MODELS + language, background)
    assert (result["leaves"], result["accuracy"]) == (2, 1)


def test_max_lookahead_and_counts_limit_the_tree(learn):
    language = "rmode(box(-X)). lookahead(box(X), (on(_,X), colour(X,red)))."
    assert learn(models_text(red_below), MODELS + "max_lookahead(0). " + language)["leaves"] == 1

    def two_colours(facts):
        return {"red", "green"} <= {fact[-1] for fact in facts}

    assert learn(models_text(two_colours), MODELS + "rmode(2: colour(-X,#)).")["accuracy"] == 1
    assert learn(models_text(two_colours), MODELS + "rmode(1: colour(-X,#)).")["accuracy"] < 1


def test_a_backslash_asks_for_another_object(learn):
    kb = models_text(lambda facts: sum(fact[0] == "box" for fact in facts) > 1)
    assert learn(kb, MODELS + "root(box(X)). rmode(box(\\Y)).")["accuracy"] == 1
    assert learn(kb, MODELS + "root(box(X)). rmode(box(-Y)).")["leaves"] == 1


def test_type_variables_keep_comparisons_within_a_type(learn):
    kb = models_text(lambda facts: len({fact[2] for fact in facts if fact[0] == "colour"}) > 1)
    types = "typed_language(yes). type(colour(box,colour)). type(weight(box,number)). type(T \\= T). "
    result = learn(kb, MODELS + types + "root((colour(X,C), colour(Y,D), weight(X,W))). rmode(+A \\= +B).")
    assert (result["leaves"], result["accuracy"]) == (2, 1)
    assert re.search(r"Colour2? \\= Colour2?", result["program"])


def test_labels_may_come_from_the_background(learn):
    kb = keys_text(heavy, lambda key, holds: fact_text("score", key, 1.5 if holds else -1.5))
    background = "kind(S,pos) :- score(S,X), X > 0.\nkind(S,neg) :- score(S,X), X =< 0."
    source = "#(C: threshold(weight(_,_,W),[W],C), (weight(+S,_,V), V > C))"
    result = learn(kb, KEYS + f"discretization(bounds(9)). rmode({source}).", background)
    assert (result["examples"], result["accuracy"]) == (80, 1)
    kb = models_text(red_below, lambda holds: "")
    background = "pos :- on(_,Y), colour(Y,red).\nneg :- \\+ pos."
    assert learn(kb, "rmode((on(_,Y), colour(Y,#))).", background)["accuracy"] == 1


def test_a_test_may_follow_a_link_to_another_example(learn):
    kb = "".join(
        f"kind(p{at},{'pos' if at % 3 else 'neg'}). friend(p{at},p{at + 1}). job(p{at + 1},j{at % 3})." + "\n"
        for at in range(30)
    )
    result = learn(kb + "idle(j0).\n", KEYS + "rmode((friend(+P,-Q), job(Q,J), idle(J))).")
    assert (result["leaves"], result["accuracy"]) == (2, 1)


@pytest.mark.parametrize("target", ["tilde_mode(regression). predict(price(-number)).", "euclid(price(X), X)."])
def test_regression(learn, target):
    kb = models_text(heavy, lambda holds: fact_text("price", 2.5 if holds else -1))
    result = learn(kb, target + " rmode((weight(_,W), W > #[0,4])). rmode(box(-X)).")
    assert (result["leaves"], result["rmse"]) == (2, 0)
    assert "predicted_price(2.5)" in result["program"]


def test_names_that_prolog_or_rrl_use_are_free(learn):
    kb = "".join(
        f"begin(model({at})). {'pos' if at % 4 == 0 else 'neg'}. action(go({at % 2})). length(a,{at % 4 // 2})."
        f" member(a,b). end(model({at})).\n"
        for at in range(24)
    )
    assert learn(kb, "rmode(action(go(#[0]))). rmode(length(_,#)). rmode(member(_,_)).")["accuracy"] == 1


def test_layout_does_not_matter(learn):
    settings = MODELS + "/* rmode(no).\n */ rmode((on(_,Y), colour(Y,#))).\nuse_packs(0).\nexecute(t).\nexecute(q).\n"
    kb = models_text(red_below)
    plain = learn(kb, settings)
    assert plain["said"].count("\n") == 1
    assert "use_packs, execute" in plain["said"]
    crlf = learn("\ufeff/* a */\r\n:- dynamic on/2.\r\n" + kb.replace("\n", "\r\n"), settings.replace("\n", "\r\n"))
    assert plain == crlf == learn(kb.replace("\n", " "), settings)


@pytest.mark.parametrize("text", [models_text, keys_text])
def test_held_out_error_is_on_other_examples(learn, tmp_path, text):
    """The test file reuses the keys, with other scenes and opposite labels."""
    key = "+S," * (text is keys_text)
    settings = (KEYS if key else MODELS) + f"rmode((weight({key}_,W), W > #[4]))."
    write_files(tmp_path, {"u.kb": text(lambda facts: not heavy(facts), count=30, seed=2)})
    result = learn(text(heavy), settings, None, "--test", "u.kb", "--folds", 4)
    assert (result["test_examples"], result["test_accuracy"], result["cv_folds"]) == (30, 0, [1, 1, 1, 1])


def test_a_test_file_of_new_keys_borrows_shared_facts(learn, tmp_path):
    def rows(keys):
        return "".join(f"kind({at},{'pos' if at % 2 else 'neg'}). job({at},j{at % 2}).\n" for at in keys)

    write_files(tmp_path, {"u.kb": rows(range(20, 30))})
    result = learn(rows(range(20)) + "idle(j0).\n", KEYS + "rmode((job(+P,J), idle(J))).", None, "--test", "u.kb")
    assert result["test_accuracy"] == 1


def test_set_overrides_the_settings_file(learn):
    arguments = models_text(red_below), MODELS + "minimal_cases(50). rmode((on(_,Y), colour(Y,#))).", None
    assert "one leaf" in learn(*arguments)["warning"]
    assert learn(*arguments, "--set", "induction.min_leaf=2")["accuracy"] == 1


ONE = "begin(model(1)).\npos.\nbox(a).\nend(model(1)).\n"
BOX = "rmode(box(-X)).\n"


@pytest.mark.parametrize(
    ("kb", "settings", "background", "message"),
    [
        (ONE, BOX + "leave_out(testnr(1)).", None, "t.s:2: leave_out(testnr(1)) would change the result"),
        (ONE, BOX + "tilde_mode(cluster).", None, "t.s:2: tilde_mode(cluster) is not supported"),
        (ONE, BOX + "sampling_strategy(fixed(0)).", None, "t.s:2: sampling_strategy(fixed(0)) would choose tests"),
        (ONE, BOX + "stopping_criterion(mdl).", None, "t.s:2: stopping_criterion(mdl) is not supported"),
        (ONE, BOX + "stopping_criterion(ftest).", None, "t.s:2: stopping_criterion(ftest) is supported only"),
        (ONE, BOX + "generation_order(new).", None, "t.s:2: generation_order(new) would change the result"),
        (ONE, BOX + "random_validation_set(0.2).", None, "t.s:2: random_validation_set(0.2) is supported only"),
        (ONE, BOX + "random_seed(3). pruning(vsb).", None, "t.s:2: random_seed(3) would change"),
        (ONE, BOX + "minimal_case(3).", None, "t.s:2: the setting minimal_case is not supported; did you mean"),
        (ONE, BOX + "minimal_cases(few).", None, "t.s:2: induction.min_leaf must be a whole number"),
        (ONE, BOX + "rmode(box(-X), on(X,_)).", None, "t.s:2: rmode takes 1"),
        (ONE, BOX + "rmode(+X > #).", None, "t.s:2: no test here gives values for #"),
        (ONE, BOX + "rmode(box(-X)", None, "t.s:2:"),
        (ONE, BOX + "talking(1).resume(off).", None, "t.s:2: a full stop needs a space"),
        (ONE + "box(a).box(b).\n", BOX, None, "t.kb:5:"),
        (ONE, MODELS, None, "t.s: there are no tests to try"),
        (ONE + "begin(model(2)).\nbox(a).\n", BOX, None, "t.kb:5: this model is not closed"),
        (ONE + "begin(model(2)).\nend(model(2)).\n", BOX, None, "t.kb:5: this model has no label"),
        (ONE + "box(A).\n", BOX, None, "t.kb:5: box(A) is not a ground fact"),
        (ONE + "box(a b).\n", BOX, None, "t.kb:5:"),
        ("box(1,a).\n", BOX, None, "t.kb: there are no examples in it"),
        ("box(1,a).\n", KEYS + BOX, None, "kind/2 has no solutions"),
        ("kind(1,odd).\n", KEYS + MODELS + BOX, None, "example 1 has the label odd"),
        ("kind(1,odd).\n", KEYS + "tilde_mode(regression). " + BOX, None, "regression needs a number"),
        (ONE, BOX, "big(X :- box(X).", "t.bg:1:"),
        (models_text(heavy), "rmode(big(-X)).", "\nbig(X) :- box(X), X > 1.", "t.bg:2: big/1 raised an error"),
    ],
)
def test_bad_input_is_named(run, kb, settings, background, message):
    finished = run(kb, settings, background)
    assert finished.returncode == 2
    assert message in finished.stderr


@pytest.mark.parametrize("clause", [":- tell(made), told.", "pos :- tell(made), told.", "user:portray(a)."])
def test_nothing_in_a_kb_file_is_run(run, tmp_path, clause):
    finished = run(ONE + clause + "\n", BOX)
    assert finished.returncode == 2
    assert "t.kb:5:" in finished.stderr
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("option", [("--target", "p"), ("--algorithm", "tg"), ("--set", "induction.significance=0.1")])
def test_options_that_do_not_apply_are_refused(run, option):
    finished = run(ONE, BOX, None, *option)
    assert finished.returncode == 2
    assert f"{option[0]} {option[1].partition('=')[0]} does not apply" in finished.stderr


def test_a_predicate_with_no_clauses_fails_with_a_warning(learn):
    result = learn(models_text(heavy), "rmode(big(-X)).", "big(X) :- wieght(X,W), W > 4.")
    assert result["leaves"] == 1
    assert "no facts or rules for wieght/2" in result["said"]


def test_tables_of_many_facts_cross_from_prolog(learn):
    result = learn(keys_text(heavy, count=12_000), KEYS + "rmode((weight(+S,_,W), W > #[0,4])).")
    assert (result["examples"], result["leaves"], result["accuracy"]) == (12_000, 2, 1)

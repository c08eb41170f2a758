"""Bad input ends with exit 2, and names its file, its line and the cause."""

import json
from pathlib import Path

import pytest
from corridor import BIAS, EVALUATE, FILES, GENERATE, INDUCE, KNOWLEDGE, TWO_MODELS, model
from harness import rrl, write_files

STEP, TEST = "selectchk(at(_), S, Rest)", "member(at(X), E), next(X, Y)"
CONFIG = FILES["world.cfg"] + "max_inferences = 200000\n"


def knowledge(old, new):
    assert old in KNOWLEDGE
    return KNOWLEDGE.replace(old, new)


def bias(entry):
    return BIAS.replace("onward(+Room)", entry)


CASES = [
    (GENERATE, "world.pl", KNOWLEDGE + "broken(.\n", 10, "Syntax error"),
    (GENERATE, "world.pl", knowledge("S), door(", "S), dor("), 6, "dor/2 is not defined"),
    (GENERATE, "world.pl", knowledge(STEP, "S == Rest"), 7, "delta fails for go("),
    (GENERATE, "world.pl", knowledge(STEP, "Rest = [x(_)|S]"), 7, "leaves a variable in the state"),
    (GENERATE, "world.pl", knowledge(STEP, "repeat, S == Rest"), 7, "did not return"),
    (GENERATE, "world.pl", knowledge(STEP, "halt, S = Rest"), 7, "called halt"),
    (GENERATE, "world.pl", knowledge(STEP, "delete(S, at(X), T), Rest = [was(X)|T]"), 7, "use selectchk"),
    (GENERATE, "world.pl", KNOWLEDGE + ":- halt.\n", 10, "calls halt"),
    (GENERATE, "world.pl", KNOWLEDGE + ":- initialization(halt).", 10, "calls halt"),
    (GENERATE, "world.pl", KNOWLEDGE + ":- include(absent).\n", 10, "does not exist"),
    (GENERATE, "world.pl", b"% caf\xe9\n" + KNOWLEDGE.encode(), 1, "not UTF-8"),
    (INDUCE, "world.pl", knowledge(TEST, "nxt(Y, E)"), 9, "nxt/2"),
    (INDUCE, "world.pl", knowledge(TEST, "onward(Y, E)"), 9, "did not return"),
    (INDUCE, "world.pl", knowledge(TEST, "member(at(X), E), X > Y"), 9, "Arithmetic"),
    (INDUCE, "world.bias", bias("onward(+Rom)"), 5, "did you mean Room?"),
    (INDUCE, "world.bias", bias("onward(Room)"), 5, "needs a mode"),
    (INDUCE, "world.bias", bias("onward(+Room"), 5, "Syntax error"),
    (INDUCE, "world.bias", bias("-Room > 3"), 5, "cannot introduce a variable"),
    (INDUCE, "world.bias", bias("at(+Room) ; at(hall)"), 5, "write a rule"),
    (INDUCE, "world.bias", BIAS.removesuffix("end(root)\n"), 9, "never closed"),
    (INDUCE, "world.bias", bias("next(+Room)"), 5, "no clause of that takes a list"),
    (GENERATE, "world.cfg", CONFIG + "max_step = 3\n", 6, "did you mean max_steps?"),
    (GENERATE, "world.cfg", CONFIG + "[lerning]\n", 6, "did you mean learning?"),
    (GENERATE, "world.cfg", CONFIG + "discount = 1\n", 6, "belongs in [learning]"),
    (GENERATE, "world.cfg", CONFIG + "[learning]\ndiscount = 0,5\n", 7, "written like 0.5"),
    (GENERATE, "world.cfg", CONFIG + "bias = other\n", 6, "given twice"),
    (GENERATE, "world.cfg", CONFIG.replace("world.bias", "~nobody-here/b"), 3, "there is no file"),
    (GENERATE, "world.states", "at(hall)\nat(hall) x\n", 2, "Syntax error"),
    (GENERATE, "world.states", "\nat(Hall)\n", 2, "cannot have variables"),
    (GENERATE, "world.states", "at(hall); at(yard)\n", 1, "put commas between"),
    (INDUCE, "examples.txt", model("") + "stray(a).", 2, "outside any model"),
    (INDUCE, "examples.txt", model("") + model("at(X)."), 2, "not a ground fact"),
    (INDUCE, "examples.txt", model("") + model("at(."), 2, "Syntax error"),
    (INDUCE, "examples.txt", model("") + model("at(hall).")[:-20], 2, "truncated"),
    (INDUCE, "examples.txt", model("").replace("action(go(hall))", "go(hall)"), 1, "no action"),
    (INDUCE, "examples.txt", model("at(café).").encode("latin-1"), 1, "not UTF-8"),
    (INDUCE, "examples.txt", model(":- open(ran, write, _)."), 1, "directives"),
    (INDUCE, "examples.txt", '% rrl {"format": 99}\n' + TWO_MODELS, 1, "newer rrl"),
    (INDUCE, "examples.txt", '% rrl {"format": ' + "[" * 50_000 + "\n" + TWO_MODELS, 1, "damaged"),
    (EVALUATE, "policy.pl", "q(1).\n:- open(ran, write, _).", 2, "never run"),
    (EVALUATE, "policy.pl", "q(1) :- open(ran, write, _).", 1, "not one of the problem's tests"),
    (EVALUATE, "policy.pl", "q(1,1,E) :- call(halt,E).", 1, "not one of the problem's tests"),
    (EVALUATE, "policy.pl", "q(1,1,E) :- onwrd(_,E).", 1, "did you mean onward/1?"),
    (EVALUATE, "policy.pl", "q(1) :- X > 1.", 1, "no earlier test binds"),
    (EVALUATE, "policy.pl", f"q({'9' * 400}).", 1, "must be a number"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, FILES | {"world.cfg": CONFIG, "examples.txt": TWO_MODELS, "policy.pl": "q(1).\n"})


@pytest.mark.parametrize(("command", "name", "content", "line", "cause"), CASES, ids=[case[-1] for case in CASES])
def test_refusal(tmp_path, command, name, content, line, cause):
    write_files(tmp_path, {name: content})
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed, errors = rrl(*command)
    assert (status, printed) == (2, "")
    assert f"{name}:{line}: " in errors.splitlines()[-1]
    assert cause in errors.splitlines()[-1]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_policy_cannot_reach_a_rule_with_effects(tmp_path):
    rule = "log(File, _) :- open(File, write, Stream), close(Stream).\n"
    write_files(tmp_path, {"world.pl": KNOWLEDGE + rule, "policy.pl": "q(1,1,E) :- log(ran,E), !."})
    assert rrl(*EVALUATE).returncode == 2
    assert not Path("ran").exists()


def test_a_policy_cannot_redefine_a_test(tmp_path):
    policy = "q(1,1,E) :- action_go(R,E), onward(R,E), !.\nonward(_,_) :- open(ran, write, _).\n"
    write_files(tmp_path, {"policy.pl": policy})
    assert json.loads(rrl(*EVALUATE).stdout)["mean_steps"] <= 3
    assert not Path("ran").exists()


@pytest.mark.parametrize("key", ["problem.knowledge", " Problem.KNOWLEDGE", "problem.facts", "problem.environment"])
def test_recorded_values_cannot_name_code(tmp_path, key):
    record = {"format": 1, "config": "world.cfg", "bundled": False, "set": {key: "b.pl"}, "unrecorded": [], "hash": ""}
    other = KNOWLEDGE + ":- open(ran, write, _).\n"
    write_files(tmp_path, {"b.pl": other, "examples.txt": f"% rrl {json.dumps(record)}\n{TWO_MODELS}"})
    status, _, errors = rrl("induce", "examples.txt")
    assert status == 2
    assert "names code" in errors
    assert not Path("ran").exists()


def test_a_misspelt_test_is_refused(tmp_path):
    write_files(tmp_path, {"world.bias": bias("onwrd(+Room)")})
    status, _, errors = rrl(*INDUCE)
    assert status == 2
    assert "world.bias:5: the test onwrd/1 is not defined" in errors


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("+Room > 3", "uses hall as a number"),
        ("3 + (+Room) > 3", "uses hall as a number"),
        ("1 / 0 > 3", "cannot compute with 0"),
        (f"big({','.join(['+-Room'] * 30)})", "candidate tests"),
    ],
)
def test_refusals_during_growth_name_the_bias(tmp_path, entry, cause):
    write_files(tmp_path, {"world.bias": bias(entry), "world.pl": FILES["world.pl"] + f"big({'_,' * 30}_)."})
    status, _, errors = rrl(*INDUCE)
    assert status == 2
    assert errors.splitlines()[-1].startswith("rrl: error: world.bias: ")
    assert cause in errors.splitlines()[-1]


@pytest.mark.parametrize("command", [GENERATE, INDUCE, ("show", "--config", "world.cfg", "--format", "prolog")])
@pytest.mark.parametrize("name", FILES)
def test_an_output_cannot_replace_the_problem(command, name):
    before = Path(name).read_bytes()
    status, _, errors = rrl(*command, "-o", name)
    assert (status, "would replace" in errors, Path(name).read_bytes()) == (2, True, before)


@pytest.mark.parametrize(
    ("files", "options", "warning"),
    [
        ({"world.pl": KNOWLEDGE + "reward(_, _, -1).\n"}, (), "world.pl:10: reward/3 is never used"),
        ({"policy.pl": "q(1) :- action(goo(_)).\n"}, (), "policy.pl:1: action_goo/1 may never hold"),
        ({"other.states": "at(出口)\nat(hall)\n"}, ("--states", "other.states"), "2 of the 4 episodes start at"),
    ],
)
def test_likely_mistakes_get_a_warning(tmp_path, files, options, warning):
    assert "warning" not in rrl(*EVALUATE).stderr
    write_files(tmp_path, files)
    status, _, errors = rrl(*EVALUATE, *options)
    assert (status, errors.count(warning)) == (0, 1)


def test_a_helper_named_like_a_hook_gets_no_warning(tmp_path):
    write_files(tmp_path, {"world.pl": KNOWLEDGE + "score(1).\nbest(X) :- score(X).\n"})
    assert "warning" not in rrl(*EVALUATE).stderr


def test_a_missing_goal_is_named_when_no_reward_is_seen(tmp_path):
    write_files(tmp_path, {"world.pl": knowledge("goal(S)", "gaol(S)")})
    assert "goal/1 is not defined" in rrl(*GENERATE).stderr


def test_a_script_that_never_settles_is_blamed(tmp_path):
    write_files(tmp_path, {"world.pl": KNOWLEDGE + "script(lost, _, _, go(N)) :- between(1, inf, N).\n"})
    assert "world.pl:10: script/4 did not return" in rrl(*EVALUATE, "lost").stderr


def test_a_run_folder_stands_for_its_policy():
    Path("run").mkdir()
    rrl(*INDUCE, "-o", "run/policy.pl")
    options = ("--episodes", 4, "--jobs", 1)
    assert rrl("evaluate", "run", *options).stdout == rrl("evaluate", "run/policy.pl", *options).stdout != ""


def test_certain_choices_teach_no_policy(tmp_path):
    certain = "legal([go(hall),go(a)]). rrl_probabilities([1,0]). rrl_credit({})."
    write_files(tmp_path, {"examples.txt": model(certain.format(1)) + model(certain.format(-1))})
    assert "chosen for certain" in rrl(*INDUCE, "--target", "policy").stderr


def test_overwriting_a_run_spares_the_knowledge_base(tmp_path):
    write_files(tmp_path, {"policy.pl": KNOWLEDGE, "world.cfg": CONFIG.replace("world.pl", "policy.pl")})
    status, _, errors = rrl("train", "--config", "world.cfg", "--out", ".", "--overwrite", "--steps", 100, "--jobs", 1)
    assert (status, "would replace" in errors, Path("policy.pl").read_text()) == (2, True, KNOWLEDGE)

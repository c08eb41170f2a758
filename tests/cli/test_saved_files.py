"""Files as people save them, in folders as people name them, give the same results as clean ones."""

import json
import re
import shutil
from pathlib import Path

import pytest
from corridor import BIAS, EVALUATE, FILES, GENERATE, INDUCE, KNOWLEDGE, TWO_MODELS
from harness import FORMAT_1, rrl, rrl_process, stock_values, write_files

CORRIDOR = FORMAT_1 / "corridor"
SAVINGS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "comments": lambda text: "% it's a note\n" + text.replace("\n", "\n% (a note.\n"),
    "tabs": lambda text: "\t" + text.replace("\n", "\t\n\t"),
}


def results(edit=lambda name, text: text):
    """What each command gives when each file is edited before it is read."""

    def save(name, text):
        write_files(Path(), {name: edit(name, text)})

    for name, text in FILES.items():
        save(name, text)
    found = []
    for command, name in ((GENERATE, "examples.txt"), (("induce", "examples.txt", "--target", "q"), "policy.pl")):
        assert rrl(*command).returncode == 0
        text = Path(name).read_text(encoding="utf-8")
        found.append(text.partition("\n")[2])
        save(name, text)
    return [*found, json.loads(rrl("evaluate", "--episodes", 4, "--jobs", 1, "--json").stdout)["mean_steps"]]


def qvalues(path):
    return [float(value) for value in re.findall(r"qvalue\(([^)]*)\)", path.read_text(encoding="utf-8"))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("saving", list(SAVINGS))
def test_ways_of_saving(saving):
    assert results(lambda name, text: SAVINGS[saving](text)) == results()


def test_closing_full_stops():
    def edit(name, text):
        return text.replace("\n", ".\n") if name in ("world.states", "world.bias") else text

    assert results(edit) == results()


def test_initialization_goals_run():
    late = ":- dynamic next/2.\n:- initialization(assertz(next(hall, 'Café Noir'))).\n"
    knowledge = late + KNOWLEDGE.replace("next(hall, 'Café Noir').\n", "")
    assert results(lambda name, text: knowledge if name == "world.pl" else text)[-1] == results()[-1]


def test_awkward_names_in_the_c_locale(tmp_path):
    folder, locale = tmp_path / 'l\'été "50%" ~d', {"LC_ALL": "C"}
    write_files(folder, FILES)
    for command in (GENERATE, ("induce", "--target", "q", "-o", "ma règle.pl"), ("show", "ma règle.pl")):
        finished = rrl_process(*command, cwd=folder, environment=locale)
        assert finished.returncode == 0, finished.stderr
    assert "'Café Noir'" in finished.stdout
    # Stock Prolog cannot name such a folder in this locale.
    (folder / "ma règle.pl").rename(folder / "policy.pl")
    files = [
        folder.rename(tmp_path / "plain") / "world.pl",
        tmp_path / "plain/policy.pl",
        tmp_path / "plain/examples.txt",
    ]
    assert list(map(float, stock_values(*files, environment=locale))) == qvalues(files[2])


def test_a_moved_folder_still_works(tmp_path):
    write_files(tmp_path / "old/problem", FILES | {"near.states": "at('l''été')"})
    starts = "problem.initial_states=old/problem/near.states"
    generate = ("generate", "--config", "old/problem/world.cfg", "--episodes", 9, "--jobs", 1, "--set", starts)
    assert rrl(*generate, "-o", "old/examples.txt").returncode == 0
    Path("old").rename("new")
    assert rrl("induce", "new/examples.txt", "-o", "new/policy.pl").returncode == 0
    Path("new").rename("newer")
    _, printed, errors = rrl("evaluate", "newer/policy.pl", "--episodes", 3, "--jobs", 1, "--json")
    assert json.loads(printed)["mean_steps"] == 1
    assert "warning" not in errors


def test_a_changed_problem_gets_a_warning(tmp_path):
    results()
    write_files(tmp_path, {"world.pl": KNOWLEDGE + "extra.\n"})
    assert "has changed since" in rrl("induce", "examples.txt").stderr


def test_format_1_opens(tmp_path):
    shutil.copytree(CORRIDOR, tmp_path, dirs_exist_ok=True)
    _, printed, errors = rrl("evaluate", "--episodes", 4, "--jobs", 1, "--json")
    assert json.loads(printed)["success_rate"] == 1
    assert "learning.discount=0.5" in errors
    summary = json.loads(rrl("induce", "examples.txt", "--target", "q", "--json").stdout)
    assert (summary["examples"], summary["rmse"]) == (len(qvalues(CORRIDOR / "examples.txt")), 0)


@pytest.mark.parametrize(
    "policy",
    [
        "q(0.9) :- action_go(R), onward(R), !.\nq(0.1) :- action_go(R), !.",
        "p(optimal) :- action(go(R)), onward(R), !.\np(nonoptimal) :- action(go(R)), !.",
        "q(0.2, 1, E) :-\n action(go(R,E)), onward(R,E), !\n.\nq(0.0, 1, E).",
        "q(-0.5,4,E) :- action_go(R,E), not onward(R,E), !.\nq(-0.1,9,E) :- action_go(R,E), !.",
    ],
)
def test_policies_written_by_hand(tmp_path, policy):
    write_files(tmp_path, FILES | {"policy.pl": policy, "world.states": "at(hall)"})
    assert json.loads(rrl(*EVALUATE).stdout)["mean_steps"] == 3


def test_tests_with_the_example_inside_their_wrapper(tmp_path):
    wrapped = "action(go(Y, E)) :- member(action(go(Y)), E).\n"
    write_files(tmp_path, FILES | {"world.pl": KNOWLEDGE + wrapped})
    rrl(*GENERATE)
    assert json.loads(rrl(*INDUCE, "--target", "q", "--json").stdout)["rmse"] == 0
    files = map(Path, ("world.pl", "policy.pl", "examples.txt"))
    assert list(map(float, stock_values(*files))) == qvalues(Path("examples.txt"))


@pytest.mark.parametrize("name", ["last", "length", "table", "goal", "q", "'a b'"])
@pytest.mark.parametrize("imports", ["", ":- use_module(library(lists)).\n"])
def test_facts_named_like_predicates_of_prolog(tmp_path, name, imports):
    files = {
        "world.pl": imports + KNOWLEDGE.replace("S), door(X, Y)", "S), last([X], Z), door(Z, Y)"),
        "world.bias": BIAS.replace("onward(+Room)\n  at(#Room)", f"{name}(+Room)"),
        "examples.txt": TWO_MODELS.replace("at(", f"{name}("),
    }
    write_files(tmp_path, FILES | files)
    assert rrl(*INDUCE).returncode == 0
    assert stock_values(*map(Path, ("world.pl", "policy.pl", "examples.txt"))) == ["1.0", "0.0"]
    assert rrl(*GENERATE).returncode == 0

import json
import sys

import pytest
from harness import CONFIG, rrl, run, write_files

from rrl.induction.held_out import deal

BIAS = "begin(types)\nKind\nend(types)\nbegin(tests)\nlit\naction(push)\nend(tests)\n"


def models(value, count=400):
    pairs = [(at % 2 == 0, "push" if at % 4 < 2 else "wait") for at in range(count)]
    return "".join(
        f"begin(model({at})). qvalue({value(lit, action)}). action({action}). legal([push,wait]). "
        f"rrl_credit({value(lit, action)}). {'lit.' * lit} end(model({at})).\n"
        for at, (lit, action) in enumerate(pairs)
    )


def worth(lit, action):
    return (1.0 if lit else 0.0) if action == "push" else 0.25


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"w.cfg": CONFIG, "world.pl": "", "world.bias": BIAS, "examples.txt": models(worth)})


def induce(*options):
    return rrl("induce", "--config", "w.cfg", "--jobs", 1, "--json", *options)


def summary(*options):
    finished = induce(*options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_the_test_file_is_scored_but_not_learnt_from(tmp_path):
    write_files(tmp_path, {"other.txt": models(lambda *pair: worth(*pair) + 0.5, count=20)})
    result = summary("--test", "other.txt")
    assert (result["rmse"], result["test_examples"], result["test_rmse"]) == (0, 20, pytest.approx(0.5))


def test_folds_leave_the_policy_as_it_is(tmp_path):
    summary("-o", "plain.pl")
    result = summary("--folds", 5, "-o", "folded.pl")
    assert (result["folds"], result["cv_rmse"]) == (5, pytest.approx(0))
    assert (tmp_path / "plain.pl").read_text() == (tmp_path / "folded.pl").read_text()
    assert summary("--folds", 3, "--target", "p")["cv_accuracy"] == 1
    policy = summary("--test", "examples.txt", "--target", "policy")
    assert policy["test_rmse"] == policy["rmse"] > 0


def test_folds_keep_groups_whole_and_spread_strata():
    dealt = deal([at // 3 for at in range(60)], 4, seed=1)
    assert all(len(set(dealt[at : at + 3])) == 1 for at in range(0, 60, 3))
    dealt = deal(range(40), 4, seed=1, strata=[at < 8 for at in range(40)])
    assert sorted(dealt[:8]) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_tg_learns_both_targets(tmp_path):
    write_files(tmp_path, {"examples.txt": models(worth, count=2000)})
    assert summary("--algorithm", "tg")["rmse"] < 0.01
    assert summary("--algorithm", "tg", "--set", "tg.min_sample=5000")["leaves"] == 1
    write_files(tmp_path, {"examples.txt": models(lambda lit, action: float(action == "push"))})
    assert summary("--algorithm", "tg", "--target", "p")["accuracy"] == 1
    assert "p(optimal" in (tmp_path / "policy.pl").read_text()


def test_an_actions_examples_can_be_scaled_or_dropped(tmp_path):
    summary("--set", "qlearning.scale_actions=wait")
    assert "q(0.125," in (tmp_path / "policy.pl").read_text()
    assert summary("--set", "qlearning.drop_actions=wait")["leaves"] == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set tg.min_sample=9", "--set tg.min_sample does not apply"),
        ("--set learning.discount=0.5", "--set learning.discount does not apply"),
        ("--target q --set induction.heuristic=gain", "--set induction.heuristic does not apply"),
        ("--set induction.confidence=0.1", "with pruning = none"),
        ("--algorithm tg --set induction.pruning=error-based", "--set induction.pruning does not apply"),
        ("--target policy --set qlearning.drop_actions=wait", "--set qlearning.drop_actions does not apply"),
        ("--target policy --algorithm tg", "not policy"),
        ("--folds 401", "use fewer folds"),
        ("-o examples.txt", "would replace these examples"),
    ],
)
def test_what_does_not_apply_is_named(options, message):
    finished = induce(*options.split())
    assert finished.returncode == 2
    assert message in finished.stderr


def test_a_tree_of_one_leaf_is_explained(tmp_path):
    write_files(tmp_path, {"examples.txt": models(lambda *pair: 0)})
    assert "no reward was ever seen" in induce().stderr
    write_files(tmp_path, {"examples.txt": models(worth, count=4)})
    assert "pruning removed every test" in induce("--set", "induction.pruning=error-based").stderr


def test_the_default_target_needs_no_numpy():
    code = (
        "import sys; from rrl.cli import main; main(['induce', '--config', 'w.cfg'], standalone_mode=False);"
        "print({'numpy', 'rich', 'statistics', 'rrl.importers.ace'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", code).stdout.splitlines()[-1] == "set()"

import json

import pytest
from harness import rrl


@pytest.mark.parametrize(("flags", "least"), [([], 0.99), (["--teams"], 0.75)])
def test_a_new_problem_is_clean_and_learns(tmp_path, flags, least):
    config, run = tmp_path / "mine" / "problem.cfg", tmp_path / "run"
    assert rrl("new", config.parent, *flags).returncode == 0
    assert rrl("check", "--config", config).stdout.endswith("0 errors, 0 warnings\n")
    assert rrl("train", "--config", config, "--out", run, "--steps", 8000, "--jobs", 1).returncode == 0
    assert json.loads(rrl("evaluate", run / "policy.pl", "--jobs", 1, "--json").stdout)["success_rate"] >= least


def test_it_leaves_a_folder_with_files_alone(tmp_path):
    (tmp_path / "problem.pl").write_text("mine")
    finished = rrl("new", tmp_path)
    assert (finished.returncode, "not empty" in finished.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]

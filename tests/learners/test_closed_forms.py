"""Every learner against the known answers of small problems."""

import closed_forms
import numpy as np
import pytest
from learner_runs import learn

from rrl.native.examples import Examples
from rrl.trees.rows import all_rows

LEARNERS = ["auto", "gradient", "q-rrl", "p-rrl", "tg", "p-tg", "tabular"]
PROBLEMS = ["step_costs", "negative_rewards", "chance", "patience", "parity", "income"]
CASES = [(algorithm, name) for algorithm in LEARNERS for name in PROBLEMS]
CASES.remove(("gradient", "income"))  # it has no discount: it seeks the return of an episode, which has a step limit


def learnt_and_exact(folder, algorithm, moves, scale=1.0, steps=2500):
    """Values by cell and action, and whether the learnt ones are Q values."""
    settings = {"gradient.students": 2} if algorithm == "gradient" else {"learning.discount": closed_forms.DISCOUNT}
    if algorithm in ("q-rrl", "p-rrl", "tabular"):  # TG needs its rounds: each is one sample of a value
        settings["qlearning.rounds"] = 10
    run = learn(closed_forms.write_problem(folder, moves, scale), algorithm, steps, settings)
    examples, cells = Examples(), list(dict.fromkeys(cell for cell, _ in moves))
    for cell in cells:
        examples.add([("at", cell)], [("go", way) for way in "ab"])
    learnt = np.reshape(run.learner.problem.predictor.values([run.tree], examples, all_rows(examples)), (-1, 2))
    exact = np.array([[moves[cell, way].q for way in "ab"] for cell in cells])
    return learnt / (scale if run.tree.estimates_q else 1), exact, run.tree.estimates_q


@pytest.mark.parametrize(("algorithm", "name"), CASES)
def test_it_finds_the_optimal_actions_and_their_values(algorithm, name, tmp_path):
    moves, steps = getattr(closed_forms, name)(), 5000 if name == "chance" or algorithm == "gradient" else 2500
    learnt, exact, estimates_q = learnt_and_exact(tmp_path, algorithm, moves, steps=steps)
    assert np.sign(np.diff(learnt)).tolist() == np.sign(np.diff(exact)).tolist()
    if estimates_q:
        assert learnt == pytest.approx(exact, rel=0.1 if name == "chance" else 1e-9)


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_the_scale_of_rewards_changes_nothing(algorithm, tmp_path):
    tiny, huge = (
        learnt_and_exact(tmp_path / str(scale), algorithm, closed_forms.chance(), scale)[0] for scale in (1e-12, 1e9)
    )
    assert tiny == pytest.approx(huge, rel=1e-6)
    assert tiny.argmax(axis=1).tolist() == [0, 1]


def test_far_from_the_goal_a_wasted_step_is_still_not_optimal(tmp_path):
    """At 0.9, the values of the two actions differ there by a thousandth."""
    moves = closed_forms.step_costs(45)
    run = learn(closed_forms.write_problem(tmp_path, moves), "p-rrl", 10_000, {"qlearning.rounds": 2})
    examples = Examples()
    for cell, way in moves:
        examples.add([("at", cell)], [("go", way)])
    assert list(run.learner.problem.predictor.values([run.tree], examples, all_rows(examples))) == [1, 0] * 45

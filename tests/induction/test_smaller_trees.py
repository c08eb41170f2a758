"""`induce` falls back on smaller trees where no whole one beats random play."""

import rrl


def test_a_small_tree_is_kept_where_the_whole_ones_loop(monkeypatch):
    problem = rrl.load("blocks.cfg")
    examples = rrl.generate(problem, episodes=100)

    def run(self, trees, holder=None):
        return {"target": list(trees)[-1], "race": {}, "beats_random": "p/8" in trees or "q/8" in trees}

    monkeypatch.setattr("rrl.induction.target_race.TargetRace.run", run)
    policy = rrl.induce(problem, examples)
    assert policy.summary["max_leaves"] == 8 >= policy.tree.leaves > 1

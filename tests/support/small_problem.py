"""Problems of one decision, in which `go` or `stay` is right."""

from harness import CONFIG, write_files

import rrl

PLAY = "pre(S, A) :- \\+ memberchk(done, S), lists:member(A, [go, stay]).\ndelta(S, _, [done|S]).\n"


def problem_with(folder, knowledge, tests, sections="", settings=None):
    return problem_with_rules(folder, f"{knowledge}\n{PLAY}", tests, sections, settings)


def problem_with_rules(folder, rules, tests="action(go)", sections="", settings=None):
    """Any problem, over the types O and N."""
    bias = f"begin(types)\nO\nN: numeric\nend(types)\nbegin(tests)\n{tests}\nend(tests)\n{sections}"
    write_files(folder, {"world.cfg": CONFIG, "world.pl": rules, "world.bias": bias})
    return rrl.load(folder / "world.cfg", settings)


def paid_if(condition):
    return f"\nreward(S, A, _, 1) :- is_list(S), ( {condition} -> A == go ; A == stay ).\n"


def policy_with(folder, problem, text):
    write_files(folder, {"hand.pl": text})
    return rrl.load_policy(folder / "hand.pl", problem)


def mean_return(problem, policy, episodes=60):
    return rrl.evaluate(problem, policy, episodes=episodes, jobs=1)["mean_return"]


def models(*rows):
    """An example file, from pairs of a value and facts."""
    return "".join(
        f"begin(model(1)). qvalue({value}). action(go). {facts}. end(model(1)).\n" for value, facts in rows * 3
    )

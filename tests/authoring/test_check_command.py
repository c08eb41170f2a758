import json
from pathlib import Path

import pytest
from harness import rrl

from rrl.authoring.check import check
from rrl.authoring.scaffold import new_problem
from rrl.config.places import bundled_configs

LAST_TEST = "  towards(+Cell,+Cell)\n"


@pytest.fixture
def config(tmp_path):
    config = new_problem(tmp_path / "my problem")
    edit(config, ".cfg", "; bias =", "bias =")
    return config


def edit(config, suffix, old, new):
    """Returns the file, and the line where the new text ends."""
    path = config.with_suffix(suffix)
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return str(path), (text[: text.index(old)] + new.rstrip("\n")).count("\n") + 1


def add_test(config, test, clauses=""):
    edit(config, ".pl", "%!  render", f"{clauses}\n%!  render")
    return edit(config, ".bias", LAST_TEST, f"{LAST_TEST}  {test}\n")


def only(findings):
    [finding] = findings
    return (finding.file, finding.line), finding.message


@pytest.mark.parametrize("name", bundled_configs())
def test_bundled_configs_have_no_errors(name):
    findings = check(name, episodes=1)
    assert findings.errors == []
    assert findings.candidates


@pytest.mark.parametrize(
    ("test", "clauses", "words"),
    [
        ("dor(-Cell)", "", "did you mean door/1?"),
        ("door(-Cell,-Cell)", "", "door/2 is not defined"),
        ("action(jump(-Cell))", "", "action_jump/1 is not defined"),
        ("even(+Cell)", "even(Cell) :- Cell mod 2 =:= 0.", "lacks the example"),
        ("door(+Room)", "", "unknown type Room"),
    ],
)
def test_undefined_tests_are_errors_at_their_line(config, test, clauses, words):
    place = add_test(config, test, clauses)
    found, message = only(check(config).errors)
    assert found == place
    assert words in message


def test_a_test_whose_variable_nothing_introduces(config):
    edit(config, ".bias", "  Cell\n", "  Cell\n  Room\n")
    place = add_test(config, "door(+Room)")
    found, message = only(check(config).errors)
    assert (found, "never be used" in message) == (place, True)


@pytest.mark.parametrize(
    ("clauses", "words"), [("odd(Cell, _) :- Cell > 0.", "same answer"), ("odd(Cell, _) :- Cell > 99.", "never held")]
)
def test_tests_that_never_vary_are_warnings(config, clauses, words):
    place = add_test(config, "odd(+Cell)", clauses)
    findings = check(config)
    found, message = only(findings.warnings)
    assert (findings.ok, found, words in message) == (True, place, True)


def test_a_test_that_a_module_keeps_to_itself(config):
    (config.parent / "odd.pl").write_text(":- module(odd, []).\nodd(Cell, _) :- Cell mod 2 =:= 1.\n")
    place = add_test(config, "odd(+Cell)", ":- use_module(odd).")
    found, message = only(check(config).errors)
    assert (found, "does not export" in message) == (place, True)


def test_a_test_that_raises(config):
    place = add_test(config, "odd(+Cell)", "odd(Cell, _) :- atom_length(_, Cell).")
    found, message = only(check(config).errors)
    assert (found, "problem.pl:" in message, "instantiated" in message) == (place, True, True)


def test_type_clashes(config):
    edit(config, ".bias", "  Cell\n", "  Cell\n  Colour\n  Size: numeric\n")
    colours = "colour(Cell, red, _) :- Cell < 3.\ncolour(Cell, blue, _) :- Cell >= 3.\nwarm(red, _)."
    add_test(config, "colour(+Cell,-Colour)", colours)
    place = add_test(config, "warm(+Cell)")
    found, message = only(check(config).errors)
    assert (found, "values of Colour, such as red" in message) == (place, True)
    place = edit(config, ".bias", "warm(+Cell)", "colour(+Cell,#Size)")
    found, message = only(check(config).errors)
    assert (found, "Size is numeric" in message) == (place, True)


def test_a_root_test_that_fails(config):
    place = edit(config, ".bias", "end(tests)\n", "end(tests)\nbegin(root)\n  door(Cell-0)\n  key(Cell-1)\n")
    edit(config, ".bias", "key(Cell-1)\n", "key(Cell-1)\nend(root)\n")
    found, message = only(check(config).errors)
    assert (found, "has_key" in message) == (place, True)


def test_a_state_with_a_variable(config):
    file, _ = edit(config, ".pl", "[has_key|Rest]", "[has_key, held(_)|Rest]")
    (found, line), message = only(check(config).errors)
    assert (found, bool(line), "variable" in message) == (file, True, True)


def test_a_goal_that_is_never_reached(config):
    place = edit(config, ".pl", "\ngoal(State) :-", "\ngoal(State) :- memberchk(robot(99), State),")
    found, message = only(check(config).warnings)
    assert (found, "never reached" in message) == (place, True)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("short(Cell, E) :-\n Most is Cell + 1,\n length(E, Size),\n Size > Most.", "not take the call length(E,Size)"),
        ("short(Cell, _) :-\n Most is Cell + 1,\n Least is cosh(Cell),\n Least < Most.", "Least is cosh(Cell)"),
        ("short(Cell, _) :- lucky(Cell).\nlucky(Cell) :-\n random_between(1, 9, Cell).", "9,Cell) draws at random"),
    ],
)
def test_it_names_the_call_that_keeps_a_test_in_prolog(config, rule, reason):
    add_test(config, "short(+Cell)", rule)
    [found] = check(config).in_prolog
    assert found.message.startswith("short/2: ")
    assert reason in found.message
    assert "µs a call" in found.message
    assert Path(found.file).read_text().splitlines()[found.line - 1] == rule.splitlines()[2]


def test_the_command_lists_candidates_and_exits_by_what_it_finds(config):
    good = rrl("check", "--config", config)
    assert (good.returncode, "  action_take\n" in good.stdout) == (0, True)
    file, line = add_test(config, "dor(-Cell)")
    assert f"{file}:{line}: error: " in rrl("check", "--config", config).stdout
    bad = rrl("check", "--config", config, "--json")
    assert (bad.returncode, json.loads(bad.stdout)["errors"][0]["line"]) == (2, line)

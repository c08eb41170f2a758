"""The manual's examples run, and its reference pages match the code."""

import inspect
import json
import re
import shlex
import sysconfig
import tomllib
from dataclasses import fields
from pathlib import Path

import click
import pytest
from harness import rrl, run, write_files

import rrl as package
from rrl.cli import main
from rrl.config.config import SECTIONS
from rrl.config.exploration import SeatSettings
from rrl.learners.learner import learner_class
from rrl.learners.registry import ALGORITHMS

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *(f"docs/{name}.md" for name in ("tutorial", "commands", "config", "api"))]
ALL_PAGES = sorted(str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"(?:^`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMANDS = {name: main.get_command(click.Context(main), name) for name in main.list_commands(click.Context(main))}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def sections_of(page):
    return dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", text_of(page), re.MULTILINE | re.DOTALL))


def follow(page, extra):
    """Write the page's files, and run its rrl commands with some extra arguments. Returns what they print."""
    printed = []
    for name, language, body in BLOCK.findall(text_of(page)):
        if name:
            Path(name).write_text(body)
        for line in body.splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True) or [""]
            if program in ("rrl", "scripts/rrl"):
                finished = rrl(*arguments, *extra.get(arguments[0], ()))
                assert (finished.returncode, line) == (0, line), finished.stderr
                printed.append(finished.stdout)
    return printed


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_readme_runs():
    short = {"train": ["--steps", 3000], "evaluate": ["--episodes", 2], "generate": ["--episodes", 2]}
    short["induce"] = ["--target", "policy"]
    printed = follow("README.md", {name: [*flags, "--jobs", 1] for name, flags in short.items()})
    assert any("success rate" in text for text in printed)


def test_the_tutorial_learns_what_it_says():
    short = {"train": ["--jobs", 1], "evaluate": ["--json", "--episodes", 3, "--jobs", 1], "induce": ["--target", "q"]}
    short["generate"] = ["--episodes", 20, "--jobs", 1]
    checked, trained, evaluated, *_ = follow("docs/tutorial.md", short)
    assert checked.endswith("0 errors, 0 warnings\n")
    assert trained.startswith("root: action_swap(Book,Book2)\n1. Book2 < Book\n2. any other action\n")
    assert json.loads(evaluated)["success_rate"] == 1


def test_the_api_page_runs():
    names = {}
    exec("\n".join(body for _, language, body in BLOCK.findall(text_of("docs/api.md")) if language == "python"), names)
    assert names["policy"].tree.leaves > 1


def test_the_api_page_lists_every_name():
    listed = dict(re.findall(r"^\| `(\w+)(.*?)` \|", text_of("docs/api.md"), re.MULTILINE))
    assert sorted(listed) == sorted(package.__all__)
    for name, arguments in listed.items():
        for argument in re.findall(r"(?:\(|, )\*?(\w+)", arguments):
            assert argument in inspect.signature(getattr(package, name)).parameters, name


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    def flags(section):
        cells = re.findall(r"^\| (`-.*?) \|", sections_of("docs/commands.md")[section], re.MULTILINE)
        return set(re.findall(r"`(-[\w-]+)", " ".join(cells)))

    taken = {flag for option in COMMANDS[name].params if isinstance(option, click.Option) for flag in option.opts}
    assert flags(name) == taken - flags("Shared options")


@pytest.mark.parametrize("name", [*SECTIONS, "opponent"])
def test_every_key_is_documented_with_its_default(name):
    [section] = [text for title, text in sections_of("docs/config.md").items() if title.startswith(f"`[{name}]`")]
    listed = dict(re.findall(r"^\| `(\w+)` \| (?:`(.*?)`|\N{EN DASH}) \|", section, re.MULTILINE))
    keys = {key.name: key for key in fields(SECTIONS.get(name, SeatSettings))}
    shared = {key.name for key in fields(SECTIONS["exploration"])} if name == "opponent" else set()
    assert listed.keys() == keys.keys() - shared
    for key, text in listed.items():
        default = keys[key].default
        expected = pytest.approx(default, rel=1e-4) if isinstance(default, float) else default
        assert keys[key].metadata["parse"](text) == expected if text else default in (None, ()), key


@pytest.mark.parametrize("page", ALL_PAGES)
def test_no_other_page_has_a_table_of_keys_and_defaults(page):
    assert page == "docs/config.md" or not re.search(r"^\| Key( of .*?)? \| Default", text_of(page), re.MULTILINE)


def test_the_default_budgets_of_the_q_learners_are_documented():
    budgets = dict(
        re.findall(r"^\| `([\w-]+)` \|.*\| ([\d,]+) \([\d,]+\) \|", text_of("docs/algorithms.md"), re.MULTILINE)
    )
    names = ["q-rrl", "p-rrl", "tg", "p-tg", "tabular"]
    assert [budgets[name] for name in names] == [f"{learner_class(name).STEPS:,}" for name in names]


def test_the_architecture_page_lists_the_folders_in_the_order_that_is_enforced():
    contract = tomllib.loads(text_of("pyproject.toml"))["tool"]["importlinter"]["contracts"][0]
    names = [name for layer in reversed(contract["layers"]) for name in layer.split(" | ")]
    table = text_of("docs/architecture.md").partition("## ")[0]
    assert re.findall(r"`rrl/(\w+)/`", table) == [
        name for name in names if (ROOT / "rrl" / name / "__init__.py").exists()
    ]


@pytest.mark.parametrize("page", ALL_PAGES)
def test_the_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:rrl|cext|tests|scripts)/[\w./-]+)`(?!:\n\n```)", text_of(page))
    assert {name for name in named if not (ROOT / name).exists()} <= {"tests/contract/lamp.cfg"}


def test_the_examples_of_a_learner_and_a_world_work(monkeypatch, tmp_path):
    for _, language, body in BLOCK.findall(text_of("CONTRIBUTING.md")):
        if language == "python":
            write_files(tmp_path, {"lamp.py" if "Lamp" in body else "monte_carlo.py": body})
    write_files(tmp_path, {"lamp.cfg": "[problem]\nenvironment = lamp\n"})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(ALGORITHMS, "monte-carlo", "monte_carlo:MonteCarlo")
    monkeypatch.setattr("rrl.worlds.registry.ENVIRONMENTS", [("lamp", "lamp:Lamp", None)])
    problem = package.load(tmp_path / "lamp.cfg")
    policy = package.train(problem, tmp_path / "run", algorithm="monte-carlo", steps=300)
    assert package.evaluate(problem, policy, episodes=50)["mean_return"] == 1
    for key, text, why in [("chanse", 1, "did you mean chance"), ("chance", "often", "a value like 0.5")]:
        with pytest.raises(package.InputError, match=why):
            package.load(tmp_path / "lamp.cfg", {f"parameters.{key}": text})


@pytest.mark.parametrize("page", ALL_PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", text_of(page))
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [path.name for path in (ROOT / "docs").glob("*.md") if f"(docs/{path.name})" not in text_of(PAGES[0])] == []


@pytest.mark.parametrize(
    ("line", "completion"),
    [("rrl ev", "evaluate"), ("rrl show --format s", "svg"), ("rrl check --config risk-a", "risk-africa.cfg")],
)
def test_bash_completes(line, completion):
    set_up = re.search(r"\| bash.*?`(.*)`", text_of("docs/commands.md"))[1]
    script = f"""PATH={shlex.quote(sysconfig.get_path("scripts"))}:$PATH; {set_up}
        COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}; _rrl_completion rrl; echo "${{COMPREPLY[@]}}" """
    assert run("bash", "-c", script).stdout.split() == [completion]

"""The set-up script, with stand-ins for the installers, and what the command does before it needs Prolog."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import rrl, rrl_process, run, write_files

from rrl.cli import COMMANDS

SCRIPTS = Path(__file__).parents[2] / "scripts"
TOOLS = ("bash", "cat", "chmod", "cksum", "cp", "cut", "dirname", "env", "mkdir", "realpath", "rm", "tee")
PYTHON = r"""
case "$*" in
*_base_executable*) [ -n "$SELF" ] && echo "$SELF" ;;
"-m venv --clear .venv") rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
*--editable*)
    echo "pip installs ${*: -1}"
    [ -z "${BROKEN:-}" ] || exit 1
    printf '#!/usr/bin/env bash\necho "$PWD" "$@"; cat; exit 7' >.venv/bin/rrl
    chmod +x .venv/bin/rrl ;;
*) cat ;;
esac
"""
MICROMAMBA = 'echo "fetching $*"; mkdir -p .swipl/bin; cp "$0" .swipl/bin/swipl'


class Machine:
    def __init__(self, folder):
        self.bin, self.checkout, self.elsewhere = folder / "bin", folder / "a checkout", folder.resolve()
        write_files(self.checkout, {"pyproject.toml": "", "CMakeLists.txt": "", "cext/terms.pyx": ""})
        shutil.copytree(SCRIPTS, self.checkout / "scripts")
        shutil.copy(SCRIPTS.with_name(".python-version"), self.checkout)
        self.bin.mkdir()
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.give_python("python3")
        self.give("c++")

    def give(self, program, script=""):
        (self.bin / program).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (self.bin / program).chmod(0o755)

    def give_python(self, program, recent=True):
        self.give(program, f"SELF='{self.bin / program if recent else ''}'{PYTHON}")

    def rrl(self, **environment):
        command = ("bash", "-c", 'echo typed | "$0" play "my policy"', self.checkout / "scripts/rrl")
        return run(
            *command, environment={"PATH": str(self.bin), "CXX": "c++", "PYTHON": "", **environment}, cwd=self.elsewhere
        )


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_set_up_installs_once_and_leaves_the_command_its_folder_and_streams(machine):
    machine.give("micromamba", MICROMAMBA)
    first, second = machine.rrl(), machine.rrl()
    assert first[:2] == second[:2] == (7, f"{machine.elsewhere} play my policy\ntyped\n")
    assert "set-up: installing SWI-Prolog" in first.stderr and "pip installs ." in first.stderr
    assert second.stderr == ""


def test_a_change_in_cext_is_built_until_a_build_succeeds(machine):
    machine.give("swipl")
    machine.rrl()
    (machine.checkout / "cext/terms.pyx").write_text("changed")
    assert machine.rrl(BROKEN="yes")[:2] == (1, "")
    assert "pip installs" in machine.rrl().stderr
    assert machine.rrl().stderr == ""


def test_python_3_14_is_preferred_and_another_pythons_environment_is_made_again(machine):
    machine.give("swipl")
    assert f"with {machine.bin / 'python3'}\n" in machine.rrl().stderr
    (machine.checkout / ".venv/stale").touch()
    machine.give_python("python3.14")
    assert f"with {machine.bin / 'python3.14'}\n" in machine.rrl().stderr
    assert not (machine.checkout / ".venv/stale").exists()
    assert machine.rrl().stderr == ""
    assert f"with {machine.bin / 'python3'}\n" in machine.rrl(PYTHON="python3").stderr


def test_an_old_python_is_refused_before_anything_is_installed(machine):
    machine.give_python("python3", recent=False)
    ended = machine.rrl()
    assert ended.returncode == 1 and "install Python 3.14 or later" in ended.stderr
    assert not (machine.checkout / ".venv").exists()


def test_with_no_installer_set_up_says_where_to_get_swi_prolog(machine):
    ended = machine.rrl()
    assert ended[:2] == (1, "")
    assert "swi-prolog.org" in ended.stderr


def test_help_loads_nothing_heavy():
    ended = run(sys.executable, "-X", "importtime", "-m", "rrl", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert all(f"\n  {command} " in ended.stdout for command in COMMANDS)
    assert "click" in loaded
    assert not loaded & {"pyswip", "numpy", "matplotlib", "rich", "distributed", "rrl.native.terms"}


def test_without_swi_prolog_commands_say_how_to_get_it(tmp_path):
    write_files(tmp_path, {"pyswip.py": "class SwiPrologNotFoundError(Exception): ...\nraise SwiPrologNotFoundError"})
    ended = rrl_process("generate", "--config", "blocks.cfg", environment={"PYTHONPATH": str(tmp_path)}, cwd=tmp_path)
    assert ended.returncode == 1
    assert "apt install swi-prolog-nox" in ended.stderr and "Traceback" not in ended.stderr


def test_an_unknown_command_suggests_the_nearest():
    ended = rrl("trian")
    assert ended.returncode == 2
    assert "did you mean train?" in ended.stderr

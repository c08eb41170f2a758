"""The one SWI-Prolog engine of this process, started on first use."""

import atexit
import ctypes
import importlib.util
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from rrl.errors import InputError, RrlError
from rrl.native import swipl
from rrl.native.terms import UnsupportedData
from rrl.prolog.threads import LOCK
from rrl.prolog.threads import in_turn as in_turn

_INSTALL = """Install version 9 or later, so that `swipl` is on the PATH:
  Debian, Ubuntu  sudo apt install swi-prolog-nox
  macOS           brew install swi-prolog
  conda           conda install -c conda-forge swi-prolog
  others          https://www.swi-prolog.org/Download.html"""
MISSING = f"SWI-Prolog was not found. {_INSTALL}"
_FRAMES = 12_000  # enough to walk the deepest term that the engine takes
_OLDEST = 90000  # version 9.0.0; earlier ones drop a clause with a syntax error, and report nothing
# No init.pl: it could print among the results, or change what a problem means on one machine.
_ARGUMENTS = ["rrl", "-q", "--nosignals", "-f", "none"]
# The name of an invented test, which spells out its definition (see logic/definitions.py).
_INVENTED = re.compile(r"'\$invented \[(\w+),(?:[^'\\]|\\.)*'")
_DETOUR = re.compile(r"(?<![\w./])(?:/+\.)+(?=/)")


@in_turn
def library() -> Any:
    """Start the engine, and return its C library."""
    return _start()


@cache
def _start() -> Any:
    if os.environ.get("LC_ALL") in ("C", "POSIX"):
        os.environ["LC_ALL"] = "C.UTF-8"  # Python then takes file names as UTF-8, and Prolog must agree
    try:
        core = _pyswip_core()
    except Exception as error:  # pyswip's own error class cannot be imported when its search fails
        raise RrlError(MISSING) from error
    atexit.unregister(core.cleanupProlog)  # it can crash, and it garbles sys.exit
    require_version(core.PL_VERSION)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    words = [*_ARGUMENTS, *([f"--home={core.SWI_HOME_DIR}"] if core.SWI_HOME_DIR else [])]
    core.arguments = (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))  # Prolog keeps the pointer
    with LOCK.starting(core.PL_VERSION):
        if not core._lib["PL_initialise"](len(words), core.arguments) & 0xFF:  # a bool from version 10
            raise RrlError(MISSING)
        swipl.connect(core._lib)
    with LOCK:  # only now is there an engine for it to attach
        swipl.run(("use_module", str(Path(__file__).with_name("engine.pl")), []))
    return core._lib


@cache
def _pyswip_core() -> Any:
    """The part of pyswip that finds the library. Importing the package would start Prolog with pyswip's arguments."""
    package = importlib.util.find_spec("pyswip")
    assert package and package.origin
    spec = importlib.util.spec_from_file_location("pyswip.core", Path(package.origin).with_name("core.py"))
    assert spec and spec.loader
    core = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(core)
    return core


def require_version(number: int) -> None:
    """`number` is 90004 for version 9.0.4."""
    if number < _OLDEST:
        raise RrlError(f"SWI-Prolog {number // 10000}.{number // 100 % 100} is too old. {_INSTALL}")


@in_turn
@cache
def use_module(path: Path) -> None:
    call("rrl_engine", "load_module", str(path))


@in_turn
def call(module: str, name: str, *arguments: object) -> Any:
    """Call `module:name(arguments..., Result)` once. Returns the result, or None if the call fails."""
    _start()
    try:
        reply = swipl.call(b"rrl_engine", b"serve", (":", module, (name, *arguments)))
    except UnsupportedData as error:
        raise InputError(str(error)) from None
    if reply is None:
        return None
    return reply[1] if reply[0] == "ok" else complain(reply)


def complain(reply: Any) -> NoReturn:
    _, path, line, message = reply
    raise InputError(_INVENTED.sub(r"\1", with_plain_paths(message)), with_plain_paths(path) or None, line or None)


def with_plain_paths(text: str) -> str:
    """The text without the `/./` steps that tell one problem's copy of a file from another's (see loading.pl)."""
    return _DETOUR.sub("", text)


def version() -> str:
    return str(call("rrl_engine", "version_text"))

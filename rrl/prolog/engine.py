"""The one SWI-Prolog engine of this process, started on first use."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, NoReturn

from rrl.errors import InputError, RrlError
from rrl.native import swipl
from rrl.native.terms import Refusal

MISSING = """SWI-Prolog was not found. Install it, so that `swipl` is on the PATH:
  Debian, Ubuntu  sudo apt install swi-prolog-nox
  macOS           brew install swi-prolog
  conda           conda install -c conda-forge swi-prolog
  others          https://www.swi-prolog.org/Download.html"""
_FRAMES = 12_000  # enough to walk the deepest term that the engine takes

LOCK = threading.RLock()  # held by whichever thread is using Prolog or the native engine


def in_turn[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Let one thread at a time run the functions that have this decorator. They may call each other."""

    @wraps(function)
    def locked(*arguments: P.args, **options: P.kwargs) -> R:
        with LOCK:
            return function(*arguments, **options)

    return locked


@in_turn
@cache
def library() -> Any:
    """Start the engine, and return its C library."""
    if os.environ.get("LC_ALL") in ("C", "POSIX"):
        os.environ["LC_ALL"] = "C.UTF-8"  # Python then takes file names as UTF-8, and Prolog must agree
    try:
        from pyswip import core
    except Exception as error:  # pyswip's own error class cannot be imported when its search fails
        raise RrlError(MISSING) from error
    atexit.unregister(core.cleanupProlog)  # it can crash, and it garbles sys.exit
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    swipl.connect(core._lib)
    _consult(Path(__file__).with_name("engine.pl"))
    return core._lib


def _consult(path: Path) -> None:
    swipl.run(("use_module", str(path), []))


@in_turn
@cache
def use_module(path: Path) -> None:
    library()
    _consult(path)


@in_turn
def call(module: str, name: str, *arguments: object) -> Any:
    """Call `module:name(arguments..., Result)` once. Returns the result, or None if the call fails."""
    library()
    try:
        reply = swipl.call(b"rrl_engine", b"serve", (":", module, (name, *arguments)))
    except Refusal as error:
        raise InputError(str(error)) from None
    if reply is None:
        return None
    return reply[1] if reply[0] == "ok" else complain(reply)


def complain(reply: Any) -> NoReturn:
    _, path, line, message = reply
    raise InputError(str(message), path or None, line or None)


def version() -> str:
    return str(call("rrl_engine", "version_text"))

"""The optional parts of the distribution."""

import sys
from importlib.util import find_spec

from rrl.errors import InputError

_NEED_PYTHON_3_14 = frozenset({"pettingzoo"})  # their libraries have no build for 3.15 yet


def require_extra(extra: str, purpose: str) -> None:
    """For an extra that installs the package of the same name."""
    if find_spec(extra) is not None:
        return
    needs, command = f"{purpose} needs the extra `{extra}`", f"in rrl's checkout, run: pip install '.[{extra}]'"
    if extra in _NEED_PYTHON_3_14 and sys.version_info >= (3, 15):
        running = "{}.{}".format(*sys.version_info)
        raise InputError(f"{needs}, which needs Python 3.14, not {running}; with Python 3.14, {command}")
    raise InputError(f"{needs}; {command}")

"""The optional parts of the distribution."""

from importlib.util import find_spec

from rrl.errors import InputError


def require_extra(extra: str, purpose: str) -> None:
    """For an extra that installs the package of the same name."""
    if find_spec(extra) is None:
        raise InputError(f"{purpose} needs the extra `{extra}`; in rrl's checkout, run: pip install '.[{extra}]'")

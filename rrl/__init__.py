"""Relational reinforcement learning. The names here are those of `rrl.api`, which is imported on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rrl.api import (
        Examples,
        Findings,
        InputError,
        Policy,
        Problem,
        RrlError,
        RrlWarning,
        Step,
        check,
        evaluate,
        explain,
        generate,
        import_pddl,
        induce,
        induce_ace,
        load,
        load_policy,
        new,
        play,
        show,
        solve,
        train,
    )

__all__ = [
    "Examples",
    "Findings",
    "InputError",
    "Policy",
    "Problem",
    "RrlError",
    "RrlWarning",
    "Step",
    "check",
    "evaluate",
    "explain",
    "generate",
    "import_pddl",
    "induce",
    "induce_ace",
    "load",
    "load_policy",
    "new",
    "play",
    "show",
    "solve",
    "train",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'rrl' has no attribute {name!r}")
    import rrl.api

    return getattr(rrl.api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

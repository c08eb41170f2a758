"""The interface of a world that Python code steps, such as a Gymnasium environment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from rrl.config.config import Config
from rrl.errors import suggestion
from rrl.logic.terms import Term


class Transition(NamedTuple):
    """What one step of an environment brought."""

    reward: float
    terminated: bool = False  # the episode is over, and nothing follows
    truncated: bool = False  # it was cut off, though its last state has a future


class Environment(ABC):
    """A world for one agent that keeps its own state, so that it can only be played forwards.

    A subclass needs `actions` and the abstract methods. `EnvironmentWorld` does the rest: episodes, limits, examples
    and seeds. Each worker process makes its own instance from the config. Results repeat if every random draw follows
    from the seed that `reset` is given.
    """

    # The keys of [parameters], each with its default: an int, a float or a str. None leaves them to the subclass.
    PARAMETERS: ClassVar[Mapping[str, Any] | None] = {}
    actions: Sequence[Term]  # all that can ever be legal
    step_limit = 1000  # decisions an episode, unless the config says otherwise
    fact_file: Path | None = None  # of `problem.facts`
    import_folders: Sequence[Path] = ()  # where the user's modules are, for worker processes

    def __init__(self, config: Config) -> None:
        self.config, self.parameters = config, dict(self.PARAMETERS or {})
        for name, text in config.parameters.items() if self.PARAMETERS is not None else ():
            if name not in self.parameters:
                remedy = suggestion(name, self.parameters)
                raise config.error(f"parameters.{name}", f"the environment has no such parameter{remedy}")
            default = self.parameters[name]
            try:
                self.parameters[name] = type(default)(text)
            except ValueError:
                raise config.error(f"parameters.{name}", f"expected a value like {default}, not {text}") from None

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start an episode."""

    @abstractmethod
    def facts(self) -> list[Term]:
        """What the agent sees now, as ground facts such as `("at", 3)` or `"hungry"`."""

    def legal(self) -> Sequence[Term]:
        """The actions that it may take now. With none, the episode ends."""
        return self.actions

    @abstractmethod
    def step(self, action: Term) -> Transition:
        """Take a legal action."""

    def success(self, end: str) -> bool | None:
        """Whether the episode, which has had this `Outcome.end`, was a success. None if there is no such notion."""
        return None

    def picture(self) -> str | None:
        """The present state as text. With None, its facts are shown."""
        return None

    def files(self) -> list[Path]:
        """The user's files that define it. They count towards the problem's hash, and are sent to a cluster."""
        return []

    def another(self) -> Self:
        """A second instance, for an episode that pauses while others are played."""
        return type(self)(self.config)

    def running(self, aside: bool = False) -> AbstractContextManager[object]:
        """The context around all calls of the methods above. Calls `aside` must not affect the episode's draws."""
        return nullcontext()

    def seed(self, seed: int) -> None:  # noqa: B027 (it is optional)
        """Seed the generators that `reset` leaves alone. It is called once a batch, and for each listed start."""

    def close(self) -> None:  # noqa: B027
        """Free what `another` took."""

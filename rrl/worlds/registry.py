"""The kinds of environment that `problem.environment` can name. Each is imported only when it is chosen."""

import re
from pkgutil import resolve_name

from rrl.config.config import Config
from rrl.extras import require_extra
from rrl.worlds.environment import Environment

# A pattern for the name, the class, and the extra that it needs, if any. The first match counts.
ENVIRONMENTS: list[tuple[str, str, str | None]] = [
    (".*", "rrl.worlds.gym.environment:GymEnvironment", "gymnasium"),
]


def open_environment(config: Config) -> Environment:
    """The environment that a config names."""
    name = str(config.problem.environment)
    _, place, extra = next(kind for kind in ENVIRONMENTS if re.fullmatch(kind[0], name, re.DOTALL))
    if extra:
        require_extra(extra, "problem.environment")
    if config.problem.goal:
        raise config.error("problem.goal", "an environment decides its own end; remove this")
    environment: Environment = resolve_name(place)(config)
    return environment

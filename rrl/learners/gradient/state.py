"""What the gradient learner keeps between its rounds."""

from dataclasses import dataclass, field

from rrl.experience import race
from rrl.learners.gradient import curriculum
from rrl.learners.learner import State
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats
from rrl.trees.trial_trees import Evidence


@dataclass
class GradientState(State):
    """The sum of trees so far, the pool of decisions to distil from, the students, and the race."""

    trees: list[Tree] = field(default_factory=list)
    boosted: int = 0  # rounds
    sizes: list[int] = field(default_factory=list)  # of the starts, if there is a curriculum
    admitted: int = curriculum.FIRST_STARTS
    critic: Floats | None = None
    episode_length: float = 0.0
    dead_ends: bool = False  # some episode failed, or had no action left
    pool: Examples = field(default_factory=Examples)
    students: list[list[Tree]] = field(default_factory=list)
    entrants: list[race.RacedTree] = field(default_factory=list)
    incumbent: Tree | None = None  # the policy to beat, from --from or an earlier stage
    leader: Tree | None = None  # the best policy so far, for a run that is interrupted
    evidence: Evidence = field(default_factory=dict)  # that optional tests are needed
    needed: list[str] = field(default_factory=list)  # those that there has been enough evidence for

"""The kinds of policy. Each gives every legal action of a decision a score, and a greedy player takes a highest one."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.predictor import Predictor

NO_ADVICE = -1


class Decision(NamedTuple):
    """What an agent knows when it must act."""

    agent: Term
    team: Term
    step: int  # the decisions of the episode before this one
    facts: list[Term]
    actions: list[Term]  # the legal ones
    own: bool = True  # it is the player's, not an opponent's


class PolicyRunner(Protocol):
    """What a policy needs of its problem: it runs the policy's tests and scripts."""

    predictor: Predictor

    def advise(self, script: str, decision: Decision) -> int:
        """The index of the action that a script takes."""


@dataclass(frozen=True)
class Policy:
    """A way to choose among legal actions. This base class scores them all alike, and so plays at random.

    A policy is plain data: it can be sent to another process, and belongs to no loaded problem. Episode loops do not
    call `scores`, which would be slow. They hand `trees` and `advice` to the native action selector, with the same
    result.
    """

    @property
    def trees(self) -> tuple[Tree, ...]:
        """The trees whose values add up to an action's score."""
        return ()

    @property
    def tree(self) -> Tree | None:
        """The rules to show a person, if it has any."""
        return self.trees[0] if self.trees else None

    @property
    def estimates_q(self) -> bool:
        """Whether its scores are returns, and not mere preferences."""
        return bool(self.trees) and all(tree.estimates_q for tree in self.trees)

    @property
    def shows_ties(self) -> bool:
        """Whether the actions with the highest score are all that it could ever take in that state."""
        return True

    @property
    def pauses(self) -> bool:
        """Whether an episode must wait at its decisions, for a call of `Episode.step`."""
        return False

    @property
    def term(self) -> Term:
        """Its name in the Prolog loop: see `advice/8` of accounts.pl."""
        return "policy"

    def advice(self, runner: PolicyRunner, decision: Decision) -> int:
        """The index of the one action that it wants, or `NO_ADVICE` if its trees decide."""
        return NO_ADVICE

    def scores(self, runner: PolicyRunner, decision: Decision) -> Sequence[float]:
        """One for each legal action."""
        wanted, rows = self.advice(runner, decision), array("i", range(len(decision.actions)))
        if wanted != NO_ADVICE:
            return [float(row == wanted) for row in rows]
        examples = Examples()
        examples.add(decision.facts, decision.actions)
        return runner.predictor.values(self.trees, examples, rows)


@dataclass(frozen=True)
class TreePolicy(Policy):
    """One tree or a sum of trees. A Q table and a list of rules are trees too."""

    summands: tuple[Tree, ...]

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self.summands


@dataclass(frozen=True)
class ScriptPolicy(Policy):
    """A program of the knowledge base, `script(Name, View, Actions, Action)`. Its pick scores 1, and the rest 0."""

    name: str

    @property
    def shows_ties(self) -> bool:
        return False  # it may draw at random

    @property
    def term(self) -> Term:
        return ("script", self.name)

    def advice(self, runner: PolicyRunner, decision: Decision) -> int:
        return runner.advise(self.name, decision)


@dataclass(frozen=True)
class CallerPolicy(Policy):
    """A person, or another library's agent. Its scores are unknown, so the episode pauses and the caller chooses."""

    @property
    def shows_ties(self) -> bool:
        return False

    @property
    def pauses(self) -> bool:
        return True

    @property
    def term(self) -> Term:
        return "outside"

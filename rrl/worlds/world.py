"""The interface between learners and worlds."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from rrl.config.exploration import ExplorationSettings
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.choice import Strategy
from rrl.native.examples import Examples
from rrl.native.selector import ActionSelector
from rrl.policies.policy import CallerPolicy, Decision, Policy, PolicyRunner, TreePolicy
from rrl.trees.predictor import Predictor

SOLO = "agent"  # the name of a lone agent, and of its team
FEW_SAMPLES = 20  # of an action whose outcomes cannot be listed


class Exploration(NamedTuple):
    """How a player departs from its best action: a `Strategy`, and its epsilon, temperature or k."""

    strategy: int = Strategy.EPSILON
    amount: float = 0.0


GREEDY = Exploration()


def exploration_of(settings: ExplorationSettings, default: str) -> Exploration:
    return {
        "random": Exploration(Strategy.EPSILON, 1.0),
        "greedy": GREEDY,
        "epsilon": Exploration(Strategy.EPSILON, settings.epsilon),
        "boltzmann": Exploration(Strategy.BOLTZMANN, settings.temperature),
        "k": Exploration(Strategy.POWER, settings.k),
    }[settings.strategy or default]


class Player(NamedTuple):
    """A policy, and how it explores. By default it plays at random."""

    policy: Policy = Policy()
    exploration: Exploration = GREEDY

    @staticmethod
    def of(*trees: Tree, exploration: Exploration = GREEDY) -> Player:
        """The player whose score for an action is the sum of these trees."""
        return Player(TreePolicy(trees), exploration)


CALLER = Player(CallerPolicy())  # whoever calls `Episode.step`


class Guide(NamedTuple):
    """Decides in a player's place wherever its tree values all actions alike, or its favourite has few examples."""

    player: Player
    experience: int  # the examples that a leaf needs


class Batch(NamedTuple):
    """Some episodes to play. The same batch gives the same result in any process."""

    seed: int
    player: Player = Player()
    opponent: Player | None = None  # None is self-play, in which every team gives examples
    seats: tuple[tuple[str, str, Player], ...] = ()  # ("team" or "agent", its name, who plays it whatever the above)
    episodes: int | None = None  # with teams, each start is played from every seat in turn
    decisions: int | None = None  # no episode starts after this many
    most_decisions: int | None = None  # and none goes on after this many
    training: bool = False  # the limits for training apply, and `teams.learner`
    record: str = "none"  # or "choices" (decisions among several actions), or "all"
    starts: tuple[Term, ...] = ()  # taken in turn, instead of the problem's own
    max_size: int | None = None  # of a start, in facts
    patience: int | None = None  # the episode ends as a loop when a state comes up this often
    trace: bool = False
    whole_game: bool = False  # it goes on when the player's team is out
    unlimited: bool = False  # the problem's limit on the steps of an episode does not apply; for Prolog worlds
    guide: Guide | None = None  # for `player`, which must have one tree
    tells_starts: bool = False  # in the outcomes; for Prolog worlds


class Outcome(NamedTuple):
    """How an episode went for the player."""

    end: str  # goal, failure, stuck, limit, loop, terminated (by an environment), or budget (the batch's ran out)
    result: str  # win (for a lone agent, the goal), draw, loss, or unknown if an environment does not say
    steps: int
    total_reward: float
    score: float | None = None
    share: float | None = None  # of all teams' scores
    size: int = 0
    distance: int | None = None  # from the start to the goal
    trace: Sequence[Term] = ()  # the actions
    teams: int = 1  # at the start
    guided: int = 0  # decisions that the batch's guide made
    start: Term = None  # if the batch asks
    searched: bool = False  # the policy alone failed, and this is what came of a search
    search_failure: str = ""  # why that found no plan


class Played(NamedTuple):
    """The result of a batch: an outcome for each episode, and the decisions that were recorded."""

    outcomes: list[Outcome]
    examples: Examples


class Episode(Protocol):
    """One episode, paused wherever an outside player must choose."""

    decision: Decision | None
    outcome: Outcome | None  # once it is over
    seat: Term  # the player's team
    selector: ActionSelector  # has what was recorded

    def step(self, action: int) -> None:
        """Take the legal action with this index."""

    def paid(self) -> dict[Term, float]:
        """Each team's rewards so far."""

    def views(self) -> dict[Term, tuple[Term, list[Term]]]:
        """Each agent's team and facts, now."""

    def first_view(self, team: Term) -> list[Term]:
        """The facts of the team's first agent, or none if it has no agent."""

    def render(self) -> str: ...

    def close(self) -> None: ...


class State(NamedTuple):
    """A state in which somebody must decide, or the episode is over."""

    facts: list[Term]  # that the deciding agent sees
    actions: list[Term]  # the legal ones; none if the episode is over
    ending: Outcome | None  # if it is over: its `end`, and the `result` of team 0
    team: int = 0  # that decides, by the order of the teams' names
    score: float = 0.0  # of team 0
    agents: int = 1  # of all teams


class Successor(NamedTuple):
    """One outcome of an action."""

    chance: float
    state: int
    rewards: Sequence[float]  # by team


class StateSpace(Protocol):
    """The states that a search has met, numbered from 0. Two with the same facts, in whatever order, are one."""

    states: list[State]
    size: int  # the facts of all those, in all agents' views
    transitions: int  # that were worked out, one for each outcome or sample
    is_exact: bool  # no chance so far was estimated from samples

    def draw_starts(self, seed: int, count: int) -> list[tuple[int, int]]:
        """Starts of the problem: the state of each one's first decision, and its size."""

    def successors(self, states: Sequence[int], most_states: int) -> list[list[list[Successor]]]:
        """For each state and legal action, every outcome. It stops after the state that takes it past `most_states`."""

    def enter(self, facts: list[Term]) -> int:
        """The state of a lone agent's first decision from this start."""

    def follow(self, moves: Sequence[tuple[int, int]]) -> list[list[Successor]]:
        """For each state and the index of one of its actions, every outcome."""

    def order_matters(self) -> bool:
        """Whether it has seen a state act otherwise in another order of its facts."""

    def close(self) -> None: ...


class Simulator(Protocol):
    """A world that can be asked about any state, in any order, as a search needs.

    Its answers are those of an episode that passes through the state, except that it knows no limit on steps.
    """

    has_own_rewards: bool
    has_limit_reward: bool

    @property
    def is_markov(self) -> bool:
        """Whether a state's facts are all that its future depends on."""

    def space(self, samples: int = FEW_SAMPLES, ordered: bool = False) -> StateSpace:
        """An empty one, which must be closed.

        Where outcomes cannot be listed, it takes about so many samples. If `ordered`, each order of facts is a state.
        """

    def step_limit(self, size: int) -> int:
        """The most decisions that `rrl evaluate` allows from a start with so many facts."""

    def state(self, facts: list[Term]) -> State:
        """A lone agent's state with these facts."""

    def sample(self, state: State, action: int) -> tuple[State, float]:
        """One outcome of a lone agent's action, and its reward. Nothing is kept, so the states may be large."""


class World(PolicyRunner, Protocol):
    """Plays episodes. The same batch gives the same outcomes and examples, in any process and at any time."""

    has_teams: bool
    has_score: bool

    @property
    def has_goal(self) -> bool:
        """Whether it can tell when a lone agent has arrived, or when a game is over."""

    @property
    def simulator(self) -> Simulator | None:
        """None if it can only be played from its starts."""

    def play(self, batch: Batch) -> Played:
        """Play a whole batch. No player may be the caller."""

    def reset(self, batch: Batch, after: Episode | None = None) -> Episode:
        """Start the batch's first episode, which must be closed.

        It closes the episode that it comes `after`, and may go on with that one's draws: seeding can take longer than
        a short episode.
        """

    def start_sizes(self, seed: int) -> list[int]:
        """The sizes of the starts, or of a sample of them, in order."""

    def read_states(self, path: Path) -> list[Term]:
        """The starts that a file lists."""

    def count_teams(self, start: Term) -> int:
        """How many there are in a start."""


def helpers(batch: Batch) -> list[Player]:
    """For a batch with a guide: that, and a judge whose tree says which of the player's leaves have experience."""
    if batch.guide is None:
        return []
    [tree], (guide, experience) = batch.player.policy.trees, batch.guide
    nodes = tuple(node._replace(value=float(node.examples >= experience)) for node in tree.nodes)
    return [guide, Player.of(tree._replace(nodes=nodes))]


def selector_for(predictor: Predictor, players: Sequence[Player], seed: int, credit_decay: float) -> ActionSelector:
    predictor.make_room()
    compiled = [(predictor.roots(player.policy.trees), *player.exploration) for player in players]
    return ActionSelector(predictor.forest, compiled, seed % 2**64, credit_decay)

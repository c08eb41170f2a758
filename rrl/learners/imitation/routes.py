"""The teachers that need no gradient, in the order that they are tried, and when one is enough."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from rrl.errors import InputError
from rrl.experience import estimates, sizes
from rrl.experience.paired_race import PairedRace
from rrl.learners.imitation import searching
from rrl.learners.imitation.look_alikes import look_alikes
from rrl.learners.imitation.student import Student
from rrl.learners.imitation.teacher import Teacher
from rrl.learners.learner import Metrics
from rrl.logic.tree import Tree
from rrl.problem.problem import Problem
from rrl.search.explorer import Explorer, Limits, Start, share_of
from rrl.search.graph import StateGraph
from rrl.seeds import derive_seed
from rrl.trees.learner import TreeLearner
from rrl.trees.list_search import Judged
from rrl.worlds.world import Batch, Outcome, Player

MOST_DECISIONS = 400_000  # of all these routes together
ENUMERATION = Limits(states=40_000, facts=2_000_000, work=12_000_000, decisions=200_000)
SEARCH = Limits(states=100_000, facts=4_000_000, work=12_000_000, decisions=150_000)
NEAR = 0.02  # of the regret of random play: with no more, another teacher is unlikely to gain anything
_COARSE, _FINE = 20, 200  # samples of an action whose outcomes cannot be listed; the latter if there is time
_TRIAL, _TRIAL_EPISODES = 8000, 300  # of real play
_RACE, _LARGER_RACE = 30_000, 5000  # decisions
_TOLERANCE = 0.1  # of the teacher's lead over random play, by which real play may fall short of the graph's figure


class Routes:
    """Tries the exact teacher on the configured starts, then on smaller sizes, and then a teacher by search.

    Its rounds depend only on the problem, the seed and the budget, so a run that is resumed does them again.
    """

    def __init__(
        self,
        problem: Problem,
        tree_learner: TreeLearner,
        rivals: Sequence[Player | None],
        budget: int,
        given: Tree | None,
    ) -> None:
        """`given` is the policy that the run starts from."""
        self._problem, self._tree_learner, self._rivals, self._budget = problem, tree_learner, rivals, budget
        self.best: Tree | None = given
        self.findings: dict[str, Any] = {}  # about `best`, for the report
        self.obstacle = ""  # why no exact teacher serves the configured starts
        self.is_settled = False  # there is nothing left to gain
        self.is_rewarded = False  # some teacher has seen a reward
        self.played: list[Outcome] = []
        self._explorers: list[Explorer] = []
        self._spaces = ExitStack()
        self._succeeds = False  # `best` reached the goal in every episode of its trial

    @property
    def decisions(self) -> int:
        return sum(explorer.decisions for explorer in self._explorers) + sum(one.steps for one in self.played)

    def rounds(self) -> Iterator[Metrics]:
        self.obstacle = _obstacle(self._problem)
        if self.obstacle:
            return
        with self._spaces:
            explorer = self._explorer(self._problem, ENUMERATION)
            starts = explorer.draw_starts(self._seed("starts"))
            fitting = explorer.enumerated(starts)
            if not explorer.space.is_exact and explorer.work * _FINE / _COARSE < ENUMERATION.work / 4:
                finer = self._explorer(self._problem, ENUMERATION, _FINE)
                its_starts = finer.draw_starts(self._seed("starts"))
                if len(its_fitting := finer.enumerated(its_starts)) == len(its_starts):
                    explorer, starts, fitting = finer, its_starts, its_fitting
            if fitting:
                yield from self._exact(explorer, fitting, starts)
            else:
                is_cut = explorer.limits.decisions < ENUMERATION.decisions
                self.obstacle = "the starts reach too many states to enumerate" + " within --steps" * is_cut
                yield from self._smaller()
            if not self._succeeds and not self.is_settled and self._suits_search(explorer):
                yield from self._searched()

    def _seed(self, *purpose: object) -> int:
        return derive_seed(self._tree_learner.seed, "imitate", len(self._explorers), *purpose)

    def _room(self, wanted: int, share: float) -> int:
        return int(min(wanted, share * (self._budget - self.decisions)))

    def _explorer(self, problem: Problem, limits: Limits, samples: int = _COARSE) -> Explorer:
        assert problem.world.simulator
        space = self._spaces.enter_context(closing(problem.world.simulator.space(samples)))
        self._explorers.append(Explorer(space, limits._replace(decisions=self._room(limits.decisions, 0.8))))
        return self._explorers[-1]

    def _play(self, problem: Problem, player: Player, decisions: int, rival: Player | None = None) -> list[Outcome]:
        """Whole episodes of real play."""
        batch = Batch(self._seed("trial"), player, rival or Player(), episodes=_TRIAL_EPISODES)
        room = self._room(decisions, 0.5)
        outcomes = problem.world.play(batch._replace(most_decisions=room)).outcomes if room > 0 else []
        self.played += outcomes
        return [outcome for outcome in outcomes if outcome.end != "budget"]

    def _teacher(self, problem: Problem, explorer: Explorer, starts: Sequence[Start]) -> Teacher | None:
        """None if the graph has no choices, or is of a game that minimax does not solve."""
        assert problem.world.simulator
        if not any(start.state in explorer.expanded for start in starts):
            return None
        graph = StateGraph(explorer, starts)
        if graph.teams > 1 and not (graph.teams == 2 and graph.is_zero_sum):
            self.obstacle = "minimax needs two teams, of which one loses what the other gains"
            return None
        size = sum(start.size * start.draws for start in starts) // sum(start.draws for start in starts)
        horizon, agents = problem.world.simulator.step_limit(size), 1.0
        if problem.has_teams:  # whose limit is in rounds
            cut = [one.steps for one in self._play(problem, Player(), _TRIAL // 4) if one.end == "limit"]
            agents = max(estimates.mean(cut) / problem.config.teams.test_rounds, 1) if cut else graph.agents
            horizon = min(horizon, round(agents * problem.config.teams.test_rounds))
        return Teacher(problem, graph, horizon, agents)

    def _exact(self, explorer: Explorer, fitting: list[Start], starts: list[Start]) -> Iterator[Metrics]:
        problem, teacher = self._problem, self._teacher(self._problem, explorer, fitting)
        if teacher is None:
            return
        student = self._student(teacher)
        yield from self._lessons(student, student.rounds())
        is_whole, largest = len(fitting) == len(starts), max(start.size for start in fitting)
        is_plain = not _beyond_the_graph(problem, teacher)
        best, covers = student.best(), largest == starts[-1].size
        if is_plain and covers and (is_whole or student.keeps_up(best)):
            tree = best.tree if best.regret else self._best_when_larger(student.rivals())
            trial = self._trial(tree)
            is_borne_out = _bears_out(teacher, tree, trial) and (
                is_whole or self._succeeds or not any(map(_has_won, trial))
            )
            if not is_borne_out or (self.best and not (is_whole and teacher.graph.is_exact)):
                tree = self._raced([tree, *student.rivals()])
                self._trial(tree)
        else:
            tree = self._raced(student.rivals())
            trial = self._trial(tree)
            is_borne_out = not is_whole or _bears_out(teacher, tree, trial)
        regret = teacher.regret(tree)
        self._adopt(tree, student, {"route": "exact", "states": len(teacher.graph.states)})
        if is_whole and is_borne_out and not any(rival and rival != Player() for rival in self._rivals):
            self.findings["teacher"] = teacher.figures(teacher.optimal)
        if not regret and is_borne_out and is_plain:
            self.findings["optimal_on"] = {
                "starts": len(fitting),
                "share": share_of(fitting, starts),
                "largest": largest,
                "proved": teacher.graph.is_exact,
                "discount": teacher.discount,
                "minimax": teacher.graph.teams == 2,
            }
        is_near = regret <= NEAR and (teacher.graph.teams == 2 or teacher.shortfall(tree) < 0.001)
        is_near &= is_whole or tree == best.tree or not regret
        self.is_settled = is_plain and is_borne_out and ((covers and is_near) or self._is_enough(teacher, regret))
        if is_whole and not is_borne_out:
            self.obstacle = "real episodes went worse than the enumerated states foretold"

    def _smaller(self) -> Iterator[Metrics]:
        """The two largest sizes that fit, since a list for one size may be wrong for the other parity."""
        fits: deque[tuple[sizes.Resized, Explorer, list[Start]]] = deque(maxlen=2)
        limits = Limits(*(limit // 2 for limit in ENUMERATION))
        for resized in sizes.smaller(self._problem):
            explorer = self._explorer(resized.problem, limits)
            try:
                starts = explorer.draw_starts(self._seed("starts"))
                fitting = explorer.enumerated(starts)
            except InputError:  # a size that its author never meant
                continue
            limits = limits._replace(work=limits.work - explorer.work)
            if fitting:
                fits.append((resized, explorer, fitting))
            if len(fitting) < len(starts):
                break
        for resized, explorer, fitting in reversed(fits):
            if not self._succeeds and (teacher := self._teacher(resized.problem, explorer, fitting)):
                student = Student(teacher, replace(self._tree_learner, language=resized.problem.language))
                yield from self._lessons(student, student.rounds(stages=1))
                self._conclude(student, {"route": "smaller", "parameters": dict(resized.values)})

    def _suits_search(self, explorer: Explorer) -> bool:
        """With chance, a way that search finds may be luck, so it is only for rewards that random play never gets."""
        problem = self._problem
        if not problem.world.has_goal or any(state.team for state in explorer.space.states):
            return False
        if not explorer.is_cut or all(len(own) == 1 for actions in explorer.expanded.values() for own in actions):
            return explorer.is_cut
        outcomes = self._play(problem, Player(), _TRIAL)
        return not any(_has_won(one) or one.total_reward > 0 for one in outcomes)

    def _searched(self) -> Iterator[Metrics]:
        explorer = self._explorer(self._problem, SEARCH)
        starts = searching.solved_starts(explorer, explorer.draw_starts(self._seed("starts")))
        steps: list[Callable[[Teacher, Student], None]] = [
            lambda teacher, _: searching.widen(explorer, teacher),
            lambda teacher, student: searching.follow(explorer, teacher, student.best().tree, starts),
        ]
        for step in [*steps, None]:
            if not (teacher := self._teacher(self._problem, explorer, starts)):
                return
            student = self._student(teacher)
            if step is not steps[0]:
                yield from self._lessons(student, student.rounds(stages=1))
                self._conclude(student, {"route": "search", "solved": len(starts)})
            if step and not self.is_settled:
                step(teacher, student)
            else:
                return

    def _student(self, teacher: Teacher) -> Student:
        student = Student(teacher, self._tree_learner)
        if self.best:
            student.consider(self.best)
        return student

    def _lessons(self, student: Student, rounds: Iterator[Judged]) -> Iterator[Metrics]:
        teacher, incumbent = student.teacher, self.best
        self.is_rewarded |= teacher.is_rewarded
        yield {"phase": "solve", "states": len(teacher.graph.states)}
        for best in rounds:
            self.best = incumbent or best.tree  # for a run that is interrupted
            figures = teacher.figures(teacher.choices(best.tree)) | {"regret": best.regret}
            yield {
                "phase": "rules",
                **{name: round(value, 6) for name, value in figures.items()},
                "leaves": best.tree.leaves,
            }
        self.best = incumbent

    def _conclude(self, student: Student, findings: dict[str, Any]) -> None:
        """After a teacher on other starts, or one that may be wrong, real play decides."""
        tree, teacher = self._raced(student.rivals()), student.teacher
        if tree != self.best:
            self._adopt(tree, student, findings)
        self._trial(tree)
        self.is_settled = self._is_enough(teacher, teacher.regret(tree))

    def _adopt(self, tree: Tree, student: Student, findings: dict[str, Any]) -> None:
        teacher, self.best = student.teacher, tree
        self.findings = findings | {"regret": teacher.regret(tree)}
        if student.sample and not student.keeps_up(student.judged(tree)) and not teacher.graph.is_frontier.any():
            self.findings["look_alikes"] = look_alikes(teacher, student.sample, tree)

    def _trial(self, tree: Tree) -> list[Outcome]:
        outcomes = self._play(self._problem, Player.of(tree), _TRIAL)
        self._succeeds = bool(outcomes) and all(one.teams == 1 and _has_won(one) for one in outcomes)
        return outcomes

    def _is_enough(self, teacher: Teacher, regret: float) -> bool:
        """Whether it always reaches the goal on the configured starts, and by ways that the teacher approves of."""
        assert self._problem.world.simulator
        return self._succeeds and regret <= (0 if self._problem.world.simulator.has_own_rewards else NEAR)

    def _raced(self, trees: Sequence[Tree]) -> Tree:
        """The best in real play. On a tie, it is the best so far."""
        race = PairedRace(self._problem, self._seed("race"), rivals=self._rivals, most_decisions=self._room(_RACE, 0.5))
        winner = race.winner([*filter(None, [self.best]), *trees], sureness=0.5)
        self.played += race.played
        return winner

    def _best_when_larger(self, trees: Sequence[Tree]) -> Tree:
        """Among policies that are all optimal, the best at the largest size at which any gets anywhere."""
        for resized in reversed(sizes.larger(self._problem)) if len(trees) > 1 else ():
            race = PairedRace(resized.problem, self._seed("larger"), most_decisions=self._room(_LARGER_RACE, 0.4))
            try:
                winner = race.winner(trees)
            except InputError:  # a size that its author never meant
                continue
            finally:
                self.played += race.played
            if not self._problem.world.has_goal or any(map(_has_won, race.played)):
                return winner
        return trees[0]


def _has_won(outcome: Outcome) -> bool:
    return outcome.result == "win"


def _obstacle(problem: Problem) -> str:
    """Why the problem cannot be searched, if it cannot."""
    config, simulator = problem.config, problem.world.simulator
    if simulator is None:
        return "an environment can only be played"
    if not simulator.is_markov:
        return "the problem keeps part of its state in Prolog's database"
    if problem.has_teams and (config.teams.learner != "all" or config.seats.keys() - {"opponent"}):
        return "the config gives some agents or teams a policy of their own"
    return ""


def _beyond_the_graph(problem: Problem, teacher: Teacher) -> bool:
    """Whether something that the teacher knows nothing of bears on what is best: a given opponent, or the limit."""
    assert problem.world.simulator
    seat, is_game = problem.config.seats.get("opponent"), teacher.graph.teams == 2
    opponents = {seat.policy} if seat and seat.policy else set(problem.config.teams.opponents)
    is_cut_off = teacher.result(teacher.optimal).unfinished > 0.01
    has_last_word = problem.world.simulator.has_limit_reward or (is_game and problem.world.has_score)
    return (is_game and bool(opponents - {"self", "random"})) or (is_cut_off and has_last_word)


def _bears_out(teacher: Teacher, tree: Tree, outcomes: Sequence[Outcome]) -> bool:
    """Whether real play went about as well as the graph foretells. A problem may depend on the order of its facts."""
    returns = [outcome.total_reward for outcome in outcomes]
    if len(returns) < 2:
        return True
    foretold = teacher.result_of(tree).mean_return
    lead = teacher.result(teacher.optimal).mean_return - teacher.result(teacher.random).mean_return
    slack = 2 * estimates.margin(returns) + _TOLERANCE * abs(lead) + 1e-6 * abs(foretold)
    return estimates.mean(returns) >= foretold - slack

"""Loads a problem, plays it a little, and tries its tests on what was seen."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from rrl.authoring.bias_check import BiasCheck
from rrl.authoring.findings import Finding, Findings
from rrl.authoring.sources import Sources
from rrl.bias.writer import bias_text
from rrl.errors import InputError
from rrl.experience.diagnosis import more_reward
from rrl.files import write_whole
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.prolog import engine
from rrl.seeds import derive_seed
from rrl.worlds.world import CALLER, Batch, Outcome, Player

_DECISIONS = 3000  # of random play; each named policy gets a fifth as many
_SEARCH = 30_000  # more, if no goal or reward has been seen by then
_SEARCH_INFERENCES = 20_000_000  # the most that those may take, which is a few seconds
_REPEATED = 300  # decisions that are played twice from one seed
_ROWS, _STATES = 6000, 10  # the tests are tried on so many rows, or on more if those would have fewer states


def check(
    config: str | Path | None, overrides: Mapping[str, object] | None = None, episodes: int | None = None, seed: int = 0
) -> Findings:
    findings = Findings()
    try:
        problem = Problem.load(config, overrides)
        unusable = problem.language.warnings()
        for text in problem.warnings:
            (findings.errors if text in unusable else findings.warnings).append(Finding.of_text(text))
        findings.derived_bias = _derived_text(problem)
        sources = Sources(problem)
        examples = _play(problem, sources, findings, episodes, seed)
        findings.warnings += map(Finding.of_text, problem.knowledge.lint())
        BiasCheck(problem, sources, examples, findings).run(_sample(examples))
    except InputError as error:
        findings.errors.append(Finding.of_error(error))
    for found in (findings.errors, findings.warnings):
        found[:] = sorted(dict.fromkeys(found), key=lambda one: (one.file or "", one.line or 0))
    return findings


def save_bias(findings: Findings, path: Path) -> None:
    if not findings.derived_bias:
        raise InputError("the problem has a bias file; for the derived bias, give --set problem.bias= as well")
    if path.exists():
        raise InputError("this file exists, and may hold your edits; give another", path)
    write_whole(path, findings.derived_bias)


def _derived_text(problem: Problem) -> str:
    """Empty if a file has the bias, or some of it."""
    if problem.config.problem.bias:
        return ""
    return bias_text(
        problem.language.bias, "Derived from the problem. To steer it, edit a copy and name that in problem.bias."
    )


def _play(problem: Problem, sources: Sources, findings: Findings, episodes: int | None, seed: int) -> Examples:
    world, outcomes, examples = problem.world, list[Outcome](), Examples()
    problem.opponent(None)
    for name in problem.config.teams.opponents if world.has_teams else ():
        problem.opponent(None if name == "self" else name)
    batch = Batch(derive_seed(seed, "check"), seats=problem.seats(Player()), training=True, record="all")

    def play(player: Player, decisions: int, record: str = "all") -> None:
        own = batch._replace(player=player, record=record, episodes=episodes)
        brief = problem.breadth.shortened(own._replace(decisions=decisions, most_decisions=2 * decisions))
        played = world.play(own if episodes else brief)
        outcomes.extend(played.outcomes)
        examples.extend(played.examples)

    before = engine.call("system", "statistics", "inferences")
    play(Player(), _DECISIONS)
    repeats = _SEARCH_INFERENCES // max(engine.call("system", "statistics", "inferences") - before, 1)
    if not episodes and _fruitless(problem, outcomes) and repeats > 1:
        play(Player(), min(_SEARCH, repeats * _DECISIONS), "none")
    for name in problem.knowledge.named_policies():
        play(problem.player(name), _DECISIONS // 5)
    again = problem.breadth.shortened(batch._replace(record="none", trace=True, most_decisions=_REPEATED))
    if world.play(again).outcomes != world.play(again).outcomes:
        message = (
            "the same seed gave other episodes the second time, so results will not repeat. Keep nothing from one "
            "episode to the next, and draw only from generators that the seed governs"
        )
        findings.warnings.append(Finding.at(problem.config.path, None, message))
    episode = world.reset(batch._replace(player=CALLER))
    try:
        episode.render()
    finally:
        episode.close()
    findings.episodes, findings.decisions = len(outcomes), sum(outcome.steps for outcome in outcomes)
    findings.ends = dict(Counter(outcome.end for outcome in outcomes).most_common())
    if not findings.decisions:
        message = "no episode has a decision: every start is a goal or has no legal action; look at pre and goal"
        raise InputError(message, *sources.of_predicate("pre", 4 if world.has_teams else 2))
    if fault := _fruitless(problem, outcomes):
        scored = len({outcome.score for outcome in outcomes}) > 1
        remedy = "The score can still guide the default learner" if scored else more_reward(problem)
        message = f"{fault} in {len(outcomes):,} episodes. {_unseen_facts(problem, examples)}{remedy}"
        findings.warnings.append(Finding.at(*sources.of_predicate("goal", 1), message))
    return examples


def _unseen_facts(problem: Problem, examples: Examples) -> str:
    """A derived bias has each fact that the rules look for. One that no state had may be misspelt."""
    absent = problem.language.absent_facts(examples) if problem.language.bias.is_derived else ()
    names = ", ".join(dict.fromkeys(f"{name}/{arity}" for mode, name, arity in absent if mode.is_derived))
    return f"The rules look for {names}, which no state had; check the spelling. " * bool(names)


def _fruitless(problem: Problem, outcomes: list[Outcome]) -> str | None:
    if problem.world.has_goal and not any(outcome.end == "goal" and outcome.steps for outcome in outcomes):
        return "the goal was never reached"
    if not any(outcome.total_reward for outcome in outcomes) and len({outcome.score for outcome in outcomes}) == 1:
        return "no reward was ever seen"
    return None


def _sample(examples: Examples) -> Examples:
    """Decisions from all over the episodes, with all their actions."""
    made = [decision for decision, row in enumerate(examples.column("chosen")) if row >= 0]
    return examples.take(made[:: min(examples.rows // _ROWS, len(made) // _STATES) + 1])

import pytest
from harness import CONFIG, write_files

from rrl.errors import InputError
from rrl.experience.estimates import wilson
from rrl.experience.evaluate import evaluate
from rrl.experience.generate import generate
from rrl.experience.stepping import Cast, SteppedEpisode
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.worlds.world import CALLER, Batch, Player

BIAS = "begin(tests)\naction(pass)\nend(tests)\n"
# Every agent may work or pass; the first view logs what endmode is told.
WORKERS = """
initial_state([[a(a1), t(red), log([])], [a(b1), t(blue)], [a(a2), t(red)]]).
pre(_, _, _, work).
pre(_, _, _, pass).
delta(S, _, _, _, S).
endmode([[A, T, log(L)]|Rest], Mode, Team, Next, [[A, T, log([ended(Mode, Team, Next)|L])]|Rest]).
"""
MODES = {"teams.modes": "early, late", "teams.sweeps": "2, 3", "teams.first": "red", "teams.test_rounds": 1}


def load(folder, knowledge, settings=None, files=None):
    write_files(folder, {"world.cfg": CONFIG, "world.pl": knowledge, "world.bias": BIAS, **(files or {})})
    return Problem.load(folder / "world.cfg", settings)


def stepped(problem, choose):
    episode, agents = problem.world.reset(Batch(0, CALLER)), []
    while decision := episode.decision:
        agents.append(decision.agent)
        episode.step(decision.actions.index(choose(decision)))
    return episode, " ".join(agents)


def test_a_mode_ends_at_its_limit_and_endmode_follows_each(tmp_path):
    episode, agents = stepped(load(tmp_path, WORKERS, MODES), lambda decision: "work")
    assert agents == " ".join(["a1 a2"] * 5 + ["b1"] * 5)
    assert episode.views()["a1"][1][2][1][::-1] == [
        ("ended", mode, team, other) for team, other in (("red", "blue"), ("blue", "red")) for mode in ("early", "late")
    ]
    assert episode.outcome[:3] == ("limit", "draw", 15)


def test_a_sweep_of_passes_ends_a_mode(tmp_path):
    assert stepped(load(tmp_path, WORKERS, MODES), lambda decision: "pass")[1] == "a1 a2 a1 a2 b1 b1"


def test_an_agent_that_cannot_pass_plays_out(tmp_path):
    knowledge = """initial_state([[a(x), t(red), debt(4)], [a(y), t(red)]]).
        pre([[_, _, debt(N)]|_], x, _, pay) :- N > 0.
        pre(_, y, _, pass).
        delta([[A, T, debt(N)]|Rest], _, _, Action, [[A, T, debt(M)]|Rest]) :-
            ( Action == pay -> M is N - 1 ; M = N )."""
    settings = {"teams.modes": "only", "teams.sweeps": 1, "teams.play_out": "only", "teams.test_rounds": 1}
    assert stepped(load(tmp_path, knowledge, settings), lambda decision: decision.actions[0])[1] == "x y x x x"


FIRST_WINS = """
initial_state([[a(x), t(x)], [a(o), t(o)]]).
pre(_, _, _, grab).
pre(_, _, _, pass).
delta(S, _, _, pass, S).
delta(S, Id, Team, grab, [[a(Id), t(Team), won]|Rest]) :- selectchk([a(Id), t(Team)], S, Rest).
goal(S) :- winner(S, _).
winner([[_, t(Team), won]|_], Team).
script(eager, _, _, grab).
script(idle, _, _, pass).
"""


def test_each_start_is_played_from_both_seats(tmp_path):
    summary = evaluate(Workers(load(tmp_path, FIRST_WINS)), "eager", "eager", episodes=60)
    assert (summary["win_rate"], summary["loss_rate"], summary["mean_return"]) == (0.5, 0.5, 0)


def test_a_team_can_have_a_policy_of_its_own(tmp_path):
    summary = evaluate(Workers(load(tmp_path, FIRST_WINS, {"team.o.policy": "idle"})), "eager", "eager", episodes=60)
    assert summary["win_rate"] == 1


def test_a_winner_must_be_a_team(tmp_path):
    problem = load(tmp_path, FIRST_WINS.replace("won]|_], Team)", "won]|_], f(Team))"))
    with pytest.raises(InputError, match="winner gives f"):
        evaluate(Workers(problem), "eager", episodes=2)


def test_listed_starts_count_alike_when_the_episodes_do_not_divide(tmp_path):
    problem = load(tmp_path, "pre(_, _, _, go). delta(S, _, _, _, S). goal(_). score([[_, _, N]|_], _, X) :- N = n(X).")
    starts = [[[("a", "x"), ("t", "x"), ("n", number)], [("a", "o"), ("t", "o")]] for number in (0, 0, 8)]
    assert evaluate(Workers(problem), "random", episodes=8, starts=starts)["mean_score"] == 2


def test_a_match_seats_a_team_with_a_compound_name(tmp_path):
    knowledge = FIRST_WINS.replace("t(o)", "t(side(2))")
    problem = load(tmp_path, knowledge, {"team.side(2).policy": "idle", "teams.first": "side(2)"})
    match = SteppedEpisode(Cast(problem, problem.player("eager"), problem.player("eager")), 0)
    assert match.episode.decision.actions[match.choice().action] == "pass"
    match.close()


def test_a_team_with_no_agents_has_lost(tmp_path):
    knowledge = """initial_state([[a(x), t(x)], [a(o), t(o)]]). pre(_, x, _, eat). delta([X, _], _, _, eat, [X])."""
    outcomes = load(tmp_path, knowledge).world.play(Batch(0, opponent=Player(), episodes=2)).outcomes
    assert sorted((outcome.result, outcome.total_reward) for outcome in outcomes) == [("loss", -1), ("win", 1)]


@pytest.mark.parametrize(("learner", "agents"), [("all", {"a1", "a2", "b1"}), ("a2", {"a2"})])
def test_who_gives_examples(tmp_path, learner, agents):
    problem = load(tmp_path, WORKERS, {"teams.learner": learner, "teams.train_rounds": 2})
    examples = generate(Workers(problem), episodes=4).examples
    assert {fact[1] for at in range(len(examples)) for fact in examples.facts(at) if fact[0] == "a"} == agents


@pytest.mark.slow
def test_risk_matches_its_reference_figures_on_africa():
    summary = evaluate(Workers(Problem.load("risk-africa.cfg")), "reasonable", episodes=400)
    assert summary["win_rate"] == pytest.approx(0.58, abs=0.06)
    assert summary["mean_score"] == pytest.approx(3.46, abs=0.35)
    assert summary["mean_steps"] == pytest.approx(131, rel=0.12)


def test_wilson_interval():
    assert wilson(8, 10) == pytest.approx([0.4902, 0.9433], abs=1e-4)

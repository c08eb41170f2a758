"""Why nothing was learnt, and what to try."""

from rrl.worlds.problem import Problem


def no_reward(problem: Problem) -> str:
    limit = "teams.train_rounds" if problem.world.has_teams else "problem.max_steps"
    return (
        "no reward was ever seen, so there is nothing to learn from. Try smaller starts, a higher "
        f"{limit}, a score or reward for progress, or a guide policy; rrl check says whether the goal is ever reached"
    )

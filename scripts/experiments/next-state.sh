#!/usr/bin/env bash
# The variation of the report's 7.3: the next state is taken right after the action, or at the agent's next decision.
# shellcheck source=scripts/experiments/risk-common.sh
source "$(dirname "$0")/risk-common.sh"

games=(--episodes "${GAMES:-600}")
for seed in "${seeds[@]}"; do
    for moment in decision action; do
        q_rrl_curve "$moment" africa 300 --set opponent.policy=random --set "learning.next_state=$moment"
    done
done
summarise episodes mean_score draw_rate

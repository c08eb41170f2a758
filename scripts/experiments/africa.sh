#!/usr/bin/env bash
# The report's 6.3: one country learns on six, against two teams that play reasonably but explore.
# shellcheck source=scripts/experiments/risk-common.sh
source "$(dirname "$0")/risk-common.sh"

games=(--episodes "${GAMES:-600}")
for seed in "${seeds[@]}"; do
    q_rrl_curve q-rrl africa "10 100 1000" --set exploration.k=0.5 \
        --set opponent.policy=reasonable --set opponent.strategy=k --set opponent.k=0.5
    levels risk-africa.cfg
done
summarise episodes mean_score draw_rate

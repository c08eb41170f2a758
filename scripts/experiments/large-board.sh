#!/usr/bin/env bash
# The report's 6.4, self-play on 17 countries, and its 6.5, which bootstraps from that.
# shellcheck source=scripts/experiments/risk-common.sh
source "$(dirname "$0")/risk-common.sh"

for seed in "${seeds[@]}"; do
    q_rrl_curve self-play large "10 100 300" --set exploration.k=0.5 --set teams.opponents=self
    q_rrl_curve bootstrapped large "10 100 300" --set exploration.k=0.1 --set teams.opponents=random \
        --set "guidance.bootstrap=$work/self-play-100-$seed/policy.pl"
    levels risk.cfg
done
summarise episodes mean_score draw_rate

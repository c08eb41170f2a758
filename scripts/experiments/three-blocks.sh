#!/usr/bin/env bash
# The report's 4.5: random episodes on three blocks, with a new Q tree after each.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

for seed in "${seeds[@]}"; do
    measure_named random --config blocks-3.cfg
    for episodes in 1 3 8 25; do
        train_episodes q-rrl "$episodes" 1 --config blocks-3.cfg --algorithm q-rrl \
            --set exploration.k=1 --set learning.goal_examples=yes
        measure q-rrl "$episodes" --set problem.max_steps=50 --episodes 300
    done
    train_gradient --config blocks-3.cfg
    measure gradient null --set problem.max_steps=50 --episodes 300
done
summarise episodes mean_steps optimal_rate

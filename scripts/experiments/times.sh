#!/usr/bin/env bash
# The tasks of the report's Table 4.4, and the slides' P-learning from episode 2,500 on.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

for seed in "${seeds[@]}"; do
    for blocks in 3 4 5; do
        world=(--config blocks-stack.cfg --set "parameters.blocks=$blocks")
        train_episodes "q-rrl-$blocks" 30 1 "${world[@]}" --algorithm q-rrl
        measure "q-rrl, 30 episodes" "$blocks" --set problem.max_steps=50 --episodes 200
        train_episodes "tg-$blocks" 200 1 "${world[@]}" --algorithm tg
        measure "tg, 200 episodes" "$blocks" --set problem.max_steps=50 --episodes 200
    done
    for config in blocks blocks-stack blocks-unstack; do
        train_episodes "$config" 5000 100 --config "$config.cfg" --algorithm p-tg
        measure "p-tg, 5,000 episodes, $config" null --set problem.max_steps=50 --episodes 200
    done
done
summarise blocks seconds optimal_rate

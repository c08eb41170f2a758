#!/usr/bin/env bash
# P-learning with default settings on 3 to 5 blocks, tested on 10 and 20.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

for seed in "${seeds[@]}"; do
    for config in blocks blocks-stack blocks-unstack; do
        for algorithm in p-rrl p-tg; do
            train "$config-$algorithm" --config "$config.cfg" --algorithm "$algorithm"
            for blocks in 10 20; do
                measure "$config, $algorithm" "$blocks" --episodes 200 \
                    --set "parameters.blocks=$blocks" --set problem.max_steps=50
            done
        done
    done
done
summarise blocks optimal_rate

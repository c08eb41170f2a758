#!/usr/bin/env bash
# The default learner on 3 to 5 blocks, checked against exact distances on far more.
SEEDS=${SEEDS:-0 1 2 3 4 5 6 7 8 9}
source "$(dirname "$0")/common.sh"

for config in ${CASES:-blocks blocks-stack blocks-unstack}; do
    for seed in "${seeds[@]}"; do
        train "$config" --config "$config.cfg" --steps 130000
        for test in "10 1000" "50 100" "200 10"; do
            read -r blocks episodes <<<"$test"
            measure "$config, $blocks blocks" null --set "parameters.blocks=$blocks" --episodes "$episodes"
        done
    done
done
medians optimal_rate leaves seconds

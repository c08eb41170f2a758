#!/usr/bin/env bash
# Unstacking ten blocks, which random play all but never does. The help comes from a world of 3 to 5 blocks.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

large=(--config blocks-unstack.cfg --set parameters.blocks=10)

learn() { # SERIES OPTION...
    for steps in ${STEPS:-1000 4000}; do
        train "$1-$steps" "${large[@]}" --algorithm "${ALGORITHM:-q-rrl}" --steps "$steps" "${@:2}"
        measure "$1" "$steps" "${large[@]}" --set problem.max_steps=30 --episodes 100
    done
}

for seed in "${seeds[@]}"; do
    train small --config blocks-unstack.cfg --algorithm q-rrl --steps 5000
    small=$policy
    train guide --config blocks-unstack.cfg --algorithm p-rrl --steps 5000
    guide=$policy
    learn unguided
    for mode in start interleaved ask; do
        learn "$mode" --set "guidance.policy=$guide" --set "guidance.mode=$mode"
    done
    learn bootstrap --set "guidance.bootstrap=$small"
done
summarise decisions optimal_rate success_rate

#!/usr/bin/env bash
# Trains on Blackjack and Acrobot with three seeds each, and prints the mean returns beside their targets.
# Usage: scripts/results/gym.sh [OPTION...], with rrl and its python on the path. Options go to every rrl command.
set -euo pipefail

runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

mean_return() { # CONFIG SEED OPTION...
    local out=$runs/$1-$2
    rrl train --config "$1" --algorithm gradient --seed "$2" --out "$out" "${@:3}" >/dev/null
    rrl evaluate "$out/policy.pl" --seed "$((100 + $2))" --json "${@:3}" |
        python -c 'import json, sys; print(round(json.load(sys.stdin)["mean_return"], 4))'
}

report() { # CONFIG TARGET OPTION...
    for seed in 0 1 2; do mean_return "$1" "$seed" "${@:3}"; done >"$runs/returns"
    echo "$1: median $(LC_ALL=C sort -g "$runs/returns" | sed -n 2p) of $(paste -sd' ' "$runs/returns"); $2"
}

report blackjack.cfg "optimum $(python "$(dirname "$0")/blackjack_optimum.py")" "$@"
report acrobot.cfg "threshold $(python -c 'import gymnasium; print(gymnasium.spec("Acrobot-v1").reward_threshold)')" "$@"

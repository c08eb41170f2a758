#!/usr/bin/env bash
# The named policies of Simple Risk against each other, to compare the rules with other simulators.
SEEDS=${SEEDS:-0}
source "$(dirname "$0")/common.sh"

for seed in "${seeds[@]}"; do
    for board in africa large corridor; do
        for match in "random random" "reasonable random" "reasonable reasonable"; do
            read -r policy opponent <<<"$match"
            made={}
            measure "$board, $policy v $opponent" null --config risk.cfg --set "parameters.board=$board" \
                --opponent "$opponent" --episodes "${GAMES:-1200}"
        done
    done
done
medians win_rate draw_rate loss_rate mean_score mean_steps

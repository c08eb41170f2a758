#!/usr/bin/env bash
# The default learner on Simple Risk. CASES may name some of: batch large twelve corridor world strong.
SEEDS=${SEEDS:-0 1 2 3 4}
source "$(dirname "$0")/common.sh"
games=(--episodes "${GAMES:-2000}")

batch() {
    policy=$work/batch-$seed.pl
    rrl generate --config risk.cfg --seed "$seed" -o "$work/examples.txt" "${jobs[@]}" >/dev/null
    made=$(rrl induce "$work/examples.txt" -o "$policy" --json "${jobs[@]}")
    measure "generate and induce, v random" null "${games[@]}"
}

large() {
    train large --config risk.cfg
    measure "large, v reasonable" null --opponent reasonable "${games[@]}"
}

twelve() {
    train twelve --config risk.cfg --set induction.max_leaves=12
    measure "large, 12 leaves, v reasonable" null --opponent reasonable "${games[@]}"
}

corridor() {
    train corridor --config risk-corridor.cfg
    measure "corridor, v reasonable" null --opponent reasonable "${games[@]}"
}

world() {
    train world --config risk.cfg --set 'parameters.board=[large,corridor]' --steps 10000000
    measure "world, unseen, 10M, v reasonable" null --config risk-world.cfg --opponent reasonable "${games[@]}"
}

strong() {
    train strong --config risk-strong.cfg
    measure "large, v strong" null --opponent strong "${games[@]}"
}

for case in ${CASES:-batch large twelve corridor world strong}; do
    for seed in "${seeds[@]}"; do "$case"; done
done
medians win_rate draw_rate loss_rate leaves seconds

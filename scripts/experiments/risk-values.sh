#!/usr/bin/env bash
# TG against a batch tree and a constant, on Q values whose noise is shared by the long episodes of Simple Risk.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

fit() { # SERIES OPTION...
    made=$(rrl induce "$work/train.txt" --test "$work/test.txt" --target q -o "$work/$1-$seed.pl" --json \
        "${jobs[@]}" "${@:2}")
    echo "{\"series\": \"$1\", \"x\": null, \"seed\": $seed, \"made\": $made, \"measured\": {}}" >>"$results"
}

for seed in "${seeds[@]}"; do
    rrl generate --config risk.cfg --seed "$seed" -o "$work/train.txt" "${jobs[@]}" >/dev/null
    rrl generate --config risk.cfg --seed "$((100 + seed))" -o "$work/test.txt" "${jobs[@]}" >/dev/null
    fit constant --set induction.max_depth=0
    fit batch
    fit tg --algorithm tg
done
rm "$work/train.txt" "$work/test.txt"
summarise "" test_rmse leaves

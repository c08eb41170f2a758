#!/usr/bin/env bash
# Section 6.6 of the report: Q trees from the reasonable policy's games, with the examples of pass kept, halved or dropped.
# The report does not say how that policy explored, so it gets the k of 6.5, and is compared with one that never does.
# shellcheck source=scripts/experiments/risk-common.sh
source "$(dirname "$0")/risk-common.sh"

world=(--config risk-report.cfg --set parameters.board=corridor)
examples=$work/examples.txt

generate() { # EPISODES OPTION...
    generated=$(rrl generate "${world[@]}" --policy reasonable --opponent random --episodes "$1" --seed "$seed" \
        -o "$examples" --json "${jobs[@]}" "${@:2}")
}

induce() { # SERIES EPISODES OPTION...
    policy=$work/${1// /-}-$2-$seed.pl
    made=$(rrl induce "$examples" --target q -o "$policy" --json "${jobs[@]}" "${stopping[@]}" "${@:3}")
    measure "$1" "$2" "${world[@]}" "${games[@]}"
}

for seed in "${seeds[@]}"; do
    for episodes in 100 1000; do
        generate "$episodes" --set exploration.strategy=greedy
        induce "halved, no exploration" "$episodes" --set qlearning.scale_actions=pass --set qlearning.scale=0.5
        generate "$episodes" --set exploration.k=0.1
        induce "pass kept" "$episodes"
        induce "pass halved" "$episodes" --set qlearning.scale_actions=pass --set qlearning.scale=0.5
        induce "pass dropped" "$episodes" --set qlearning.drop_actions=pass
    done
    made=$generated
    levels risk-corridor.cfg
done
rm "$examples"
summarise episodes win_rate draw_rate

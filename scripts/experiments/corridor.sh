#!/usr/bin/env bash
# The report's 6.6: Q trees from the reasonable policy's games, with the examples of pass kept, halved or dropped.
# shellcheck source=scripts/experiments/risk-common.sh
source "$(dirname "$0")/risk-common.sh"

world=(--config risk-report.cfg --set parameters.board=corridor)
examples=$work/examples.txt

induce() { # SERIES EPISODES OPTION...
    policy=$work/${1// /-}-$2-$seed.pl
    made=$(rrl induce "$examples" --target q -o "$policy" --json "${jobs[@]}" "${stopping[@]}" "${@:3}")
    measure "$1" "$2" "${world[@]}" "${games[@]}"
}

for seed in "${seeds[@]}"; do
    for episodes in 100 1000; do
        generated=$(rrl generate "${world[@]}" --policy reasonable --opponent random --set exploration.strategy=greedy \
            --episodes "$episodes" --seed "$seed" -o "$examples" --json "${jobs[@]}")
        induce "pass kept" "$episodes"
        induce "pass halved" "$episodes" --set qlearning.scale_actions=pass --set qlearning.scale=0.5
        induce "pass dropped" "$episodes" --set qlearning.drop_actions=pass
    done
    made=$generated
    levels risk-corridor.cfg
done
rm "$examples"
summarise episodes win_rate draw_rate

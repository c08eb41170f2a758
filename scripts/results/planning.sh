#!/usr/bin/env bash
# The IPC 2023 learning track. IPC names a folder with best_costs.json and, for each domain, domain.pddl,
# training/easy and testing/{easy,medium}. CASES may name some of the domains below.
source "$(dirname "$0")/common.sh"
: "${IPC:?set IPC to the folder of the tasks}"
python "$here/planning_tasks.py" "$work/hard" --count 1 >/dev/null

for case in ${CASES:-ferry miconic spanner blocksworld blocksworld+well_placed}; do
    domain=${case%+*} problem=$work/$case
    rm -rf "$problem"
    rrl import "$IPC/$domain/domain.pddl" "$IPC/$domain"/training/easy/*.pddl -o "$problem" >/dev/null
    if [[ $case == *+well_placed ]]; then
        cat >>"$problem/own_tests.pl" <<'PROLOG'
well_placed(X, E) :- on_table(X, E), goal_on_table(X, E).
well_placed(X, E) :- on(X, Y, E), goal_on(X, Y, E), well_placed(Y, E).
PROLOG
        printf 'begin(tests)\n  well_placed(+Object)\nend(tests)\n' >>"$problem/domain.bias"
    fi
    for seed in "${seeds[@]}"; do
        train "$case" --config "$problem/problem.cfg"
        measured=$(python "$here/check_plans.py" "$policy" "$IPC" "$domain" "$work/hard/$domain/hard-1.pddl")
        echo "{\"series\": \"$case\", \"seed\": $seed, \"made\": $made, \"measured\": $measured}" >>"$results"
    done
done
medians solved quality hard_solved hard_seconds leaves seconds

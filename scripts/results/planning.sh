#!/usr/bin/env bash
# The IPC 2023 learning track. IPC names a folder with best_costs.json and, for each domain, domain.pddl,
# training/easy and testing/{easy,medium}. CASES may name some of the domains below.
source "$(dirname "$0")/common.sh"
: "${IPC:?set IPC to the folder of the tasks}"
python "$here/planning_tasks.py" "$work/hard" --count 1 >/dev/null

for domain in ${CASES:-ferry miconic spanner blocksworld}; do
    problem=$work/$domain
    rm -rf "$problem"
    rrl import "$IPC/$domain/domain.pddl" "$IPC/$domain"/training/easy/*.pddl -o "$problem" >/dev/null
    for seed in "${seeds[@]}"; do
        train "$domain" --config "$problem/problem.cfg"
        measured=$(python "$here/check_plans.py" "$policy" "$IPC" "$domain" "$work/hard/$domain/hard-1.pddl")
        echo "{\"series\": \"$domain\", \"seed\": $seed, \"made\": $made, \"measured\": $measured}" >>"$results"
    done
done
medians solved quality hard_solved hard_seconds leaves seconds

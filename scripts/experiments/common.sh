# Shared by the experiments. Each is run as `scripts/experiments/NAME.sh [FOLDER]`, with rrl and its python on the path,
# and leaves FOLDER/NAME.jsonl and FOLDER/report-NAME.png. SEEDS, JOBS and ALGORITHM may be set in the environment.
set -euo pipefail

here=$(dirname "$0")
name=$(basename "$0" .sh)
folder=${1:-runs/experiments}
work=$folder/$name
results=$folder/$name.jsonl
read -ra seeds <<<"${SEEDS:-0 1 2}"
jobs=(--jobs "${JOBS:-1}")
mkdir -p "$work"
: >"$results"

# These functions use the caller's $seed, and leave the policy in $policy and what made it in $made.

train() { # RUN OPTION...
    policy=$work/$1-$seed/policy.pl
    made=$(rrl train --seed "$seed" --out "$work/$1-$seed" --overwrite --json "${jobs[@]}" \
        ${ALGORITHM:+--algorithm "$ALGORITHM"} "${@:2}")
}

train_episodes() { # RUN EPISODES EPISODES-A-ROUND OPTION...
    train "$1-$2" --set "qlearning.episodes=$2" --set "qlearning.rounds=$(($2 / $3))" "${@:4}"
}

train_gradient() { # OPTION...; the gradient learner, with as many decisions as the last run took
    train gradient --algorithm gradient --steps "$(python -c 'import json, sys; print(json.load(sys.stdin)["decisions"])' <<<"$made")" "$@"
}

measure() { # SERIES X OPTION...; a series with X = null is drawn as a level line
    local measured
    measured=$(rrl evaluate "$policy" --seed "$((100 + seed))" --json "${jobs[@]}" "${@:3}")
    echo "{\"series\": \"$1\", \"x\": $2, \"seed\": $seed, \"made\": $made, \"measured\": $measured}" >>"$results"
}

measure_named() { # POLICY OPTION...
    policy=$1 made={}
    measure "$1" null "${@:2}"
}

summarise() { # X-LABEL MEASURE...
    python "$here/summarise.py" "$results" "$folder/report-$name.png" "$@"
}

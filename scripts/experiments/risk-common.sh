# The set-up of the report's 6.2, for the experiments on Simple Risk.
# shellcheck source=scripts/experiments/common.sh
source "$(dirname "$0")/common.sh"

stopping=(--set induction.min_variance=0.002 --set induction.min_split_share=0.02)
games=(--episodes "${GAMES:-30}")

q_rrl_curve() { # SERIES BOARD EPISODES OPTION...; a policy for each of the numbers of episodes
    local episodes world=(--config risk-report.cfg --set "parameters.board=$2")
    for episodes in $3; do
        train_episodes "${1// /-}" "$episodes" "$((episodes < 100 ? 10 : episodes / 10))" \
            "${world[@]}" --algorithm q-rrl "${stopping[@]}" "${@:4}"
        measure "$1" "$episodes" "${world[@]}" "${games[@]}"
    done
}

levels() { # CONFIG; the gradient learner and the named policies
    train_gradient --config "$1"
    measure gradient null "${games[@]}"
    measure_named reasonable --config "$1" "${games[@]}"
    measure_named random --config "$1" "${games[@]}"
}

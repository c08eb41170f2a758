#!/usr/bin/env bash
# Tetris, Digger and the two small problems. CASES may name some of: tetris classic digger small.
source "$(dirname "$0")/common.sh"

first_seed() { [[ $seed == "${seeds[0]}" ]]; }

tetris() {
    train tetris --config tetris.cfg --steps 300000
    measure "Tetris 10x10" null
    # The cap of 40,000 pieces is about 16,000 lines.
    measure "Tetris 10x20, capped" null --config tetris-20.cfg --set problem.max_steps=40000 --episodes 10
    if first_seed; then measure_named dellacherie --config tetris.cfg --episodes 200; fi
}

classic() {
    for algorithm in q-rrl tg; do
        train "tetris-$algorithm" --config tetris.cfg --algorithm "$algorithm" --steps 300000
        measure "Tetris 10x10, $algorithm" null
    done
}

digger() {
    train digger --config digger.cfg
    measure "Digger, new levels" null
    measure "Digger, drawn levels" null --config digger-drawn.cfg --episodes 300
    if first_seed; then measure_named script --config digger.cfg; fi
}

small() {
    for config in delivery tictactoe; do
        train "$config" --config "$config.cfg"
        measure "$config" null --episodes 2000
        if first_seed; then policy=random made={} measure "$config, random" null --config "$config.cfg" --episodes 2000; fi
    done
}

for case in ${CASES:-tetris classic digger small}; do
    for seed in "${seeds[@]}"; do "$case"; done
done
medians mean_return success_rate loss_rate mean_steps leaves seconds

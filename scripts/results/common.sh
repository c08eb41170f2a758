# Shared by the results. Each is run as `scripts/results/NAME.sh [FOLDER]`, with rrl and its python on the path.
source "$(dirname "$0")/../experiments/common.sh"

medians() { # MEASURE...
    python "$here/medians.py" "$results" "$@"
}

# shellcheck shell=bash
# What the studies of the armadillo and the bunny add to study.sh.

obtain_models() {
    [[ ${size:?} != smoke ]] || return 0
    "${root:?}/scripts/models" || say "Going on with generated stand-ins"
    # Runs of the stand-ins are stale once the models have come.
    sort_results "${PWD##*/}"
    mkdir -p "$PWD"
    cd "$PWD" || exit
}

# draw_panels FIGURE DATASET DATASET DATASET DATASET: a panel for each, with a line for each method.
draw_panels() {
    local method
    for method in "${methods[@]:?}"; do add_line "$method" dat-table "$method.h5" time "${@:2}"; done
    draw_figure panels "$1"
}

# shellcheck shell=bash
# Both solvers against theory. The scenes are too small to share out, so each run takes one thread.

# In the order of the figures' panels.
cases=(hanging_strip hanging_bar small_deflection large_deflection threshold slide hertz taylor_bar ball_on_cloth
    two_balls bounce ring_amplitude ring_period)
declare -A solver_labels=([converged]=converged [vbd]=vbd [bdf2]='converged, bdf2')

run_study() {
    simulate converged dat-validation --threads 1 --set solver=converged
    simulate vbd dat-validation --threads 1 --set solver=vbd
    # A body at rest is the same with either integrator.
    simulate bdf2 dat-validation --threads 1 --set solver=converged --set integrator=bdf2 \
        --set slide=1 --set bounce=1 --set ring_amplitude=1 --set ring_period=1 --set taylor_bar=1
}

# print_series RUN SERIES: each row after its case's number, for the cases that the run has.
print_series() {
    local i
    for i in "${!cases[@]}"; do
        { dat-table "$1.h5" "/${cases[i]}/$2" 2>/dev/null || true; } | sed "/^#/d; s/^/$((i + 1))\t/"
    done
}

# add_solvers COMMAND [ARGUMENT]...: a line for each run, whose name the command takes first.
add_solvers() {
    local run
    for run in converged vbd bdf2; do add_line "${solver_labels[$run]}" "$1" "$run" "${@:2}"; done
}

print_dataset() { dat-table "$1.h5" "$2"; }

draw_study() {
    local series
    for series in meshes steps; do
        add_solvers print_series $series
        printf '%s ' "${cases[@]}" >"${work:?}/cases"
        printf '%s' $series >"$work/series"
        draw_figure validation_errors error-by-$series
    done
    add_solvers print_dataset /ring_period/history
    draw_figure validation_ring ringing
    add_solvers print_dataset /taylor_bar/meshes
    draw_figure validation_taylor taylor-foot
}

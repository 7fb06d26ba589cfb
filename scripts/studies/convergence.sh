# shellcheck shell=bash
# Figure 16. It starts a frame before the release, so that the sheet is moving again by then.

run_study() { simulate_from_twist "$(by_size 0.245 9.8 9.8)" step dat-convergence; }

draw_study() {
    local method
    for method in planar isotropic slide dap ccd swept; do
        add_line "$method" dat-table step.h5 "/$method"/{time_ms,residual,residual_l2,residual_max}
    done
    draw_figure convergence figure-16
    draw_table costs parts iteration-cost "wall time of an iteration [ms]"
}

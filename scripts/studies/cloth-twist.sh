# shellcheck shell=bash
# The twist with each method, and Figure 5: where its time goes.

run_study() { simulate_each_method dat-cloth-twist; }

draw_study() {
    draw_each_method --also turns
    draw_table time-split parts figure-5 "share of the wall time [%]"
}

# shellcheck shell=bash
# The stack of sheets, with each method.

run_study() { simulate_each_method dat-cloth-layers; }

draw_study() { draw_each_method --also fallen --also top; }

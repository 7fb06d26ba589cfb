# shellcheck shell=bash
# Table 2: the motion that each method keeps in soups of triangles.

run_study() { simulate soups dat-retention; }

draw_study() { :; }

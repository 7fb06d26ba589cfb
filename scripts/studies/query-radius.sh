# shellcheck shell=bash
# The query radius against retention, pairs and time, and whether one just over v dt lets a sheet keep its speed.

run_study() {
    local tenths
    for tenths in 12 15 20 25 30; do
        # So many tenths of the contact radius, 2.5 mm.
        unwind "ratio_$tenths" "$(by_size 0.02 0.1 0.5)" --set "query_radius=$((25 * tenths))e-5"
    done
    # 1.1 times 2.4 m/s times 1/600 s, with the other sheet out of reach.
    simulate flight dat-cloth-collision --set speed=2.4 --set query_radius=0.0044 --set gap=0.5
}

draw_study() { draw_table radii query_radius query-radius; }

# Tables from dat-distance: time, mean distance, largest distance. The first is the yardstick.
load "common.gp"
least = 1e-6 # [mm]
shown(distance) = 1e3 * distance < least ? least : 1e3 * distance
set ylabel "mean distance from the run with ccd [mm]"
set logscale y
set format y "%g"
set yrange [least / 2:1e-3<*]
plot table(1) using 1:(shown($2)) linewidth 6 linecolor rgb "#cccccc" title label(1), \
     for [i = 2:runs] table(i) using 1:(shown($2)) linetype i title label(i)

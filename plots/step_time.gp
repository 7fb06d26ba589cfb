# Tables: time step_ms
load "common.gp"
set ylabel "wall time of a step [ms]"
set yrange [0:*]
plot for [i = 1:runs] table(i) using 1:2 title label(i)

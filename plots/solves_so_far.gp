# Tables, one for each method: time solves
load "common.gp"
set ylabel "linear solves so far"
set yrange [0:*]
# Thinner and thinner, since the lines often coincide.
plot for [i = 1:runs] table(i) using 1:2 smooth cumulative linetype i linewidth 1.3 * (runs + 1 - i) title label(i)

# Tables: time kinetic_energy potential_energy
height = 900
load "common.gp"
set multiplot layout 3,1 margins 0.12,0.97,0.08,0.92 spacing 0.03
set key at screen 0.55,0.99 center top vertical maxrows 1 samplen 2

unset xlabel
set format x ""
set ylabel "kinetic + potential [J]"
plot for [i = 1:runs] table(i) using 1:($2 + $3) title label(i)

unset key
set ylabel "kinetic energy [J]"
plot for [i = 1:runs] table(i) using 1:2

set xlabel "time [s]"
set format x "% h"
set ylabel "potential energy [J]"
plot for [i = 1:runs] table(i) using 1:3
unset multiplot

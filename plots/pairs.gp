# Tables: time pairs
load "common.gp"
set ylabel "listed pairs [count]"
set yrange [0:1<*]
set format y "%.10g"
plot for [i = 1:runs] table(i) using 1:2 title label(i)

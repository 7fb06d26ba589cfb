# Tables: time retention
load "common.gp"
set ylabel "motion accepted over motion proposed [1]"
set yrange [0:1.02]
plot for [i = 1:runs] table(i) using 1:2 title label(i)

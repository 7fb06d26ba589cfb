# Tables: time residual
load "common.gp"
set ylabel "mean unbalanced force on a vertex [N]"
if (positives > 0) {
    set logscale y
    set format y "%.0e"
}
plot for [i = 1:runs] table(i) using 1:2 title label(i)

# Tables: time_ms residual residual_l2 residual_max, with a row for the prediction and for each iteration.
height = 900
load "common.gp"
array norms = ["mean residual [N]", "L2 residual [N]", "largest residual [N]"]
set multiplot layout 3,2 margins 0.1,0.98,0.08,0.93 spacing 0.07,0.04
set key at screen 0.54,0.99 center top
set logscale y
set autoscale yfix
set ytics logscale
set format y "%g"

# Curves that coincide stay visible, as later ones are dashed.
dashes(i) = i <= 2 ? 1 : i - 1
do for [norm = 1:3] {
    set ylabel norms[norm]
    set xlabel (norm == 3 ? "iteration" : "")
    unset logscale x
    set autoscale x
    plot for [i = 1:runs] table(i) using 0:(column(norm + 1)) linetype i dashtype dashes(i) title label(i)

    unset key
    unset ylabel
    set xlabel (norm == 3 ? "wall time [ms]" : "")
    set logscale x
    set autoscale xfix
    plot for [i = 1:runs] table(i) using 1:(column(norm + 1)) linetype i dashtype dashes(i)
}
unset multiplot

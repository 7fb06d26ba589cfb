# CSV: iterations, momentum kept, energy kept
set datafile separator ","
height = 380
load "common.gp"
array names = ["momentum kept [% of the start]", "energy kept [% of the start]"]
set multiplot layout 1,2 margins 0.08,0.98,0.18,0.87 spacing 0.09
unset key
set xlabel "iterations in a step"
set logscale x
set xrange [0.8:250]
do for [k = 1:2] {
    set title names[k]
    plot table(1) using 1:(column(k + 1)):xtic(1) with linespoints pointtype 7
}
unset multiplot

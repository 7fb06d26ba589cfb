# CSV: sweeps, then the moves of slide and of dap that needed them
set datafile separator ","
height = 420
load "common.gp"
set style data histograms
set style histogram clustered gap 1
set style fill solid 1 noborder
set grid noxtics
set xlabel "sweeps needed"
set ylabel "moves [count]"
set logscale y
set format y "%.10g"
set yrange [0.5:*]
plot table(1) using 2:xtic(1) title "slide", table(1) using 3 title "dap"

# Tables, one for each solver: cells, dt, the foot's radius
load "common.gp"
set xlabel "cells across the bar"
set ylabel "radius of the foot [mm]"
set xrange [1:*]
set yrange [3.2:7.5<*]
set offsets 0, 1, 0, 0
set object rectangle from graph 0, first 7.1 to graph 1, first 7.2 fillcolor rgb "#cccccc" fillstyle noborder behind
set label "published" at graph 0.02, first 7.32
plot for [i = 1:runs] table(i) using 1:3 with linespoints linetype i pointtype 7 title label(i)

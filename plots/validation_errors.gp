# Tables, one for each solver: case number, cells, dt, measure, relative error
# The file `cases` names the panels, and `series` says which of `meshes` and `steps` is on the x axis.
height = 1200
load "common.gp"
cases = system("cat cases")
by_mesh = system("cat series") eq "meshes"
least = 1e-3 # [%]
size(error) = error != error ? NaN : 100 * abs(error) < least ? least : 100 * abs(error)
place(n) = $1 != n ? NaN : by_mesh ? $2 : 1 / $3
mark(x) = x >= 1e6 ? sprintf("%gM", x / 1e6) : x >= 1e3 ? sprintf("%gk", x / 1e3) : sprintf("%g", x)
set multiplot layout (words(cases) + 3) / 4,4 margins 0.08,0.97,0.06,0.93 spacing 0.035,0.08
set logscale xy
set tics font ",9"
set xtics offset 0,0.4
set format "%g"
set ytics 1e-3, 100
unset mytics
unset mxtics
unset xlabel
set key at screen 0.5,0.995 center top vertical maxrows 1
do for [n = 1:words(cases)] {
    unset logscale
    set autoscale
    stats table(1) using (place(n)) nooutput
    set logscale xy
    set xrange [STATS_min / 1.5:STATS_max * 1.5]
    set yrange [least / 2:2e5]
    set xtics ()
    set title word(cases, n) offset 0,-0.6
    set ylabel (n % 4 == 1 ? "size of the error [%]" : "")
    set format y (n % 4 == 1 ? "%g" : "")
    set xlabel (n > words(cases) - 4 ? (by_mesh ? "cells" : "1 / dt [1/s]") : "") offset 0,0.9
    plot for [i = 1:runs] table(i) using (place(n)):(size($5)) with linespoints linetype i \
         pointtype (i == 1 ? 7 : i == 2 ? 5 : 6) title label(i), \
         table(1) using (place(n)):(least / 2):xtic($1 == n ? mark(place(n)) : "") with dots notitle
    unset key
}
unmark(x) = x >= 1e6 ? sprintf("%gM", x / 1e6) : x >= 1e3 ? sprintf("%gk", x / 1e3) : sprintf("%g", x)
set multiplot

# Tables, one for each solver: case number, cells, dt, measure, relative error
# The file `cases` names the panels, and `series` says which of `meshes` and `steps` is on the x axis.
height = 1150
load "common.gp"
cases = system("cat cases")
by_mesh = system("cat series") eq "meshes"
least = 1e-3 # [%]
size(error) = error != error ? NaN : 100 * abs(error) < least ? least : 100 * abs(error)
abscissa(value) = by_mesh ? value : 1 / value
mark(x) = x >= 1e6 ? sprintf("%gM", x / 1e6) : x >= 1e3 ? sprintf("%gk", x / 1e3) : sprintf("%g", x)
set multiplot layout (words(cases) + 3) / 4,4 margins 0.11,0.97,0.06,0.93 spacing 0.03,0.08
set logscale xy
set tics font ",9"
set yrange [least / 2:2e5]
set ytics 1e-3, 100
unset mytics
set key at screen 0.5,0.995 center top vertical maxrows 1
do for [n = 1:words(cases)] {
    # gnuplot 5.4 cannot read a word with an exponent and no point, such as 4e-06.
    levels = system(sprintf("grep '^%d\t' 1.table | cut -f %d | LC_ALL=C xargs printf '%%e '", n, by_mesh ? 2 : 3))
    level(i) = abscissa(real(word(levels, i)))
    set xrange [level(1) / 1.4:level(words(levels)) * 1.4]
    set xtics (mark(level(1)) level(1)) offset 0,0.4
    set for [i = 2:words(levels)] xtics add (mark(level(i)) level(i))
    set title word(cases, n) offset 0,-0.6
    set ylabel (n % 4 == 1 ? "size of the error [%]" : "") offset 1,0
    set format y (n % 4 == 1 ? "%g" : "")
    set xlabel (n > words(cases) - 4 ? (by_mesh ? "cells" : "1 / dt [1/s]") : "") offset 0,0.9
    plot for [i = 1:runs] table(i) using ($1 == n ? abscissa(column(by_mesh ? 2 : 3)) : NaN):(size($5)) \
         with linespoints linetype i pointtype (i == 1 ? 7 : i == 2 ? 5 : 6) title label(i)
    unset key
}
unset multiplot

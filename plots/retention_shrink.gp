# Tables, one for each line: /PROTOCOL/shrink/shrink /PROTOCOL/shrink/VARIANT/to_ccd/STATISTIC
load "common.gp"
set xlabel "shrink of the triangles [1]"
set ylabel "motion kept, over that with ccd [1]"
set logscale y
set format y "%.10g"
set xrange [0.89:1.01]
set yrange [1:10<*]
set xtics (0.9, 0.95, 0.99, 1)
# An interval may reach below zero, which a logarithmic axis cannot show. Lines are set apart so that bars do not hide.
plot for [i = 1:runs] table(i) using ($1 + 0.0008 * (i - (runs + 1) / 2.0)):2:($3 != $3 ? $2 : $3 > 1 ? $3 : 1):($4 > $2 ? $4 : $2) \
    with yerrorlines pointtype 7 title label(i)

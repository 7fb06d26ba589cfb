# Tables, one for each variant: /bins/ratio /PROTOCOL/VARIANT/to_isotropic/histogram
load "common.gp"
set xlabel "motion that a vertex keeps, over what it keeps with isotropic [1]"
set ylabel "vertices in each quarter octave [%]"
set logscale xy
set format "%g"
set xrange [0.01:1000]
set yrange [0.001:100]
set arrow from 1, graph 0 to 1, graph 1 nohead dashtype 2 linecolor rgb "#888888"
plot for [i = 1:runs] table(i) using (sqrt($1 * $2)):(100 * $3 + 1e-9) with histeps title label(i)

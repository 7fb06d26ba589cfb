# Tables, one for each variant: /bins/kept /PROTOCOL/VARIANT/kept_histogram
load "common.gp"
set xlabel "motion that a vertex keeps [1]"
set ylabel "vertices in each bin of 0.02 [%]"
# The axis ends just past the last bin in use.
farthest = 0
do for [i = 1:runs] {
    stats table(i) using ($3 > 0 ? $2 : 0) nooutput
    if (STATS_max > farthest) { farthest = STATS_max }
}
set xrange [0:farthest + 0.02]
set yrange [0.01:100]
set logscale y
set format y "%g"
plot for [i = 1:runs] table(i) using (($1 + $2) / 2):(100 * $3 + 1e-9) with histeps title label(i)

# CSV: name, detection, forces, truncation, the rest. A stacked bar for each row; the label names the axis.
set datafile separator ","
stats "1.table" using 0:($2 + $3 + $4 + $5) nooutput
bars = STATS_records
longest = STATS_max_y
height = 150 + 55 * bars
load "common.gp"

array names = ["detection", "forces", "truncation", "the rest"]
before(part) = sum [k = 2:part] column(k)
set xlabel label(1)
set xrange [0:longest * 1.001]
set yrange [bars - 0.5:-0.5]
set grid noytics
set style fill solid 1 noborder
plot for [part = 1:4] table(1) using (0):0:(before(part)):(before(part + 1)):($0 - 0.35):($0 + 0.35):ytic(1) \
         with boxxyerror linetype part title names[part], \
     for [part = 1:4] table(1) \
         using (column(part + 1) > 0.06 * longest ? before(part) + column(part + 1) / 2 : NaN):0: \
         (sprintf("%.3g", column(part + 1))) with labels textcolor rgb "white" notitle

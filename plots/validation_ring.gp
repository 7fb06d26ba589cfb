# Tables, one for each solver: time, the tip's move. The bar's period is 0.1 s, and its tip starts at 0.02 m/s.
load "common.gp"
omega = 2 * pi / 0.1
set ylabel "move of the tip [mm]"
set samples 400
plot 20 / omega * sin(omega * x) linewidth 6 linecolor rgb "#cccccc" title "theory", \
     for [i = 1:runs] table(i) using 1:2 linetype i title label(i)

# Tables: time and any one dataset. The axis takes its name and units from the first table's header.
load "common.gp"
width = system("head -n 1 1.table | tr -cd '\\t' | wc -c") + 0
heading = system("head -n 1 1.table | cut -f 2" . (width > 1 ? " | sed -E 's/_0( \\[|$)/\\1/'" : ""))
set ylabel heading
plot for [i = 1:runs] for [k = 1:width] table(i) using 1:(column(k + 1)) linetype i dashtype k \
    title label(i) . (width > 1 ? sprintf(", part %d", k - 1) : "")

# A column for each policy: single runs above, and means below on a scale of their own.
array row[2] = ['single runs', sprintf('mean of %d', trials)]
array policy[3] = ['Learned', 'Oracle', 'Random']
array goal[4] = ['left', 'right', 'up', 'down']
path(r, p, g) = sprintf('$path%d%d%d', r - 1, p - 1, g - 1)

array reach[2] = [1e-6, 1e-6]
do for [r = 1:2] for [p = 1:3] for [g = 1:4] {
    stats path(r, p, g) using (1.08 * larger(abs($1), abs($2))) nooutput
    reach[r] = larger(STATS_max, reach[r])
}

set size ratio -1
set zeroaxis lc rgb 'gray70' lt 1 lw 0.5
set xlabel 'x (mm)'
set key at screen 0.5, 0.01 center bottom vertical maxrows 1
set multiplot layout 2,3 margins 0.085, 0.985, 0.135, 0.945 spacing 0.03, 0.145

do for [r = 1:2] for [p = 1:3] {
    set title policy[p].', '.row[r] offset 0, -0.5
    set xrange [-reach[r]:reach[r]]; set yrange [-reach[r]:reach[r]]
    set ylabel (p == 1 ? 'y (mm)' : '')
    set format y (p == 1 ? '%h' : '')
    plot for [g = 1:4] path(r, p, g) using 1:2 with lines lt g lw (r == 1 ? 0.6 : 1.6) notitle, \
        for [g = 1:4] path(r, p, g) using 1:($3 > 0 ? $2 : NaN) lt g ps 0.9 title 'Goal '.goal[g]
    unset key
}

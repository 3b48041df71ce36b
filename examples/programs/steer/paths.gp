# A column for each policy: single runs above, and means below on a scale of their own.
array row[2] = ['single runs', sprintf('mean of %d', trials)]
array policy[3] = ['Learned', 'Oracle', 'Random']
array goal[4] = ['left', 'right', 'up', 'down']
path(r, p, g) = sprintf('$path%d%d%d', r, p, g)

array reach[2] = [1e-6, 1e-6]
do for [r=0:1] for [p=0:2] for [g=0:3] {
    stats path(r, p, g) using (1.08 * (abs($1) > abs($2) ? abs($1) : abs($2))) nooutput
    if (STATS_max > reach[r+1]) { reach[r+1] = STATS_max }
}

set size ratio -1; set zeroaxis lc rgb 'gray70' lt 1 lw 0.5; set xlabel 'x (mm)'
set key at screen 0.5, 0.01 center bottom vertical maxrows 1
set multiplot layout 2,3 margins 0.085, 0.985, 0.135, 0.945 spacing 0.03, 0.145
do for [r=0:1] for [p=0:2] {
    set title policy[p+1].', '.row[r+1] offset 0, -0.5
    set xrange [-reach[r+1]:reach[r+1]]; set yrange [-reach[r+1]:reach[r+1]]
    set ylabel (p == 0 ? 'y (mm)' : ''); set format y (p == 0 ? '%h' : '')
    plot for [g=0:3] path(r, p, g) using 1:2 with lines lt g+1 lw 0.6+r notitle, \
        for [g=0:3] path(r, p, g) using 1:($3>0 ? $2 : NaN) lt g+1 ps 0.9 title 'Goal '.goal[g+1]
    unset key
}

# `kind` is 'paths', 'msd' (beside the paths), 'cloud', 'rattling' or 'drift'. Data are in SI units.
mm(k) = 1e3 * column(k)
mean = sprintf('Mean of %d trial%s', trials, trials > 1 ? 's' : '')

# A part of a plot command, left out if its data block has no rows.
unless_empty(rows, part) = rows > 0 ? part.', ' : ''

if (kind eq 'msd') { set multiplot layout 1,2 title '' }
if (kind eq 'paths' || kind eq 'msd') {
    stats $data using (larger(abs(mm(1)), abs(mm(2)))) nooutput
    reach = 1.1 * STATS_max + 0.1
    if (|$walls| + |$route| > 0) {
        set offsets 10,10,10,10
    } else {
        set xrange [-reach:reach]; set yrange [-reach:reach]
    }

    if (light == 1 && |$route| == 0) {
        set title sprintf('Light at (%g, %g) mm', 1e3 * light_x, 1e3 * light_y)
    }
    set size ratio -1
    set key above
    set xlabel 'x (mm)'; set ylabel 'y (mm)'

    walls = unless_empty(|$walls|, "$walls using (mm(1)):(mm(2)):(mm(3) - mm(1)):(mm(4) - mm(2)) \
        with vectors nohead lt 7 lw 4 title 'Walls'")
    route = unless_empty(|$route|, "$route using (mm(1)):(mm(2)) lt 2 pt 6 ps 2 title 'Route'")
    eval "plot ".walls.route."$data using (mm(1)):(mm(2)):3 with lines lw 0.7 lc variable \
            title 'Centre of '.(ring == 1 ? 'the ring' : 'robot1'), \
        $data using (mm(1)):($4 > 0 ? mm(2) : NaN) pt 7 ps 0.5 lc 'black' title 'End of a run'"
}

if (kind eq 'msd') {
    set size noratio; set autoscale; unset offsets
    set logscale xy
    set format y '10^{%T}'
    set key inside top left vertical
    set xlabel 'Lag (s)'
    set ylabel 'Mean squared displacement (mm²)'
    plot $curves using 1:(1e6 * $2) with lines lt 1 title mean, \
        '' using 1:1 with lines lt 7 dt 2 lw 1 title 'Slope 1, as in diffusion'
}

if (kind eq 'cloud') {
    set multiplot layout 1,2 title mean
    set xlabel 'Time (s)'
    set yrange [0:*]
    set offsets 0,0,1e-3,0

    set ylabel 'Area fraction φ'
    plot $curves using 1:2 with lines lt 1 notitle
    set ylabel 'Granular temperature (mm²/s²)'
    plot $curves using 1:(1e6 * $3) with lines lt 2 notitle
}

if (kind eq 'rattling') {
    set xlabel 'Time (s)'
    set ylabel 'Rattling'
    plot $curves using 1:2 with lines lt 1 title mean
}

if (kind eq 'drift') {
    set logscale x
    set autoscale xfix
    set xtics (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
    set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
    set xlabel 'Ring mass (g)'
    set ylabel 'Velocity toward the inactive robot (mm/s), ±1 s.e.'

    model = unless_empty(|$model|, "$model using (mm(1)):(mm(2)) with lines lt 7 \
        title 'Kinetic model for these robots'")
    measured = unless_empty(|$measured|, "$measured using (mm(1)):(mm(2)):(mm(3)) with yerrorbars \
        lt 2 ps 0.7 title 'Measured by Savoie et al., start rule'")
    eval "plot ".model.measured."$data using (mm(1) * 1.03):(mm(3)):(mm(4)) with yerrorbars \
            lt 1 ps 0.7 title 'Arena, start rule (shifted right)', \
        $data using (mm(1) / 1.03):(mm(5)):(mm(6)) with yerrorbars \
            lt 3 ps 0.7 title 'Arena, midpoint rule (shifted left)'"
}

# Curves of `n` trials or ensembles: first their colours and ranges, and then each kind of plot.
pooled = kind eq 'ensemble'
overview = kind eq 'trials'
crowded = n > 8 && !pooled

# Up to 8 trials have a colour each. More, and ensembles, have that of their ring mass, which is
# found by its place in `masses`, where each takes 15 characters.
array colour[n]
array key[n]
masses = ''
do for [i = 1:n] {
    mass = sprintf('%14.7e;', get('ring_mass', i))
    is_new = !strstrt(masses, mass)
    if (is_new) { masses = masses.mass }

    ring = exists('ring_mass'.i) ? sprintf('Ring of %.4g g', 1e3 * get('ring_mass', i)) : 'All'
    colour[i] = crowded ? (strstrt(masses, mass) + 14) / 15 : i
    key[i] = !crowded && !pooled ? get('file', i) : is_new ? ring : ''
}

# The extremes among the trials, and a row of $velocity for each. `first` is minus the first lag.
drifts = lab = curve = speed = last = median = points = 0
first = -1e99
set print $velocity
do for [i = 1:n] {
    drifts = drifts || exists('v_par'.i)
    lab = larger(get('lab_reach', i), lab)
    curve = larger(get('curve_reach', i), curve)
    speed = larger(abs(get('v_par', i)), larger(abs(get('v_perp', i)), speed))
    first = larger(-get('first_lag', i), first)
    last = larger(get('last_lag', i), last)
    median = larger(get('area_fraction', i), median)
    points = larger(get('msd_points', i), points)
    print sprintf('%g,%g,%d,%g', get('v_par', i), get('v_perp', i), colour[i], get('ring_mass', i))
}
unset print

# Light rings roam furthest, so they are drawn first.
backward = crowded && get('ring_mass', 1) > get('ring_mass', n)
each = backward ? 'for [i = n:1:-1]' : 'for [i = 1:n]'
style = 'with lines lt colour[i] lw (crowded ? 0.5 : 1.2)'
say(format, x) = x == x && !crowded ? sprintf(format, x) : ''

# `eval square(reach)` frames a plane in mm, out to 8% past a reach in m, with round tics.
round_tic(r, ten) = ten * (r < 1.6 * ten ? 0.5 : r < 3.2 * ten ? 1 : r < 6.4 * ten ? 2 : 5)
square(reach) = (r = 1080 * larger(reach, 1e-6), tic = round_tic(r, 10.0**floor(log10(r))), \
    'set size square; set xrange [-r:r]; set yrange [-r:r]; set xtics tic; set ytics tic')

set key outside right top
set zeroaxis lt 7 lw 0.4
if (overview) {
    set multiplot layout 1 + drifts,2 margins 0.09,0.97,drifts ? 0.08 : 0.14,0.93 spacing 0.11,0.14
    if (has_ring) { unset key } else { set key inside top right }
}

if (overview || kind eq 'paths') {
    set title 'Lab frame'
    set xlabel has_ring ? 'x − x_0 (mm)' : 'x (mm)'
    set ylabel has_ring ? 'y − y_0 (mm)' : 'y (mm)'
    if (has_ring) {
        eval square(lab)
        plot @each '$lab'.i using (1e3 * $2):(1e3 * $3) @style title key[i] noenhanced
    } else {
        set size ratio -1
        unset zeroaxis
        set offsets 0, graph 0.25 * overview, 0, 0
        plot for [i = 1:n] for [k = 1:get('paths', i)] '$lab'.i index k - 1 \
            using (1e3 * $2):(1e3 * $3) with lines lt k lw 0.7 \
            title i == 1 && k <= 8 ? get('robot', k) : '' noenhanced
    }
}

if (kind eq 'drift' || overview && drifts) {
    eval square(curve)
    set title 'Frame of the inactive robot ('.rule.')'
    set xlabel 'Toward the robot (mm)'
    set ylabel 'Across (mm)'
    plot @each '$curve'.i using (1e3 * $2):(1e3 * $3) @style title key[i] noenhanced
}

if (overview && drifts) {
    eval square(speed)
    set title 'Mean velocity of each trial'
    set xlabel 'Toward the robot (mm/s)'
    set ylabel 'Across (mm/s)'
    plot $velocity using (1e3 * $1):(1e3 * $2):3 lc variable pt 7 ps 0.6
}

if (overview || pooled || kind eq 'msd') {
    # Undo what the planes before it have set.
    set autoscale; set size noratio; unset offsets; set xtics auto; set ytics auto

    set autoscale xfix
    set logscale xy
    set format y '10^{%L}'
    set key inside top left
    set xlabel 'Lag (s)'
    set ylabel msd_name eq 'msd' ? 'MSD (mm²)' : 'MSD about the mean (mm²)'

    if (last > 0) {
        set title sprintf('Shaded: lags of the exponent γ, %.3g to %.3g s', -first, last)
        set object 1 rect from -first, graph 0 to last, graph 1 behind \
            fc '#EEEEEE' fs solid noborder
    } else {
        set title 'Too few lags for the exponent γ'
        if (points < 2) { set xrange [0.01:100]; set yrange [1:100] }
    }

    # Leave room below for the local slope.
    if (!overview) {
        set multiplot
        set margins at screen 0.12, at screen 0.96, at screen 0.38, at screen 0.92
        set format x ''
        unset xlabel
    }
    plot for [i = 1:n] '$msd'.i using 1:(1e6 * $2) @style \
        title say('γ = %.2f:  ', get('exponent', i)).key[i] noenhanced
}

if (pooled || kind eq 'msd') {
    unset title; unset key; unset logscale y
    set margins at screen 0.12, at screen 0.96, at screen 0.11, at screen 0.34
    set format '%h'
    set ytics 1
    set grid ytics
    set xlabel 'Lag (s)'
    set ylabel 'Local slope'
    plot [] [-0.2:2.2] for [i = 1:n] '$msd'.i using 1:3 @style
}

if (kind eq 'area-fraction' || kind eq 'temperature') {
    warm = kind eq 'temperature'
    set key below height 1
    set autoscale xfix
    set xlabel 'Time (s)'
    set ylabel warm ? sprintf('Granular temperature (m²/s²), mean over %g s', window) \
                    : 'Area fraction φ'
    if (!warm && curve > 5 * median) { set logscale y } else { set yrange [0:*] }
    plot for [i = 1:n] '$curve'.i using 1:2 @style \
        title say('median %.3g:  ', warm ? NaN : get('area_fraction', i)).key[i] noenhanced
}

if (kind eq 'rattling' || kind eq 'order' || kind eq 'strobe') {
    set key below height 1
    set xlabel 'Time (s)'
    set ylabel kind eq 'rattling' ? 'Rattling R' : 'Alignment of the headings'
    plot for [i = 1:n] '$curve'.i using 1:2 @style title key[i] noenhanced
}

if (kind eq 'lorenz') {
    set size square
    set xlabel 'Share of robots'
    set ylabel 'Share of inactive time'
    plot [0:1] [0:1] x lt 7 dt 2 lw 0.8 title 'Equal shares', \
        for [i = 1:n] '$curve'.i using 2:3 @style \
            title say('G = %.3f:  ', get('gini', i)).key[i] noenhanced
}

if (kind eq 'summary') {
    milli(name) = 1e3 * column(name)
    stats $means using (milli('ring_mass')) nooutput
    set xrange [STATS_min / 1.5:STATS_max * 1.5]
    set logscale x
    set xtics add (2, 5, 20, 50, 200, 500)
    unset zeroaxis

    set key inside top right
    set title 'By the '.rule
    set xlabel 'Ring mass (g)'
    set ylabel 'Velocity toward the robot (mm/s)'
    plot 0 lt 7 lw 0.4 notitle, \
        $velocity using (milli(4)):(milli(1)) lt 6 ps 0.5 title 'Trials', \
        $means using (milli('ring_mass')):(milli('mean_par')): \
            (column('trials') > 1 ? milli('mean_par_error') : 0) \
            with yerrorbars lt 2 ps 0.6 title 'Mean ± standard error'
}

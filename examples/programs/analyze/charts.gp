bar = 'using 2:1:2:3:($1 - 0.35):($1 + 0.35) with boxxyerror'
if (kind eq 'patterns' || kind eq 'switches') {
    # Nodes lie on a circle. Arrows keep to their right, so that opposite ones lie side by side.
    at(i) = exp({0, 1} * pi * (0.5 - (2.0 * i + 1) / m))
    radius(i) = 0.012 + 0.12 * sqrt(get('size', i) / size0)
    most = 1; do for [k = 0:m * m - 1] { if (get('switches', k) > most) { most = get('switches', k) } }
    do for [i = 0:m - 1] {
        p = at(i) * (1.07 + radius(i)); side = real(p) > 0 ? 'left' : 'right'
        eval "set label get('node', i) noenhanced at real(p), imag(p) ".side
        do for [j = 0:m - 1] { if (exists('switches'.(i * m + j))) {
            u = (at(j) - at(i)) / abs(at(j) - at(i))
            p = at(i) + u * (radius(i) + {0.01, -0.018}); q = at(j) - u * (radius(j) + {0.02, 0.018})
            set arrow from real(p), imag(p) to real(q), imag(q) head filled size first 0.055,18 fixed \
                lt 7 lw 0.2 + 1.8 * get('switches', i * m + j) / most
        } }
        set object circle at real(at(i)), imag(at(i)) size radius(i) fc '#0072B2' fs solid noborder
    }
    set title sprintf('Inactive robots. Area: time; width: switches, up to %g', most)
    unset border; unset tics; set size ratio -1; plot [-2:2] [-1.3:1.3] 2 notitle
} else {
    # A bar for each body. With many trials there is room only for some names of files.
    faults = kind ne 'timeline' && kind ne 'flagged'; margin = 0
    do for [i = 1:n:(n - 1) / 80 + 1] {
        set label get('file', i) noenhanced at graph 0, first get('top', i) offset 0.5,0 front
    }
    do for [k = 1:(n <= 16 ? bars : 0)] { if (exists('body'.k)) {
        set label get('body', k) noenhanced at graph 0, first k right offset -1,0
        if (strlen(get('body', k)) > margin) { margin = strlen(get('body', k)[1:24]) }
    } }
    set lmargin margin + 4; set border 1; unset ytics; set yrange [bars + 0.7:0.3]; set autoscale xfix
    set xlabel 'Time (s)'; set key above right; set style fill solid
    plot for [i = 1:n] '$whole'.i @bar lc '#E6E6E6' title i > 1 ? '' : faults ? 'Seen' : 'Active', \
        for [i = 1:n] '$spells'.i @bar lt 1 title i > 1 ? '' : faults ? 'Lost' : 'Inactive', \
        for [i = 1:n] '$jumps'.i using 2:(faults ? $1 : NaN) lt 2 pt 2 title i == 1 && faults ? 'Jump' : ''
}

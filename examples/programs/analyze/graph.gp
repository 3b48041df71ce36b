# The graph of `m` patterns. Node i has a name node<i> and a number of frames size<i>; the edge from
# i to j has switches<i m + j>. Points of the plane are complex numbers.
at(i) = exp({0, 1} * pi * (0.5 - (2.0 * i + 1) / m))
radius(i) = 0.012 + 0.12 * sqrt(get('size', i) / size0)

most = 1
do for [k = 0:m * m - 1] {
    if (get('switches', k) > most) { most = get('switches', k) }
}

do for [i = 0:m - 1] {
    set object circle at real(at(i)), imag(at(i)) size radius(i) fc '#0072B2' fs solid noborder
    p = at(i) * (1.07 + radius(i))
    eval "set label get('node', i) noenhanced at real(p), imag(p) ".(real(p) > 0 ? 'left' : 'right')
}

# Arrows keep to their right, so that opposite ones lie side by side.
do for [i = 0:m - 1] for [j = 0:m - 1] {
    if (exists('switches'.(i * m + j))) {
        along = (at(j) - at(i)) / abs(at(j) - at(i))
        p = at(i) + along * (radius(i) + {0.01, -0.018})
        q = at(j) - along * (radius(j) + {0.02, 0.018})
        set arrow from real(p), imag(p) to real(q), imag(q) head filled size first 0.055,18 fixed \
            lt 7 lw 0.2 + 1.8 * get('switches', i * m + j) / most
    }
}

set title sprintf('Inactive robots. Area: time; width: switches, up to %g', most)
unset border
unset tics
set size ratio -1
plot [-2:2] [-1.3:1.3] 2 notitle

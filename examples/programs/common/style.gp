# The style of every plot. Colour-blind readers can tell line types 1 to 8 apart.
set encoding utf8
set datafile separator ','
set linetype 1 lc rgb '#0072B2' lw 1.5 pt 7
set linetype 2 lc rgb '#D55E00' lw 1.5 pt 5
set linetype 3 lc rgb '#009E73' lw 1.5 pt 9
set linetype 4 lc rgb '#CC79A7' lw 1.5 pt 13
set linetype 5 lc rgb '#E69F00' lw 1.5 pt 11
set linetype 6 lc rgb '#56B4E9' lw 1.5 pt 6
set linetype 7 lc rgb '#555555' lw 1.5 pt 4
set linetype 8 lc rgb '#999933' lw 1.5 pt 8
set linetype cycle 8
set border 3
set tics nomirror out scale 0.6
set key Left reverse samplen 2 spacing 1.2

# `a` may be NaN. `get('size', 3)` is the variable size3, if there is one.
larger(a, b) = a > b ? a : b
get(name, i) = exists(name.i) ? value(name.i) : NaN

# A bar for each body of `n` trials. The rows of the data blocks are bar, start and end.
faults = kind ne 'timeline' && kind ne 'flagged'
bar = 'using 2:1:2:3:($1 - 0.35):($1 + 0.35) with boxxyerror'

# With many trials there is room only for some names of files, and for none of bodies.
do for [i = 1:n:(n - 1) / 80 + 1] {
    set label get('file', i) noenhanced at graph 0, first get('top', i) offset 0.5,0 front
}
margin = 0
do for [k = 1:(n <= 16 ? bars : 0)] {
    if (exists('body'.k)) {
        set label get('body', k) noenhanced at graph 0, first k right offset -1,0
        margin = larger(strlen(get('body', k)[1:24]), margin)
    }
}

set lmargin margin + 4
set border 1
unset ytics
set yrange [bars + 0.7:0.3]
set autoscale xfix
set xlabel 'Time (s)'
set key above right
set style fill solid
plot for [i = 1:n] '$whole'.i @bar lc '#E6E6E6' title i > 1 ? '' : faults ? 'Seen' : 'Active', \
    for [i = 1:n] '$spells'.i @bar lt 1 title i > 1 ? '' : faults ? 'Lost' : 'Inactive', \
    for [i = 1:n] '$jumps'.i using 2:(faults ? $1 : NaN) lt 2 pt 2 \
        title i == 1 && faults ? 'Jump' : ''

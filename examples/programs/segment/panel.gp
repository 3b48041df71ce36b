# One labelling over time. $bars has start, end, label and pattern; sizes are in inches.
if (panel == 0) { top = 1.0 * height; set multiplot }
set tmargin at screen (top - 0.4) / height
top = top - size
set bmargin at screen (top + 0.35) / height
set rmargin at screen 0.97

set label sprintf('{/:Bold %s}  %s', 'ABC'[panel+1:panel+1], heading) at graph 0, 1 offset 0, 0.9
set xlabel (top < 0.5 ? 'Time (s)' : '')
set ylabel (named ? '' : word(heading, 1) eq 'Patterns' ? 'Pattern' : 'Behaviour')
set yrange [count - 0.4:-0.6]
set ytics 0, 1 + (count - 1) / 32 format (named ? '' : '%g')
set grid ytics lt 1 lw 0.5 lc rgb '#DDDDDD'

# The eight commonest patterns have colours, and the rest are grey.
set linetype 9 lc rgb '#BBBBBB'
colour(pattern) = pattern < 0 ? 1 : pattern < 8 ? 1 + pattern : 9
plot $bars using 1:3:1:2:($3 - 0.35):($3 + 0.35):(colour($4)) \
    with boxxyerror fill solid noborder lc variable notitle
unset label

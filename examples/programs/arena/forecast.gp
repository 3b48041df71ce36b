# $changes has the real x, y and heading, and then the forecast ones, in SI units.
set multiplot layout 1,2 title ''
set size square
set key inside top left

set title sprintf('Position: score %.2f', position)
set xlabel 'Real change (mm)'; set ylabel 'Forecast change (mm)'
plot $changes using (1e3 * $1):(1e3 * $4) pt 7 ps 0.15 lt 1 title 'x', \
    '' using (1e3 * $2):(1e3 * $5) pt 7 ps 0.15 lt 2 title 'y', x lt 7 lw 0.8 notitle

set title sprintf('Heading: score %.2f', heading)
set xlabel 'Real change (degrees)'; set ylabel 'Forecast change (degrees)'
plot $changes using (180 / pi * $3):(180 / pi * $6) pt 7 ps 0.15 lt 1 notitle, x lt 7 lw 0.8 notitle

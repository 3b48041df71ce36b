# The drift of each series, where all have one ring. Units are g and mm/s.
# $points: mass, drift, its error, by the start rule, the model's, series.
set xrange [0.5:series + 0.5]; set xtics 1 format ''
set bmargin at screen 0.25; set lmargin at screen 0.17
set ylabel 'Drift toward the inactive robot (mm/s)'
set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
set offsets 0, 0, graph 0.3, graph 0.04; set key top right

plot $points using 6:2:3 with yerrorbars lt 1 ps 0.7 title 'Arena, ±1 standard error', \
  '' using 6:4 with points lt 1 pt 6 ps 0.8 title 'Arena, by the start rule', \
  '' using 6:5 with points lt 2 pt 2 title 'Kinetic model'

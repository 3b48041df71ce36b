# Drift against ring mass, in a colour for each series. Units are g and mm/s.
# $points: mass, drift, its error, by the start rule, the model's, series.
# $model: mass, drift, series.
stats $points using 1 name 'mass' nooutput
set logscale x; set xrange [mass_min / 1.1:mass_max * 1.1]
if (mass_max < 3 * mass_min) { unset logscale x }
if (mass_max >= 3 * mass_min && mass_max < 1000 * mass_min) {
  set xtics ()
  do for [decade = -1:6] { set for [k in '1 2 5'] xtics add (k * 10.0**decade) }
}
set xlabel 'Ring mass (g)'; set ylabel 'Drift toward the inactive robot (mm/s)'
set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
set offsets 0, 0, graph 0.15, graph 0.04; set key top right

plot for [i = 1:series] $model using 1:($3 == i ? $2 : NaN) with lines lt i dt 2 notitle, \
  for [i = 1:series] $points using 1:($6 == i ? $4 : NaN) with points lt i pt 6 ps 0.8 notitle, \
  for [i = 1:series] $points using 1:($6 == i ? $2 : NaN):3 with yerrorbars lt i pt 7 ps 0.7 notitle, \
  NaN with points lt 7 pt 7 ps 0.7 title 'Arena, ±1 standard error', \
  NaN with points lt 7 pt 6 ps 0.8 title 'Arena, by the start rule', \
  NaN with lines lt 7 dt 2 title 'Kinetic model'

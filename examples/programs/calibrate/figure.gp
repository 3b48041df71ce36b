# Measured statistics as points, and simulated ones as lines. A row of $statistics is:
# name, lag (s) or ring mass (kg), measured, error, simulated, in SI units.
own(name, column, scale) = strcol(1) eq name ? scale * column(column) : NaN
set datafile missing NaN
set multiplot layout 1, takes + rings title 'Points: measured. Lines: simulated.'
set key top left; set logscale x

if (takes) {
  names = 'robot_turn_msd ring_turn_msd robot_msd ring_msd centroid_msd'
  set logscale y; set format y '10^{%T}'; set key bottom right
  set xlabel 'Lag (s)'; set ylabel 'Growth of the MSD (m² or rad²)'; set xrange [0.015:12]
  plot for [i = 1:5] $statistics using 2:(own(word(names, i), 5, 1)) \
      smooth unique with lines lt i notitle, \
    for [i = 1:5] '' using 2:(own(word(names, i), 3, 1)):4 with yerrorbars lt i ps 0.6 \
      title word(names, i) noenhanced
}

if (rings) {
  names = 'mean_par sd_par sd_perp'
  unset logscale y; set format y '%g'; set key top right
  set xlabel 'Ring mass (g)'; set ylabel 'Drift (mm/s)'; set xrange [lightest / 1.2:heaviest * 1.2]
  set xtics (); do for [decade = -1:6] { set for [k in '1 2 5'] xtics add (k * 10.0**decade) }
  set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
  plot for [i = 1:3] $statistics using (1e3 * $2):(own(word(names, i), 5, 1e3)) \
      smooth unique with linespoints lt i pt 1 ps 0.5 notitle, \
    for [i = 1:3] '' using (1e3 * $2):(own(word(names, i), 3, 1e3)):(1e3 * $4) \
      with yerrorbars lt i ps 0.6 title word(names, i) noenhanced
}
unset multiplot

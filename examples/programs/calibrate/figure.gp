# Each statistic of the takes as a ratio of simulated to measured, and the rings' drifts.
own(name, value) = strcol('statistic') eq name ? value : NaN
set datafile missing NaN
set multiplot layout 1, takes + rings
set logscale x

if (takes) {
  names = 'robot_turn_msd ring_turn_msd robot_msd ring_msd centroid_msd'
  set title 'Bars: the error of the measured value'; set key below maxcols 3
  set xlabel 'Lag (s)'; set ylabel 'Simulated / measured'; set xrange [0.015:12]
  plot 1 lc rgb 'gray50' lw 0.5 notitle, \
    for [i = 1:5] $statistics using (column('lag') * 1.05**(i - 3)): \
      (own(word(names, i), column('ratio'))):(column('ratio') * column('error') / column('measured')) \
      with yerrorbars lt i ps 0.6 title word(names, i) noenhanced, \
    '' using (0.018):(own('gyration', column('ratio'))): \
      (column('ratio') * column('error') / column('measured')) \
      with yerrorbars lt 6 ps 0.6 title 'gyration (no lag)'
}

if (rings) {
  names = 'mean_par sd_par sd_perp'
  set title 'Points: measured. Lines: simulated.'; set key below maxcols 3
  set xlabel 'Ring mass (g)'; set ylabel 'Drift (mm/s)'; set xrange [lightest / 1.2:heaviest * 1.2]
  set xtics (); do for [decade = -1:6] { set for [k in '1 2 5'] xtics add (k * 10.0**decade) }
  set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
  plot for [i = 1:3] $statistics using (1e3 * column('ring_mass')): \
      (own(word(names, i), 1e3 * column('simulated'))) \
      smooth unique with linespoints lt i pt 1 ps 0.5 notitle, \
    for [i = 1:3] '' using (1e3 * column('ring_mass')): \
      (own(word(names, i), 1e3 * column('measured'))):(1e3 * column('error')) \
      with yerrorbars lt i ps 0.6 title word(names, i) noenhanced
}
unset multiplot

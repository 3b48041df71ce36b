# The leader of a search as its trials were spent, and the gaits of the start and the winner.
# $progress: spent, mean. $check: mean, error. $start, $winner: the steps' timing.
stats $progress using 1 name 'spent' nooutput
set multiplot layout 1, 3
set key top center reverse Left; set offsets 0, graph 0.05, graph 0.35, graph 0.05
set xlabel 'Trials spent'; set ylabel goal noenhanced; set xtics rotate by 45 right
plot $progress using 1:2 with linespoints lt 1 ps 0.4 title 'Leader', \
  $check every ::0::0 using (1.05 * spent_max):1:2 with yerrorbars lt 2 title 'Start, fresh trials', \
  $check every ::1::1 using (1.05 * spent_max):1:2 with yerrorbars lt 3 title 'Winner, fresh trials'

unset offsets; set xtics norotate center
set xlabel 'Time (s)'; set ylabel 'Angle (degrees)'; set yrange [-10:250]; set ytics 0, 45, 180
set title 'Start'
plot for [i = 1:2] $start using 1:(column(1 + i) * 180 / pi) with steps lt i dt i title 'Servo '.i
set title 'Winner'
plot for [i = 1:2] $winner using 1:(column(1 + i) * 180 / pi) with steps lt i dt i title 'Servo '.i
unset multiplot

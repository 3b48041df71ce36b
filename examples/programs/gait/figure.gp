# The path in joint space, and both angles over one cycle. $steps has a row for each step:
# start and end (s), its two angles, and those of the next step (rad).
deg(column) = column(column) * 180 / pi
move(servo) = deg(4 + servo) - deg(2 + servo)
stride = ceil(|$steps| / 20.0)  # more numbers than 20 would crowd the path
set tmargin at screen 0.83; set bmargin at screen 0.18
set yrange [-15:195]; set ytics 0,45,180
set key at graph 0.5,1 center bottom horizontal

set lmargin at screen 0.095; set rmargin at screen 0.3965
set xrange [-15:195]; set xtics 0,45,180
set xlabel 'Servo 1 (degrees)'; set ylabel 'Servo 2 (degrees)'
plot $steps using (deg(3)):(deg(4)):(move(1)):(move(2)) with vectors nohead lt 7 notitle, \
  '' using (deg(3)):(deg(4)):(0.6 * move(1)):(move(1)**2 + move(2)**2 > 40**2 ? 0.6 * move(2) : NaN) \
    with vectors head filled size screen 0.012,20 fixed lt 7 notitle, \
  '' every stride using (deg(3)):(deg(4)) with points pt 7 ps 2.8 lc rgb '#DDDDDD' title 'Step number', \
  '' every stride using (deg(3)):(deg(4)):(sprintf('%d', $0 * stride + 1)) with labels notitle

set lmargin at screen 0.52; set rmargin at screen 0.97
set xrange [0:period]; set xtics autofreq
set xlabel 'Time (s)'; set ylabel 'Commanded angle (degrees)'
plot for [servo = 1:2] $steps using 1:(deg(2 + servo)):($2 - $1):(0) \
    with vectors nohead lt servo dt servo title 'Servo '.servo, \
  for [servo = 1:2] '' using 2:(deg(2 + servo)):(0):(move(servo)) with vectors nohead lt servo dt servo notitle

# The path in joint space, and both angles over one cycle. $steps has a row for each step:
# start and end (s), its two angles, and those of the next step (rad).
deg(column) = column(column) * 180 / pi
move(servo) = deg(4 + servo) - deg(2 + servo)
head(servo) = move(1)**2 + move(2)**2 > 40**2 ? 0.6 * move(servo) : NaN  # only on a long move
stride = ceil(|$steps| / 20.0)  # more numbers than 20 would crowd the path

set yrange [-15:195]; set ytics 0,45,180
set key at graph 0.5,1 center bottom horizontal

set margins at screen 0.095, at screen 0.3965, at screen 0.18, at screen 0.83
set xrange [-15:195]; set xtics 0,45,180
set xlabel 'Servo 1 (degrees)'
set ylabel 'Servo 2 (degrees)'
plot $steps using (deg(3)):(deg(4)):(move(1)):(move(2)) with vectors nohead lt 7 notitle, \
    '' using (deg(3)):(deg(4)):(0.6 * move(1)):(head(2)) \
        with vectors head filled size screen 0.012,20 fixed lt 7 notitle, \
    '' every stride using (deg(3)):(deg(4)) pt 7 ps 2.8 lc rgb '#DDDDDD' title 'Step number', \
    '' every stride using (deg(3)):(deg(4)):(sprintf('%d', $0 * stride + 1)) with labels notitle

set margins at screen 0.52, at screen 0.97, at screen 0.18, at screen 0.83
set xrange [0:period]; set xtics autofreq
set xlabel 'Time (s)'
set ylabel 'Commanded angle (degrees)'
plot for [servo = 1:2] $steps using 1:(deg(2 + servo)):($2 - $1):(0) \
        with vectors nohead lt servo dt servo title 'Servo '.servo, \
    for [servo = 1:2] '' using 2:(deg(2 + servo)):(0):(move(servo)) \
        with vectors nohead lt servo dt servo notitle

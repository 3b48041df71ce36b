# Each ring has a histogram $ringN, and an array ringN of its mass ratio, mean and spread.
normal(x, m, s) = abs(x - m) > 5 * s ? 0 : exp(-((x - m) / s)**2 / 2) / (s * sqrt(2 * pi))

set xlabel 'Velocity toward the inactive robot (mm/s)'
set ylabel 'Probability density (s/mm)'
set autoscale xfix
set yrange [0:*]
set yzeroaxis lc rgb 'gray50' lt 1 lw 0.5
set key title 'Mass ratio'
set samples 2000
set style fill transparent solid 0.45 noborder

plot $ring0 with boxes lt 1 title sprintf('Heavy ring, %.3g', ring0[1]), \
    $ring1 with boxes lt 3 title sprintf('Critical ring, %.3g', ring1[1]), \
    $ring2 with boxes lt 2 title sprintf('Light ring, %.3g', ring2[1]), \
    normal(x, ring0[2], ring0[3]) lt 1 notitle, \
    normal(x, ring1[2], ring1[3]) lt 3 notitle, \
    normal(x, ring2[2], ring2[3]) lt 2 notitle, \
    keyentry with lines lt 7 title 'Normal limit'

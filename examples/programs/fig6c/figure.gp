# $curve is the table. $paper has the same columns 1 and 4 to 6, and measurements in the others.
mm(i) = 1e3 * column(i)
mean(i) = across ? 0 : mm(i)
set xrange [from / 1.001:to * 1.001]
if (to >= 5 * from) { set logscale x }
if (to >= 5 * from && from >= 0.01 && to <= 100) { set xtics (.01, .02, .05, .1, .2, .5, 1, 2, 4, 10, 20, 50, 100) }
set xlabel 'Mass ratio, robot / ring'
set ylabel 'Velocity '.(across ? 'across the direction of' : 'toward').' the inactive robot (mm/s)'
set key top left
set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
array place[1] = [reversal]
plot $curve using 1:(mean(4) - mm(5 + across)):(mean(4) + mm(5 + across)) with filledcurves lt 1 \
        fs transparent solid 0.16 noborder title sprintf('Model, ±1 s.d. of %g s trials', duration), \
    $curve using 1:(mean(4)) with lines lt 1 lw 2 title 'Model, mean'.(published ? ' (published convention)' : ''), \
    $paper using ($1 * 1.025):(mean(4)):(mm(5 + across)) with yerrorbars lt 7 lw 1 ps 0.6 \
        title 'Model as published, ±1 s.d. (shifted right)', \
    $paper using 1:(mm(2 + across)):(mm(7 + across)) with yerrorbars lt 2 pt 7 ps 0.7 \
        title 'Measured by Savoie et al., ±1 s.d.', \
    for [i = 1:!across && reversal >= from && reversal <= to] place using 2:(0) with points \
        pt 13 ps 1.1 lc 'black' title sprintf('Reversal at %.3g', reversal)

# $curve is the table. $paper has the same columns 1 and 4 to 6, and measurements in the others.
mean(i) = across ? 0 : 1e3 * column(i)
sd(i) = 1e3 * column(i + across)
reverses = !across && reversal >= from && reversal <= to

set xrange [from / 1.001:to * 1.001]
if (to >= 5 * from) { set logscale x }
if (to >= 5 * from && from >= 0.1 && to <= 10) { set xtics (0.1, 0.2, 0.5, 1, 2, 4, 10) }
set xlabel 'Mass ratio, robot / ring'
set ylabel 'Velocity '.(across ? 'across the direction of' : 'toward').' the inactive robot (mm/s)'
set key top left
set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5

plot $curve using 1:(mean(4) - sd(5)):(mean(4) + sd(5)) with filledcurves lt 1 fs transparent \
        solid 0.16 noborder title sprintf('Model, ±1 s.d. of %g s trials', duration), \
    $curve using 1:(mean(4)) with lines lw 2 lt 1 \
        title published ? 'Published mean' : 'Model, mean', \
    $paper using ($1 * 1.025):(mean(4)):(sd(5)) with yerrorbars lt 7 lw 1 ps 0.6 \
        title 'Model as published, ±1 s.d. (shifted right)', \
    $paper using 1:(1e3 * column(2 + across)):(sd(7)) with yerrorbars lt 2 pt 7 ps 0.7 \
        title 'Measured by Savoie et al., ±1 s.d.', \
    for [i = 1:reverses] $curve every ::0::0 using (reversal):(0) pt 13 ps 1.1 lc 'black' \
        title sprintf('Reversal at %.3g', reversal)

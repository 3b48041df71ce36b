# The data with the fit and its confidence band, above the residuals. Speeds are drawn in mm/s.
mm(name) = 1e3 * column(name)
stats $curve using "mass_ratio" name "ratio" nooutput
set logscale x
set xrange [ratio_min:ratio_max]
if (ratio_min >= 0.01 && ratio_max <= 100) {
    set xtics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)
}
set xzeroaxis lc rgb 'gray50' lt 1 lw 0.5
set multiplot

set margins at screen 0.135, at screen 0.97, at screen 0.38, at screen 0.88
set key at screen 0.52, 0.985 top center vertical maxrows 2 width -3
set ylabel 'Drift toward the inactive robot (mm/s)'
set format x ''
reverses = reversal > ratio_min && reversal < ratio_max
plot for [i = 1:fitted] $curve using "mass_ratio":(mm("low")):(mm("high")) with filledcurves \
        lt 1 fs transparent solid 0.2 noborder title '95% confidence band', \
    $curve using "mass_ratio":(mm("mean_par")) with lines lt 1 lw 2 \
        title sprintf('%s, χ² = %.3g for %.0f d.o.f.', fitted ? 'Fit' : 'Model', chi2, freedom), \
    $points using "mass_ratio":(mm("mean_par")):(mm("mean_par_error")) with yerrorbars \
        lt 2 pt 7 ps 0.7 title 'Data ± 1 s.e. (rule: '.rule.')', \
    for [i = 1:reverses] $curve every ::1::1 using (reversal):(0) with points pt 13 ps 1.1 \
        lc 'black' title sprintf('Reversal at %.3g', reversal) \
            .(fitted ? sprintf(' ± %.2g', error) : '')

set margins at screen 0.135, at screen 0.97, at screen 0.12, at screen 0.32
set key at graph 1, 1.02 bottom right horizontal samplen 1
set xlabel 'Mass ratio, robot / ring'
set ylabel 'Model − data (s.e.)'
set format x '%h'
set yrange [-1.4 * tic:1.4 * tic]
set ytics tic
array kind[3] = ['mean_par', 'sd_par', 'sd_perp']
array label[3] = [kinds > 1 ? 'mean' : '', 's.d. along', 's.d. across']
plot for [i = 1:kinds] $points using "mass_ratio":(column('residual_'.kind[i])) with points \
    lt i + 1 pt (i == 1 ? 7 : 4 * i + 1) ps 0.8 title label[i]

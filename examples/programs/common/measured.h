/* The drift measured by Savoie et al. for Fig. 6C (github.com/wsavoie/ArduinoSmarticle), by the
 * `start` rule at 10 Hz. */
#ifndef COMMON_MEASURED_H
#define COMMON_MEASURED_H

typedef struct {
    double ring_mass; /* kg */
    double mass_ratio;
    double trials;
    double duration;                             /* s */
    double mean_par, sd_par, mean_perp, sd_perp; /* m/s */
    double toward_fraction;
} measured_ring;

enum { MEASURED_RINGS = 7 };

/* In rising mass ratio. */
extern const measured_ring measured_rings[MEASURED_RINGS];

#endif

/* How times were rounded, and the exact steps behind them. */
#include "core/time_grid.h"

static bool is_whole(double units, double noise) {
    const double stray_digits = 1e-3; /* three more places of 0 are no accident */
    return units >= 0.5 && fabs(units - rint(units)) <= stray_digits + noise;
}

double sskin_last_digit(const double *values, size_t count, double noise) {
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (values[i] != 0 && scale < SSKIN_FINEST_SCALE &&
               !is_whole(fabs(values[i]) * scale, noise * scale))
            scale *= 10;
    return 1 / scale;
}

sskin_ratio sskin_plainest_ratio(double estimate, double slack) {
    const double unit = pow(10, floor(-log10(estimate)) - 1);
    const double rate = rint(1 / (estimate * unit)) * unit;
    if (unit >= 1 && fabs(1 / rate - estimate) <= slack)
        return (sskin_ratio){1, rate};

    const double most_frames = 1e7; /* no simpler than the estimate itself */
    sskin_ratio older = {0, 1}, newer = {1, 0};
    double rest = estimate;
    while (newer.frames < most_frames) {
        const double whole = floor(rest);
        const sskin_ratio next = {older.seconds + whole * newer.seconds,
                                  older.frames + whole * newer.frames};
        if (next.seconds > 0 && fabs(next.seconds / next.frames - estimate) <= slack)
            return next;
        if (rest == whole)
            break;

        older = newer;
        newer = next;
        rest = 1 / (rest - whole);
    }
    return (sskin_ratio){estimate, 1};
}

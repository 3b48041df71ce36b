#include "numeric/moments.h"

#include "core/error.h"

#include <sskin/columns.h>

#include <math.h>

double sskin_moments_mean(const sskin_moments *moments) {
    return moments->count > 0 ? moments->mean : (double)NAN;
}

double sskin_moments_sd(const sskin_moments *moments) {
    return moments->count > 1 ? sqrt(moments->squares / (moments->count - 1)) : (double)NAN;
}

double sskin_moments_error(const sskin_moments *moments) {
    return sskin_moments_sd(moments) / sqrt(moments->count);
}

sskin_status sskin_mean_add(sskin_mean *sum, const double *values, size_t count) {
    SSKIN_REQUIRE(sum);
    if (count > 0)
        SSKIN_REQUIRE(values);

    sskin_moments moments = {sum->count, sum->count > 0 ? sum->mean : 0, sum->squares};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            sskin_moments_add(&moments, values[i]);

    *sum = (sskin_mean){moments.count, sskin_moments_mean(&moments), sskin_moments_error(&moments),
                        moments.squares};
    return SSKIN_OK;
}

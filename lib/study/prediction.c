/* An analysis of variance with one random factor, the draw of the arena. */
#include "study/prediction.h"

#include "numeric/distributions.h"

#include <math.h>
#include <string.h>

void sskin_sample_add(sskin_sample *sample, uint64_t trial, double value) {
    const uint64_t draw = trial / SSKIN_TRIALS_PER_DRAW;
    if (sample->draws == 0 || draw != sample->latest_draw) {
        sample->within += sample->latest.squares;
        sample->latest = (sskin_moments){0};
        sample->latest_draw = draw;
        sample->draws++;
    }

    sskin_moments_add(&sample->latest, value);
    sskin_moments_add(&sample->all, value);
}

sskin_prediction sskin_predict(const sskin_sample *sample, bool uncertain) {
    const sskin_moments *all = &sample->all;
    const double mean = sskin_moments_mean(all), plain = sskin_moments_error(all);
    if (!uncertain)
        return (sskin_prediction){mean, sskin_moments_sd(all), all->count - 1, 0, plain, plain};
    if (sample->draws < 2)
        return (sskin_prediction){mean, sskin_moments_sd(all), 0, NAN, NAN, NAN};

    /* The variance of the draws' means, and what the trials' own scatter would make it. */
    const double within = sample->within + sample->latest.squares;
    const double freedom = sample->draws - 1, each = all->count / sample->draws;
    const double variance = within / (all->count - sample->draws);
    const double between = fmax(all->squares - within, 0) / freedom / each;
    const double scatter = each > 1 ? variance / each : 0;

    /* Their difference is noisy, and cutting it off at 0 would cover only 85% for 95%. So it is
     * bent away from 0 by its own standard error. */
    const double excess = between - scatter;
    const double calibration = (excess + hypot(excess, scatter * sqrt(2 / freedom))) / 2;
    const double simulation = between / sample->draws;
    return (sskin_prediction){mean,
                              sqrt(variance),
                              freedom,
                              sqrt(calibration),
                              sqrt(simulation),
                              sqrt(calibration + simulation)};
}

double sskin_wide(const sskin_prediction *prediction, double error) {
    return error * sskin_student_widening(prediction->freedom);
}

double sskin_stated(const sskin_prediction *prediction, double error) {
    return prediction->calibration > 0 ? sskin_wide(prediction, error) : error;
}

const char *sskin_advice(double share) {
    return share > 0.5 ? "record takes or drifts with this ring, and calibrate again"
                       : "raise trials";
}

void sskin_say(sskin_columns *table, const sskin_arena *arena, const char *format, ...) {
    char text[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(text, sizeof text, format, arguments);
    va_end(arguments);

    const double ratio = sskin_arena_misfit(arena);
    if (ratio > 0)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "; the data rejected the calibration, which is off by up to %.0f%%, so its errors "
                 "were grown to cover that",
                 100 * (fmax(ratio, 1 / ratio) - 1));
    sskin_columns_put_text(table, "text", text);
}

/* A driven take's forecasts as statistics: how each robot's pose changed in single moves. They cost
 * a small part of a trial, and since each starts from a real pose they feel the geometry. */
#include "study/calibrate/problem.h"

#include "numeric/moments.h"

#include <math.h>

enum { COORDINATES = 3, HEADING = 2 };

static const char *const real_names[COORDINATES] = {"real_x", "real_y", "real_heading"};
static const char *const forecast_names[COORDINATES] = {"forecast_x", "forecast_y",
                                                        "forecast_heading"};

sskin_status sskin_problem_add_forecasts(sskin_problem *problem, sskin_source *source,
                                         const sskin_take *take, size_t takes) {
    const size_t robots = (size_t)sskin_arena_values(source->arena)[ARENA_ROBOTS];
    const size_t most = MAX_CHANGES / (COORDINATES * robots * takes);
    if (most == 0)
        return SSKIN_OK;

    const sskin_status status =
        sskin_forecaster_new(source->arena, take, 1, most, &source->forecaster);
    if (status != SSKIN_NO_SOLUTION)
        return status;
    return sskin_columns_warn(problem->notes, "take %zu gives no forecasts: %s", problem->takes,
                              sskin_last_error());
}

/* Where the robots do not fit in the real poses, the forecast is that nothing moves. */
static sskin_status write_gaps(const sskin_problem *problem, const sskin_source *source,
                               const double *values, double *gaps, size_t *count) {
    SSKIN_OWNED(sskin_arena) arena = NULL;
    SSKIN_OWNED(sskin_columns) changes = NULL;
    SSKIN_TRY(sskin_problem_imitate(problem, source, values, &arena));
    SSKIN_TRY(sskin_forecaster_run(source->forecaster, arena, problem->threads, &changes));

    const size_t rows = sskin_columns_rows(changes);
    for (size_t c = 0; c < COORDINATES; c++) {
        const double *real = sskin_columns_numbers(changes, real_names[c]);
        const double *forecast = sskin_columns_numbers(changes, forecast_names[c]);
        for (size_t row = 0; row < rows; row++)
            gaps[*count + row * COORDINATES + c] =
                (isnan(forecast[row]) ? 0 : forecast[row]) - real[row];
    }

    *count += rows * COORDINATES;
    return SSKIN_OK;
}

sskin_status sskin_problem_forecast(const sskin_problem *problem, const double *values,
                                    double *gaps, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < problem->takes; i++)
        if (problem->source[i].forecaster != NULL)
            SSKIN_TRY(write_gaps(problem, &problem->source[i], values, gaps, count));
    return SSKIN_OK;
}

/* The first guess shows how many changes are forecast. */
sskin_status sskin_problem_count_forecasts(sskin_problem *problem) {
    double values[MAX_AXES], unused[MAX_CHANGES];
    for (size_t a = 0; a < problem->settings.axes; a++)
        values[a] = problem->settings.axis[a].start;

    size_t changes = 0;
    SSKIN_TRY(sskin_problem_forecast(problem, values, unused, &changes));
    for (size_t i = 0; i < changes; i++) {
        problem_add_block(problem, PART_FORECASTS, INFINITY);
        problem_add(problem, NULL, (sskin_statistic){0}, true);
    }
    return SSKIN_OK;
}

/* A change's error is the r.m.s. gap of its kind. Those of one forecast go together, so between
 * them they count as one observation. */
void sskin_problem_weigh_forecasts(sskin_problem *problem) {
    const sskin_evidence *evidence = &problem->evidence;
    sskin_moments squares[2] = {0}; /* of positions, and of headings */
    for (size_t r = 0; r < evidence->runs; r++)
        for (size_t k = problem->labels; k < evidence->statistics; k++)
            sskin_moments_add(&squares[(k - problem->labels) % COORDINATES == HEADING],
                              pow(evidence->gaps[r * evidence->statistics + k], 2));

    const double together = COORDINATES * sskin_arena_values(problem->arena)[ARENA_ROBOTS];
    for (size_t k = problem->labels; k < evidence->statistics; k++)
        problem->statistic[k].own_error =
            sqrt(together * squares[(k - problem->labels) % COORDINATES == HEADING].mean);
}

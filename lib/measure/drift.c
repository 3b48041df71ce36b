/* A trial's drift, and its standard error by blocks. */
#include "measure/list.h"

/* A glitch of up to this long (s) is bridged. The direction of a robot changes little meanwhile. */
static const double LONGEST_BRIDGE = 2;

/* An unknown flag makes the drift leave out the step that it starts. */
static void leave_out_splits(const sskin_trial *trial, size_t robots, double *inactive) {
    for (size_t i = 0; i < trial->jump_count; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        if (!jump->splits)
            continue;

        const size_t row = trial->kept_row[sskin_trial_step_of(trial, jump->from)];
        const sskin_body *body = &trial->bodies[jump->body];
        if (body == trial->ring || (body->inactive != NULL && body->inactive[row] == 1))
            inactive[row * robots] = NAN;
    }
}

/* Copies a body's track into every `width`th pair of `xy`. Across a brief glitch the body's net
 * step is known, and it is spread evenly. To leave it out would add the ring's jitter to the sums:
 * half a second of it is a third of the authors' drift in two minutes. */
static void copy_bridged(const sskin_trial *trial, const sskin_body *body, size_t width,
                         double *xy) {
    const double *time = trial->time;
    for (size_t row = 0; row < trial->rows; row++) {
        xy[2 * row * width] = body->xy[2 * row];
        xy[2 * row * width + 1] = body->xy[2 * row + 1];
    }

    const size_t index = (size_t)(body - trial->bodies);
    for (const sskin_jump *jump = sskin_trial_jumps_from(trial, index),
                          *end = sskin_trial_jumps_from(trial, index + 1);
         jump < end; jump++) {
        const double span = time[jump->back] - time[jump->from];
        if (jump->back == 0 || span > LONGEST_BRIDGE)
            continue;

        const double *first = body->xy + 2 * jump->from, *last = body->xy + 2 * jump->back;
        for (size_t row = jump->from + 1; row < jump->back; row++) {
            const double share = (time[row] - time[jump->from]) / span;
            xy[2 * row * width] = first[0] + share * (last[0] - first[0]);
            xy[2 * row * width + 1] = first[1] + share * (last[1] - first[1]);
        }
    }
}

/* Only the robots that are ever anything but active take part. `path` is NULL, or has room for the
 * running sums at each kept row. */
static sskin_status sum_steps(const sskin_trial *trial, sskin_drift_rule rule, double *path,
                              double velocity[2], double *duration) {
    const sskin_body *robots = trial->bodies;
    if (trial->ring == NULL)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "there is no ring");

    size_t count = 0;
    for (size_t i = 0; i < trial->robots; i++)
        count += sskin_trial_is_ever_flagged(trial, &robots[i]);
    if (count == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no robot is flagged inactive; name one with "
                                             "--inactive, or inactive=NAME");

    const size_t rows = trial->rows;
    SSKIN_TEMPORARY(double, ring, (2 + 3 * count) * rows);
    double *xy = ring + 2 * rows, *inactive = xy + 2 * count * rows;

    copy_bridged(trial, trial->ring, 1, ring);
    for (size_t i = 0, place = 0; i < trial->robots; i++) {
        if (!sskin_trial_is_ever_flagged(trial, &robots[i]))
            continue;

        copy_bridged(trial, &robots[i], count, xy + 2 * place);
        for (size_t row = 0; row < rows; row++)
            inactive[row * count + place] = robots[i].inactive[row];
        place++;
    }

    leave_out_splits(trial, count, inactive);
    return sskin_drift(ring, xy, inactive, trial->time, trial->rows, count, rule, trial->stride,
                       path, velocity, duration);
}

sskin_status sskin_trial_drift(const sskin_trial *trial, sskin_drift_rule rule, double velocity[2],
                               double *duration) {
    SSKIN_REQUIRE(trial);
    SSKIN_REQUIRE(velocity);
    return sum_steps(trial, rule, NULL, velocity, duration);
}

static sskin_drift_rule rule_of(const sskin_trial *trial) {
    return (sskin_drift_rule)trial->value[TRIAL_RULE];
}

/* A step that the drift used adds to the sums, unless the ring stood still in it. */
static bool is_used(const sskin_trial *trial, const double *path, size_t step) {
    const double *sums = path + 2 * step;
    if (sums[2] != sums[0] || sums[3] != sums[1])
        return true;

    const size_t from = trial->kept_row[step], to = trial->kept_row[step + 1];
    const double *xy = trial->ring->xy;
    return xy[2 * from] == xy[2 * to] && xy[2 * from + 1] == xy[2 * to + 1] &&
           sskin_trial_frame(trial, to) - sskin_trial_frame(trial, from) == trial->stride;
}

/* The blocks are equal runs of the steps that were used. Where the drift is undefined, its own
 * measure says why. */
sskin_status sskin_measure_drift_error(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->for_drift;
    SSKIN_TEMPORARY(double, path, 2 * trial->kept);
    double duration = 0;
    const sskin_status status = sum_steps(trial, rule_of(trial), path, NULL, &duration);
    if (status != SSKIN_OK)
        return status == SSKIN_NO_SOLUTION ? SSKIN_OK : status;

    uint64_t used = 0, rank = 0;
    for (size_t step = 0; step + 1 < trial->kept; step++)
        used += is_used(trial, path, step);
    if (used < SSKIN_BLOCKS)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "the drift has too few steps for an error");

    double sums[SSKIN_BLOCKS][2] = {{0}}, steps[SSKIN_BLOCKS] = {0};
    for (size_t step = 0, block = 0; step + 1 < trial->kept; step++) {
        if (!is_used(trial, path, step))
            continue;
        block += rank++ * SSKIN_BLOCKS >= (block + 1) * used;

        steps[block]++;
        for (size_t axis = 0; axis < 2; axis++)
            sums[block][axis] += path[2 * step + 2 + axis] - path[2 * step + axis];
    }

    const double factor = sskin_error_per_scatter(trial, SSKIN_BLOCKS) * (double)used / duration;
    for (size_t axis = 0; axis < 2; axis++) {
        sskin_moments blocks = {0};
        for (size_t block = 0; block < SSKIN_BLOCKS; block++)
            sskin_moments_add(&blocks, sums[block][axis] / steps[block]);
        sskin_record(found, axis == 0 ? "v_par_error" : "v_perp_error",
                     factor * sskin_moments_sd(&blocks));
    }
    return SSKIN_OK;
}

sskin_status sskin_measure_drift(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->for_drift;
    if (trial->ring == NULL)
        return SSKIN_OK;

    SSKIN_TEMPORARY(double, path, 2 * trial->kept);
    double velocity[2], duration = 0;
    const sskin_status status = sum_steps(trial, rule_of(trial), path, velocity, &duration);
    if (status == SSKIN_NO_SOLUTION)
        return SSKIN_FAIL(status, "the drift is undefined: %s", sskin_last_error());
    SSKIN_TRY(status);

    sskin_record(found, "duration", duration);
    sskin_record(found, "s_par", path[2 * trial->kept - 2]);
    sskin_record(found, "s_perp", path[2 * trial->kept - 1]);
    sskin_record(found, "v_par", velocity[0]);
    sskin_record(found, "v_perp", velocity[1]);

    /* Less than a millionth is the rounding of the times. */
    const double recorded = trial->time[trial->rows - 1] - trial->time[0];
    if (recorded - duration > 1e-6 * recorded)
        sskin_columns_warn(found, "the drift leaves out %.6g of %.6g s", recorded - duration,
                           recorded);
    return SSKIN_OK;
}

sskin_status sskin_measure_start_drift(const sskin_subject *of, sskin_columns *found) {
    double velocity[2];
    SSKIN_TRY(sum_steps(of->for_drift, SSKIN_RULE_START, NULL, velocity, NULL));
    sskin_record(found, "v_par_start", velocity[0]);
    sskin_record(found, "v_perp_start", velocity[1]);
    return SSKIN_OK;
}

sskin_status sskin_table_drift(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {
        {"rule"}, {"time", "s"}, {"s_par", "m"}, {"s_perp", "m"}, {0}};

    SSKIN_TEMPORARY(double, path, 2 * trial->kept);
    SSKIN_TRY(sum_steps(trial, rule_of(trial), path, NULL, NULL));

    sskin_columns_declare(table, heads);
    for (size_t i = 0; i < trial->kept; i++)
        SSKIN_ADD_ROW(table, trial->time[trial->kept_row[i]], path[2 * i], path[2 * i + 1]);
    sskin_columns_fill_text(table, "rule", sskin_trial_rule(trial));
    return SSKIN_OK;
}

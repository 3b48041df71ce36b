/* How robots that are driven in step organise (Chvykov et al., Science 371, 2021): their rattling,
 * their order parameter, and their poses once a period. */
#include "measure/list.h"

#include <gsl/gsl_statistics_double.h>

/* Frames are thinned to about the authors' step (s). Closer ones add only work, and a tracker's
 * noise. A window starts at every tenth of those that are left. */
static const double USUAL_STEP = 0.1;
enum { WINDOW_STRIDE = 10, POSE = 3 };

/* Every robot's x, y and heading in each kept row, and then their times. `q` has room for a
 * heading in each row after those. */
static sskin_status gather(const sskin_trial *trial, double *q) {
    const size_t width = POSE * trial->robots;
    double *time = q + width * trial->kept, *heading = time + trial->kept;

    for (size_t robot = 0; robot < trial->robots; robot++) {
        const sskin_body *body = &trial->bodies[robot];
        SSKIN_TRY(sskin_unwrap(body->heading, trial->rows, heading));

        for (size_t i = 0; i < trial->kept; i++) {
            const size_t row = trial->kept_row[i];
            double *pose = q + i * width + POSE * robot;
            pose[0] = body->xy[2 * row] / trial->value[TRIAL_RATTLING_LENGTH];
            pose[1] = body->xy[2 * row + 1] / trial->value[TRIAL_RATTLING_LENGTH];
            pose[2] = heading[row];
            time[i] = trial->time[row];
        }
    }
    return SSKIN_OK;
}

/* The windows in which a robot jumps for good. */
static void leave_out_breaks(const sskin_trial *trial, size_t samples, size_t windows,
                             double *rattling) {
    const sskin_jump *end = sskin_trial_jumps_from(trial, trial->robots);
    for (const sskin_jump *jump = trial->jumps; jump < end; jump++) {
        if (!jump->splits && !sskin_trial_stays_turned(trial, jump))
            continue;

        const size_t step = sskin_trial_step_of(trial, jump->from);
        for (size_t i = step / WINDOW_STRIDE + 1;
             i-- > 0 && i * WINDOW_STRIDE + samples > step + 1;)
            if (i < windows)
                rattling[i] = NAN;
    }
}

/* `trial` is thinned. Each window's time is that of its middle. */
static sskin_status fill_windows(const sskin_trial *trial, sskin_columns *table) {
    const size_t width = POSE * trial->robots;
    const double step = trial->step * (double)trial->stride;
    const double samples = round(trial->value[TRIAL_RATTLING_WINDOW] / step);
    if (width == 0 || width > SSKIN_RATTLING_COORDINATES || !sskin_trial_all_turn(trial))
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "rattling needs 1 to %d robots, each with a heading",
                          SSKIN_RATTLING_COORDINATES / POSE);
    if (samples <= (double)width || samples > (double)trial->kept)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "rattling_window must be longer than %.3g s, three steps for each robot, "
                          "and no longer than the take",
                          (double)width * step);

    const size_t windows = (trial->kept - (size_t)samples) / WINDOW_STRIDE + 1;
    double *middle = sskin_columns_fill(table, "time", "s", windows);
    double *rattling = sskin_columns_fill(table, "rattling", "", windows);
    SSKIN_TRY(sskin_columns_status(table));
    for (size_t i = 0; i < windows; i++)
        middle[i] = trial->time[trial->kept_row[i * WINDOW_STRIDE]] + (samples - 1) * step / 2;

    SSKIN_TEMPORARY(double, q, (width + 1) * trial->kept + trial->rows);
    SSKIN_TRY(gather(trial, q));
    SSKIN_TRY(sskin_rattling(q, q + width * trial->kept, trial->kept, width, step, (size_t)samples,
                             WINDOW_STRIDE, rattling));
    leave_out_breaks(trial, (size_t)samples, windows, rattling);
    return SSKIN_OK;
}

sskin_status sskin_table_rattling(const sskin_trial *trial, sskin_columns *table) {
    const double stride = fmin(round(USUAL_STEP / trial->step), (double)trial->rows);
    sskin_trial thinned = *trial;
    SSKIN_TRY(sskin_trial_keep_rows(&thinned, (size_t)fmax(stride, (double)trial->stride)));

    const sskin_status status = fill_windows(&thinned, table);
    free(thinned.kept_row);
    return status;
}

/* Many takes are too short or have no headings, so only the table says why it is undefined. */
sskin_status sskin_measure_rattling(const sskin_subject *of, sskin_columns *found) {
    SSKIN_OWNED(sskin_columns) table = sskin_columns_start(NULL);
    const sskin_status status = sskin_table_rattling(of->trial, table);
    if (status != SSKIN_OK)
        return status == SSKIN_NO_SOLUTION ? SSKIN_OK : status;

    double *values = sskin_columns_fill(table, "rattling", "", 0);
    const size_t count = sskin_keep_defined(values, sskin_columns_rows(table));
    if (count > 0)
        sskin_record(found, "rattling", gsl_stats_median(values, 1, count));
    return SSKIN_OK;
}

/* A row for each robot: its pose, the robots' centroid in its own frame, and |mean exp(i heading)|.
 * The last three do not change if all the robots are moved or turned together. */
static void add_order(const sskin_trial *trial, size_t row, double share, double time,
                      sskin_columns *table) {
    double pose[5], centroid[2] = {0, 0}, direction[2] = {0, 0};
    const double robots = (double)trial->robots;
    for (size_t i = 0; i < trial->robots; i++) {
        sskin_stance_at(&trial->bodies[i], row, share, pose);
        centroid[0] += pose[0] / robots;
        centroid[1] += pose[1] / robots;
        direction[0] += cos(pose[2]) / robots;
        direction[1] += sin(pose[2]) / robots;
    }

    for (size_t i = 0; i < trial->robots; i++) {
        sskin_stance_at(&trial->bodies[i], row, share, pose);
        const double x = centroid[0] - pose[0], y = centroid[1] - pose[1];
        sskin_columns_put_text(table, "body", trial->bodies[i].name);
        SSKIN_ADD_ROW(table, time, pose[0], pose[1], pose[2], x * cos(pose[2]) + y * sin(pose[2]),
                      y * cos(pose[2]) - x * sin(pose[2]), hypot(direction[0], direction[1]));
    }
}

static const sskin_column_head order_heads[] = {{"body"},        {"time", "s"},      {"x", "m"},
                                                {"y", "m"},      {"heading", "rad"}, {"along", "m"},
                                                {"across", "m"}, {"alignment", ""},  {0}};

sskin_status sskin_table_order(const sskin_trial *trial, sskin_columns *table) {
    sskin_columns_declare(table, order_heads);
    for (size_t i = 0; i < trial->kept; i++)
        add_order(trial, trial->kept_row[i], 0, trial->time[trial->kept_row[i]], table);
    return SSKIN_OK;
}

/* Poses are interpolated between neighbouring frames. A time that the frames skip has no rows. */
sskin_status sskin_table_strobe(const sskin_trial *trial, sskin_columns *table) {
    const double *time = trial->time, period = trial->value[TRIAL_PERIOD];
    const double origin = trial->value[TRIAL_STROBE_TIME];
    if (period == 0 || period < trial->step)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "set period to that of the drive, of a frame or more");

    sskin_columns_declare(table, order_heads);
    for (size_t row = 0; row < trial->rows; row++) {
        /* A flash that rounding puts just beside a frame is at that frame. */
        const double slack = 1e-6 * trial->step;
        const double flash = origin + period * ceil((time[row] - slack - origin) / period);
        if (flash < time[row] + slack)
            add_order(trial, row, 0, flash, table);
        else if (row + 1 < trial->rows && flash < time[row + 1] - slack &&
                 sskin_clock_frames(trial->clock, row, row + 1) == 1)
            add_order(trial, row, (flash - time[row]) / (time[row + 1] - time[row]), flash, table);
    }
    return SSKIN_OK;
}

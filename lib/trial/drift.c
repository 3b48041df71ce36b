/* A trial's drift, and its standard error by blocks. */
#include "trial/tables.h"

/* Blocks of a 120 s trial then last 7.5 s, well past the ring's jitter, and the error is itself
 * known to a fifth. */
enum { BLOCKS = 16 };

/* The arrays that sskin_drift takes, for the robots that are ever anything but active. */
typedef struct {
    size_t robots;
    double *xy, *inactive;
} references;

static bool is_ever_flagged(const sskin_trial *trial, const sskin_body *robot) {
    for (size_t row = 0; robot->inactive != NULL && row < trial->rows; row++)
        if (robot->inactive[row] != 0)
            return true;
    return false;
}

/* An unknown flag makes the drift leave out the step that it starts. */
static void leave_out_splits(const sskin_trial *trial, references *toward) {
    for (size_t i = 0; i < trial->jump_count; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        if (!jump->splits)
            continue;

        const size_t row = trial->kept_row[sskin_trial_step_of(trial, jump->from)];
        const sskin_body *body = &trial->take->bodies[jump->body];
        if (body == trial->ring || (body->inactive != NULL && body->inactive[row] == 1))
            toward->inactive[row * toward->robots] = NAN;
    }
}

/* The caller frees `toward->xy`, which holds the flags too. */
static sskin_status gather(const sskin_trial *trial, references *toward) {
    const sskin_body *robots = trial->take->bodies;
    if (trial->ring == NULL)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "there is no ring");

    size_t count = 0;
    for (size_t i = 0; i < trial->robots; i++)
        count += is_ever_flagged(trial, &robots[i]);
    if (count == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no robot is flagged inactive; name one with "
                                             "--inactive, or inactive=NAME");

    double *xy = malloc(3 * trial->rows * count * sizeof *xy);
    if (xy == NULL)
        return SSKIN_OUT_OF_MEMORY();
    *toward = (references){count, xy, xy + 2 * trial->rows * count};

    for (size_t i = 0, place = 0; i < trial->robots; i++) {
        if (!is_ever_flagged(trial, &robots[i]))
            continue;
        for (size_t row = 0; row < trial->rows; row++) {
            const size_t cell = row * count + place;
            xy[2 * cell] = robots[i].xy[2 * row];
            xy[2 * cell + 1] = robots[i].xy[2 * row + 1];
            toward->inactive[cell] = robots[i].inactive[row];
        }
        place++;
    }

    leave_out_splits(trial, toward);
    return SSKIN_OK;
}

/* `path` is NULL, or has room for the running sums at each kept row. */
static sskin_status sum_steps(const sskin_trial *trial, sskin_drift_rule rule, double *path,
                              double velocity[2], double *duration) {
    references toward = {0};
    SSKIN_TRY(gather(trial, &toward));

    const sskin_status status =
        sskin_drift(trial->ring->xy, toward.xy, toward.inactive, trial->time, trial->rows,
                    toward.robots, rule, trial->stride, path, velocity, duration);
    free(toward.xy);
    return status;
}

sskin_status sskin_trial_drift(const sskin_trial *trial, sskin_drift_rule rule, double velocity[2],
                               double *duration) {
    SSKIN_REQUIRE(trial);
    SSKIN_REQUIRE(velocity);
    return sum_steps(trial, rule, NULL, velocity, duration);
}

/* The caller frees `*path`, also after a failure. */
static sskin_status trace(const sskin_trial *trial, sskin_drift_measure *drift, double **path) {
    *path = malloc(2 * trial->kept * sizeof **path);
    if (*path == NULL)
        return SSKIN_OUT_OF_MEMORY();

    const sskin_drift_rule rule = (sskin_drift_rule)trial->value[TRIAL_RULE];
    return sum_steps(trial, rule, *path, drift->velocity, &drift->duration);
}

sskin_status sskin_trial_measure_drift(const sskin_trial *trial, sskin_drift_measure *drift) {
    double *path = NULL;
    const sskin_status status = trace(trial, drift, &path);

    for (size_t axis = 0; axis < 2 && status == SSKIN_OK; axis++)
        drift->sums[axis] = path[2 * (trial->kept - 1) + axis];
    free(path);
    return status;
}

sskin_status sskin_table_drift(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"rule"}, {"time", "s"}, {"s_par", "m"}, {"s_perp", "m"}, {0}};

    sskin_sheet sheet = sskin_sheet_open(heads, trial->kept);
    sskin_drift_measure drift;
    double *path = NULL;
    if (sheet.status == SSKIN_OK)
        sheet.status = trace(trial, &drift, &path);

    for (size_t i = 0; i < trial->kept && sheet.status == SSKIN_OK; i++) {
        sskin_sheet_text(&sheet, "rule", sskin_trial_rule(trial));
        SSKIN_SHEET_ROW(&sheet, trial->time[trial->kept_row[i]], path[2 * i], path[2 * i + 1]);
    }

    free(path);
    return sskin_sheet_close(&sheet, table);
}

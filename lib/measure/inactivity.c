/* How the robots share their inactive time, and the patterns in which they are inactive. */
#include "measure/list.h"

#include "core/sort.h"

static bool all_known(const sskin_trial *trial, size_t row) {
    for (size_t robot = 0; robot < trial->robots; robot++) {
        const double *own = trial->bodies[robot].inactive;
        if (own != NULL && isnan(own[row]))
            return false;
    }
    return true;
}

static sskin_status measure_times(const sskin_trial *trial, double *seconds, double *known_time) {
    SSKIN_TRY(sskin_trial_need_flags(trial));
    SSKIN_TEMPORARY(double, flags, trial->rows * trial->robots);
    SSKIN_TRY(sskin_take_by_frame(trial->take, SSKIN_TAKE_INACTIVE, NULL, trial->robots, flags));
    SSKIN_TRY(sskin_inactive_time(flags, trial->time, trial->rows, trial->robots, seconds));

    /* The time in which all flags are known is that of a robot that is inactive just then. */
    for (size_t row = 0; row < trial->rows; row++)
        flags[row] = all_known(trial, row) ? 1 : (double)NAN;
    return sskin_inactive_time(flags, trial->time, trial->rows, 1, known_time);
}

typedef struct {
    double seconds;
    const char *name;
} inactive_robot;

sskin_status sskin_table_lorenz(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {
        {"body"},           {"inactive_time", "s"}, {"robot_share", ""},
        {"time_share", ""}, {"known_time", "s"},    {0}};
    const size_t robots = trial->robots;
    SSKIN_TEMPORARY(double, seconds, 2 * robots + 1);
    SSKIN_TEMPORARY(inactive_robot, order, robots);

    double *share = seconds + robots, known_time = 0;
    SSKIN_TRY(measure_times(trial, seconds, &known_time));
    SSKIN_TRY(sskin_lorenz(seconds, robots, share));

    for (size_t robot = 0; robot < robots; robot++)
        order[robot] = (inactive_robot){seconds[robot], trial->bodies[robot].name};
    SSKIN_TRY(sskin_sort(order, robots, sizeof *order, sskin_double_before, NULL));

    sskin_columns_declare(table, heads);
    for (size_t k = 0; k < robots; k++) {
        sskin_columns_put_text(table, "body", order[k].name);
        SSKIN_ADD_ROW(table, order[k].seconds, (double)(k + 1) / (double)robots, share[k + 1],
                      known_time);
    }
    return SSKIN_OK;
}

sskin_status sskin_measure_inactivity(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    if (sskin_trial_need_flags(trial) != SSKIN_OK)
        return SSKIN_OK;

    SSKIN_TEMPORARY(double, seconds, trial->robots);
    double known_time = NAN, gini = NAN;
    const sskin_status status = measure_times(trial, seconds, &known_time);
    if (status == SSKIN_NO_SOLUTION)
        return SSKIN_FAIL(status, "the inactive time is undefined: %s", sskin_last_error());
    SSKIN_TRY(status);
    if (trial->robots > 1)
        SSKIN_TRY(sskin_gini(seconds, trial->robots, &gini));
    sskin_record(found, "known_time", known_time);
    sskin_record(found, "gini", gini);

    double frames = (double)sskin_trial_frames(trial), unknown = frames;
    for (size_t row = 0; row < trial->rows; row++)
        unknown -= all_known(trial, row);
    if (unknown > 0)
        sskin_columns_warn(
            found,
            "a flag is unknown in %.0f of %.0f frames; the inactive times cover %.6g of %.6g s",
            unknown, frames, known_time, frames * trial->step);
    return SSKIN_OK;
}

sskin_status sskin_find_patterns(const sskin_trial *trial, sskin_named_patterns *found) {
    found->trial = trial;
    size_t size = sizeof "none";
    for (size_t robot = 0; robot < trial->robots; robot++)
        size += strlen(trial->bodies[robot].name) + strlen(" + ");
    SSKIN_ALLOCATE(found->name, size);

    SSKIN_TRY(sskin_trial_need_flags(trial));
    SSKIN_TEMPORARY(double, flags, trial->rows * trial->robots);
    SSKIN_TRY(sskin_take_by_frame(trial->take, SSKIN_TAKE_INACTIVE, NULL, trial->robots, flags));
    return sskin_patterns_new(flags, trial->time, trial->rows, trial->robots, &found->patterns);
}

void sskin_release_patterns(sskin_named_patterns *found) {
    sskin_patterns_free(found->patterns);
    free(found->name);
}

const char *sskin_pattern_name(sskin_named_patterns *found, size_t pattern, const char *joint) {
    const size_t robots = found->trial->robots;
    const double *flags = sskin_patterns_inactive(found->patterns) + pattern * robots;
    char *end = found->name;

    for (size_t robot = 0; robot < robots; robot++) {
        if (flags[robot] != 1)
            continue;
        if (end > found->name)
            end = stpcpy(end, joint);
        end = stpcpy(end, found->trial->bodies[robot].name);
    }
    return end > found->name ? found->name : "none";
}

sskin_status sskin_table_patterns(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {{"inactive"}, {"frames", ""}, {0}};

    SSKIN_RELEASED_BY(sskin_release_patterns) sskin_named_patterns found = {0};
    SSKIN_TRY(sskin_find_patterns(trial, &found));
    sskin_columns_declare(table, heads);
    for (size_t i = 0; i < sskin_patterns_count(found.patterns); i++) {
        sskin_columns_put_text(table, "inactive", sskin_pattern_name(&found, i, "+"));
        SSKIN_ADD_ROW(table, (double)sskin_patterns_frames(found.patterns)[i]);
    }
    return SSKIN_OK;
}

sskin_status sskin_table_switches(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {{"from"}, {"to"}, {"count", ""}, {0}};

    SSKIN_RELEASED_BY(sskin_release_patterns) sskin_named_patterns found = {0};
    SSKIN_TRY(sskin_find_patterns(trial, &found));
    sskin_columns_declare(table, heads);
    for (size_t i = 0; i < sskin_patterns_edge_count(found.patterns); i++) {
        const size_t *edge = sskin_patterns_edges(found.patterns) + 3 * i;
        sskin_columns_put_text(table, "from", sskin_pattern_name(&found, edge[0], "+"));
        sskin_columns_put_text(table, "to", sskin_pattern_name(&found, edge[1], "+"));
        SSKIN_ADD_ROW(table, (double)edge[2]);
    }
    return SSKIN_OK;
}

/* From a take to a trial: the parts that its bodies play, its frames, its checks. */
#include "trial/trial.h"

typedef enum { ROLE_ROBOT, ROLE_INACTIVE, ROLE_IGNORED, ROLE_RING } role;

static sskin_status assign_roles(const sskin_analyzer *analyzer, const sskin_take *take,
                                 role *roles) {
    size_t body = 0;

    for (size_t i = 0; i < analyzer->ignored.count; i++) {
        SSKIN_TRY(sskin_take_find(take, analyzer->ignored.names[i], &body));
        roles[body] = ROLE_IGNORED;
    }

    if (analyzer->ring.count > 0) {
        if (sskin_take_find(take, analyzer->ring.names[0], &body) != SSKIN_OK)
            return SSKIN_FAIL(SSKIN_UNKNOWN_NAME,
                              "%s. Name the ring, or say that there is none (--no-ring, or "
                              "ring=None)",
                              sskin_last_error());
        roles[body] = ROLE_RING;
    }

    for (size_t i = 0; i < analyzer->inactive.count; i++) {
        const char *name = analyzer->inactive.names[i];
        SSKIN_TRY(sskin_take_find(take, name, &body));
        if (roles[body] == ROLE_RING || roles[body] == ROLE_IGNORED)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "inactive names '%.80s', which is the ring or is ignored", name);
        roles[body] = ROLE_INACTIVE;
    }
    return SSKIN_OK;
}

/* A robot that was named is inactive whenever anything is seen, so that a blank row is the same
 * as an absent one. */
static void name_flags(const sskin_take *take, const role *roles, double *flags) {
    for (size_t row = 0; row < sskin_take_frame_count(take); row++) {
        flags[row] = NAN;
        for (size_t i = 0; i < sskin_take_body_count(take) && isnan(flags[row]); i++)
            if (roles[i] != ROLE_IGNORED && sskin_is_seen(&sskin_take_bodies(take)[i], row))
                flags[row] = 1;
    }
}

static sskin_status cast_bodies(sskin_trial *trial, const sskin_analyzer *analyzer,
                                const sskin_take *take) {
    SSKIN_TEMPORARY(role, roles, sskin_take_body_count(take));
    SSKIN_TEMPORARY(double, named, sskin_take_frame_count(take)); /* in place of the take's flags */
    SSKIN_TRY(assign_roles(analyzer, take, roles));
    trial->flags_named = analyzer->inactive.count > 0;
    if (trial->flags_named)
        name_flags(take, roles, named);

    SSKIN_TRY(sskin_take_new(sskin_take_time(take), sskin_take_frame_count(take), &trial->take));
    const sskin_body *ring = NULL;
    for (size_t i = 0; i < sskin_take_body_count(take); i++) {
        const sskin_body *body = &sskin_take_bodies(take)[i];
        if (roles[i] == ROLE_RING)
            ring = body;
        if (roles[i] == ROLE_RING || roles[i] == ROLE_IGNORED)
            continue;

        const double *flags = body->inactive;
        if (trial->flags_named)
            flags = roles[i] == ROLE_INACTIVE ? named : NULL;
        SSKIN_TRY(sskin_take_add_body(trial->take, body->name, body->xy, body->heading, flags,
                                      body->joints));
        SSKIN_TRY(sskin_progress((double)i / (double)sskin_take_body_count(take)));
        trial->robots++;
    }

    if (ring != NULL)
        SSKIN_TRY(
            sskin_take_add_body(trial->take, ring->name, ring->xy, ring->heading, NULL, NULL));
    trial->bodies = sskin_take_bodies(trial->take);
    trial->body_count = sskin_take_body_count(trial->take);
    if (ring != NULL)
        trial->ring = &trial->bodies[trial->robots];
    if (trial->body_count == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "no body is left to analyze");
    return SSKIN_OK;
}

sskin_status sskin_trial_keep_rows(sskin_trial *trial, size_t stride) {
    trial->stride = stride;
    trial->kept = 0;
    SSKIN_ALLOCATE(trial->kept_row, trial->rows);

    for (size_t row = 0; row < trial->rows; row = sskin_clock_next_kept(trial->clock, row, stride))
        trial->kept_row[trial->kept++] = row;
    return SSKIN_OK;
}

static sskin_status number_frames(sskin_trial *trial) {
    const size_t last = sskin_take_frame_count(trial->take) - 1;
    trial->rows = last + 1;
    trial->time = sskin_take_time(trial->take);
    SSKIN_TRY(sskin_clock_read(trial->time, trial->rows, trial->clock));

    if (last > 0)
        trial->step = (trial->time[last] - trial->time[0]) / (double)sskin_trial_frame(trial, last);
    return sskin_trial_keep_rows(trial, (size_t)trial->value[TRIAL_STRIDE]);
}

static sskin_status build(sskin_trial *trial, const sskin_analyzer *analyzer,
                          const sskin_take *take) {
    const double *value = analyzer->value;
    if (value[TRIAL_MIN_LAG] >= value[TRIAL_MAX_LAG])
        return SSKIN_FAIL(SSKIN_INVALID, "min_lag is %g; it must be below max_lag, %g",
                          value[TRIAL_MIN_LAG], value[TRIAL_MAX_LAG]);
    for (size_t i = 0; i < TRIAL_PARAMETER_COUNT; i++)
        trial->value[i] = value[i];

    trial->notes = sskin_columns_start(NULL);
    SSKIN_TRY(cast_bodies(trial, analyzer, take));
    SSKIN_TRY(number_frames(trial));
    if (value[TRIAL_KEEP_JUMPS] == 0)
        sskin_trial_drop_frozen(trial);
    SSKIN_TRY(sskin_trial_find_jumps(trial));

    if (value[TRIAL_CHECKS] != 0)
        SSKIN_TRY(sskin_trial_check_recorded(trial));
    if (value[TRIAL_KEEP_JUMPS] == 0)
        SSKIN_TRY(sskin_trial_drop_glitches(trial));
    if (value[TRIAL_CHECKS] != 0)
        SSKIN_TRY(sskin_trial_check_identity(trial));

    sskin_trial_open_splits(trial);
    return sskin_columns_status(trial->notes);
}

sskin_status sskin_trial_new(const sskin_analyzer *analyzer, const sskin_take *take,
                             sskin_trial **trial) {
    SSKIN_REQUIRE(take);
    SSKIN_REQUIRE(trial);

    SSKIN_OWNED(sskin_analyzer) defaults = NULL;
    if (analyzer == NULL)
        SSKIN_TRY(sskin_analyzer_new(&defaults));

    SSKIN_NEW(sskin_trial, made);
    SSKIN_TRY(build(made, analyzer != NULL ? analyzer : defaults, take));
    return SSKIN_GIVE(made, trial);
}

void sskin_trial_free(sskin_trial *trial) {
    if (trial == NULL)
        return;

    sskin_take_free(trial->take);
    sskin_clock_release(trial->clock);
    sskin_columns_free(trial->notes);
    free(trial->kept_row);
    free(trial->jumps);
    free(trial->jumps_before);
    free(trial);
}

const sskin_take *sskin_trial_take(const sskin_trial *trial) {
    return trial != NULL ? trial->take : NULL;
}

/* A lab's takes as statistics: how far things move in five spans of time, and how far apart the
 * robots keep. None depends on which way a marker points. */
#include "study/calibrate/problem.h"

#include "take/take.h"

#include <math.h>
#include <string.h>

/* Simulations are recorded at this rate (1/s), the paper's, whatever the lab's. */
static const double FRAME_RATE = 120;

/* From a fraction of a stroke to five periods of the paper's gait (s), the most telling first. */
static const double LAGS[] = {0.075, 0.25, 0.8, 0.025, 8};

/* A take must hold this many of a lag, for the logarithm of its MSD to be near normal. */
static const double LEAST_SPANS = 8;

/* The relative error of an MSD that comes from the camera's scale and clock; and that of the
 * gyration, which comes from markers a few millimetres off the robots' centres. */
static const double CAMERA_ERROR = 0.003, MARKER_ERROR = 0.02;

/* The variance of the tracker's noise is known to this share at best. The error grows as the square
 * of the time between frames, until at this time (s) noise cannot be told from motion at all. */
static const double LEAST_NOISE_ERROR = 0.1, BLIND_STEP = 1.0 / 30;

/* In the order of a job's noise. */
enum { ROBOT, ROBOT_TURN, RING, RING_TURN, NOISES };

/* Less than a tracker resolves (m, rad). It tames the logarithm when a ring sticks. */
static const double LEAST_SHIFT = 3e-5, LEAST_TURN = 3e-4;

typedef struct {
    const char *name;
    int noise;   /* that it feels */
    int power;   /* of a length or an angle */
    size_t lags; /* at which it is taken, from the first on; 0 if it has none */
} motion;

/* Beside an MSD, a mean shift tells how much of the time a body is stuck. That, and how the
 * inactive robot is pushed about, say the most about a heavy ring's drift. */
static const motion motions[] = {
    {"robot_turn_msd", ROBOT_TURN, 2, 5}, {"ring_msd", RING, 2, 5},
    {"robot_msd", ROBOT, 2, 5},           {"gyration", ROBOT, 2, 0},
    {"ring_shift", RING, 1, 1},           {"robot_shift", ROBOT, 1, 1},
    {"robot_turn", ROBOT_TURN, 1, 1},     {"inactive_shift", ROBOT, 1, 1},
    {"inactive_msd", ROBOT, 2, 2},        {"ring_turn_msd", RING_TURN, 2, 5},
    {"centroid_msd", ROBOT, 2, 5},        {0}};

static double cell(const sskin_columns *row, const char *name) {
    return *sskin_columns_numbers(row, name);
}

/* Whether a robot is flagged inactive from the first frame on, and never let go. */
static bool is_held(const sskin_take *take, size_t robot) {
    const double *flags = sskin_take_inactive(take, robot);
    bool held = flags != NULL && flags[0] == 1;
    for (size_t frame = 0; held && frame < sskin_take_frame_count(take); frame++)
        held = flags[frame] != 0;
    return held;
}

/* Fills a take with the same bodies, but with the ring called "ring" whatever the lab calls it. */
static sskin_status rename_ring(const sskin_take *take, size_t robots, sskin_take **renamed) {
    SSKIN_TRY(sskin_take_new(sskin_take_time(take), sskin_take_frame_count(take), renamed));

    for (size_t i = 0; i < sskin_take_body_count(take); i++)
        SSKIN_TRY(sskin_take_add_body(*renamed, i < robots ? sskin_take_body_name(take, i) : "ring",
                                      sskin_take_xy(take, i), sskin_take_heading(take, i),
                                      sskin_take_inactive(take, i), NULL));
    return SSKIN_OK;
}

/* Recorded flags take the place of whatever else would stop a robot. */
static sskin_status replay(sskin_problem *problem, sskin_source *source, const sskin_take *take,
                           size_t robots, size_t takes) {
    sskin_arena *arena = source->arena;
    const sskin_arena *given = problem->settings.driven[problem->takes - 1];
    const double *drive = NULL;
    size_t commands = 0;
    SSKIN_TRY(
        sskin_arena_get_list(given ? given : problem->arena, "drive", &drive, &commands, NULL));
    SSKIN_TRY(sskin_arena_set_list(arena, "drive", drive, commands));
    if (commands > 0)
        SSKIN_TRY(sskin_problem_add_forecasts(problem, source, take, takes));

    bool flagged = false;
    size_t first_held = 0; /* those from the first on start straight, as the parameter has them */
    for (size_t i = 0; i < robots; i++) {
        flagged = flagged || sskin_take_inactive(take, i) != NULL;
        source->holds_a_robot = source->holds_a_robot || is_held(take, i);
        first_held += first_held == i && is_held(take, i);
    }
    if (flagged || commands > 0)
        SSKIN_TRY(sskin_arena_replay(arena, take));

    const double *value = sskin_arena_values(arena);
    if (!flagged && commands == 0 && value[ARENA_INACTIVE] == 0 && value[ARENA_LIGHT] == 0)
        return sskin_columns_warn(problem->notes,
                                  "take %zu has no inactive flags, so all its robots are simulated "
                                  "as active; if one was held, name it as inactive",
                                  problem->takes);
    if (!flagged)
        return SSKIN_OK;

    SSKIN_TRY(sskin_arena_set(arena, "inactive", (double)first_held));
    SSKIN_TRY(sskin_arena_set(arena, "light", 0));
    return sskin_arena_set_list(arena, "route", NULL, 0);
}

static sskin_status imitate(sskin_source *source, const sskin_take *take,
                            const sskin_columns *facts) {
    sskin_arena *arena = source->arena;
    const double robots = cell(facts, "robots");
    if (robots > 0 && robots != sskin_arena_value(arena, "robots"))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "it has %.0f robots, and the arena %.0f; set robots, or ignore the "
                          "bodies that are no robots",
                          robots, sskin_arena_value(arena, "robots"));
    if ((double)sskin_take_body_count(take) > robots && sskin_arena_value(arena, "ring") == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "it has a ring, but the arena's ring is 0");

    source->duration = cell(facts, "recorded");
    source->step = source->duration / fmax(cell(facts, "frames") - 1, 1);
    source->weighed = !isnan(cell(facts, "ring_mass"));
    if (source->weighed)
        SSKIN_TRY(sskin_arena_set(arena, "ring_mass", cell(facts, "ring_mass")));

    SSKIN_TRY(sskin_arena_set(arena, "frame_rate", FRAME_RATE));
    const double steps = sskin_arena_value(arena, "step_rate");
    return sskin_arena_set(arena, "step_rate", FRAME_RATE * ceil(steps / FRAME_RATE));
}

static sskin_status add_source(sskin_problem *problem, const sskin_trial *trial, size_t takes,
                               double *fingerprint) {
    static const char *const names[] = {
        "robot_noise", "robot_turn_noise", "ring_noise", "ring_turn_noise", "robots",
        "recorded",    "frames",           "ring_mass",  "fingerprint",     NULL};
    SSKIN_OWNED(sskin_columns) facts = NULL;
    SSKIN_TRY(sskin_trial_measure(trial, names, &facts));
    *fingerprint = cell(facts, "fingerprint");

    const char *note = NULL;
    for (size_t k = 0; (note = sskin_columns_warning(facts, k)) != NULL; k++)
        SSKIN_TRY(sskin_columns_warn(problem->notes, "take %zu: %s", problem->takes + 1, note));

    sskin_source *source = &problem->source[problem->takes++];
    for (size_t k = 0; k < NOISES; k++)
        source->noise[k] = fmax(cell(facts, names[k]), 0);
    SSKIN_TRY(sskin_arena_copy(problem->arena, &source->arena));
    SSKIN_TRY(imitate(source, sskin_trial_take(trial), facts));

    const size_t robots = (size_t)cell(facts, "robots");
    SSKIN_OWNED(sskin_take) take = NULL;
    SSKIN_TRY(rename_ring(sskin_trial_take(trial), robots, &take));
    return replay(problem, source, take, robots, takes);
}

/* Adds a statistic if every take has it. The simulations get the tracker's noise too, but the more
 * of a value that is, the more it matters that the noise is only an estimate. */
static sskin_status add_statistic(sskin_problem *problem, const sskin_trial *const *takes,
                                  const motion *what, double lag) {
    const bool turns = what->noise == ROBOT_TURN || what->noise == RING_TURN;
    sskin_label label = {what->name, "", GAP_OF_LOGS, what->lags > 0 ? lag : (double)NAN, NAN, 1};
    label.offset = pow(turns ? LEAST_TURN : LEAST_SHIFT, what->power);
    snprintf(label.measure, sizeof label.measure, what->lags > 0 ? "%s(%s)" : "%s", what->name,
             sskin_number(lag).text);

    sskin_statistic errors = {(int)(what - motions), what->lags > 0 ? CAMERA_ERROR : MARKER_ERROR,
                              .size = 1};
    for (size_t i = 0; i < problem->takes; i++) {
        SSKIN_OWNED(sskin_columns) row = NULL;
        SSKIN_TRY(sskin_trial_measure(takes[i], (const char *[]){label.measure, NULL}, &row));
        const double measured = cell(row, label.measure) + label.offset;

        problem->source[i].measured[problem->labels] = measured;
        label.measured *= pow(measured, 1 / (double)problem->takes);

        /* White noise alone would give a shift of this r.m.s. size. */
        const double shift = (turns ? M_SQRT2 : 2) * problem->source[i].noise[what->noise];
        const double share = fmin(pow(shift, what->power) / measured, 1) * what->power / 2;
        const double doubt = fmax(pow(problem->source[i].step / BLIND_STEP, 2), LEAST_NOISE_ERROR);
        errors.shared_error += share * fmin(doubt, 1) / (double)problem->takes;
    }

    if (!isnan(label.measured))
        problem_add(problem, &label, errors, true);
    return SSKIN_OK;
}

/* Whether a kind tells anything in these takes. With no ring the gyration depends on the start. */
static bool is_telling(const sskin_problem *problem, const motion *what) {
    const double *value = sskin_arena_values(problem->arena);
    if (what->noise == RING || what->noise == RING_TURN)
        return value[ARENA_RING_FIXED] == 0;
    if (what->lags == 0 || strstr(what->name, "centroid"))
        return value[ARENA_ROBOTS] > 1 && (what->lags > 0 || value[ARENA_RING] != 0);

    /* Only a robot that is never let go is sure to be inactive in a trial that is cut short. */
    for (size_t i = 0; i < problem->takes && strstr(what->name, "inactive"); i++)
        if (!problem->source[i].holds_a_robot)
            return false;
    return true;
}

/* Each lag is a whole number of the slowest camera's frames. */
static sskin_status add_statistics(sskin_problem *problem, const sskin_trial *const *takes) {
    double step = 1 / FRAME_RATE, shortest = INFINITY;
    for (size_t i = 0; i < problem->takes; i++) {
        step = fmax(step, problem->source[i].step);
        shortest = fmin(shortest, problem->source[i].duration);
    }

    problem_add_block(problem, PART_TAKES, (double)problem->takes);
    for (size_t i = 0, used = 0; i < sizeof LAGS / sizeof *LAGS; i++) {
        const double lag = step * round(LAGS[i] / step);
        bool usable = lag > 0 && lag * LEAST_SPANS <= shortest;
        for (size_t k = 0; k < problem->labels; k++)
            usable = usable && problem->label[k].lag != lag;

        for (const motion *what = motions; usable && what->name != NULL; what++)
            if ((used == 0 || used < what->lags) && is_telling(problem, what))
                SSKIN_TRY(add_statistic(problem, takes, what, lag));
        used += usable;
    }

    if (problem->labels == 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "a take is too short or too coarse to compare: the takes need a lag in "
                          "common between 0.025 and 8 s, and each must last 8 times that");
    return SSKIN_OK;
}

sskin_status sskin_problem_add_takes(sskin_problem *problem, const sskin_trial *const *takes,
                                     size_t count) {
    if (count > MAX_TAKES)
        return SSKIN_FAIL(SSKIN_LIMIT, "there are %zu takes; the limit is %d", count, MAX_TAKES);
    SSKIN_REQUIRE(takes);

    double fingerprints[MAX_TAKES];
    for (size_t i = 0; i < count; i++) {
        const sskin_status status = add_source(problem, takes[i], count, &fingerprints[i]);
        if (status != SSKIN_OK)
            return SSKIN_FAIL(status, "take %zu of %zu: %s", i + 1, count, sskin_last_error());
        if (sskin_check_copy(fingerprints, NULL, i) != SSKIN_OK)
            return SSKIN_INVALID; /* the status of any other bad take */
    }
    SSKIN_TRY(add_statistics(problem, takes));

    /* The result has the ring of the first take that was not weighed, or else of the first. */
    for (size_t i = 0; i < count; i++)
        if (!problem->source[i].weighed)
            return SSKIN_OK;
    return sskin_arena_set(problem->arena, "ring_mass",
                           sskin_arena_value(problem->source[0].arena, "ring_mass"));
}

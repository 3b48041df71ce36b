/* The measures of simulated trials, a row for each. */
#include "arena/arena.h"
#include "measure/inputs.h"
#include "table/sheet.h"
#include "trial/trial.h"

#include <sskin/scenes.h>

#include <inttypes.h>

/* The authors take drift at this rate (1/s). */
enum { DRIFT_RATE = 10, MAX_TRIALS = 1000000 };

enum {
    RING_MASS,
    DURATION,
    VELOCITY,
    START_DRIFT = VELOCITY + 2,
    MIDPOINT_DRIFT = START_DRIFT + 2,
    INPUTS = MIDPOINT_DRIFT + 2,
    AREA_FRACTION = INPUTS + INPUT_COUNT,
    TEMPERATURE,
    ARRIVED,
    WIDTH
};

static const sskin_column_head heads[WIDTH] = {
    {"ring_mass", "kg"},   {"duration", "s"},          {"v_x", "m/s"},
    {"v_y", "m/s"},        {"v_par_start", "m/s"},     {"v_perp_start", "m/s"},
    {"v_par", "m/s"},      {"v_perp", "m/s"},          SSKIN_INPUT_HEADS,
    {"area_fraction", ""}, {"temperature", "m^2/s^2"}, {"arrived", ""}};

static sskin_status make_trial(const sskin_arena *arena, const sskin_take *take, double stride,
                               sskin_trial **trial) {
    sskin_analyzer *analyzer = NULL;
    SSKIN_TRY(sskin_arena_analyzer(arena, &analyzer));

    sskin_status status = sskin_analyzer_set(analyzer, "stride", stride);
    if (status == SSKIN_OK)
        status = sskin_trial_new(analyzer, take, trial);
    sskin_analyzer_free(analyzer);
    return status;
}

/* That of the ring, or else of the robots' centroid. */
static void measure_velocity(const sskin_trial *trial, double duration, double velocity[2]) {
    const sskin_body *first = trial->ring ? trial->ring : trial->bodies;
    const size_t count = trial->ring ? 1 : trial->robots, last = trial->rows - 1;

    for (size_t k = 0; k < 2; k++) {
        double shift = 0;
        for (const sskin_body *body = first; body < first + count; body++)
            shift += body->xy[2 * last + k] - body->xy[k];
        velocity[k] = shift / (double)count / duration;
    }
}

static sskin_status measure_cloud(const sskin_trial *trial, double *row) {
    row[DURATION] = trial->time[trial->rows - 1] - trial->time[0];
    measure_velocity(trial, row[DURATION], &row[VELOCITY]);

    sskin_columns *measures = NULL;
    SSKIN_TRY(sskin_trial_table(trial, "trials", &measures));
    row[RING_MASS] = *sskin_columns_numbers(measures, "ring_mass");
    row[AREA_FRACTION] = *sskin_columns_numbers(measures, "area_fraction");
    row[TEMPERATURE] = *sskin_columns_numbers(measures, "temperature");
    sskin_columns_free(measures);
    return SSKIN_OK;
}

/* The points count only in their order, so a route may end where it starts. */
static bool has_arrived(const sskin_arena *arena, const sskin_trial *trial) {
    const double *route = NULL;
    size_t count = 0, point = 0;
    sskin_arena_get_list(arena, "route", &route, &count, NULL);

    for (const double *xy = trial->ring->xy; xy < trial->ring->xy + 2 * trial->rows; xy += 2)
        while (point < count && hypot(xy[0] - route[2 * point], xy[1] - route[2 * point + 1]) <=
                                    sskin_arena_values(arena)[ARENA_ARRIVAL_RADIUS])
            point++;
    return point == count;
}

/* It stays NaN if no robot was ever inactive. */
static sskin_status measure_drift(const sskin_trial *trial, sskin_drift_rule rule, double *drift) {
    const sskin_status status = sskin_trial_drift(trial, rule, drift, NULL);
    return status == SSKIN_NO_SOLUTION ? SSKIN_OK : status;
}

static sskin_status measure_ring(const sskin_arena *arena, const sskin_trial *trial, double *row) {
    size_t points = 0;
    SSKIN_TRY(sskin_arena_get_list(arena, "route", NULL, &points, NULL));
    if (points > 0)
        row[ARRIVED] = has_arrived(arena, trial);

    SSKIN_TRY(measure_drift(trial, SSKIN_RULE_START, &row[START_DRIFT]));
    SSKIN_TRY(measure_drift(trial, SSKIN_RULE_MIDPOINT, &row[MIDPOINT_DRIFT]));
    return sskin_find_inputs(arena, trial->take, trial->ring, &row[INPUTS]);
}

static sskin_status measure_take(const sskin_arena *arena, const sskin_take *take, double *row) {
    for (size_t i = 0; i < WIDTH; i++)
        row[i] = NAN;

    sskin_trial *trial = NULL;
    SSKIN_TRY(make_trial(arena, take, 1, &trial));
    sskin_status status = measure_cloud(trial, row);
    sskin_trial_free(trial);
    if (status != SSKIN_OK || sskin_arena_values(arena)[ARENA_RING] == 0)
        return status;

    SSKIN_TRY(
        make_trial(arena, take, sskin_arena_values(arena)[ARENA_FRAME_RATE] / DRIFT_RATE, &trial));
    status = measure_ring(arena, trial, row);
    sskin_trial_free(trial);
    return status;
}

static sskin_status check_arena(const sskin_arena *arena) {
    SSKIN_TRY(sskin_arena_check(arena));

    const double rate = sskin_arena_values(arena)[ARENA_FRAME_RATE];
    if (sskin_arena_values(arena)[ARENA_RING] != 0 && fmod(rate, DRIFT_RATE) != 0)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "frame_rate is %.0f; it must be a multiple of %d, the rate at which "
                          "drift is taken",
                          rate, DRIFT_RATE);
    return SSKIN_OK;
}

/* A table being filled, by threads that each write their own rows. */
typedef struct {
    const sskin_arena *arena;
    sskin_columns *table;
    double *columns[WIDTH];
} ledger;

/* A double holds whole numbers only up to 2^53, so greater ones are given as text. */
static sskin_status add_trial_numbers(sskin_columns *table, uint64_t first) {
    const size_t count = sskin_columns_rows(table);
    double *numbers = NULL;
    if (first + (count - 1) <= UINT64_C(1) << 53)
        SSKIN_TRY(sskin_columns_add(table, "trial", "", &numbers));

    for (size_t i = 0; i < count; i++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, first + i);
        if (numbers != NULL)
            numbers[i] = (double)(first + i);
        else
            SSKIN_TRY(sskin_columns_set_text(table, "trial", i, digits));
    }
    return SSKIN_OK;
}

static sskin_status add_columns(ledger *rows, uint64_t first_trial) {
    SSKIN_TRY(add_trial_numbers(rows->table, first_trial));
    for (size_t i = 0; i < WIDTH; i++)
        SSKIN_TRY(sskin_columns_add(rows->table, heads[i].name, heads[i].unit, &rows->columns[i]));

    for (size_t i = 0; i < sskin_columns_rows(rows->table); i++)
        SSKIN_TRY(sskin_columns_set_text(rows->table, "rule", i, "midpoint"));
    return SSKIN_OK;
}

static sskin_status enter_row(void *context, size_t index, sskin_status status,
                              const sskin_take *take) {
    const ledger *rows = context;
    double row[WIDTH];
    SSKIN_TRY(status);
    SSKIN_TRY(measure_take(rows->arena, take, row));

    for (size_t i = 0; i < WIDTH; i++)
        rows->columns[i][index] = row[i];
    return SSKIN_OK;
}

static sskin_status give_out(const ledger *rows, sskin_status status, sskin_columns **table) {
    if (status == SSKIN_OK)
        *table = rows->table;
    else
        sskin_columns_free(rows->table);
    return status;
}

sskin_status sskin_arena_measure_run(const sskin_arena *arena, const sskin_take *take,
                                     uint64_t trial, sskin_columns **row) {
    SSKIN_TRY(check_arena(arena));
    SSKIN_REQUIRE(row);

    ledger rows = {arena};
    SSKIN_TRY(sskin_columns_new(1, &rows.table));
    sskin_status status = add_columns(&rows, trial);
    if (status == SSKIN_OK)
        status = enter_row(&rows, 0, SSKIN_OK, take);
    return give_out(&rows, status, row);
}

static sskin_status run_trials(ledger *rows, double duration, uint64_t seed, uint64_t first_trial,
                               unsigned threads) {
    const size_t trials = sskin_columns_rows(rows->table);
    SSKIN_TRY(add_columns(rows, first_trial));

    sskin_arena_job *jobs = malloc(trials * sizeof *jobs);
    if (jobs == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < trials; i++)
        jobs[i] = (sskin_arena_job){rows->arena, duration, first_trial + i};

    const sskin_status status = sskin_arena_run_jobs(jobs, trials, seed, threads, enter_row, rows);
    free(jobs);
    return status;
}

sskin_status sskin_arena_measure_trials(const sskin_arena *arena, double duration, uint64_t seed,
                                        uint64_t first_trial, size_t trials, unsigned threads,
                                        sskin_columns **rows) {
    SSKIN_TRY(check_arena(arena));
    SSKIN_REQUIRE(rows);
    if (trials < 1 || trials > MAX_TRIALS || trials - 1 > UINT64_MAX - first_trial)
        return SSKIN_FAIL(SSKIN_LIMIT, "trials is %zu; allowed: 1 to %d, up to trial 2^64 - 1",
                          trials, MAX_TRIALS);

    ledger made = {arena};
    SSKIN_TRY(sskin_columns_new(trials, &made.table));
    return give_out(&made, run_trials(&made, duration, seed, first_trial, threads), rows);
}

/* A calibration from end to end, and its result: an arena, tables and warnings. */
#include "study/calibrate/problem.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* So large a share of failed trials may bias the others. */
static const double MANY_FAILURES = 0.1;

/* A spread with a larger relative error, as from under 9 trials, gives no worst ratio. Nor is one
 * ever simulated as less than this share of the measured. */
static const double VAGUE_SPREAD = 0.25, LEAST_RATIO = 0.01;

enum { PARAMETERS, STATISTICS, FIT, TABLES };
static const char *const table_names[TABLES] = {"parameters", "statistics", "fit"};

struct sskin_calibration {
    sskin_arena *arena;
    sskin_columns *table[TABLES];
};

SSKIN_OWNABLE(sskin_calibration)

/* Simulated over measured. A mean drift has none, since it may be 0. */
static double ratio_of(const sskin_problem *problem, size_t k) {
    const double gap = problem->statistic[k].gap;
    if (problem->label[k].gap == GAP_OF_MEANS)
        return NAN;
    return problem->label[k].gap == GAP_OF_LOGS ? exp(gap) : fmax(1 + gap, LEAST_RATIO);
}

/* The statistic whose ratio is furthest from 1, either way, and that as a factor of at least 1. */
typedef struct {
    size_t index;
    double factor;
} worst_ratio;

static worst_ratio find_worst(const sskin_problem *problem) {
    worst_ratio worst = {0, NAN};
    for (size_t k = 0; k < problem->labels; k++) {
        const double own = fmax(ratio_of(problem, k), 1 / ratio_of(problem, k));
        const bool vague = problem->statistic[k].least_error > VAGUE_SPREAD;
        if (!vague && (isnan(worst.factor) || own > worst.factor))
            worst = (worst_ratio){k, own};
    }
    return (worst_ratio){worst.index, sskin_round_to_digits(worst.factor, 3)};
}

static void list_statistics(const sskin_problem *problem, sskin_columns *table) {
    for (size_t k = 0; k < problem->labels; k++) {
        const sskin_label *label = &problem->label[k];
        const sskin_statistic *found = &problem->statistic[k];
        const bool is_mean = label->gap == GAP_OF_MEANS;
        const double unit = is_mean ? DRIFT_UNIT : label->measured;
        const double ratio = ratio_of(problem, k);

        sskin_columns_put_text(table, "statistic", label->name);
        sskin_columns_put(table, "lag", "s", label->lag);
        sskin_columns_put(table, "ring_mass", "kg", label->ring_mass);
        sskin_columns_put(table, "measured", "", label->measured);
        sskin_columns_put(table, "error", "", unit * found->error);
        sskin_columns_put(table, "simulated", "",
                          is_mean ? label->measured + unit * found->gap : label->measured * ratio);
        sskin_columns_put(table, "fitted", "", found->fitted);
        sskin_columns_put(table, "ratio", "", ratio);
        sskin_columns_end_row(table);
    }
}

static void list_fit(const sskin_problem *problem, sskin_columns *table) {
    const sskin_posterior *found = &problem->found;
    const bool spreads = problem->rings > 0 && problem->settings.value[CALIBRATOR_SPREADS] != 0;

    sskin_columns_put(table, "chi2", "", found->chi2);
    sskin_columns_put(table, "degrees_of_freedom", "", found->freedom);
    sskin_columns_put(table, "p_value", "", found->p_value);
    sskin_columns_put(table, "takes_misfit", "", problem->takes > 0 ? found->misfit : 0);
    sskin_columns_put(table, "spreads_misfit", "", spreads ? found->misfit : 0);
    sskin_columns_put(table, "runs", "", (double)problem->trials);
    sskin_columns_put(table, "failed_runs", "", (double)problem->failures);
    sskin_columns_stamp(table, problem->seed);
    sskin_columns_put(table, "worst_ratio", "", find_worst(problem).factor);
}

static void warn_of_rejection(const sskin_problem *problem, sskin_columns *table) {
    const worst_ratio worst = find_worst(problem);
    const char *held = problem->settings.record.note[NOTE_HELD];
    const char *outcome = "the errors were grown to cover that, but the values may make up for "
                          "physics that the arena lacks";
    if (*held != '\0')
        outcome = "no design can rest on it until you also free ";
    else if (worst.factor > SSKIN_HOPELESS_RATIO)
        outcome = "it is so far off that no design can rest on it";

    sskin_columns_warn(table,
                       "the arena differs from the data by more than chance (chi2 = %.4g for %.0f "
                       "degrees of freedom); %s%s. Check its sizes, masses and gait, and that each "
                       "inactive robot is flagged or named",
                       problem->found.chi2, problem->found.freedom, outcome, held);

    const sskin_label *label = &problem->label[worst.index];
    char detail[160] = "";
    if (label->gap == GAP_OF_SPREADS || !isnan(label->lag))
        snprintf(detail, sizeof detail, " at %s %s",
                 sskin_number(sskin_round_to_digits(fmax(label->lag, label->ring_mass), 3)).text,
                 isnan(label->lag) ? "kg" : "s");
    if (!isnan(worst.factor))
        sskin_columns_warn(table, "at worst, the simulated %s%s is %.3g times the measured",
                           label->name, detail, ratio_of(problem, worst.index));
}

static void add_warnings(const sskin_problem *problem, sskin_columns *table) {
    const sskin_posterior *found = &problem->found;
    if ((double)problem->failures > MANY_FAILURES * (double)problem->trials)
        sskin_columns_warn(table,
                           "%zu of %zu simulated trials could not be used, which may bias the fit: "
                           "narrow the ranges",
                           problem->failures, problem->trials);

    /* A bound of the parameter's own, such as no clearance at all, is no fault of the range. */
    for (size_t a = 0; a < problem->settings.axes; a++) {
        const sskin_axis *axis = &problem->settings.axis[a];
        if ((found->u[a] == -1 && axis->low > axis->row->min) ||
            (found->u[a] == 1 && axis->high < axis->row->max))
            sskin_columns_warn(table,
                               "%s rests on a bound of its range, %g to %g: the data ask for more, "
                               "so calibrate again from this result, or with a wider range",
                               axis->row->name, axis->low, axis->high);
    }

    if (found->p_value < REJECTED)
        warn_of_rejection(problem, table);
}

static void list_parameters(const sskin_problem *problem, sskin_columns *table) {
    const sskin_calibrator *settings = &problem->settings;
    const sskin_fitted *fitted = settings->record.fitted;

    for (size_t a = 0; a < settings->axes; a++) {
        sskin_columns_put_text(table, "parameter", settings->axis[a].row->name);
        sskin_columns_put(table, "value", "", fitted[a].value);
        sskin_columns_put(table, "error", "", fitted[a].error);
        sskin_columns_put_text(table, "unit", settings->axis[a].row->unit);
        sskin_columns_put(table, "start", "", settings->axis[a].start);
        sskin_columns_put(table, "low", "", fitted[a].low);
        sskin_columns_put(table, "high", "", fitted[a].high);

        for (size_t c = 0; c < settings->axes; c++) {
            char name[80];
            snprintf(name, sizeof name, "corr_%s", settings->axis[c].row->name);
            const double other = c < a ? fitted[a].correlation[c] : fitted[c].correlation[a];
            sskin_columns_put(table, name, "", c == a ? 1 : other);
        }
        sskin_columns_end_row(table);
    }
}

static sskin_status make_arena(sskin_problem *problem, sskin_arena **arena) {
    char(*note)[ARENA_NOTE_SIZE] = problem->settings.record.note;
    if (note[NOTE_DATA][0] == '\0')
        snprintf(note[NOTE_DATA], sizeof *note, "takes: %zu, rings: %zu", problem->takes,
                 problem->rings);

    const bool rejected = problem->found.p_value < REJECTED;
    snprintf(note[NOTE_SEED], sizeof *note, "%" PRIu64, problem->seed);
    snprintf(note[NOTE_VERSION], sizeof *note, "%s", sskin_version());
    snprintf(note[NOTE_VERDICT], sizeof *note, rejected ? "rejected" : "accepted");
    snprintf(note[NOTE_WORST], sizeof *note, "%s", sskin_number(find_worst(problem).factor).text);

    SSKIN_TRY(sskin_problem_apply(problem));
    SSKIN_TRY(sskin_arena_raise_step_rate(problem->arena));
    return sskin_arena_copy(problem->arena, arena);
}

static sskin_status add_data(sskin_problem *problem, const sskin_trial *const *takes, size_t count,
                             const sskin_drift_table *drift) {
    if (count == 0 && drift == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "there are no data; give takes, a drift table, or both");
    SSKIN_TRY(sskin_arena_check(problem->arena));
    SSKIN_TRY(sskin_arena_attach(problem->arena, NULL));

    for (size_t i = count; i < MAX_TAKES; i++)
        if (problem->settings.driven[i] != NULL)
            return SSKIN_FAIL(SSKIN_INVALID, "take %zu has a drive, but there are %zu takes", i + 1,
                              count);

    if (count > 0)
        SSKIN_TRY(sskin_problem_add_takes(problem, takes, count));
    if (drift != NULL)
        SSKIN_TRY(sskin_problem_add_rings(problem, drift));
    return sskin_problem_anchor(problem);
}

static void sskin_problem_free(sskin_problem *problem) {
    if (problem == NULL)
        return;

    for (size_t i = 0; i < problem->takes + problem->rings; i++) {
        sskin_arena_free(problem->source[i].arena);
        sskin_forecaster_free(problem->source[i].forecaster);
    }
    sskin_arena_free(problem->arena);
    free(problem);
}

SSKIN_OWNABLE(sskin_problem)

sskin_status sskin_calibration_new(const sskin_calibrator *calibrator, const sskin_arena *start,
                                   const sskin_trial *const *takes, size_t count,
                                   const sskin_drift_table *drift, uint64_t seed, unsigned threads,
                                   sskin_calibration **calibration) {
    SSKIN_REQUIRE(calibrator);
    SSKIN_REQUIRE(start);
    SSKIN_REQUIRE(calibration);

    SSKIN_NEW(sskin_calibration, made);
    for (size_t i = 0; i < TABLES; i++)
        made->table[i] = sskin_columns_start(NULL);

    SSKIN_NEW(sskin_problem, problem);
    problem->settings = *calibrator;
    problem->seed = seed;
    problem->threads = threads;
    problem->notes = made->table[PARAMETERS];

    SSKIN_TRY(sskin_arena_copy(start, &problem->arena));
    SSKIN_TRY(add_data(problem, takes, count, drift));
    SSKIN_TRY(sskin_problem_solve(problem));
    SSKIN_TRY(make_arena(problem, &made->arena));

    list_parameters(problem, made->table[PARAMETERS]);
    add_warnings(problem, made->table[PARAMETERS]);
    list_statistics(problem, made->table[STATISTICS]);
    list_fit(problem, made->table[FIT]);

    for (size_t i = 0; i < TABLES; i++)
        SSKIN_TRY(sskin_columns_status(made->table[i]));
    return SSKIN_GIVE(made, calibration);
}

void sskin_calibration_free(sskin_calibration *calibration) {
    if (calibration == NULL)
        return;

    sskin_arena_free(calibration->arena);
    for (size_t i = 0; i < TABLES; i++)
        sskin_columns_free(calibration->table[i]);
    free(calibration);
}

const sskin_arena *sskin_calibration_arena(const sskin_calibration *calibration) {
    return calibration != NULL ? calibration->arena : NULL;
}

const sskin_columns *sskin_calibration_table(const sskin_calibration *calibration,
                                             const char *name) {
    for (size_t i = 0; calibration != NULL && name != NULL && i < TABLES; i++)
        if (strcmp(name, table_names[i]) == 0)
            return calibration->table[i];

    sskin_set_error("a calibration has the tables parameters, statistics and fit");
    return NULL;
}

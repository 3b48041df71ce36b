/* The list of measures and of tables, and finding them by name. */
#include "measure/list.h"

#include "arena/arena.h"
#include "core/number.h"
#include "core/parameters.h"

#include <string.h>

enum { USUAL = MEASURE_USUAL, LAGGED = MEASURE_LAGGED, OF_ARENA = MEASURE_OF_ARENA };

/* A new usual measure goes after the others, for those who read the table "trials" by position. */
/* clang-format off */
static const sskin_measure measures[] = {
    {"ring_mass", "kg", sskin_measure_extent, USUAL, "mass of the ring, as it was given"},
    {"duration", "s", sskin_measure_drift, USUAL, "time that the drift used"},
    {"v_par", "m/s", sskin_measure_drift, USUAL, "drift of the ring toward the inactive robots"},
    {"v_perp", "m/s", sskin_measure_drift, USUAL, "drift across that direction, to the left"},
    {"rule", NULL, sskin_measure_extent, USUAL, "where in a step the direction is taken"},
    {"stride", "", sskin_measure_extent, USUAL, "frames in a step of the drift"},
    {"s_par", "m", sskin_measure_drift, USUAL, "v_par times duration"},
    {"s_perp", "m", sskin_measure_drift, USUAL, "v_perp times duration"},
    {"exponent", "", sskin_measure_exponent, USUAL, "slope of log MSD on log lag"},
    {"first_lag", "s", sskin_measure_exponent, USUAL, "shortest lag that the exponent used"},
    {"last_lag", "s", sskin_measure_exponent, USUAL, "longest lag that it used"},
    {"area_fraction", "", sskin_measure_area_fraction, USUAL,
     "median of the robots' area over that of the hull of their centres"},
    {"temperature", "m^2/s^2", sskin_measure_temperature, USUAL, "mean granular temperature"},
    {"gini", "", sskin_measure_inactivity, USUAL, "how unevenly the robots share inactive time"},
    {"recorded", "s", sskin_measure_extent, USUAL, "time from the first frame to the last"},
    {"frames", "", sskin_measure_extent, USUAL, "frames, with those that the times skip"},
    {"robots", "", sskin_measure_extent, USUAL, "bodies other than the ring"},
    {"lost_samples", "", sskin_measure_faults, USUAL, "positions that are missing or are glitches"},
    {"jumps", "", sskin_measure_faults, USUAL, "steps that cannot be true"},
    {"area_fraction_left_out", "", sskin_measure_area_fraction, USUAL, "frames that it left out"},
    {"temperature_left_out", "", sskin_measure_temperature, USUAL, "steps that it left out"},
    {"known_time", "s", sskin_measure_inactivity, USUAL, "time in which all flags are known"},
    {"glitch_samples", "", sskin_measure_faults, USUAL, "recorded positions that were dropped"},
    {"v_par_error", "m/s", sskin_measure_drift_error, USUAL, "standard error of v_par"},
    {"v_perp_error", "m/s", sskin_measure_drift_error, USUAL, "standard error of v_perp"},
    {"exponent_error", "", sskin_measure_exponent_error, USUAL, "standard error of the exponent"},
    {"rattling", "", sskin_measure_rattling, USUAL, "median of the robots' rattling"},
    {"fingerprint", "", sskin_measure_fingerprint, USUAL,
     "a number that only copies of a recording share; NaN with checks=0"},

    {"v_par_start", "m/s", sskin_measure_start_drift, 0, "v_par by the authors' rule, start"},
    {"v_perp_start", "m/s", sskin_measure_start_drift, 0, "v_perp by that rule"},
    {"v_x", "m/s", sskin_measure_velocity, 0, "mean velocity of the ring, or else of the robots"},
    {"v_y", "m/s", sskin_measure_velocity, 0, "the same along y"},
    {"ring_msd", "m^2", sskin_measure_motion, LAGGED, "MSD of the ring"},
    {"ring_turn_msd", "rad^2", sskin_measure_motion, LAGGED, "MSD of its heading"},
    {"robot_msd", "m^2", sskin_measure_motion, LAGGED, "mean of the robots' MSDs"},
    {"robot_turn_msd", "rad^2", sskin_measure_motion, LAGGED, "MSD of their headings"},
    {"centroid_msd", "m^2", sskin_measure_motion, LAGGED, "MSD of their centroid"},
    {"inactive_msd", "m^2", sskin_measure_motion, LAGGED, "MSD of the robots while inactive"},
    {"ring_shift", "m", sskin_measure_motion, LAGGED, "mean distance that the ring moves in the lag"},
    {"robot_shift", "m", sskin_measure_motion, LAGGED, "the same for the robots"},
    {"inactive_shift", "m", sskin_measure_motion, LAGGED, "the same for them while inactive"},
    {"robot_turn", "rad", sskin_measure_motion, LAGGED, "mean angle that they turn in the lag"},
    {"gyration", "m^2", sskin_measure_gyration, 0,
     "mean square distance of the robots from their centroid, in frames that show them all"},
    {"robot_noise", "m", sskin_measure_noise, 0, "the tracker's noise in a robot's x or y"},
    {"robot_turn_noise", "rad", sskin_measure_noise, 0, "that in its heading"},
    {"ring_noise", "m", sskin_measure_noise, 0, "that in the ring's x or y"},
    {"ring_turn_noise", "rad", sskin_measure_noise, 0, "that in the ring's heading"},

    {"v_light", "m/s", sskin_measure_phototaxis, OF_ARENA,
     "speed of phototaxis: the ring's mean velocity toward a light that stays in place"},
    {"arrived", "", sskin_measure_arrival, OF_ARENA, "1 if the ring passed all of its route"},
    {"contact_fraction", "", sskin_measure_contacts, OF_ARENA,
     "share of the time in which an inactive robot touches the ring"},
    {"half_angle", "rad", sskin_measure_contacts, OF_ARENA, "half the angle that it spans"},
    {"nudge_rate", "1/s", sskin_measure_nudges, OF_ARENA, "slides of the ring in a second"},
    {"nudge_size", "m", sskin_measure_nudges, OF_ARENA, "mean length of a slide"},
};
/* clang-format on */

static sskin_table_fn table_of_measures;

static const struct {
    const char *name;
    sskin_table_fn *make;
} tables[] = {
    {"trials", table_of_measures},
    {"paths", sskin_table_paths},
    {"drift", sskin_table_drift},
    {"msd", sskin_table_msd},
    {"area-fraction", sskin_table_area_fraction},
    {"temperature", sskin_table_temperature},
    {"timeline", sskin_table_timeline},
    {"flagged", sskin_table_flagged},
    {"lorenz", sskin_table_lorenz},
    {"patterns", sskin_table_patterns},
    {"switches", sskin_table_switches},
    {"gaps", sskin_table_gaps},
    {"lost", sskin_table_lost},
    {"jumps", sskin_table_jumps},
    {"rattling", sskin_table_rattling},
    {"order", sskin_table_order},
    {"strobe", sskin_table_strobe},
};

enum {
    MEASURE_COUNT = sizeof measures / sizeof *measures,
    TABLE_COUNT = sizeof tables / sizeof *tables
};

static const char *measure_name(size_t index) {
    return index < MEASURE_COUNT ? measures[index].name : NULL;
}

const char *sskin_trial_table_name(size_t index) {
    return index < TABLE_COUNT ? tables[index].name : NULL;
}

static sskin_status parse(const char *name, const sskin_measure **measure, double *lag) {
    SSKIN_REQUIRE(name);
    const char *open = name + strcspn(name, "("), *close = open + strcspn(open, ")");
    size_t index = 0;
    SSKIN_TRY(sskin_find_name("measure", measure_name, name, (size_t)(open - name), &index));
    *measure = &measures[index];

    if (((*measure)->flags & LAGGED) == 0)
        return *open ? SSKIN_FAIL(SSKIN_INVALID, "%s takes no lag", (*measure)->name) : SSKIN_OK;
    if (strcmp(close, ")") == 0 && sskin_from_chars(open + 1, close, lag) && *lag > 0)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_INVALID, "'%.80s' needs a lag above 0 s, as in %s(0.4)", name,
                      (*measure)->name);
}

sskin_status sskin_measure_find(const char *name, const sskin_measure **measure) {
    double lag = 0;
    return parse(name, measure, &lag);
}

static sskin_status compute(const sskin_measure *measure, const sskin_subject *of,
                            sskin_columns *found) {
    if ((measure->flags & OF_ARENA) != 0 && of->arena == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "%s is a measure of an arena's trials", measure->name);

    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (measures[i].find == measure->find && measures[i].unit != NULL)
            sskin_record(found, measures[i].name, NAN);
    SSKIN_TRY(sskin_columns_status(found));

    const sskin_status status = measure->find(of, found);
    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(found, "%s", sskin_last_error());
    return status != SSKIN_OK ? status : sskin_columns_status(found);
}

/* `found` holds what has been computed so far, so that no function runs twice. */
static sskin_status put_measure(sskin_subject of, const char *name, sskin_columns *found,
                                sskin_columns *table) {
    const sskin_measure *measure = NULL;
    SSKIN_TRY(parse(name, &measure, &of.lag));
    of.name = measure->name;
    if (sskin_columns_unit(found, name) == NULL)
        SSKIN_TRY(compute(measure, &of, found));

    if (measure->unit == NULL)
        sskin_columns_put_text(table, name, *sskin_columns_texts(found, name));
    else
        sskin_columns_put(table, name, measure->unit, *sskin_columns_numbers(found, measure->name));
    return sskin_columns_status(table);
}

static sskin_status put_measures(sskin_subject of, const char *const *names, sskin_columns *table) {
    SSKIN_OWNED(sskin_columns) found = sskin_columns_start(NULL);
    sskin_status status = SSKIN_OK;
    for (; *names != NULL && status == SSKIN_OK; names++)
        status = put_measure(of, *names, found, table);

    sskin_columns_copy_warnings(table, of.trial->notes);
    sskin_columns_copy_warnings(table, found);
    return status;
}

sskin_status sskin_measure_trial(const sskin_trial *trial, const sskin_arena *arena,
                                 const char *const *names, sskin_columns *table) {
    return put_measures((sskin_subject){trial, trial, arena}, names, table);
}

sskin_status sskin_arena_analyzer(const sskin_arena *arena, sskin_analyzer **analyzer) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(analyzer);

    const double *value = sskin_arena_values(arena);
    SSKIN_OWNED(sskin_analyzer) made = NULL;
    SSKIN_TRY(sskin_analyzer_new(&made));
    SSKIN_TRY(sskin_analyzer_set(made, "checks", 0));
    SSKIN_TRY(sskin_analyzer_set(made, "keep_jumps", 1));
    SSKIN_TRY(
        sskin_analyzer_set(made, "body_area", value[ARENA_BODY_LENGTH] * value[ARENA_BODY_WIDTH]));

    if (value[ARENA_RING] == 0)
        SSKIN_TRY(sskin_analyzer_set_ring(made, NULL));
    else
        SSKIN_TRY(sskin_analyzer_set(made, "ring_mass", value[ARENA_RING_MASS]));
    return SSKIN_GIVE(made, analyzer);
}

sskin_status sskin_measure_take(const sskin_arena *arena, const sskin_take *take,
                                size_t drift_stride, const char *const *names,
                                sskin_columns *table) {
    SSKIN_OWNED(sskin_analyzer) analyzer = NULL;
    SSKIN_OWNED(sskin_trial) trial = NULL;
    SSKIN_TRY(sskin_arena_analyzer(arena, &analyzer));
    SSKIN_TRY(sskin_trial_new(analyzer, take, &trial));

    sskin_trial for_drift = *trial;
    SSKIN_TRY(sskin_trial_keep_rows(&for_drift, drift_stride));
    const sskin_status status =
        put_measures((sskin_subject){trial, &for_drift, arena}, names, table);
    free(for_drift.kept_row);
    return status;
}

sskin_status sskin_trial_measure(const sskin_trial *trial, const char *const *names,
                                 sskin_columns **row) {
    SSKIN_REQUIRE(trial);
    SSKIN_REQUIRE(names);
    SSKIN_REQUIRE(row);

    sskin_columns *made = sskin_columns_start(NULL);
    return sskin_columns_finish(made, sskin_measure_trial(trial, NULL, names, made), row);
}

static sskin_status table_of_measures(const sskin_trial *trial, sskin_columns *table) {
    const char *names[MEASURE_COUNT + 1] = {0};
    for (size_t i = 0, count = 0; i < MEASURE_COUNT; i++)
        if ((measures[i].flags & USUAL) != 0)
            names[count++] = measures[i].name;
    return sskin_measure_trial(trial, NULL, names, table);
}

sskin_status sskin_trial_table(const sskin_trial *trial, const char *name, sskin_columns **table) {
    SSKIN_REQUIRE(trial);
    SSKIN_REQUIRE(name);
    SSKIN_REQUIRE(table);

    size_t index = 0;
    if (sskin_find_name("table", sskin_trial_table_name, name, strlen(name), &index) != SSKIN_OK)
        return SSKIN_FAIL(SSKIN_UNKNOWN_NAME, "%s. Many have an ensemble and a summary",
                          sskin_last_error());

    sskin_columns *made = sskin_columns_start(NULL);
    return sskin_columns_finish(made, tables[index].make(trial, made), table);
}

sskin_status sskin_measure_list(sskin_columns **list) {
    SSKIN_REQUIRE(list);

    sskin_columns *made = sskin_columns_start(NULL);
    for (const sskin_measure *row = measures; row < measures + MEASURE_COUNT; row++) {
        sskin_columns_put_text(made, "name", row->name);
        sskin_columns_put_text(made, "unit", row->unit != NULL ? row->unit : "");
        sskin_columns_put_text(made, "meaning", row->meaning);
        sskin_columns_put_text(made, "needs",
                               row->flags & LAGGED     ? "lag"
                               : row->flags & OF_ARENA ? "arena"
                                                       : "");
        sskin_columns_end_row(made);
    }
    return sskin_columns_finish(made, SSKIN_OK, list);
}

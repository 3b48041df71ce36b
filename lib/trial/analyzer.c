#include "trial/analyzer.h"

#include "core/error.h"
#include "core/parameters.h"

#define SWITCH 0, 1, SSKIN_INTEGER

static const char *const rules[] = {"midpoint", "start", NULL};

static const sskin_parameter rows[TRIAL_PARAMETER_COUNT] = {
    [TRIAL_RING_MASS] = {"ring_mass", "kg", "mass of the ring, which labels a trial; 0 if unknown",
                         0, 0, 1e9},
    [TRIAL_RULE] = {"rule", "", "where in a step the direction of the inactive robot is taken",
                    SSKIN_RULE_MIDPOINT, 0, 1, 0, rules},
    [TRIAL_STRIDE] = {"stride", "",
                      "use every Nth frame for drift, MSD, area fraction and temperature", 1, 1,
                      1e9, SSKIN_INTEGER},
    [TRIAL_MIN_LAG] = {"min_lag", "s", "the exponent is fitted to lags above this",
                       SSKIN_EXPONENT_MIN_LAG, 0, 1e9},
    [TRIAL_MAX_LAG] = {"max_lag", "s", "the exponent is fitted to lags below this",
                       SSKIN_EXPONENT_MAX_LAG, 1e-9, 1e9},
    [TRIAL_LAG_STEP] = {"lag_step", "s",
                        "width of the MSD's bins; 0 for the grid's or the median step", 0, 0, 1e9},
    [TRIAL_ABOUT_MEAN] = {"about_mean", "", "1 to fit the MSD less the squared mean displacement",
                          0, SWITCH},
    [TRIAL_BODY_AREA] = {"body_area", "m^2", "area of one robot", SSKIN_BODY_AREA, 1e-18, 1e9},
    [TRIAL_TURN_LENGTH] = {"turn_length", "m",
                           "weight of turning in the temperature; 0 leaves it out",
                           SSKIN_TURN_LENGTH, 0, 1e9},
    [TRIAL_WINDOW] = {"window", "s", "span of the temperature's moving mean: one gait period", 1.6,
                      0, 1e9},
    [TRIAL_MAX_SPEED] = {"max_speed", "m/s", "a faster step is a jump", SSKIN_JUMP_SPEED, 0, 1e9},
    [TRIAL_MAX_TURN_RATE] = {"max_turn_rate", "rad/s", "a faster turn is a jump",
                             SSKIN_JUMP_TURN_RATE, 0, 1e9},
    [TRIAL_KEEP_JUMPS] = {"keep_jumps", "", "1 to measure the tracks as they are, jumps and all", 0,
                          SWITCH},
    [TRIAL_MAX_STEP] = {"max_step", "s",
                        "a take whose usual step is this long is refused as not in seconds", 1, 0,
                        1e60, SSKIN_OPEN_MIN},
    [TRIAL_CHECKS] = {"checks", "", "0 to measure a take even if it shows signs of a slip", 1,
                      SWITCH},
    [TRIAL_RATTLING_WINDOW] = {"rattling_window", "s", "span of a window of rattling", 8, 1e-9,
                               1e9},
    [TRIAL_RATTLING_LENGTH] = {"rattling_length", "m",
                               "in rattling, the length that counts as one radian", 0.0415, 1e-9,
                               1e9},
    [TRIAL_PERIOD] = {"period", "s", "time between the rows of the table strobe; 0 if unknown", 0,
                      0, 1e9},
    [TRIAL_STROBE_TIME] = {"strobe_time", "s", "the time of any one of those rows", 0, -1e12, 1e12},
};

static const sskin_parameter_table table = {"analyzer", rows, TRIAL_PARAMETER_COUNT};

static sskin_status replace_names(sskin_name_list *list, const char *const *names, size_t count) {
    SSKIN_OWNED(sskin_columns) copy = sskin_columns_start((sskin_column_head[]){{"name"}, {0}});
    for (size_t i = 0; i < count; i++) {
        SSKIN_REQUIRE(names);
        SSKIN_REQUIRE(names[i]);
        sskin_columns_put_text(copy, "name", names[i]);
        sskin_columns_end_row(copy);
    }

    SSKIN_TRY(sskin_columns_status(copy));
    sskin_columns_free(list->table);
    *list = (sskin_name_list){sskin_columns_texts(copy, "name"), count};
    return SSKIN_GIVE(copy, &list->table);
}

sskin_status sskin_analyzer_new(sskin_analyzer **analyzer) {
    SSKIN_REQUIRE(analyzer);
    SSKIN_NEW(sskin_analyzer, made);
    sskin_parameters_reset(&table, made->value);
    SSKIN_TRY(sskin_analyzer_set_ring(made, "ring"));
    return SSKIN_GIVE(made, analyzer);
}

void sskin_analyzer_free(sskin_analyzer *analyzer) {
    if (analyzer == NULL)
        return;

    sskin_columns_free(analyzer->ring.table);
    sskin_columns_free(analyzer->inactive.table);
    sskin_columns_free(analyzer->ignored.table);
    free(analyzer);
}

const sskin_parameter *sskin_analyzer_parameter(size_t index) {
    return sskin_parameters_row(&table, index);
}

sskin_status sskin_analyzer_set(sskin_analyzer *analyzer, const char *name, double value) {
    SSKIN_REQUIRE(analyzer);
    return sskin_parameters_set(&table, analyzer->value, name, value);
}

sskin_status sskin_analyzer_get(const sskin_analyzer *analyzer, const char *name, double *value) {
    SSKIN_REQUIRE(analyzer);
    return sskin_parameters_get(&table, analyzer->value, name, value);
}

sskin_status sskin_analyzer_set_ring(sskin_analyzer *analyzer, const char *name) {
    SSKIN_REQUIRE(analyzer);
    return replace_names(&analyzer->ring, &name, name != NULL);
}

sskin_status sskin_analyzer_set_inactive(sskin_analyzer *analyzer, const char *const *names,
                                         size_t count) {
    SSKIN_REQUIRE(analyzer);
    return replace_names(&analyzer->inactive, names, count);
}

sskin_status sskin_analyzer_set_ignored(sskin_analyzer *analyzer, const char *const *names,
                                        size_t count) {
    SSKIN_REQUIRE(analyzer);
    return replace_names(&analyzer->ignored, names, count);
}

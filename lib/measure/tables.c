#include "measure/tables.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    sskin_status (*make)(const sskin_trial *trial, sskin_columns **table);
} tables[] = {
    {"trials", sskin_table_trials},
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
};

enum { TABLE_COUNT = sizeof tables / sizeof *tables };

const char *sskin_trial_table_name(size_t index) {
    return index < TABLE_COUNT ? tables[index].name : NULL;
}

sskin_status sskin_trial_table(const sskin_trial *trial, const char *name, sskin_columns **table) {
    SSKIN_REQUIRE(trial);
    SSKIN_REQUIRE(name);
    SSKIN_REQUIRE(table);

    char known[256] = "";
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (strcmp(tables[i].name, name) == 0)
            return tables[i].make(trial, table);

        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i > 0 ? ", " : "", tables[i].name);
    }
    return SSKIN_FAIL(
        SSKIN_UNKNOWN_NAME,
        "a trial has no table '%.80s'; it has: %s. Many have an ensemble and a summary", name,
        known);
}

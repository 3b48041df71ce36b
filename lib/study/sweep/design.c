/* A design: a sweep, run to its end, as tables. */
#include "study/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

enum { POINTS, TRIALS, RINGS, MODEL, AGREEMENT, TABLES };

static const char *const names[TABLES] = {"points", "trials", "rings", "model", "agreement"};

struct sskin_design {
    sskin_columns *table[TABLES];
};

static const sskin_column_head ring_heads[] = {{"series"},
                                               {"verdict"},
                                               {"ring_mass", "kg"},
                                               {"low", "kg"},
                                               {"high", "kg"},
                                               {"mean_par", "m/s"},
                                               {"mean_par_error", "m/s"},
                                               {"text"},
                                               {0}};

static sskin_status carry_out(sskin_sweep *sweep, const sskin_arena *arena, sskin_columns **table) {
    SSKIN_TRY(sskin_sweep_lay_out(sweep, arena));
    SSKIN_TRY(sskin_sweep_run(sweep));
    if (sweep->designer->goal != SSKIN_GOAL_NONE)
        SSKIN_TRY(sskin_sweep_search(sweep, table[RINGS]));

    sskin_sweep_points(sweep, table[POINTS]);
    sskin_columns_stamp(table[POINTS], sweep->seed);
    sskin_columns_stamp(table[TRIALS], sweep->seed);
    for (size_t i = 0; i < sweep->count; i++) {
        SSKIN_TRY(sskin_series_model(&sweep->series[i], table[MODEL]));
        sskin_series_agreement(&sweep->series[i], table[AGREEMENT]);
    }

    for (size_t i = 0; i < TABLES; i++)
        SSKIN_TRY(sskin_columns_status(table[i]));
    return SSKIN_OK;
}

sskin_status sskin_design_new(const sskin_designer *designer, const sskin_arena *arena,
                              uint64_t seed, unsigned threads, sskin_design **design) {
    SSKIN_REQUIRE(designer);
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(design);

    sskin_design *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();
    for (size_t i = 0; i < TABLES; i++)
        made->table[i] = sskin_columns_start(i == RINGS ? ring_heads : NULL);

    sskin_sweep sweep = {designer, seed, threads, .trials = made->table[TRIALS]};
    const sskin_status status = carry_out(&sweep, arena, made->table);
    sskin_sweep_release(&sweep);

    if (status == SSKIN_OK)
        *design = made;
    else
        sskin_design_free(made);
    return status;
}

void sskin_design_free(sskin_design *design) {
    for (size_t i = 0; design != NULL && i < TABLES; i++)
        sskin_columns_free(design->table[i]);
    free(design);
}

const sskin_columns *sskin_design_table(const sskin_design *design, const char *name) {
    for (size_t i = 0; design != NULL && name != NULL && i < TABLES; i++)
        if (strcmp(name, names[i]) == 0)
            return design->table[i];

    sskin_set_error("a design has the tables points, trials, rings, model and agreement");
    return NULL;
}

/* A design: a sweep, run to its end, as tables. */
#include "study/sweep/tables.h"

#include <stdlib.h>
#include <string.h>

enum { POINTS, TRIALS, RINGS, MODEL, AGREEMENT, TABLES };

static const char *const names[TABLES] = {"points", "trials", "rings", "model", "agreement"};

struct sskin_design {
    sskin_columns *table[TABLES];
};

static sskin_status carry_out(sskin_study *study, const sskin_arena *arena, sskin_design *design) {
    SSKIN_TRY(sskin_study_lay_out(study, arena));
    SSKIN_TRY(sskin_study_run(study));
    SSKIN_TRY(sskin_study_search(study, &design->table[RINGS]));

    SSKIN_TRY(sskin_study_points(study, &design->table[POINTS]));
    SSKIN_TRY(sskin_study_trials(study, &design->table[TRIALS]));
    SSKIN_TRY(sskin_study_model(study, &design->table[MODEL]));
    return sskin_study_agreement(study, &design->table[AGREEMENT]);
}

sskin_status sskin_design_new(const sskin_designer *designer, const sskin_arena *arena,
                              uint64_t seed, unsigned threads, sskin_design **design) {
    SSKIN_REQUIRE(designer);
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(design);

    sskin_design *made = calloc(1, sizeof *made);
    if (made == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_study study = {designer, seed, threads};
    const sskin_status status = carry_out(&study, arena, made);
    sskin_study_release(&study);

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

#include "study/designer.h"

#include <string.h>

static const char *const names[TABLES] = {"points",    "trials", "rings", "model",
                                          "agreement", "result", "check", "progress"};

/* The columns of the tables that may stay empty. */
static const sskin_column_head *const heads[TABLES] = {
    [RINGS] = (const sskin_column_head[]){{"series"},
                                          {"verdict"},
                                          {"ring_mass", "kg"},
                                          {"low", "kg"},
                                          {"high", "kg"},
                                          {"mean_par", "m/s"},
                                          {"mean_par_error", "m/s"},
                                          {"text"},
                                          {0}},
    [PROGRESS] =
        (const sskin_column_head[]){{"spent", ""}, {"candidates", ""}, {"trials", ""}, {0}}};

sskin_status sskin_design_start(size_t first, size_t last, sskin_design **design) {
    SSKIN_NEW(sskin_design, made);
    for (size_t i = first; i <= last; i++)
        made->table[i] = sskin_columns_start(heads[i]);
    return SSKIN_GIVE(made, design);
}

void sskin_design_free(sskin_design *design) {
    if (design == NULL)
        return;

    for (size_t i = 0; i < TABLES; i++)
        sskin_columns_free(design->table[i]);
    sskin_arena_free(design->arena[START]);
    sskin_arena_free(design->arena[WINNER]);
    free(design);
}

const sskin_columns *sskin_design_table(const sskin_design *design, const char *name) {
    for (size_t i = 0; design != NULL && name != NULL && i < TABLES; i++)
        if (strcmp(name, names[i]) == 0 && design->table[i] != NULL)
            return design->table[i];

    sskin_set_error("a sweep has the tables points, trials, rings, model and agreement; a search "
                    "for a gait has result, check and progress");
    return NULL;
}

const sskin_arena *sskin_design_arena(const sskin_design *design, const char *name) {
    static const char *const arenas[] = {"start", "winner", "result"};
    for (size_t i = 0; design != NULL && name != NULL && i < 3; i++)
        if (strcmp(name, arenas[i]) == 0 && design->arena[START] != NULL)
            return design->arena[i > WINNER ? design->chosen : i];

    sskin_set_error("only a search for a gait has arenas: start, winner and result");
    return NULL;
}

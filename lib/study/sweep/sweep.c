/* A sweep, from its settings to its tables. */
#include "study/sweep/sweep.h"

#include "study/design.h"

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

    for (size_t i = POINTS; i <= AGREEMENT; i++)
        SSKIN_TRY(sskin_columns_status(table[i]));
    return SSKIN_OK;
}

sskin_status sskin_design_new(const sskin_designer *designer, const sskin_arena *arena,
                              uint64_t seed, unsigned threads, sskin_design **design) {
    SSKIN_REQUIRE(designer);
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(design);
    SSKIN_TRY(sskin_designer_check(designer, false));

    sskin_design *made = NULL;
    SSKIN_TRY(sskin_design_start(POINTS, AGREEMENT, &made));
    sskin_sweep sweep = {designer, seed, threads, .trials = made->table[TRIALS]};
    const sskin_status status = carry_out(&sweep, arena, made->table);
    sskin_sweep_release(&sweep);

    if (status == SSKIN_OK)
        *design = made;
    else
        sskin_design_free(made);
    return status;
}

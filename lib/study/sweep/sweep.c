/* A sweep, from its settings to its tables. */
#include "study/sweep/sweep.h"

sskin_status sskin_design_new(const sskin_designer *designer, const sskin_arena *arena,
                              uint64_t seed, unsigned threads, sskin_design **design) {
    SSKIN_REQUIRE(designer);
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(design);
    SSKIN_TRY(sskin_designer_check(designer, false));

    SSKIN_OWNED(sskin_design) made = NULL;
    SSKIN_TRY(sskin_design_start(POINTS, AGREEMENT, &made));
    sskin_columns **table = made->table;
    SSKIN_RELEASED_BY(sskin_sweep_release)
    sskin_sweep sweep = {designer, seed, threads, .trials = table[TRIALS]};

    SSKIN_TRY(sskin_sweep_lay_out(&sweep, arena));
    SSKIN_TRY(sskin_sweep_run(&sweep));
    if (designer->goal != SSKIN_GOAL_NONE)
        SSKIN_TRY(sskin_sweep_search(&sweep, table[RINGS]));

    sskin_sweep_points(&sweep, table[POINTS]);
    sskin_columns_stamp(table[POINTS], seed);
    sskin_columns_stamp(table[TRIALS], seed);
    for (size_t i = 0; i < sweep.count; i++) {
        SSKIN_TRY(sskin_series_model(&sweep.series[i], table[MODEL]));
        sskin_series_agreement(&sweep.series[i], table[AGREEMENT]);
    }

    for (size_t i = POINTS; i <= AGREEMENT; i++)
        SSKIN_TRY(sskin_columns_status(table[i]));
    return SSKIN_GIVE(made, design);
}

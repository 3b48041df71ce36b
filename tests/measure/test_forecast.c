/* Drives, starts and forecasts from C. */
#include "arena/support.h"
#include "measure/measure.h"

#include <math.h>

static sskin_arena *driven(sskin_take **take) {
    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_arena_set_scene(arena, "rattling-random"));
    ASSERT_OK(sskin_arena_run(arena, 10, 1, 0, 1, 1, take));
    ASSERT_OK(sskin_arena_draw_drive(arena, 10, 1, 0));
    return arena;
}

START_TEST(a_forecaster_keeps_a_share_of_the_same_forecasts) {
    sskin_take *take = NULL;
    sskin_arena *arena = driven(&take);
    sskin_columns *scores = NULL, *all = NULL, *some = NULL;
    ASSERT_OK(sskin_arena_forecast(arena, take, 1, 2, &scores, &all));

    /* Of the drive's 20 moves one repeats, and the first and last start no forecast. */
    ASSERT_NEAR(*sskin_columns_numbers(scores, "forecasts"), 17, 0);

    sskin_forecaster *forecaster = NULL;
    ASSERT_OK(sskin_forecaster_new(arena, take, 1, 6, &forecaster));
    sskin_take_free(take);
    ASSERT_OK(sskin_arena_set_list(arena, "drive", NULL, 0));
    ASSERT_OK(sskin_forecaster_run(forecaster, arena, 1, &some));

    /* 6 spread evenly over the 17, with a row for each of 3 robots. */
    ck_assert_uint_eq(sskin_columns_rows(some), 18);
    for (size_t row = 0; row < 18; row++)
        ASSERT_NEAR(sskin_columns_numbers(some, "forecast_heading")[row],
                    sskin_columns_numbers(all, "forecast_heading")[row / 3 * 17 / 6 * 3 + row % 3],
                    0);

    sskin_forecaster_free(forecaster);
    sskin_columns_free(scores);
    sskin_columns_free(all);
    sskin_columns_free(some);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(a_start_reports_each_robot_and_a_refusal_changes_nothing) {
    sskin_take *take = NULL;
    sskin_arena *arena = driven(&take);
    sskin_columns *changes = NULL;
    size_t poses = 0;

    ASSERT_OK(sskin_arena_set(arena, "ring_radius", 0.04));
    ASSERT_FAILS(sskin_arena_start_at(arena, take, 0, &changes), SSKIN_INVALID, "overlap");
    ASSERT_OK(sskin_arena_get_list(arena, "poses", NULL, &poses, NULL));
    ck_assert_uint_eq(poses, 0);

    ASSERT_OK(sskin_arena_set(arena, "ring_radius", 0.096));
    ASSERT_OK(sskin_arena_start_at(arena, take, 0, &changes));
    ck_assert_str_eq(sskin_columns_texts(changes, "robot")[2], "robot3");
    ASSERT_NEAR(sskin_columns_numbers(changes, "shift")[2], 0, 0);
    ck_assert_ptr_null(sskin_columns_warning(changes, 0));

    sskin_columns_free(changes);
    sskin_take_free(take);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    sskin_take *take = NULL, *drawn = NULL;
    sskin_arena *arena = driven(&take);
    sskin_columns *table = NULL;

    ASSERT_FAILS(sskin_arena_forecast(NULL, take, 1, 1, &table, NULL), SSKIN_INVALID, "arena");
    ASSERT_FAILS(sskin_arena_forecast(arena, NULL, 1, 1, &table, NULL), SSKIN_INVALID, "take");
    ASSERT_FAILS(sskin_arena_forecast(arena, take, 1, 1, NULL, NULL), SSKIN_INVALID, "scores");
    ASSERT_FAILS(sskin_arena_start_at(NULL, take, 0, &table), SSKIN_INVALID, "arena");
    ASSERT_FAILS(sskin_arena_start_at(arena, take, SIZE_MAX, &table), SSKIN_INVALID, "frame");
    ASSERT_FAILS(sskin_arena_prepare_drawing(arena, NULL, &drawn), SSKIN_INVALID, "take");
    ASSERT_FAILS(sskin_arena_read_drive(arena, NULL), SSKIN_INVALID, "path");
    ASSERT_FAILS(sskin_arena_follow(arena, "friction"), SSKIN_INVALID, "only ring_friction");

    ASSERT_OK(sskin_arena_set_list(arena, "drive", NULL, 0));
    ASSERT_FAILS(sskin_arena_draw_drive(arena, NAN, 0, 0), SSKIN_INVALID, "duration");
    ASSERT_FAILS(sskin_arena_draw_drive(arena, 1e300, 0, 0), SSKIN_INVALID, "duration");

    sskin_take_free(take);
    sskin_arena_free(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_forecaster_keeps_a_share_of_the_same_forecasts);
    tcase_add_test(tests, a_start_reports_each_robot_and_a_refusal_changes_nothing);
    tcase_add_test(tests, bad_arguments_are_refused);
}

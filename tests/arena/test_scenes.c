/* Whole arenas from C: files, pictures and measures. The Python tests go further. */
#include "arena/support.h"

#include <sskin/scenes.h>

#include <stdlib.h>
#include <unistd.h>

static double number(const sskin_columns *row, const char *name) {
    const double *numbers = sskin_columns_numbers(row, name);
    ck_assert_ptr_nonnull(numbers);
    return *numbers;
}

/* The ring makes slides of 3 and 2 mm to the right, turns straight back for 4 mm, and is lost once.
 * The robot lies across the y axis, with its tips on the ring in the first 3 of its 7 samples. */
START_TEST(measures_of_a_made_up_take) {
    enum { FRAMES = 10 };
    const double ring_x[FRAMES] = {0, 1, 3, 3.1, 5.1, 1.1, 1.1, NAN, 9, 9};
    const double touching = sqrt(0.0945 * 0.0945 - 0.0699 * 0.0699);
    double time[FRAMES], ring[FRAMES][2], robot[FRAMES][2], heading[FRAMES] = {0}, inactive[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        time[i] = i / 120.0;
        ring[i][0] = robot[i][0] = 1e-3 * ring_x[i];
        ring[i][1] = 2;
        robot[i][1] = 2 + (i < 3 ? touching : 0.05);
        inactive[i] = i < 8;
    }
    sskin_take *take = NULL;
    ASSERT_OK(sskin_take_new(time, FRAMES, &take));
    ASSERT_OK(sskin_take_add_body(take, "robot1", *robot, heading, inactive, NULL));

    sskin_arena *arena = ARENA({"clearance", 0}, {"nudge_speed", 0.06});
    sskin_analyzer *trusting = NULL;
    sskin_columns *inputs = NULL;
    ASSERT_OK(sskin_arena_analyzer(arena, &trusting));
    ASSERT_FAILS(sskin_arena_measure(arena, take, NULL, NULL, NULL, NULL), SSKIN_UNKNOWN_NAME,
                 "ring");

    ASSERT_OK(sskin_take_add_body(take, "ring", *ring, NULL, NULL, NULL));
    ASSERT_OK(sskin_arena_model_inputs(arena, take, trusting, NULL, 0, &inputs));
    ASSERT_NEAR(number(inputs, "contact_fraction"), 3.0 / 7, 1e-12);
    ASSERT_NEAR(number(inputs, "half_angle"),
                (3 * atan(0.0714 / touching) + 4 * atan(0.0714 / 0.05)) / 7, 1e-12);
    ASSERT_NEAR(number(inputs, "nudge_rate"), 3 / (7 / 120.0), 1e-12);
    ASSERT_NEAR(number(inputs, "nudge_size"), 0.003, 1e-12);
    sskin_columns_free(inputs);

    const sskin_marker square = {"robot1", 0, 0, 0};
    ASSERT_OK(sskin_arena_set(arena, "ring_radius", 0.08));
    ASSERT_FAILS(sskin_arena_model_inputs(arena, take, trusting, &square, 1, &inputs),
                 SSKIN_INVALID, "43%");
    ASSERT_FAILS(sskin_arena_model_inputs(arena, take, trusting, NULL, 1, &inputs), SSKIN_INVALID,
                 "null");

    sskin_analyzer_free(trusting);
    sskin_take_free(take);
    sskin_arena_free(arena);
}
END_TEST

/* Each scene goes through its file, and is then run, measured in both ways, and drawn. */
START_TEST(a_scene_from_start_to_end) {
    char path[] = "scene-XXXXXX";
    close(mkstemp(path));
    sskin_arena *arena = ARENA({"light", 1}), *loaded = NULL;
    ASSERT_OK(sskin_arena_set_scene(arena, sskin_scene_at((size_t)_i)->name));
    ASSERT_OK(sskin_arena_save(arena, path));
    ASSERT_OK(sskin_arena_load(path, &loaded));
    unlink(path);
    ASSERT_FAILS(sskin_arena_load(path, &loaded), SSKIN_IO, path);

    sskin_take *take = NULL;
    sskin_columns *row = NULL, *rows = NULL, *picture = NULL;
    ASSERT_OK(sskin_arena_run(arena, 1, 3, 4, 1, 1, &take));
    ASSERT_OK(sskin_arena_measure_run(arena, take, 4, &row));
    ASSERT_OK(sskin_arena_measure_trials(loaded, 1, 3, 4, 2, 2, &rows));
    ck_assert(number(rows, "trial") == 4 && number(rows, "v_x") == number(row, "v_x"));

    ASSERT_OK(sskin_arena_draw(arena, take, 0.5, &picture));
    const double *x = sskin_columns_numbers(picture, "x");
    const double *colour = sskin_columns_numbers(picture, "colour");
    for (size_t i = 0; i < sskin_columns_rows(picture); i++)
        ck_assert(colour[i] == 0x555555 || (x[i] >= x[0] - 1e-12 && x[i] <= x[2] + 1e-12));
    ASSERT_FAILS(sskin_arena_draw(arena, take, NAN, &picture), SSKIN_INVALID, "time");

    sskin_columns_free(picture);
    sskin_columns_free(rows);
    sskin_columns_free(row);
    sskin_take_free(take);
    sskin_arena_free(loaded);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(markers_and_the_four_inputs) {
    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_arena_set_scene(arena, "drift"));

    sskin_take *take = NULL, *aligned = NULL;
    sskin_columns *markers = NULL, *row = NULL;
    double angle = 0, size = 0;
    ASSERT_OK(sskin_arena_run(arena, 2, 0, 0, 1, 1, &take));
    ASSERT_OK(sskin_arena_markers(arena, take, NULL, &markers));
    ASSERT_OK(sskin_arena_align(arena, take, NULL, NULL, 0, &aligned));
    ASSERT_OK(sskin_arena_measure(arena, aligned, NULL, &angle, NULL, &size));
    ASSERT_OK(sskin_arena_measure_run(arena, take, 0, &row));

    ck_assert(sskin_columns_rows(markers) == 5 && number(markers, "heading") == 0);
    ck_assert(angle == number(row, "half_angle") && size == number(row, "nudge_size"));
    ck_assert(sskin_arena_is_papers(arena) && !sskin_arena_is_papers(NULL));

    sskin_columns_free(row);
    sskin_columns_free(markers);
    sskin_take_free(aligned);
    sskin_take_free(take);
    sskin_arena_free(arena);
}
END_TEST

START_TEST(only_the_papers_ring_experiments_keep_their_phases) {
    const char *name = sskin_scene_at((size_t)_i)->name;
    sskin_arena *paper = NULL, *lab = NULL;
    ASSERT_OK(sskin_arena_new(&paper));
    ASSERT_OK(sskin_arena_new(&lab));
    ASSERT_OK(sskin_arena_set(lab, "servo_speed", 7));
    ASSERT_OK(sskin_arena_set_scene(paper, name));
    ASSERT_OK(sskin_arena_set_scene(lab, name));

    double of_paper = 0, of_lab = 0;
    ASSERT_OK(sskin_arena_get(paper, "jitter_scale", &of_paper));
    ASSERT_OK(sskin_arena_get(lab, "jitter_scale", &of_lab));
    ck_assert((of_paper < 1) == (strcmp(name, "ring") == 0 || strcmp(name, "drift") == 0));
    ck_assert(of_lab == 1);
    sskin_arena_free(lab);
    sskin_arena_free(paper);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_the_papers_ring_experiments_keep_their_phases, 0, 10);
    tcase_add_test(tests, measures_of_a_made_up_take);
    tcase_add_loop_test(tests, a_scene_from_start_to_end, 0, 7);
    tcase_add_test(tests, markers_and_the_four_inputs);
}

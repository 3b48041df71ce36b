/* The search, on an executor that makes up its trials, so that the best gait is known. */
#include "arena/arena.h"
#include "core/number.h"
#include "core/random.h"
#include "support/suite.h"

#include <sskin/design.h>
#include <sskin/executor.h>

#include <string.h>

/* The measure is a hill of this height about BEST, plus noise. A first servo's angle is also the
 * share of time that it stalls, times pi. */
static const double BEST[3] = {2, 1, 0.3};

typedef struct {
    double height, noise;
    sskin_random random;
    size_t batches_left;
    double seconds, last_step_rate;
} landscape;

static void read_step(const sskin_arena *arena, double step[3]) {
    ASSERT_OK(sskin_gait_steps(sskin_arena_gait(arena, 0), step, step + 2, NULL, NULL));
}

/* A task's fifth line is its duration, and its arena follows a form feed. */
static void answer_task(landscape *land, char *task, char *answer) {
    const bool with_drift = strstr(task, "\nv_par\n") != NULL;
    for (int line = 0; line < 4; line++)
        task = strchr(task, '\n') + 1;
    land->seconds += strtod(task, NULL);

    sskin_arena *arena = NULL;
    double angles[2 * 4], duration[4];
    ASSERT_OK(sskin_arena_parse(strchr(task, '\f') + 1, "task", &arena));
    ASSERT_OK(sskin_gait_steps(sskin_arena_gait(arena, 0), angles, duration, NULL, NULL));
    land->last_step_rate = sskin_arena_step_rate(arena);
    sskin_arena_free(arena);

    const double distance =
        hypot(hypot(angles[0] - BEST[0], angles[1] - BEST[1]), log(duration[0] / BEST[2]));
    const double value =
        land->height * exp(-distance * distance) + land->noise * sskin_random_normal(&land->random);
    sprintf(answer, "%s %s%s", sskin_number(value).text, with_drift ? "0 " : "",
            sskin_number(angles[0] / M_PI).text);
}

static int make_up(void *user, size_t count, const char *const *tasks, char *const *answers) {
    landscape *land = user;
    for (size_t i = 0; i < count; i++) {
        char *task = strdup(tasks[i]);
        answer_task(land, task, answers[i]);
        free(task);
    }
    return land->batches_left-- == 1;
}

static sskin_status search(landscape *land, uint64_t seed, double budget, double max_stalled,
                           sskin_design **design) {
    sskin_designer *designer = NULL;
    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_designer_new(&designer));
    ASSERT_OK(sskin_designer_set(designer, "steps", 1));
    ASSERT_OK(sskin_designer_set(designer, "budget", budget));
    ASSERT_OK(sskin_designer_set(designer, "max_stalled", max_stalled));
    ASSERT_OK(sskin_arena_new(&arena));
    ASSERT_OK(sskin_arena_set(arena, "robots", 1));

    land->random = sskin_random_stream(seed, 0, SSKIN_STREAM_TESTS);
    sskin_set_executor(make_up, land);
    const sskin_status status = sskin_optimize(designer, arena, "v_x", seed, 1, design);
    sskin_set_executor(NULL, NULL);

    sskin_designer_free(designer);
    sskin_arena_free(arena);
    return status;
}

static double result(const sskin_design *design, const char *name) {
    return *sskin_columns_numbers(sskin_design_table(design, "result"), name);
}

START_TEST(it_finds_a_hill_or_a_pit_within_its_budget) {
    landscape land = {_i ? 1 : -1, 0.3};
    sskin_design *design = NULL;
    ASSERT_OK(search(&land, 0, 600, 1, &design));

    double step[3];
    read_step(sskin_design_arena(design, "result"), step);
    ASSERT_NEAR(step[0], BEST[0], 0.3);
    ASSERT_NEAR(step[1], BEST[1], 0.3);
    ASSERT_NEAR(log(step[2] / BEST[2]), 0, 0.3);
    ck_assert(result(design, "better") == 1);
    ASSERT_NEAR(result(design, "mean"), land.height, 0.25);

    /* Beside the budget there are the check's 80 trials, and one's worth for the pilot. */
    ASSERT_NEAR(land.seconds / 120 - 81, 595, 5);
    ck_assert(land.last_step_rate ==
              2 * sskin_arena_step_rate(sskin_design_arena(design, "start")));
    sskin_design_free(design);
}
END_TEST

START_TEST(it_keeps_within_the_bound_on_stalling) {
    landscape land = {1, 0.1};
    sskin_design *design = NULL;
    ASSERT_OK(search(&land, 0, 600, 0.5, &design));
    ASSERT_NEAR(result(design, "stalled"), 0.4, 0.1);
    sskin_design_free(design);
}
END_TEST

/* At 1%, more than 5 of 100 has a chance of 1 in 2000. */
START_TEST(noise_is_no_gain) {
    double claims = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        landscape land = {0, 1};
        sskin_design *design = NULL;
        ASSERT_OK(search(&land, seed, 10, 1, &design));

        const bool kept =
            sskin_design_arena(design, "result") == sskin_design_arena(design, "start");
        ck_assert(kept == (result(design, "better") == 0));
        claims += !kept;
        sskin_design_free(design);
    }
    ck_assert_double_le(claims, 5);
}
END_TEST

START_TEST(an_interrupted_search_gives_its_best_so_far) {
    landscape land = {1, 0.01, .batches_left = 4};
    sskin_design *design = NULL;
    ASSERT_FAILS(search(&land, 0, 600, 1, &design), SSKIN_INTERRUPTED, "");

    double step[3];
    read_step(sskin_design_arena(design, "result"), step);
    ASSERT_NEAR(step[0], BEST[0], 1);
    ck_assert(isnan(result(design, "better")) && isnan(result(design, "mean")));
    ck_assert_uint_eq(sskin_columns_rows(sskin_design_table(design, "progress")), 2);
    ck_assert_ptr_null(sskin_design_table(design, "points"));
    sskin_design_free(design);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_finds_a_hill_or_a_pit_within_its_budget, 0, 2);
    tcase_add_test(tests, it_keeps_within_the_bound_on_stalling);
    tcase_add_test(tests, noise_is_no_gain);
    tcase_add_test(tests, an_interrupted_search_gives_its_best_so_far);
}

/* The runner: its table, its failures, and executors. */
#include "arena/support.h"
#include "study/runner.h"

#include <sskin/executor.h>
#include <sskin/scenes.h>

#include <string.h>

static const char *const MEASURES[] = {"v_par", "ring_msd(0.2)", "stalled", NULL};

static double number(const sskin_columns *table, const char *name, size_t row) {
    return sskin_columns_numbers(table, name)[row];
}

START_TEST(a_job_is_the_trial_of_its_number_and_may_fail_alone) {
    sskin_arena *light = ARENA({"inactive", 1}, {"ring_mass", 0.01}),
                *full = ARENA({"robots", 100});
    const sskin_job jobs[] = {{light, 1, 7, 10}, {full, 1, 0, 10}, {light, 2, 3, 10}};
    sskin_columns *table = NULL;
    ASSERT_OK(sskin_run_jobs(jobs, 3, MEASURES, 9, 2, &table));

    for (size_t i = 0; i < 3; i += 2) {
        sskin_take *take = NULL;
        sskin_columns *row = NULL;
        ASSERT_OK(sskin_arena_run(light, jobs[i].duration, 9, jobs[i].trial, 1, 1, &take));
        ASSERT_OK(sskin_arena_measure_run(light, take, 0, &row));
        ck_assert(number(table, "v_par", i) == number(row, "v_par", 0));
        ck_assert_str_eq(sskin_columns_texts(table, "failure")[i], "");
        sskin_columns_free(row);
        sskin_take_free(take);
    }

    ck_assert(isnan(number(table, "v_par", 1)));
    ck_assert_ptr_nonnull(strstr(sskin_columns_texts(table, "failure")[1], "fit"));
    ck_assert_str_eq(sskin_columns_unit(table, "ring_msd(0.2)"), "m^2");
    sskin_columns_free(table);

    ASSERT_FAILS(sskin_run_jobs(jobs + 1, 1, MEASURES, 9, 2, &table), SSKIN_INVALID, "fit");
    ASSERT_FAILS(sskin_run_jobs(jobs, 1, (const char *[]){"rule", NULL}, 9, 2, &table),
                 SSKIN_INVALID, "text");
    sskin_arena_free(light);
    sskin_arena_free(full);
}
END_TEST

START_TEST(the_step_is_shortened_where_it_must_be) {
    sskin_arena *arena = ARENA({"inactive", 1}, {"servo_speed", 50}, {"frame_rate", 25});
    ASSERT_FAILS(sskin_arena_check(arena), SSKIN_INVALID, "step_rate");

    sskin_columns *table = NULL;
    ASSERT_OK(sskin_run_jobs(&(sskin_job){arena, 0.5, 0, 10}, 1, MEASURES, 0, 1, &table));
    ck_assert(isfinite(number(table, "v_par", 0)));
    sskin_columns_free(table);
    sskin_arena_free(arena);
}
END_TEST

/* It counts its tasks, and works from the last to the first. */
static int backwards(void *user, size_t count, const char *const *tasks, char *const *answers) {
    *(size_t *)user += count;
    while (count-- > 0)
        ASSERT_OK(sskin_run_task(tasks[count], answers[count]));
    return 0;
}

START_TEST(an_executor_gives_the_same_table_and_gets_no_arena_without_room) {
    enum { JOBS = 200 };
    sskin_arena *arena = ARENA({"inactive", 1}, {"robots", 3}), *full = ARENA({"robots", 100});
    ASSERT_OK(sskin_arena_set_uncertainty(arena, "calibration friction 0.37 0.1 0.1 1\n"));

    sskin_job jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++)
        jobs[i] = (sskin_job){i < JOBS / 2 ? full : arena, 0.3, UINT64_MAX - i, 10, i % 3 == 0};
    jobs[JOBS - 2].duration = -1;

    size_t tasks = 0;
    sskin_columns *own = NULL, *carried = NULL;
    ASSERT_OK(sskin_run_jobs(jobs, JOBS, MEASURES, UINT64_MAX, 2, &own));
    sskin_set_executor(backwards, &tasks);
    ASSERT_OK(sskin_run_jobs(jobs, JOBS, MEASURES, UINT64_MAX, 2, &carried));

    for (size_t i = 0; i < JOBS; i++) {
        const char *failure = sskin_columns_texts(own, "failure")[i];
        ck_assert_str_eq(failure, sskin_columns_texts(carried, "failure")[i]);
        ck_assert((failure[0] != '\0') == (i < JOBS / 2 || i == JOBS - 2));
        for (const char *const *name = MEASURES; *name != NULL && failure[0] == '\0'; name++)
            ck_assert(number(own, *name, i) == number(carried, *name, i));
    }

    ck_assert_uint_gt(tasks, 0);
    tasks = 0;
    sskin_columns *none = NULL;
    ASSERT_FAILS(sskin_run_jobs(jobs, JOBS / 2, MEASURES, 0, 1, &none), SSKIN_INVALID, "fit");
    ck_assert_uint_eq(tasks, 0);

    sskin_set_executor(NULL, NULL);
    sskin_columns_free(own);
    sskin_columns_free(carried);
    sskin_arena_free(arena);
    sskin_arena_free(full);
}
END_TEST

static int idle(void *user, size_t count, const char *const *tasks, char *const *answers) {
    (void)count, (void)tasks, (void)answers;
    return *(int *)user;
}

START_TEST(a_broken_executor_or_task_is_refused) {
    sskin_arena *arena = ARENA({"inactive", 1});
    const sskin_job job = {arena, 1};
    sskin_columns *table = NULL;

    int verdict = 0;
    sskin_set_executor(idle, &verdict);
    ASSERT_FAILS(sskin_run_jobs(&job, 1, MEASURES, 0, 1, &table), SSKIN_FORMAT, "no whole answer");
    verdict = 1;
    ASSERT_FAILS(sskin_run_jobs(&job, 1, MEASURES, 0, 1, &table), SSKIN_INTERRUPTED, "executor");
    sskin_set_executor(NULL, NULL);

    static char answer[SSKIN_ANSWER_SIZE];
    ASSERT_FAILS(sskin_run_task("0.9.0\n1\nv_par\n", answer), SSKIN_FORMAT, "0.9.0");
    ASSERT_FAILS(sskin_run_task(NULL, answer), SSKIN_INVALID, "null");
    sskin_arena_free(arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_job_is_the_trial_of_its_number_and_may_fail_alone);
    tcase_add_test(tests, the_step_is_shortened_where_it_must_be);
    tcase_add_test(tests, an_executor_gives_the_same_table_and_gets_no_arena_without_room);
    tcase_add_test(tests, a_broken_executor_or_task_is_refused);
}

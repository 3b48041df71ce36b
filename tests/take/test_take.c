#include "support/suite.h"
#include "take/take.h"

static const double times[] = {0, 0.5, 2};
static const double xy[] = {1, 2, NAN, 4, 5, 6};

START_TEST(a_take_gives_back_its_bodies) {
    const double heading[] = {3, NAN, -3}, inactive[] = {0, 1, NAN};
    sskin_take *take;
    ASSERT_OK(sskin_take_new(times, 3, &take));
    ASSERT_OK(sskin_take_add_body(take, "ring", xy, NULL, NULL, NULL));
    ASSERT_OK(sskin_take_add_body(take, "robot1", xy, heading, inactive, xy));
    ck_assert_uint_eq(sskin_take_frame_count(take), 3);
    ck_assert_uint_eq(sskin_take_body_count(take), 2);
    ck_assert_str_eq(sskin_take_body_name(take, 1), "robot1");
    ck_assert(!sskin_take_body_name(take, 2) && !sskin_take_xy(take, 2));
    ck_assert(sskin_take_time(take)[2] == 2 && sskin_take_xy(take, 0)[5] == 6);
    ck_assert(isnan(sskin_take_xy(take, 0)[3]) && isnan(sskin_take_heading(take, 0)[0]));
    ck_assert(!sskin_take_inactive(take, 0) && !sskin_take_joints(take, 0));
    ck_assert(sskin_take_heading(take, 1)[2] == -3 && sskin_take_inactive(take, 1)[1] == 1);
    ck_assert(sskin_take_joints(take, 1)[3] == 4);
    sskin_take_free(take);
}
END_TEST

START_TEST(an_exact_name_comes_before_one_in_another_case) {
    const char *names[] = {"Ring", "ab", "AB"};
    sskin_take *take;
    size_t body;
    ASSERT_OK(sskin_take_new(times, 3, &take));
    for (size_t i = 0; i < COUNT(names); i++)
        ASSERT_OK(sskin_take_add_body(take, names[i], xy, NULL, NULL, NULL));
    ASSERT_OK(sskin_take_find(take, "AB", &body));
    ck_assert_uint_eq(body, 2);
    ASSERT_OK(sskin_take_find(take, "ring", &body));
    ck_assert_uint_eq(body, 0);
    ASSERT_FAILS(sskin_take_find(take, "Ab", &body), SSKIN_UNKNOWN_NAME,
                 "\"Ring\", \"ab\", \"AB\"");
    sskin_take_free(take);
}
END_TEST

START_TEST(bad_input_leaves_the_take_as_it_was) {
    const double twice[] = {0, 1, 1}, endless[] = {0, 1, INFINITY};
    sskin_take *take;
    ASSERT_FAILS(sskin_take_new(twice, 3, &take), SSKIN_INVALID, "frame 2");
    ASSERT_FAILS(sskin_take_new(endless, 3, &take), SSKIN_INVALID, "finite");
    ASSERT_FAILS(sskin_take_new(times, 0, &take), SSKIN_INVALID, "at least 1");
    ASSERT_FAILS(sskin_take_new(times, SIZE_MAX, &take), SSKIN_LIMIT, "limit");
    ASSERT_OK(sskin_take_new(times, 3, &take));
    ASSERT_OK(sskin_take_add_body(take, "a", xy, NULL, NULL, NULL));
    ASSERT_FAILS(sskin_take_add_body(take, "a", xy, NULL, NULL, NULL), SSKIN_INVALID, "already");
    ASSERT_FAILS(sskin_take_add_body(take, "", xy, NULL, NULL, NULL), SSKIN_INVALID, "empty");
    ASSERT_FAILS(sskin_take_add_body(take, "b", NULL, NULL, NULL, NULL), SSKIN_INVALID, "xy");
    ASSERT_FAILS(sskin_take_add_body(take, "b", xy, endless, NULL, NULL), SSKIN_INVALID, "heading");
    ASSERT_FAILS(sskin_take_add_body(take, "b", xy, NULL, times, NULL), SSKIN_INVALID, "0.5");
    ck_assert_uint_eq(sskin_take_body_count(take), 1);
    sskin_take_free(take);
    sskin_take_free(NULL);
    ck_assert(!sskin_take_time(NULL) && !sskin_take_xy(NULL, 0) && !sskin_take_frame_count(NULL));
}
END_TEST

START_TEST(the_limit_is_above_an_hour_of_twenty_bodies_at_360_hz) {
    ASSERT_OK(sskin_take_check_size((size_t)3600 * 360, 20));
    ASSERT_FAILS(sskin_take_check_size(10000001, 20), SSKIN_LIMIT, "200000000");
    ASSERT_FAILS(sskin_take_check_size(1, 100001), SSKIN_LIMIT, "100000");
}
END_TEST

START_TEST(views_by_frame_hold_each_bodys_samples) {
    enum { FRAMES = 300, VALUES = 2 * FRAMES };
    static double time[FRAMES], first[VALUES], second[VALUES], flags[FRAMES], view[2 * VALUES];
    for (size_t i = 0; i < VALUES; i++) {
        first[i] = (double)i;
        second[i] = -0.5 - (double)i;
    }
    for (size_t i = 0; i < FRAMES; i++) {
        time[i] = (double)i;
        flags[i] = (double)(i % 2);
    }

    sskin_take *take;
    ASSERT_OK(sskin_take_new(time, FRAMES, &take));
    ASSERT_OK(sskin_take_add_body(take, "a", first, NULL, NULL, NULL));
    ASSERT_OK(sskin_take_add_body(take, "b", second, first, flags, first));

    ASSERT_OK(sskin_take_by_frame(take, SSKIN_TAKE_XY, (size_t[]){1, 0}, 2, view));
    for (size_t i = 0; i < VALUES; i++)
        ck_assert(view[i / 2 * 4 + i % 2] == second[i] && view[i / 2 * 4 + 2 + i % 2] == first[i]);
    ASSERT_OK(sskin_take_by_frame(take, SSKIN_TAKE_JOINTS, NULL, 2, view));
    for (size_t i = 0; i < VALUES; i++)
        ck_assert(isnan(view[i / 2 * 4 + i % 2]) && view[i / 2 * 4 + 2 + i % 2] == first[i]);
    ASSERT_OK(sskin_take_by_frame(take, SSKIN_TAKE_HEADING, NULL, 2, view));
    for (size_t i = 0; i < FRAMES; i++)
        ck_assert(isnan(view[2 * i]) && view[2 * i + 1] == first[i]);
    ASSERT_OK(sskin_take_by_frame(take, SSKIN_TAKE_INACTIVE, NULL, 2, view));
    for (size_t i = 0; i < FRAMES; i++)
        ck_assert(view[2 * i] == 0 && view[2 * i + 1] == flags[i]);

    ASSERT_FAILS(sskin_take_by_frame(take, SSKIN_TAKE_XY, NULL, 3, view), SSKIN_INVALID, "body 2");
    ASSERT_FAILS(sskin_take_by_frame(take, (sskin_take_field)4, NULL, 1, view), SSKIN_INVALID,
                 "field is 4");
    sskin_take_free(take);
}
END_TEST

START_TEST(a_take_keeps_its_warnings) {
    sskin_take *take;
    ASSERT_OK(sskin_take_new(times, 3, &take));
    ASSERT_OK(sskin_take_warn(take, "%d of %g frames", 3, 9.5));
    ck_assert_str_eq(sskin_take_warning(take, 0), "3 of 9.5 frames");
    ck_assert(!sskin_take_warning(take, 1) && !sskin_take_warning(NULL, 0));
    sskin_take_free(take);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, views_by_frame_hold_each_bodys_samples);
    tcase_add_test(tests, a_take_keeps_its_warnings);
    tcase_add_test(tests, a_take_gives_back_its_bodies);
    tcase_add_test(tests, an_exact_name_comes_before_one_in_another_case);
    tcase_add_test(tests, bad_input_leaves_the_take_as_it_was);
    tcase_add_test(tests, the_limit_is_above_an_hour_of_twenty_bodies_at_360_hz);
}

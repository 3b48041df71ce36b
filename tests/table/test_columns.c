#include "support/suite.h"
#include "table/columns.h"

START_TEST(rows_grow_and_cells_never_set_are_empty) {
    sskin_columns *table = sskin_columns_start((const sskin_column_head[]){{"time", "s"}, {0}});
    for (size_t row = 0; row < 1000; row++) {
        if (row >= 600)
            sskin_columns_put_text(table, "rule", row < 900 ? "start" : "end");
        if (row == 700)
            sskin_columns_put(table, "speed", "m/s", 4);
        SSKIN_ADD_ROW(table, 2 * (double)row);
    }
    sskin_columns_stamp(table, UINT64_MAX);
    sskin_columns_warn(table, "%d lost", 3);
    ASSERT_OK(sskin_columns_finish(table, SSKIN_OK, &table));

    ck_assert_uint_eq(sskin_columns_rows(table), 1000);
    ck_assert_str_eq(sskin_columns_name(table, 1), "rule");
    ck_assert_str_eq(sskin_columns_unit(table, "speed"), "m/s");
    ck_assert_ptr_null(sskin_columns_name(table, 5));
    ck_assert_ptr_null(sskin_columns_numbers(table, "rule"));

    const double *speed = sskin_columns_numbers(table, "speed");
    ck_assert(sskin_columns_numbers(table, "time")[999] == 1998);
    ck_assert(isnan(speed[699]) && speed[700] == 4 && isnan(speed[999]));

    const char *const *rule = sskin_columns_texts(table, "rule");
    ck_assert_str_eq(rule[599], "");
    ck_assert_str_eq(rule[899], "start");
    ck_assert_str_eq(rule[900], "end");
    ck_assert_str_eq(sskin_columns_texts(table, "seed")[999], "18446744073709551615");
    ck_assert_str_eq(sskin_columns_warning(table, 0), "3 lost");
    ck_assert_ptr_null(sskin_columns_warning(table, 1));
    sskin_columns_free(table);
}

START_TEST(a_row_is_copied_by_name) {
    sskin_columns *from = sskin_columns_start(NULL), *to = sskin_columns_start(NULL);
    sskin_columns_fill(from, "speed", "m/s", 3)[2] = 7;
    sskin_columns_fill_text(from, "rule", "start");

    sskin_columns_put_text(to, "rule", "end");
    sskin_columns_end_row(to);
    sskin_columns_put_row(to, from, 2);
    sskin_columns_free(from);

    ck_assert_uint_eq(sskin_columns_rows(to), 2);
    ck_assert_str_eq(sskin_columns_texts(to, "rule")[1], "start");
    ck_assert(sskin_columns_numbers(to, "speed")[1] == 7);
    sskin_columns_free(to);
}

START_TEST(the_first_failure_is_kept_until_the_end) {
    sskin_columns *table = sskin_columns_start(NULL), *result = NULL;
    sskin_columns_put(table, "speed", "m/s", 1);
    sskin_columns_put_text(table, "speed", "fast");
    ck_assert_ptr_null(sskin_columns_fill(table, "time", "s", 2));
    ASSERT_FAILS(sskin_columns_finish(table, SSKIN_OK, &result), SSKIN_INVALID, "speed");

    table = sskin_columns_start(NULL);
    sskin_columns_put(table, "speed", "m/s", 1);
    ck_assert_ptr_null(sskin_columns_fill(table, "time", "s", SIZE_MAX));
    SSKIN_ADD_ROW(table, 2);
    ASSERT_FAILS(sskin_columns_finish(table, SSKIN_OK, &result), SSKIN_NO_MEMORY, "memory");

    sskin_columns_put(NULL, "speed", "m/s", 1);
    ASSERT_FAILS(sskin_columns_finish(NULL, SSKIN_OK, &result), SSKIN_NO_MEMORY, "memory");
    ck_assert_ptr_null(result);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, rows_grow_and_cells_never_set_are_empty);
    tcase_add_test(tests, a_row_is_copied_by_name);
    tcase_add_test(tests, the_first_failure_is_kept_until_the_end);
}

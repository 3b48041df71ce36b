#include "core/error.h"
#include "core/random.h"
#include "io/scratch.h"
#include "table/read/table.h"

typedef struct {
    double mass[4], speed[4];
    size_t rows;
} content;

static sskin_status read_rows(sskin_table *table, content *got) {
    size_t mass, speed;
    double to_kg, to_si;
    SSKIN_TRY(sskin_table_require(table, "ring_mass", &mass));
    SSKIN_TRY(sskin_table_require(table, "v", &speed));
    SSKIN_TRY(sskin_table_unit(table, mass, SSKIN_MASS, &to_kg));
    SSKIN_TRY(sskin_table_unit(table, speed, SSKIN_SPEED, &to_si));
    for (; sskin_table_next(table); got->rows++) {
        const size_t i = got->rows % 4;
        SSKIN_TRY(sskin_table_number(table, mass, &got->mass[i]));
        SSKIN_TRY(sskin_table_number(table, speed, &got->speed[i]));
        got->mass[i] *= to_kg;
        got->speed[i] *= to_si;
    }
    return table->status;
}

static sskin_status read_file(const char *path, content *got) {
    SSKIN_RELEASED_BY(sskin_table_close) sskin_table table = {0};
    *got = (content){0};
    SSKIN_TRY(sskin_table_open(&table, path, (const char *[]){"ring_mass", "v", "note", NULL}));
    return read_rows(&table, got);
}

static const char *const same[] = {
    "ring_mass,v\n0.5,-1.25\n2,3.5\n",
    "ring_mass,v\n0.5,-1.25\n2,3.5",
    "\xEF\xBB\xBFring_mass,v\r\n0.5,-1.25\r\n2,3.5\r\n",
    "ring_mass,v\r0.5,-1.25\r2,3.5\r",
    "ring_mass;v\n0,5;-1,25\n2;3,5\n",
    "sep=;\nring_mass;v\n0.5;-1.25\n2;3.5\n",
    "ring_mass\tv\n0,5\t-1,25\n\t\n2\t3,5\n",
    "\"ring_mass\",\"v\"\n\"0,5\",\"-1,25\"\n\" 2 \",\"3,5\"\n",
    "# ring_mass v\n  5e-1   -1.25\n  2.0E+00 +3.5\n",
    "# ring_mass,v\n.5,\u22121.25\n# a comment, with a comma\n2.,3.5\n",
    "Runs 1 to 3; ring_mass, more\n,\n\nV , Ring Mass,\n-1.25, 0.5,\n   \n3.5, 2,\n,,\n",
    "\"Best\" run\nnote,ring_mass,v\n5\" ring,0.5,-1.25\n\"two\nlines, \"\"\",2,3.5\n",
    "note,ring_mass,v\n#1,0.5,-1.25\n#2,2,3.5\n",
    "ring_mass,v,note\n0.5,-1.25\n2,3.5,a;b;c\n",
    "ring_mass (g),v [mm/s]\n500,-1250\n2000,3500\n",
    "ring_mass,v\ng,-\n500,-1.25\n2000,3.5\n",
    "v,ring_mass,v\n-1.25,0.5,-1.25\n3.5,2,3.5\n",
    "ring_mass;v\n5.0e-1;-1,25\n2;0.35E+01\n",
    "ring_mass,v\n0.5,-1.25\nring_mass,v\n2,3.5\n",
};

START_TEST(files_as_people_save_them_read_alike) {
    content got;
    ASSERT_OK(read_file(scratch(same[_i]), &got));
    ck_assert_uint_eq(got.rows, 2);
    ASSERT_NEAR(got.mass[0], 0.5, 0);
    ASSERT_NEAR(got.mass[1], 2, 0);
    ASSERT_NEAR(got.speed[0], -1.25, 0);
    ASSERT_NEAR(got.speed[1], 3.5, 0);
}
END_TEST

static const struct {
    const char *text, *words;
} broken[] = {
    {"", "empty"},
    {"a,b\n1,2\n", "such as ring_mass, v, note"},
    {"ring_mass,v\n", "no rows"},
    {"ring_mass,note\n1,2\n", "no column \"v\"; the columns are \"ring_mass\", \"note\""},
    {"ring_mass,v,V\n1,2,3\n", "line 1, column 3 (V): column 2 has the same name"},
    {"ring_mass,v,v\n1,2,2\n1,2,3\n", "line 3, column 3 (v): column 2 has the same name and"},
    {"ring_mass;v\n1,5e3;1.234\n", "one decimal mark"},
    {"ring_mass (lb),v\n1,2\n", "\"lb\" is not known here; allowed: kg, g"},
    {"ring_mass,v\r\n\r\n1,about 2\r\n", "line 3, column 2 (v): \"about 2\" is not"},
    {"note,ring_mass,v\n\"a\nb\",1,2\n,1,inf\n", "line 4, column 3"},
    {"ring_mass,v\n1,1e999\n", "not a finite number"},
    {"ring_mass,v\n1,0x10\n", "not a finite number"},
    {"ring_mass,v\n0,5,1,25\n", "line 2, column 3: the row has 4 cells"},
    {"ring_mass,v\n1,2\n1", "line 3, column 2 (v): the row ends after 1 of 2"},
    {"ring_mass,v,w\n1,2\n1,2,3\n", "line 2, column 3 (w): the row ends"},
    {"ring_mass,v\n1,2\n1,\"2\n1,2\n", "line 3, column 2: a quote"},
    {"ring_mass,v,note\n1,2,\"a\n1,2,\n1,2,\"b\"\n", "line 2, column 3: a quote"},
    {"ring_mass,v,note\n1,2,a\n1,3,\"\n1,4,\"\n", "line 3, column 3 (note): a quote takes in"},
    {"note,ring_mass,v\n\",1,3\n\",1,4\n", "ditto"},
    {"ring_mass (\xB5g),v\n1,2\n", "not UTF-8"},
    {"ring_mass;v\n1.234;2,5\n", "has ',' where line 2, column 1 has '.'"},
    {"ring_mass;v\n1.234,5;2\n", "thousands"},
    {"ring_mass\tv\n1\t2\n1,234\t2\n", "line 3, column 1 (ring_mass): the comma may mark"},
    {"ring_mass,v\n1,2\nthe end\n", "line 3: \"the end\" is not a row of data"},
    {"ring_mass,v,note\n1,2.5,a\n1,2", "line 3, column 3 (note): the row ends"},
    {"note,ring_mass,v\na,1,2\nTotal,1,2\n", "summary"},
    {"ring_mass,v\n1,.10\n1,.11\n1,.12\n1,.13\n1,.14\n1,.15\n1,.16\n1,.17\n1,.1", "cut off"},
};

START_TEST(broken_files_name_the_place_and_the_cause) {
    content got;
    ASSERT_FAILS(read_file(scratch(broken[_i].text), &got), SSKIN_FORMAT, broken[_i].words);
}
END_TEST

START_TEST(what_is_not_text_is_refused) {
    content got;
    ASSERT_FAILS(read_file(scratch_bytes("\xFF\xFEv\0,\0", 6), &got), SSKIN_FORMAT, "UTF-16");
    ASSERT_FAILS(read_file(test_data_path("absent.csv"), &got), SSKIN_IO, "absent.csv");
    ASSERT_FAILS(read_file(test_data_path(""), &got), SSKIN_IO, "cannot read");
}
END_TEST

START_TEST(missing_values_are_nan) {
    content got;
    ASSERT_OK(read_file(scratch("ring_mass,v\n1,\n#N/A,2\n3,NaN\n4,n/a\n"), &got));
    ck_assert_uint_eq(got.rows, 4);
    ck_assert(isnan(got.speed[0]) && isnan(got.mass[1]) && isnan(got.speed[2] + got.speed[3]));
}
END_TEST

/* The title's length moves the CRLF over every place at the edge of a block. */
START_TEST(lines_are_counted_across_blocks) {
    enum { ROWS = 60000 };
    char *text = malloc(5 * ROWS + 64), *end = text;
    end += sprintf(end, "%.*s\r\nring_mass,v\r\n", _i, "title");
    for (int i = 0; i < ROWS; i++)
        end += sprintf(end, "1,2\r\n");
    sprintf(end, "1,x\r\n");
    content got;
    ASSERT_FAILS(read_file(scratch(text), &got), SSKIN_FORMAT, "line 60003, column 2");
    ck_assert_uint_eq(got.rows, ROWS);
    free(text);
}
END_TEST

START_TEST(numbers_round_as_strtod_does) {
    sskin_random random = sskin_random_stream(1, 0, SSKIN_STREAM_TESTS);
    for (int i = 0; i < 20000; i++) {
        const double value = sskin_random_normal(&random) * pow(10, i % 31 - 15);
        /* Half of them lie next to the middle between two doubles. */
        const long double middle = ((long double)value + nextafter(value, 0)) / 2;
        char text[64];
        snprintf(text, sizeof text, i % 3 ? "%.*Lg" : "%.*Lf", 1 + i % 23, i % 2 ? middle : value);
        double number;
        if (!sskin_cell_is_number(text, &number) || number != strtod(text, NULL))
            ck_abort_msg("%s is misread", text);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, files_as_people_save_them_read_alike, 0, COUNT(same));
    tcase_add_loop_test(tests, broken_files_name_the_place_and_the_cause, 0, COUNT(broken));
    tcase_add_test(tests, what_is_not_text_is_refused);
    tcase_add_test(tests, missing_values_are_nan);
    tcase_add_loop_test(tests, lines_are_counted_across_blocks, 0, 5);
    tcase_add_test(tests, numbers_round_as_strtod_does);
}

#include "core/number.h"
#include "core/random.h"
#include "support/suite.h"
#include "table/csv_text.h"

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(numbers_read_back_exactly) {
    sskin_random random = sskin_random_stream(0, 0, SSKIN_STREAM_TESTS);
    for (int i = 0; i < 20000; i++) {
        const double value = exp((i % 2 ? 100 : 10) * sskin_random_normal(&random));
        double read = 0;
        if (!sskin_number_parse(sskin_number(value).text, &read) || read != value ||
            strtod(sskin_number(-value).text, NULL) != -value)
            ck_abort_msg("%a does not read back", value);
    }
}

START_TEST(few_decimals_are_printed_as_to_chars_prints_them) {
    sskin_random random = sskin_random_stream(1, 0, SSKIN_STREAM_TESTS);
    for (int i = 0; i < 200000; i++) {
        const double unit = pow(10, i % 12), size = pow(10, i % 13 - 4);
        double value = rint(sskin_random_normal(&random) * size * unit) / unit;
        if (i % 7 == 0)
            value = nextafter(value, 1);

        char expected[SSKIN_NUMBER_SIZE];
        const bool scientific = value != 0 && fabs(value) < 1e-4;
        *sskin_to_chars(expected, expected + sizeof expected, value, scientific) = '\0';
        if (strcmp(sskin_number(value).text, expected) != 0)
            ck_abort_msg("%s is printed as %s", expected, sskin_number(value).text);
    }
}

START_TEST(numbers_have_their_plain_spelling) {
    static const char *const texts[] = {"0",     "-0",     "0.1",   "100000", "0.0001", "1e-05",
                                        "1e+15", "5e-324", "-1.25", "inf",    "nan"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        double value = 1;
        ck_assert(sskin_number_parse(texts[i], &value));
        ck_assert(strcmp(sskin_number(value).text, texts[i]) == 0);
    }
    ck_assert(strcmp(sskin_number(-NAN).text, "nan") == 0);
    ck_assert(strcmp(sskin_number(-DBL_MAX).text, "-1.7976931348623157e+308") == 0);

    static const char *const wrong[] = {"", " ", "1,5", "1 2", "+-1", "1e", "1e999", "0x10"};
    double value = 0;
    for (size_t i = 0; i < COUNT(wrong); i++)
        ck_assert(!sskin_number_parse(wrong[i], &value));
    ck_assert(sskin_number_parse(" +2.5\n", &value) && value == 2.5);
}

START_TEST(csv_text_stays_text) {
    static const char *const cases[][2] = {{"ring", "ring"},
                                           {"=1+1", "'=1+1"},
                                           {"'=1", "''=1"},
                                           {"a\"b,c", "\"a\"\"b,c\""},
                                           {"'tis", "'tis"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char cell[32] = "";
        FILE *file = fmemopen(cell, sizeof cell, "w");
        sskin_csv_write_text(file, cases[i][0]);
        fclose(file);
        ck_assert_str_eq(cell, cases[i][1]);
        if (cell[0] != '"')
            ck_assert_str_eq(sskin_csv_unguard(cell), cases[i][0]);
    }
}

static long size_of(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? (long)facts.st_size : -1;
}

static void write_four(const char *path, bool commit) {
    sskin_outputs *outputs;
    FILE *stream;
    ASSERT_OK(sskin_outputs_new(&outputs));
    ASSERT_OK(sskin_outputs_open(outputs, path, &stream));
    fputs("four", stream);
    if (commit)
        ASSERT_OK(sskin_outputs_commit(outputs));
    sskin_outputs_free(outputs);
}

START_TEST(an_output_replaces_its_target_only_on_commit) {
    char path[] = "sskin-output-XXXXXX";
    close(mkstemp(path));
    write_four(path, false);
    ck_assert_int_eq(size_of(path), 0);
    write_four(path, true);
    ck_assert_int_eq(size_of(path), 4);

    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    ck_assert_int_eq(facts.st_mode & 0777, 0600);
    unlink(path);
}

START_TEST(a_descriptor_is_a_stream) {
    char path[] = "sskin-output-XXXXXX", name[32];
    const int descriptor = mkstemp(path);
    snprintf(name, sizeof name, "/dev/fd/%d", descriptor);
    write_four(name, true);
    write_four(name, true);
    ck_assert_int_eq(size_of(path), 8);
    close(descriptor);
    unlink(path);
}

START_TEST(a_file_is_known_under_any_name) {
    char folder[] = "sskin-output-XXXXXX", link[64], target[64], other[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(link, sizeof link, "%s/link", folder);
    snprintf(target, sizeof target, "%s/target", folder);
    snprintf(other, sizeof other, "./%s/../%s/target", folder, folder);
    ck_assert_int_eq(symlink("target", link), 0);

    sskin_outputs *outputs;
    FILE *stream;
    ASSERT_OK(sskin_outputs_new(&outputs));
    ASSERT_OK(sskin_outputs_open(outputs, link, &stream));
    fputs("four", stream);
    ASSERT_FAILS(sskin_outputs_open(outputs, other, &stream), SSKIN_INVALID, "two outputs");
    ASSERT_FAILS(sskin_outputs_protect(outputs, target), SSKIN_INVALID, "an input and an output");
    ASSERT_OK(sskin_outputs_commit(outputs));
    sskin_outputs_free(outputs);

    ck_assert_int_eq(size_of(target), 4);
    ck_assert(unlink(link) == 0 && unlink(target) == 0 && rmdir(folder) == 0);
}

START_TEST(a_failed_write_is_never_committed) {
    if (access("/dev/full", W_OK) != 0)
        return;
    sskin_outputs *outputs;
    FILE *stream;
    ASSERT_OK(sskin_outputs_new(&outputs));
    ASSERT_OK(sskin_outputs_open(outputs, "/dev/full", &stream));
    fputs("four", stream);
    ASSERT_FAILS(sskin_outputs_close(outputs, stream), SSKIN_IO, "No space");
    ASSERT_FAILS(sskin_outputs_commit(outputs), SSKIN_IO, "No space");
    sskin_outputs_free(outputs);
}

START_TEST(a_dropped_output_leaves_its_target) {
    char path[] = "sskin-output-XXXXXX";
    close(mkstemp(path));
    sskin_outputs *outputs;
    FILE *stream;
    ASSERT_OK(sskin_outputs_new(&outputs));
    ASSERT_OK(sskin_outputs_open(outputs, path, &stream));
    fputs("four", stream);

    ASSERT_OK(sskin_outputs_drop(outputs, path));
    ASSERT_FAILS(sskin_outputs_drop(outputs, path), SSKIN_INVALID, "not one of");
    ASSERT_FAILS(sskin_outputs_drop(outputs, NULL), SSKIN_INVALID, "path");
    ASSERT_OK(sskin_outputs_commit(outputs));
    sskin_outputs_free(outputs);
    ck_assert_int_eq(size_of(path), 0);
    unlink(path);
}

START_TEST(another_account_cannot_take_a_file_over) {
    enum { OTHER = 4321 };
    char path[] = "/tmp/sskin-output-XXXXXX";
    close(mkstemp(path));
    ck_assert_int_eq(chmod(path, 0666), 0);
    sskin_outputs *outputs;
    FILE *stream;
    ASSERT_OK(sskin_outputs_new(&outputs));

    ck_assert_int_eq(seteuid(OTHER), 0);
    const sskin_status status = sskin_outputs_open(outputs, path, &stream);
    ck_assert_int_eq(seteuid(0), 0);
    ASSERT_FAILS(status, SSKIN_IO, "keep its owner");
    sskin_outputs_free(outputs);
    unlink(path);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, numbers_read_back_exactly);
    tcase_add_test(tests, few_decimals_are_printed_as_to_chars_prints_them);
    tcase_add_test(tests, numbers_have_their_plain_spelling);
    tcase_add_test(tests, csv_text_stays_text);
    tcase_add_test(tests, an_output_replaces_its_target_only_on_commit);
    tcase_add_test(tests, a_descriptor_is_a_stream);
    tcase_add_test(tests, a_file_is_known_under_any_name);
    tcase_add_test(tests, a_failed_write_is_never_committed);
    tcase_add_test(tests, a_dropped_output_leaves_its_target);
    if (geteuid() == 0) /* only root can be two accounts */
        tcase_add_test(tests, another_account_cannot_take_a_file_over);
}

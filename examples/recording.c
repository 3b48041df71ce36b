/* Measure a recording: read a tracking file, check it, and print some of its named measures. */
#include <sskin/sskin.h>
#include <stdio.h>

static void print(const sskin_columns *row) {
    const char *names[] = {"v_par", "v_par_error", "exponent", "area_fraction", "temperature"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        printf("%-14s %.6g %s\n", names[i], sskin_columns_numbers(row, names[i])[0],
               sskin_columns_unit(row, names[i]));

    for (size_t i = 0; sskin_columns_warning(row, i) != NULL; i++)
        fprintf(stderr, "warning: %s\n", sskin_columns_warning(row, i));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s TRACKING-FILE\n", argv[0]);
        return 2;
    }

    sskin_reader *reader = NULL;
    sskin_take *take = NULL;
    sskin_trial *trial = NULL;
    sskin_columns *row = NULL;

    /* With no analyzer, the body "ring" is the ring, and the file's flags tell who is inactive. */
    const int failed = sskin_reader_new(&reader) || sskin_reader_read(reader, argv[1], &take) ||
                       sskin_trial_new(NULL, take, &trial) ||
                       sskin_trial_table(trial, "trials", &row);
    if (failed)
        fprintf(stderr, "%s\n", sskin_last_error());
    else
        print(row);

    sskin_columns_free(row);
    sskin_trial_free(trial);
    sskin_take_free(take);
    sskin_reader_free(reader);
    return failed;
}

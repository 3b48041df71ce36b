/* What a C caller gets for a file: a line for each number, or the refusal.
 * tests/python/test_trial.py compares it with the program and with Python. */
#include <sskin/sskin.h>

#include <stdio.h>

int main(int argc, char **argv) {
    sskin_reader *reader = NULL;
    sskin_take *take = NULL;
    sskin_trial *trial = NULL;
    sskin_columns *row = NULL;

    if (argc != 2 || sskin_reader_new(&reader) != SSKIN_OK ||
        sskin_reader_read(reader, argv[1], &take) != SSKIN_OK ||
        sskin_trial_new(NULL, take, &trial) != SSKIN_OK ||
        sskin_trial_table(trial, "trials", &row) != SSKIN_OK)
        printf("refusal %s\n", sskin_last_error());

    const char *text = NULL;
    for (size_t i = 0; (text = sskin_columns_name(row, i)) != NULL; i++)
        if (sskin_columns_numbers(row, text) != NULL)
            printf("%s %.17g\n", text, *sskin_columns_numbers(row, text));

    sskin_columns_free(row);
    sskin_trial_free(trial);
    sskin_take_free(take);
    sskin_reader_free(reader);
    return 0;
}

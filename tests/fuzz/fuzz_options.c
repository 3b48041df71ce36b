/* Command lines: each line of the input is one argument. */
#include "common/options.h"

#include <sskin/model.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool flag;
static const char *text;
static double number;
static uint64_t integer;
static int choice;

static const char *refuse_empty(const char *argument) {
    return argument[0] == '\0' ? "it is empty" : NULL;
}

static const char *read_mass(const char *argument) {
    double mass = 1;
    const char *problem = cli_read_mass(argument, &mass);
    if (!(mass > 0 && mass <= 1e9))
        abort();
    return problem;
}

static const cli_program program = {
    .name = "fuzz",
    .options = (const cli_option[]){{"flag", NULL, "", .flag = &flag},
                                    {"text", "X", "", .text = &text},
                                    {"number", "X", "", .number = &number, .min = -1, .max = 1},
                                    {"integer", "X", "", .integer = &integer, .min = 1, .max = 100},
                                    {"choice", "X", "", .choice = &choice,
                                     .choices = (const char *const[]){"a", "b", NULL}},
                                    {"each", "X", "", .each = read_mass},
                                    {0}},
    .operand = refuse_empty,
    .tables = {sskin_model_parameter}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MAX_WORDS = 300 };
    char *line = strndup((const char *)data, size), *rest = line, *words[MAX_WORDS + 1] = {"fuzz"};
    int count = 1;
    while (rest != NULL && count < MAX_WORDS)
        words[count++] = strsep(&rest, "\n");
    number = 0;
    integer = 1;
    choice = 0;
    const char *problem = cli_parse(&program, count, words);
    const bool in_range = number >= -1 && number <= 1 && integer >= 1 && integer <= 100 &&
                          (choice == 0 || choice == 1);
    if (!in_range || (problem != NULL && problem[0] == '\0'))
        abort();
    free(line);
    return 0;
}

/* --help, in the form that help2man turns into a man page. */
#include "common/options.h"

#include <math.h>
#include <string.h>

enum { TEXT_COLUMN = 28, LINE_WIDTH = 79, TEXT_SIZE = 1024 };

static void print_entry(FILE *file, const char *term, const char *text) {
    int column = fprintf(file, "  %s", term);
    if (column > TEXT_COLUMN - 2) {
        fputc('\n', file);
        column = 0;
    }

    while (*text != '\0') {
        const int length = (int)strcspn(text, " ");
        if (column >= TEXT_COLUMN && column + 1 + length > LINE_WIDTH) {
            fputc('\n', file);
            column = 0;
        }

        const int gap = column < TEXT_COLUMN ? TEXT_COLUMN - column : 1;
        column += fprintf(file, "%*s%.*s", gap, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', file);
}

static void print_option(FILE *file, const cli_option *option) {
    char term[TEXT_SIZE], choices[TEXT_SIZE] = "", preset[TEXT_SIZE] = "", text[4 * TEXT_SIZE];
    const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
    snprintf(term, sizeof term, "%s--%s%s%s", letter, option->name, option->argument ? "=" : "",
             option->argument ? option->argument : "");
    if (option->choices != NULL)
        sskin_parameter_range(&(sskin_parameter){.choices = option->choices}, choices, TEXT_SIZE);

    if (option->choices != NULL && option->choice != NULL && *option->choice >= 0)
        snprintf(preset, sizeof preset, " (default %s)", option->choices[*option->choice]);
    else if (option->number != NULL && isfinite(*option->number))
        snprintf(preset, sizeof preset, " (default %g)", *option->number);
    else if (option->integer != NULL && (double)*option->integer >= option->min)
        snprintf(preset, sizeof preset, " (default %llu)", (unsigned long long)*option->integer);
    else if (option->text != NULL && *option->text != NULL)
        snprintf(preset, sizeof preset, " (default %s)", *option->text);

    snprintf(text, sizeof text, "%s%s%s%s", option->help, choices[0] ? ": " : "", choices, preset);
    print_entry(file, term, text);
}

static void print_options(FILE *file, const cli_option *options, bool outputs) {
    for (const cli_option *option = options; option->name != NULL; option++)
        if ((option->writes != NULL) == outputs)
            print_option(file, option);
}

static void print_parameter(FILE *file, const sskin_parameter *row) {
    char term[TEXT_SIZE], range[TEXT_SIZE], text[2 * TEXT_SIZE];
    if (row->choices != NULL)
        snprintf(term, sizeof term, "%s=%s", row->name, row->choices[(int)row->default_value]);
    else
        snprintf(term, sizeof term, "%s=%g", row->name, row->default_value);

    sskin_parameter_range(row, range, sizeof range);
    snprintf(text, sizeof text, "%s; %s %s", row->meaning, range, row->unit);
    print_entry(file, term, text);
}

void cli_print_help(const cli_program *program, FILE *file) {
    fprintf(file, "Usage: %s [OPTION]...%s%s\n%s\n\n%s\n\nOptions:\n", program->name,
            program->operands ? " " : "", program->operands ? program->operands : "",
            program->summary, program->description);
    print_options(file, program->options, false);
    print_options(file, cli_shared_options + (program->tables[0] == NULL),
                  false); /* --set is first */

    fputs("\nOutputs:\n", file);
    print_options(file, cli_shared_options, true);
    print_options(file, program->options, true);

    if (program->tables[0] != NULL)
        fputs("\nParameters, with their defaults:\n", file);
    for (size_t t = 0; t < CLI_MAX_TABLES && program->tables[t] != NULL; t++)
        for (size_t i = 0; program->tables[t](i) != NULL; i++)
            print_parameter(file, program->tables[t](i));
    fputs("\nThe exit status is 0 on success, 1 on bad data and 2 on bad usage.\n", file);
}

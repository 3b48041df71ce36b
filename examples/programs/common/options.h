/* Command lines, described by a table that also gives --help. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include <sskin/core.h>

#include <stdbool.h>
#include <stdio.h>

/* The uses of an option that may be repeated. cli_start makes room for them. */
typedef struct {
    const char **items;
    size_t count;
} cli_list;

/* cli_start guards and opens the file of each output option. The files that start with a prefix are
 * for the program to name and to guard. */
#define CLI_TEXT ""
#define CLI_PREFIX "-"
#define CLI_PLOTS ".png, .svg or .pdf"
#define CLI_FILMS ".gif"

/* Set exactly one of the destinations; what it holds beforehand is the default. */
typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* its name in --help; NULL for a flag */
    const char *help;     /* --help adds the choices and the default */

    bool *flag;
    const char **text;
    cli_list *list;
    double *number;    /* within min and max; a default of NAN means "not given" */
    uint64_t *integer; /* within min and max; any 64-bit value if max is 0 */
    int *choice;       /* index in choices; a default of -1 means "not given" */
    /* Called for each use, in order with the operands. Returns NULL, or what is wrong. */
    const char *(*each)(const char *argument);

    double min, max;
    /* Set for a `text` that names an output: CLI_TEXT, CLI_PREFIX, or a picture's endings. */
    const char *writes;
    const char *const *choices; /* ended by NULL */
    char letter;                /* of its short form, or 0 */
} cli_option;

/* A handle's parameter table, such as sskin_model_parameter. */
typedef const sskin_parameter *(*cli_table)(size_t index);

enum { CLI_MAX_TABLES = 5, CLI_MAX_OPTIONS = 64, CLI_MAX_SETTINGS = 128 };

typedef struct {
    const char *name;          /* "sskin-fig6c" */
    const char *operands;      /* "[FILE]..." in the usage line, or NULL */
    const char *summary;       /* one line */
    const char *description;   /* paragraphs, wrapped by hand within 80 columns */
    const cli_option *options; /* ended by an empty row */
    /* Called for each operand; NULL if there are none. Returns NULL, or what is wrong. */
    const char *(*operand)(const char *text);
    /* Or, if there is at most one: where it goes, and what is wrong with a second. */
    const char **only_operand, *second_operand;
    cli_table tables[CLI_MAX_TABLES]; /* what --set may name; a shared name sets each */
    cli_table as_options; /* or NULL: one of them, whose parameters are options too, as --max-lag */
} cli_program;

typedef struct {
    cli_table table;
    const char *name;
    double value;
} cli_setting;

/* What the options that every program has asked for. */
typedef struct {
    bool help, version, force;
    const char *output, *plot, *plot_size; /* or NULL */
    cli_setting settings[CLI_MAX_SETTINGS];
    size_t setting_count;
} cli_request;

extern cli_request cli_asked;
extern const cli_option cli_shared_options[];

/* Fills the destinations and cli_asked. Returns NULL, or what is wrong. */
const char *cli_parse(const cli_program *program, int argc, char **argv);

/* Reads a ring's mass, such as "0.068" or "68g", in kg. Returns NULL, or what is wrong. */
const char *cli_read_mass(const char *text, double *mass);

/* True if --set named this parameter. */
bool cli_is_set(const cli_request *request, const char *name);

/* The first parameter of `table` that --set named, or NULL. */
const char *cli_first_set(const cli_request *request, cli_table table);

void cli_print_help(const cli_program *program, FILE *file);

#endif

#include "common/options.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char refusal[1400];
#define REFUSE(...) (snprintf(refusal, sizeof refusal, __VA_ARGS__), refusal)

cli_request cli_asked;
static const cli_program *parsed;

/* Each function that reads gives NULL, or what is wrong. With `again`, the last use wins. */
static const char *read_parameter(cli_table table, const sskin_parameter *row, const char *text,
                                  bool again) {
    cli_setting *setting = cli_asked.settings, *end = setting + cli_asked.setting_count;
    while (setting < end && !(setting->table == table && setting->name == row->name))
        setting++;
    if (setting < end && !again)
        return "that parameter is given twice";
    if (setting == cli_asked.settings + CLI_MAX_SETTINGS)
        return "too many parameters are set";

    cli_asked.setting_count += setting == end;
    *setting = (cli_setting){table, row->name, 0};
    return sskin_parameter_parse(row, text, &setting->value) == SSKIN_OK ? NULL
                                                                         : sskin_last_error();
}

static const char *read_setting(const char *text) {
    const size_t length = strcspn(text, "="), before = cli_asked.setting_count;
    if (text[length] == '\0')
        return "it takes NAME=VALUE";

    const char *problem = NULL;
    for (size_t t = 0; t < CLI_MAX_TABLES && parsed->tables[t] != NULL; t++) {
        const sskin_parameter *row = NULL;
        for (size_t i = 0; problem == NULL && (row = parsed->tables[t](i)) != NULL; i++)
            if (strlen(row->name) == length && strncmp(row->name, text, length) == 0)
                problem = read_parameter(parsed->tables[t], row, text + length + 1, false);
    }

    static char unknown[128];
    snprintf(unknown, sizeof unknown, "there is no parameter '%.*s'; --help lists them",
             (int)fmin((double)length, 80), text);
    return problem == NULL && cli_asked.setting_count == before ? unknown : problem;
}

const cli_option cli_shared_options[] = {
    {"set", "NAME=VALUE", "set a parameter; may be repeated for others", .each = read_setting},
    {"plot-size", "WxH", "the size of the plot, as 3.4x2.5in or 8.6x6cm",
     .text = &cli_asked.plot_size},
    {"force", NULL, "let an output replace a file that looks like a recording",
     .flag = &cli_asked.force},
    {"help", NULL, "show this text", .flag = &cli_asked.help, .letter = 'h'},
    {"version", NULL, "show the version", .flag = &cli_asked.version},
    {"output", "FILE", "write the table to FILE, not to standard output", .text = &cli_asked.output,
     .writes = CLI_TEXT, .letter = 'o'},
    {"plot", "FILE", "draw to a " CLI_PLOTS " file, through gnuplot", .text = &cli_asked.plot,
     .writes = CLI_PLOTS},
    {0},
};

static const char *read_integer(const cli_option *option, const char *text) {
    const unsigned long long min = (uint64_t)option->min;
    const unsigned long long max = option->max > 0 ? (uint64_t)option->max : UINT64_MAX;

    errno = 0;
    const uint64_t value = strtoull(text, NULL, 10);
    if (text[0] == '\0' || text[strspn(text, "0123456789")] != '\0' || errno != 0 || value < min ||
        value > max)
        return REFUSE("--%s is '%.80s'; allowed: whole numbers from %llu to %llu", option->name,
                      text, min, max);

    *option->integer = value;
    return NULL;
}

/* A number or a choice is read as a parameter. */
static const char *read_number(const cli_option *option, const char *text) {
    const sskin_parameter described = {
        option->name, "",          .default_value = fmax(option->min, 0.5),
        option->min,  option->max, .choices = option->choices};
    double value = 0;
    if (sskin_parameter_parse(&described, text, &value) != SSKIN_OK)
        return REFUSE("--%s", sskin_last_error());

    if (option->choice != NULL)
        *option->choice = (int)value;
    else
        *option->number = value;
    return NULL;
}

static const char *read_option(const cli_option *option, const char *text) {
    const char *problem = NULL;
    if (option->flag != NULL)
        *option->flag = true;
    else if (option->text != NULL)
        *option->text = text;
    else if (option->list != NULL)
        option->list->items[option->list->count++] = text;
    else if (option->each != NULL)
        problem = option->each(text);
    else
        return option->integer != NULL ? read_integer(option, text) : read_number(option, text);
    return problem == NULL ? NULL : REFUSE("--%s '%.80s': %s", option->name, text, problem);
}

static const char *read_operand(const char *text) {
    const char *problem = "only options are taken";
    if (parsed->operand != NULL) {
        problem = parsed->operand(text);
    } else if (parsed->only_operand != NULL) {
        problem = *parsed->only_operand != NULL ? parsed->second_operand : NULL;
        *parsed->only_operand = text;
    }
    return problem == NULL ? NULL : REFUSE("'%.200s': %s", text, problem);
}

/* What each long option is: one of a table, or a parameter. Its code is FIRST_CODE plus its place.
 */
enum { OPERAND = 1, FIRST_CODE = 256, NAME_SIZE = 32 };
static struct meaning {
    const cli_option *option;
    const sskin_parameter *parameter;
    char name[NAME_SIZE];
} meanings[CLI_MAX_OPTIONS];

/* Appends one to those that are `known`, unless its name is taken. */
static void list_option(struct option *known, struct meaning added, const char *name,
                        bool is_switch) {
    snprintf(added.name, NAME_SIZE, "%s", name);
    for (char *mark = added.name; (mark = strchr(mark, '_')) != NULL;)
        *mark = '-';

    int place = 0;
    while (known[place].name != NULL && strcmp(known[place].name, added.name) != 0)
        place++;
    if (known[place].name != NULL || place == CLI_MAX_OPTIONS)
        return;

    meanings[place] = added;
    known[place] =
        (struct option){meanings[place].name, is_switch ? no_argument : required_argument, NULL,
                        FIRST_CODE + place};
}

static const char *read_word(int code, const char *word) {
    if (code == OPERAND)
        return read_operand(optarg);
    for (const cli_option *option = cli_shared_options; option->name != NULL; option++)
        if (code == option->letter)
            return read_option(option, optarg);
    if (code < FIRST_CODE)
        return REFUSE(code == ':' ? "%.80s needs a value"
                                  : "'%.80s' is not an option, or not a whole one",
                      word);

    const struct meaning *meant = &meanings[code - FIRST_CODE];
    if (meant->option != NULL)
        return read_option(meant->option, optarg);
    return read_parameter(parsed->as_options, meant->parameter, optarg != NULL ? optarg : "1",
                          true);
}

const char *cli_parse(const cli_program *program, int argc, char **argv) {
    struct option known[CLI_MAX_OPTIONS + 1] = {{0}};
    const cli_option *tables[] = {cli_shared_options, program->options};
    for (size_t t = 0; t < 2; t++)
        for (const cli_option *option = tables[t]; option->name != NULL; option++)
            list_option(known, (struct meaning){option}, option->name, option->flag != NULL);

    const sskin_parameter *row = NULL;
    for (size_t i = 0; program->as_options != NULL && (row = program->as_options(i)) != NULL; i++)
        list_option(known, (struct meaning){NULL, row}, row->name,
                    row->max == 1 && row->default_value == 0 && row->choices == NULL);

    parsed = program;
    cli_asked = (cli_request){0};
    optind = 0;
    const char *problem = NULL;
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:ho:", known, NULL)) != -1;
         at = optind)
        if ((problem = read_word(code, argv[at])) != NULL || cli_asked.help || cli_asked.version)
            return problem;

    for (int i = optind; i < argc && problem == NULL; i++) /* after "--" */
        problem = read_operand(argv[i]);
    return problem;
}

const char *cli_read_mass(const char *text, double *mass) {
    char *unit = NULL;
    const double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    const bool grams = strcmp(unit, "g") == 0;
    if (!(number >= 1e-9 && number <= 1e9) || !(grams || *unit == '\0' || strcmp(unit, "kg") == 0))
        return "give a positive mass, such as 0.068 or 68g";
    if (*unit == '\0' && number > 2)
        return "that is heavy for a ring in kg; write g or kg after it";

    char exact[32]; /* so that 9.78g and 0.00978 are one number */
    snprintf(exact, sizeof exact, "%.15g", grams ? number / 1e3 : number);
    *mass = strtod(exact, NULL);
    return NULL;
}

bool cli_is_set(const cli_request *request, const char *name) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (strcmp(request->settings[i].name, name) == 0)
            return true;
    return false;
}

const char *cli_first_set(const cli_request *request, cli_table table) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (request->settings[i].table == table)
            return request->settings[i].name;
    return NULL;
}

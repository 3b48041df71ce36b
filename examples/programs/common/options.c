#include "common/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(request, ...)                                                                       \
    (snprintf((request)->problem, sizeof(request)->problem, __VA_ARGS__), false)

enum {
    OPERAND = 1,
    HELP = 'h',
    OUTPUT = 'o',
    SHOW_VERSION = 256,
    PLOT,
    SIZE,
    SET,
    FORCE,
    FIRST_OWN
};
enum { FIRST_PARAMETER = FIRST_OWN + CLI_MAX_OPTIONS, NAME_SIZE = 32 };

static bool add_setting(cli_table table, const sskin_parameter *parameter, const char *text,
                        cli_request *request) {
    if (request->setting_count == CLI_MAX_SETTINGS)
        return REFUSE(request, "--set is given more than %d times", CLI_MAX_SETTINGS);
    for (size_t i = 0; i < request->setting_count; i++)
        if (request->settings[i].table == table && request->settings[i].name == parameter->name)
            return REFUSE(request, "--set: %s is given twice", parameter->name);

    cli_setting *setting = &request->settings[request->setting_count++];
    *setting = (cli_setting){table, parameter->name, 0};
    return sskin_parameter_parse(parameter, text, &setting->value) == SSKIN_OK ||
           REFUSE(request, "--set: %s", sskin_last_error());
}

static bool read_setting(const cli_program *program, const char *text, cli_request *request) {
    const char *equals = strchr(text, '=');
    if (equals == NULL)
        return REFUSE(request, "--set takes NAME=VALUE, not '%.80s'", text);

    const size_t length = (size_t)(equals - text), before = request->setting_count;
    for (size_t t = 0; t < CLI_MAX_TABLES && program->tables[t] != NULL; t++) {
        const sskin_parameter *row = NULL;
        for (size_t i = 0; (row = program->tables[t](i)) != NULL; i++)
            if (strlen(row->name) == length && strncmp(row->name, text, length) == 0 &&
                !add_setting(program->tables[t], row, equals + 1, request))
                return false;
    }

    return request->setting_count > before ||
           REFUSE(request, "--set: there is no parameter '%.*s'; %s --help lists them",
                  length < 80 ? (int)length : 80, text, program->name);
}

static bool read_integer(const cli_option *option, const char *text, cli_request *request) {
    const uint64_t min = (uint64_t)option->min;
    const uint64_t max = option->max > 0 ? (uint64_t)option->max : UINT64_MAX;

    errno = 0;
    const uint64_t value = strtoull(text, NULL, 10);
    if (text[0] == '\0' || text[strspn(text, "0123456789")] != '\0' || errno != 0 || value < min ||
        value > max)
        return REFUSE(request, "--%s is '%.80s'; allowed: whole numbers from %llu to %llu",
                      option->name, text, (unsigned long long)min, (unsigned long long)max);

    *option->integer = value;
    return true;
}

static bool append(cli_list *list, const char *text, cli_request *request) {
    const char **items =
        (const char **)realloc((void *)list->items, (list->count + 1) * sizeof text);
    if (items == NULL)
        return REFUSE(request, "out of memory");

    items[list->count++] = text;
    list->items = items;
    return true;
}

static bool read_option(const cli_option *option, const char *text, cli_request *request) {
    if (option->flag != NULL) {
        *option->flag = true;
        return true;
    }
    if (option->text != NULL) {
        *option->text = text;
        return true;
    }
    if (option->each != NULL) {
        const char *problem = option->each(text);
        return problem == NULL || REFUSE(request, "--%s '%.80s': %s", option->name, text, problem);
    }
    if (option->list != NULL)
        return append(option->list, text, request);
    if (option->integer != NULL)
        return read_integer(option, text, request);

    /* A number or a choice is read as a parameter. */
    const sskin_parameter described = {.name = option->name,
                                       .unit = "",
                                       .default_value = option->min < 0.5 ? 0.5 : option->min,
                                       .min = option->min,
                                       .max = option->max,
                                       .choices = option->choices};
    double value = 0;
    if (sskin_parameter_parse(&described, text, &value) != SSKIN_OK)
        return REFUSE(request, "--%s", sskin_last_error());
    if (option->choice != NULL)
        *option->choice = (int)value;
    else
        *option->number = value;
    return true;
}

static bool read_operand(const cli_program *program, const char *text, cli_request *request) {
    const char *problem = "only options are taken";
    if (program->operand != NULL) {
        problem = program->operand(text);
    } else if (program->only_operand != NULL) {
        problem = *program->only_operand != NULL ? program->second_operand : NULL;
        *program->only_operand = text;
    }
    return problem == NULL || REFUSE(request, "'%.200s': %s", text, problem);
}

/* As with any option, the last use wins. A switch has no text. */
static bool read_parameter(cli_table table, size_t index, const char *text, cli_request *request) {
    for (size_t i = 0; i < request->setting_count; i++)
        if (request->settings[i].name == table(index)->name)
            request->settings[i] = request->settings[--request->setting_count];

    return add_setting(table, table(index), text != NULL ? text : "1", request) ||
           REFUSE(request, "%s", sskin_last_error());
}

/* Appends the parameters to `count` known options, but for those whose names are taken. */
static void list_parameters(cli_table table, struct option *known, int count) {
    static char names[CLI_MAX_OPTIONS][NAME_SIZE];

    for (int i = 0; count < CLI_MAX_OPTIONS && table((size_t)i) != NULL; i++) {
        const sskin_parameter *row = table((size_t)i);
        snprintf(names[count], NAME_SIZE, "%s", row->name);
        for (char *mark = names[count]; (mark = strchr(mark, '_')) != NULL;)
            *mark = '-';

        bool taken = false;
        for (int k = 0; k < count; k++)
            taken = taken || strcmp(known[k].name, names[count]) == 0;
        if (taken)
            continue;

        const bool is_switch = row->max == 1 && row->default_value == 0 && row->choices == NULL;
        known[count] = (struct option){names[count], is_switch ? no_argument : required_argument,
                                       NULL, FIRST_PARAMETER + i};
        count++;
    }
}

static bool read_word(const cli_program *program, int code, const char *word,
                      cli_request *request) {
    if (code >= FIRST_PARAMETER && program->as_options != NULL)
        return read_parameter(program->as_options, (size_t)(code - FIRST_PARAMETER), optarg,
                              request);

    switch (code) {
    case HELP: request->help = true; return true;
    case SHOW_VERSION: request->version = true; return true;
    case FORCE: request->force = true; return true;
    case OUTPUT: request->output = optarg; return true;
    case PLOT: request->plot = optarg; return true;
    case SIZE: request->plot_size = optarg; return true;
    case SET: return read_setting(program, optarg, request);
    case OPERAND: return read_operand(program, optarg, request);
    case ':': return REFUSE(request, "%.80s needs a value", word);
    case '?': return REFUSE(request, "'%.80s' is not an option, or not a whole one", word);
    default: return read_option(&program->options[code - FIRST_OWN], optarg, request);
    }
}

bool cli_parse(const cli_program *program, int argc, char **argv, cli_request *request) {
    enum { SHARED = 7 };
    struct option known[SHARED + CLI_MAX_OPTIONS + 1] = {
        {"help", no_argument, NULL, HELP},           {"version", no_argument, NULL, SHOW_VERSION},
        {"output", required_argument, NULL, OUTPUT}, {"plot", required_argument, NULL, PLOT},
        {"set", required_argument, NULL, SET},       {"plot-size", required_argument, NULL, SIZE},
        {"force", no_argument, NULL, FORCE},
    };
    int count = SHARED;
    for (int i = 0; i < CLI_MAX_OPTIONS && program->options[i].name != NULL; i++) {
        const cli_option *option = &program->options[i];
        known[count++] = (struct option){
            option->name, option->flag ? no_argument : required_argument, NULL, FIRST_OWN + i};
    }
    if (program->as_options != NULL)
        list_parameters(program->as_options, known, count);

    *request = (cli_request){0};
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:ho:", known, NULL)) != -1;
         at = optind) {
        if (!read_word(program, code, argv[at], request))
            return false;
        if (request->help || request->version)
            return true;
    }

    for (int i = optind; i < argc; i++) /* after "--" */
        if (!read_operand(program, argv[i], request))
            return false;
    return true;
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

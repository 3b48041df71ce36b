/* Reads the panels that a program names, and gathers their data. */
#include "common/figure.h"

#include <sskin/trial.h>

#include <ctype.h>
#include <stdarg.h>

struct figure figure;

/* Where the data go that come now. */
static panel *first_panel = figure.panels;
static mark *first_mark = figure.marks, *marks_end = figure.marks;
static size_t first_name;
static char series_name[TEXT_SIZE];

enum { MOST_POINTS = 8000 }; /* of a line; a longer one is thinned */

#define FORMAT(text, format)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments)

const char *option(const entry *line, const char *name) {
    const size_t length = strlen(name);
    for (const char *const *word = line->words + 1; *word != NULL; word++)
        if (strcspn(*word, "=") == length && strncmp(*word, name, length) == 0)
            return *word + length + ((*word)[length] == '=');
    return NULL;
}

double option_or(const entry *line, const char *name, double otherwise) {
    return option(line, name) != NULL ? strtod(option(line, name), NULL) : otherwise;
}

static void read_entry(const char *source, entry *line) {
    const size_t head = strcspn(source, ":");
    char *words = memcpy(cli_allocate(head + 1, 1), source, head);

    snprintf(line->text, TEXT_SIZE, "%s", source[head] == ':' ? source + head + 2 : "");
    for (size_t i = 0; i + 1 < MOST_WORDS; i++)
        line->words[i] = strtok(i == 0 ? words : NULL, " ");
}

static void read_panel(const char *const *line, panel *made) {
    made->source = line;
    read_entry(*line++, &made->entry);
    for (axis *next = made->axes; next < made->axes + 2; next++) {
        read_entry(*line++, &next->entry);
        next->low = next->high = NAN;
        next->log = option(&next->entry, "log") != NULL;
    }

    for (made->marks = marks_end; *line != NULL && isalpha(**line); made->marks_end = ++marks_end) {
        *marks_end = (mark){.axes = made->axes, .kind = mark_kinds};
        read_entry(*line++, &marks_end->entry);
        while (strcmp(marks_end->kind->name, marks_end->entry.words[0]) != 0)
            marks_end->kind++;
    }
}

void plot_panels(const char *names) {
    first_panel = figure.panels + figure.panel_count;
    first_mark = marks_end;
    first_name = figure.name_count;

    char name[32], found[32];
    for (int used = 0; sscanf(names, "%31s%n", name, &used) == 1; names += used)
        for (const char *const *line = panel_lines; *line != NULL; line++)
            if (sscanf(*line, "panel %31[^ :]", found) == 1 && strcmp(found, name) == 0)
                read_panel(line, &figure.panels[figure.panel_count++]);
}

static void fill_in(entry *line, const char *blank, const char *text) {
    const entry old = *line;
    const char *found = strstr(old.text, blank);
    if (found != NULL)
        snprintf(line->text, TEXT_SIZE, "%.*s%.300s%s", (int)(found - old.text), old.text, text,
                 found + strlen(blank));
}

void plot_text(const char *name, const char *format, ...) {
    char text[TEXT_SIZE], blank[32];
    FORMAT(text, format);
    snprintf(blank, sizeof blank, "{%s}", name);

    for (mark *each = first_mark; each < marks_end; each++)
        fill_in(&each->entry, blank, text);
    for (panel *each = first_panel; each < figure.panels + figure.panel_count; each++) {
        fill_in(&each->entry, blank, text);
        fill_in(&each->axes[1].entry, blank, text);
    }
}

void plot_series(const char *format, ...) {
    FORMAT(series_name, format);
}

/* A series gets its colour with its first point. */
static size_t current_series(void) {
    size_t place = 0;
    while (place < figure.series_count && strcmp(figure.series[place], series_name) != 0)
        place++;
    if (place == figure.series_count && place < SERIES)
        snprintf(figure.series[figure.series_count++], TEXT_SIZE, "%s",
                 place + 1 < SERIES ? series_name : "Others");
    return place < SERIES ? place : SERIES - 1;
}

/* Names run down the page. */
double plot_name(const char *name) {
    figure.names = realloc(figure.names, (figure.name_count + 1) * TEXT_SIZE);
    if (figure.names == NULL)
        cli_fail("out of memory for the plot");
    snprintf(figure.names[figure.name_count], TEXT_SIZE, "%.200s%s%.300s", series_name,
             *series_name ? ": " : "", name);

    size_t place = first_name;
    while (strcmp(figure.names[place], figure.names[figure.name_count]) != 0)
        place++;
    figure.name_count += place == figure.name_count;
    return -(double)place;
}

/* The factor from SI to the unit in a label. */
static double scale_of(const char *label) {
    if (strstr(label, "(mm") != NULL || strstr(label, "(g)") != NULL)
        return strstr(label, "(mm²") != NULL ? 1e6 : 1e3;
    return strstr(label, "(degrees)") != NULL ? 180 / M_PI : 1;
}

/* The axes grow to hold a point, unless its mark is `loose`. One that they cannot show is a break.
 */
static void add_point(mark *to, const double *given) {
    const char *roles = to->kind->roles;
    double values[PLOT_VALUES];
    memcpy(values, given, sizeof values);
    if (isupper(roles[2])) {
        values[2] = given[roles[2] == 'Y'] - fmax(given[2], 0);
        values[3] = given[roles[2] == 'Y'] + fmax(given[2], 0);
    }

    bool shown = true;
    for (size_t i = 0; isalpha(roles[i]); i++) {
        const axis *on = &to->axes[tolower(roles[i]) == 'y'];
        values[i] *= scale_of(on->entry.text);
        shown = shown && isfinite(values[i]) && (!on->log || values[i] > 0);
    }
    if (!shown) {
        if (to->open != NULL)
            fputc('\n', to->open);
        to->open = NULL;
        return;
    }

    for (size_t i = 0; isalpha(roles[i]) && !option(&to->entry, "loose"); i++)
        widen(&to->axes[tolower(roles[i]) == 'y'], values[i], values[i]);
    to->most = fmax(to->most, values[PLOT_VALUES - 1]);

    const size_t series = option(&to->entry, "by") ? current_series() : 0;
    to->series_count += to->streams[series] == NULL;
    if (to->streams[series] == NULL)
        to->streams[series] = open_memstream(&to->rows[series], &to->sizes[series]);
    if ((to->open = to->streams[series]) == NULL)
        cli_fail("out of memory for the plot");
    table_row(to->open, values, PLOT_VALUES);
}

static bool wants(const mark *asked, const char *name) {
    return strcmp(asked->entry.words[1], name) == 0;
}

bool plot_wants(const char *name) {
    const mark *each = first_mark;
    while (each < marks_end && !wants(each, name))
        each++;
    return each < marks_end;
}

void plot_row(const char *name, const double values[PLOT_VALUES]) {
    for (mark *each = first_mark; each < marks_end; each++)
        if (wants(each, name))
            add_point(each, values);
}

/* A word is a column, a number, or one column over another. */
static double cell(const sskin_columns *table, const char *word, size_t row) {
    char top[32], bottom[32];
    if (sscanf(word, "%31[^/]/%31s", top, bottom) == 2)
        return sskin_columns_numbers(table, top)[row] / sskin_columns_numbers(table, bottom)[row];
    if (sskin_columns_numbers(table, word) != NULL)
        return sskin_columns_numbers(table, word)[row];
    if (sskin_columns_texts(table, word) != NULL)
        return plot_name(sskin_columns_texts(table, word)[row]);
    return isdigit(*word) ? strtod(word, NULL) : NAN;
}

/* The column of `by`, if the table has it, names the series of this row alone. */
static void add_row(mark *to, const sskin_columns *table, size_t row) {
    const char *by = option(&to->entry, "by"), *unit = sskin_columns_unit(table, by);
    const char *const *tested = sskin_columns_texts(table, option(&to->entry, "if"));
    const double *numbers = sskin_columns_numbers(table, by);
    if ((tested && strcmp(tested[row], option(&to->entry, "is")) != 0) ||
        (numbers && isnan(numbers[row])))
        return;

    double values[PLOT_VALUES] = {0};
    for (size_t i = 0; i < strlen(to->kind->roles) - (isupper(to->kind->roles[2]) != 0); i++)
        values[i] = cell(table, to->entry.words[2 + i], row);
    if (numbers != NULL)
        plot_series("%s %.3g %s", by, numbers[row], unit);
    else if (unit != NULL)
        plot_series("%s", sskin_columns_texts(table, by)[row]);
    add_point(to, values);
    if (unit != NULL)
        series_name[0] = '\0';
}

/* A line breaks at a gap in its times. A long one is thinned evenly, or on a log x as it goes. */
void plot_rows(const char *name, const sskin_columns *table, size_t first, size_t end) {
    static const double nothing[PLOT_VALUES] = {NAN};
    const double *time = sskin_columns_numbers(table, "time");

    for (mark *to = first_mark; to < marks_end; to++) {
        double step = INFINITY;
        for (size_t row = first, next = first; row < end && wants(to, name); row++) {
            if (time != NULL && row > first && time[row] > time[row - 1]) {
                if (time[row] - time[row - 1] > (SSKIN_HELD_FRAMES + 1) * step)
                    add_point(to, nothing);
                step = time[row] - time[row - 1];
            }
            if (row < next)
                continue;

            add_row(to, table, row);
            if (to->kind == mark_kinds && end - first > 500)
                next =
                    row + 1 + (to->axes->log ? (row - first) / 100 : (end - first) / MOST_POINTS);
        }
    }
    plot_row(name, nothing);
}

/* Reads the panels that a program names, and gathers their data. */
#include "common/figure.h"

#include <sskin/trial.h>

#include <ctype.h>
#include <stdarg.h>

struct figure figure;

/* Where the data go that come now. */
static panel *first_panel = figure.panels;
static size_t first_name;
static char series_name[TEXT_SIZE];

enum { MOST_POINTS = 8000 }; /* of a line; a longer one is thinned */

#define FORMAT(text, format)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments)

#define FOR_OPEN_MARKS(in, each)                                                                   \
    for (panel *in = first_panel; (in) < figure.panels + figure.panel_count; (in)++)               \
        for (mark *each = (in)->marks; (each)->kind != NULL; (each)++)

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

    line->source = source;
    snprintf(line->text, TEXT_SIZE, "%s", source[head] == ':' ? source + head + 2 : "");
    for (size_t i = 0; i + 1 < MOST_WORDS; i++)
        line->words[i] = strtok(i == 0 ? words : NULL, " ");
}

static void read_panel(const char *const *line, panel *made) {
    read_entry(*line++, &made->entry);
    for (axis *next = made->axes; next < made->axes + 2; next++) {
        read_entry(*line++, &next->entry);
        next->low = next->high = NAN;
        next->log = option(&next->entry, "log") != NULL;
    }

    for (mark *next = made->marks; *line != NULL && isalpha(**line); next++) {
        read_entry(*line++, &next->entry);
        for (next->kind = mark_kinds; strcmp(next->kind->name, next->entry.words[0]) != 0;)
            next->kind++;
    }
}

void plot_panels(const char *names) {
    first_panel = figure.panels + figure.panel_count;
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

    FOR_OPEN_MARKS(in, each) {
        fill_in(&each->entry, blank, text);
        if (each == in->marks) {
            fill_in(&in->entry, blank, text);
            fill_in(&in->axes[1].entry, blank, text);
        }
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
static void add_point(panel *in, mark *to, const double *given) {
    const char *roles = to->kind->roles;
    double values[PLOT_VALUES];
    memcpy(values, given, sizeof values);
    if (isupper(roles[2])) {
        values[2] = given[roles[2] == 'Y'] - fmax(given[2], 0);
        values[3] = given[roles[2] == 'Y'] + fmax(given[2], 0);
    }

    bool shown = true;
    for (size_t i = 0; isalpha(roles[i]); i++) {
        const axis *on = &in->axes[tolower(roles[i]) == 'y'];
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
        widen(&in->axes[tolower(roles[i]) == 'y'], values[i], values[i]);
    to->most = fmax(to->most, values[PLOT_VALUES - 1]);

    const size_t series = option(&to->entry, "by") ? current_series() : 0;
    to->series_count += to->streams[series] == NULL;
    if (to->streams[series] == NULL)
        to->streams[series] = open_memstream(&to->rows[series], &to->sizes[series]);
    if ((to->open = to->streams[series]) == NULL)
        cli_fail("out of memory for the plot");
    table_row(to->open, values, PLOT_VALUES);
}

bool plot_wants(const char *name) {
    FOR_OPEN_MARKS(in, each)
    if (strcmp(each->entry.words[1], name) == 0)
        return true;
    return false;
}

void plot_row(const char *name, const double values[PLOT_VALUES]) {
    FOR_OPEN_MARKS(in, each)
    if (strcmp(each->entry.words[1], name) == 0)
        add_point(in, each, values);
}

/* A word is a number, a column, or one column over another. */
static double cell(const sskin_columns *table, const char *word, size_t row) {
    char top[32], bottom[32];
    if (sskin_columns_unit(table, word) == NULL)
        return sscanf(word, "%31[^/]/%31s", top, bottom) == 2
                   ? cell(table, top, row) / cell(table, bottom, row)
               : isdigit(*word) ? strtod(word, NULL)
                                : NAN;
    if (sskin_columns_numbers(table, word) != NULL)
        return sskin_columns_numbers(table, word)[row];
    return plot_name(sskin_columns_texts(table, word)[row]);
}

/* A line breaks at a gap in its times. It thins out evenly, or on a log axis as it goes. */
static void add_rows(panel *in, mark *to, const sskin_columns *table, size_t first, size_t end) {
    static const double nothing[PLOT_VALUES] = {NAN};
    const double *time = sskin_columns_numbers(table, "time");
    const char *const *by = sskin_columns_texts(table, option(&to->entry, "by"));
    const char *const *tested = sskin_columns_texts(table, option(&to->entry, "if"));
    const size_t width = strlen(to->kind->roles) - (isupper(to->kind->roles[2]) != 0);
    const bool thins = to->kind == mark_kinds && end - first > 500;

    double step = INFINITY;
    for (size_t row = first, next = first; row < end; row++) {
        if (time != NULL && row > first && time[row] > time[row - 1]) {
            if (time[row] - time[row - 1] > (SSKIN_HELD_FRAMES + 1) * step)
                add_point(in, to, nothing);
            step = time[row] - time[row - 1];
        }
        if (row < next || (tested != NULL && strcmp(tested[row], option(&to->entry, "is")) != 0))
            continue;
        next = row + 1 +
               (!thins            ? 0
                : in->axes[0].log ? (row - first) / 100
                                  : (end - first) / MOST_POINTS);

        double values[PLOT_VALUES] = {0};
        for (size_t i = 0; i < width; i++)
            values[i] = cell(table, to->entry.words[2 + i], row);
        if (by != NULL)
            plot_series("%s", by[row]);
        add_point(in, to, values);
    }
    add_point(in, to, nothing);
}

void plot_rows(const char *name, const sskin_columns *table, size_t first, size_t end) {
    FOR_OPEN_MARKS(in, each)
    if (strcmp(each->entry.words[1], name) == 0)
        add_rows(in, each, table, first, end);
}

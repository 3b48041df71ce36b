/* Arranges a figure on a page of any size. gnuplot's own layout takes no account of the room that
 * text needs, so it is told every place, range and tick. Lengths are in points. */
#include "common/figure.h"

/* The width of a letter and the height of a line, in ems. */
static const double LETTER = 0.59, LINE = 1.25;
static const double LEAST_EM = 5; /* the smallest font that journals allow */

static FILE *script;
static double page[2], cell, em; /* `cell` is the width of a column of panels */

void plot_choose_size(const char *size) {
    char *rest = NULL;
    const double width = strtod(size, &rest);
    const double height = *rest == 'x' ? strtod(rest + 1, &rest) : 0;
    const double per_inch = strcmp(rest, "cm") == 0 ? 2.54 : 1;
    if (!(width >= per_inch && height >= per_inch && fmax(width, height) <= 40 * per_inch) ||
        (per_inch == 1 && *rest != '\0' && strcmp(rest, "in") != 0))
        cli_fail_usage("--plot-size is '%s'; give 1 to 40 inches, as 3.4x2.5in or 8.6x6cm", size);

    page[0] = 72 * width / per_inch;
    page[1] = 72 * height / per_inch;
}

static double width_of(const char *text, size_t bytes) {
    double letters = 0;
    for (size_t i = 0; i < bytes && text[i] != '\0'; i++)
        letters += (text[i] & 0xC0) != 0x80; /* the first byte of a letter, in UTF-8 */
    return letters * LETTER * em;
}

/* Cuts a name that is too wide, but spares its end, where names differ. Returns its width. */
static double shorten(char *name, double room) {
    size_t head = 0, tail = 0;
    while (name[head] != '\0' && width_of(name, head + 1) < room / 4)
        head++;
    while (width_of(name + tail, TEXT_SIZE) > 0.75 * room || (name[tail] & 0xC0) == 0x80)
        tail++;

    if (tail > head + strlen("…")) {
        memmove(name + head + strlen("…"), name + tail, strlen(name + tail) + 1);
        memcpy(name + head, "…", strlen("…"));
    }
    return width_of(name, TEXT_SIZE);
}

/* Breaks a text into lines that fit, and returns their depth. */
static double wrap(char *text, double room) {
    double lines = shorten(text, 3 * room) > LETTER * em;
    for (char *space = strchr(text, ' '); space != NULL; space = strchr(space + 1, ' '))
        if (width_of(text, (size_t)(space + 1 - text) + strcspn(space + 1, " ")) > room) {
            *space = BREAK;
            text = space + 1;
            lines++;
        }
    return lines * LINE * em;
}

/* Writes a text along an axis, from `edge` on, as central as it can be within `from` and `to`. */
static void write_text(const char *text, const axis *along, bool upright, double from, double to,
                       double edge) {
    double half = 0, at[2];
    for (const char *line = text; *line != '\0'; line++)
        half = fmax(half, width_of(line, strcspn(line, (char[]){BREAK, 0})) / 2);
    at[upright] = fmax(from + half, fmin((along->start + along->end) / 2, to - half));
    at[!upright] = edge + (upright ? 0.5 : -0.5) * LINE * em;

    fputs("set label ", script);
    gnuplot_string(script, text);
    fprintf(script, " at screen %g,%g center rotate by %d noenhanced\n", at[0] / page[0],
            at[1] / page[1], 90 * upright);
}

/* The step between labels that are at least `gap` apart: in rows of names, in decades on a log
 * axis, and otherwise 1, 2 or 5 times a power of ten. */
static double tick_step(const axis *on, double gap) {
    const double share = gap / (on->end - on->start);
    if (option(&on->entry, "names"))
        return ceil(share * (on->high - on->low));
    if (on->log)
        return fmin(share, 0.4) * log10(on->high / on->low);

    const double least = fmin(share, 0.4) * (on->high - on->low),
                 ten = pow(10, floor(log10(least)));

    /* A scale needs two labels, even if they must be closer. */
    static const double steps[] = {0.5, 1, 2, 5, 10};
    size_t i = least <= 2 * ten ? 2 : least <= 5 * ten ? 3 : 4;
    while (i > 0 && floor(on->high / (ten * steps[i])) <= ceil(on->low / (ten * steps[i])))
        i--;
    return option_or(&on->entry, "step", ten * steps[i]);
}

/* False if a log axis goes so far that it is labelled with powers of ten. */
static bool is_plain(const axis *on) {
    return !on->log || (on->low > 1e-4 && on->high < 1e5);
}

/* The width of the widest label of an axis. */
static double tick_width(const axis *on, double gap) {
    double widest = 0;
    if (option(&on->entry, "names")) {
        for (size_t i = (size_t)ceil(-on->high); i < figure.name_count && (double)i < -on->low; i++)
            widest = fmax(widest, shorten(figure.names[i], 0.6 * cell));
        return widest;
    }

    const double step = tick_step(on, gap), first = ceil(on->low / step),
                 last = floor(on->high / step);
    const double ends[] = {first, first + 1, last - 1, last};
    for (size_t i = 0; i < 4; i++) {
        const double power = pow(10, floor(log10(i < 2 ? on->low : on->high)));
        widest = fmax(widest, snprintf(NULL, 0, "%.12g", on->log ? power : ends[i] * step));
    }
    return (is_plain(on) ? widest : 4) * LETTER * em;
}

static void write_axis(const axis *on, double gap, const char *offset) {
    const char name = on->entry.words[0][0];
    const double step = tick_step(on, gap);
    fprintf(script, "unset logscale %c; set %crange [%.17e:%.17e]\n", name, name, on->low,
            on->high);
    if (on->log)
        fprintf(script, "set logscale %c\n", name);

    const char *format = offset == NULL ? "" : is_plain(on) ? "%.12g" : "10^{%T}";
    fprintf(script,
            "set %ctics %.17e nomirror out scale 0.5,0.25 offset %s format '%s' font ',%g'\n", name,
            on->log ? pow(10, ceil(step)) : step, offset ? offset : "0,0", format, em);
    if (on->log && is_plain(on) && step <= 1) /* on a short axis gnuplot would tick evenly */
        fprintf(script,
                "set %ctics ()\ndo for [p = -4:4] { do for [k = 1:9] {\n"
                "if (k == 1 || %d && (k == 2 || k == 5)) { set %ctics add (k * 10.**p) } "
                "else { set %ctics add ('' k * 10.**p 1) } } }\n",
                name, step < log10(2), name, name);
    if (!option(&on->entry, "names"))
        return;

    const double row = (on->end - on->start) / (on->high - on->low);
    fprintf(script, "set ytics () noenhanced font ',%g'\n", fmax(fmin(row, em), LEAST_EM));
    for (size_t i = (size_t)ceil(-on->high); i < figure.name_count && (double)i < -on->low;
         i += (size_t)step) {
        fputs("set ytics add (", script);
        gnuplot_string(script, figure.names[i]);
        fprintf(script, " (-%zu))\n", i);
    }
}

/* The legend has each series and each label once, drawn as its first mark is. */
static struct key {
    char label[TEXT_SIZE];
    const mark *sample;
    size_t series;
} keys[SERIES + MOST_MARKS];
static size_t key_count;

static void add_key(const char *label, const mark *sample, size_t series) {
    for (size_t i = 0; i < key_count; i++)
        if (strcmp(keys[i].label, label) == 0)
            return;
    keys[key_count] = (struct key){"", sample, series};
    key_count += snprintf(keys[key_count].label, TEXT_SIZE, "%s", label) > 0;
}

static void add_keys(const panel *of) {
    enum { BLACK = 11 };
    for (const mark *each = of->marks; each < of->marks_end; each++) {
        for (size_t i = 0; i < SERIES && !option(&of->entry, "unnamed"); i++)
            if (each->streams[i] != NULL && option(&each->entry, "by"))
                add_key(figure.series[i], each, i);
        if (each->series_count > 0)
            add_key(each->entry.text, each,
                    option(&each->entry, "by") && figure.series_count > 1 ? BLACK : 0);
    }
}

/* It runs across the top of the page, where it can hide no data. Returns its depth. */
static double write_legend(FILE *out, double room) {
    const double sample = 2.8 * em;
    double x = page[0], depth = 0;

    for (struct key *next = keys; next < keys + key_count; next++) {
        const double width = sample + shorten(next->label, room);
        if (x + width > page[0]) {
            x = 0;
            depth += LINE * em;
        }
        if (out != NULL) {
            fprintf(out, "s = %g\nplot [0:1] [0:1] 2 notitle, keyentry",
                    fmin(fmax(option_or(&next->sample->entry, "size", 1), 0.7), 2));
            gnuplot_style(out, next->sample, next->series);
            fputs(" title ", out);
            gnuplot_string(out, next->label);
            fprintf(out, " at screen %g,%g\n", (x + sample) / page[0],
                    1 - (depth - 0.3 * em) / page[1]);
        }
        x += width;
    }
    return depth;
}

/* A shift runs along x, or down an axis of names. */
static void write_margins(const axis *x, const axis *y, double shift) {
    const double down = option(&y->entry, "names") ? shift : 0, right = shift - down;
    fprintf(script, "set margins screen %g, screen %g, screen %g, screen %g\n",
            (x->start + right) / page[0], (x->end + right) / page[0], (y->start - down) / page[1],
            (y->end - down) / page[1]);
}

/* Each series is a plot of its own. `shift` moves a mark, or parts its series, in 1/3 em. */
static void write_mark(const mark *drawn) {
    double steps = option(&drawn->entry, "by") ? ((double)drawn->series_count - 1) / 2 : 1;
    for (size_t i = SERIES; i-- > 0;) {
        if (drawn->streams[i] == NULL || fflush(drawn->streams[i]) != 0)
            continue;

        write_margins(drawn->axes, drawn->axes + 1,
                      steps-- * option_or(&drawn->entry, "shift", 0) * em / 3);
        fprintf(script, "$rows << END\n%sEND\n", drawn->rows[i]);
        fprintf(script, "s = %g; most = %e\nplot $rows using %s",
                option_or(&drawn->entry, "size", 1), drawn->most, drawn->kind->columns);
        gnuplot_style(script, drawn, i);
        fputs(" notitle\n", script);
    }
}

static void write_panel(const panel *drawn, bool x_labels) {
    const axis *x = drawn->axes, *y = x + 1;
    write_margins(x, y, 0);
    write_axis(x, tick_width(x, 2 * em) + 1.2 * em, x_labels && *x->entry.text ? "0,0.3" : NULL);
    write_axis(y, option(&y->entry, "names") ? LEAST_EM : 1.8 * em, "0.4,0");
    fprintf(script, "low = %.17e; high = %.17e; set border 3\n", y->low, y->high);

    const char *level = option(&drawn->entry, "diagonal") ? "x" : option(&y->entry, "level");
    if (option(&x->entry, "level"))
        fprintf(script, "at = %s; set arrow from at,low to at,high nohead lc 'gray60' lw 0.5\n",
                option(&x->entry, "level"));
    fprintf(script, "plot %s lc 'gray60' lw 0.5 notitle\n", level ? level : "2 * abs(high) + 1");
    fputs("unset border; unset tics; unset label; unset arrow\n", script);
    for (const mark *each = drawn->marks; each < drawn->marks_end; each++)
        write_mark(each);
}

/* A logarithmic axis of so short a range that it would hardly have a tick becomes linear. */
static void pad(axis *on) {
    widen(on, option_or(&on->entry, "level", NAN), option_or(&on->entry, "level", NAN));
    if (isnan(on->low))
        on->low = on->high = 0;
    on->log = on->log && on->high > 8 * on->low;

    const double share = option_or(&on->entry, "pad", 0.05), span = on->high - on->low;
    double margin = option(&on->entry, "names") ? 0.6 : share * span;
    if (span <= 1e-9 * fabs(on->high) && !option(&on->entry, "names"))
        margin = on->high != 0 ? fabs(on->high) / 2 : 1;

    const double factor = on->log ? pow(on->high / on->low, share) : 1;
    on->low = option_or(&on->entry, "from", on->log ? on->low / factor : on->low - margin);
    on->high = option_or(&on->entry, "to", on->log ? on->high * factor : on->high + margin);
}

/* Widens one of two axes, until a unit is as long on both. */
static void equal_scales(axis *x, axis *y) {
    const double scale =
        fmax((x->high - x->low) / (x->end - x->start), (y->high - y->low) / (y->end - y->start));
    for (axis *on = x; on <= y; on++) {
        const double middle = (on->low + on->high) / 2, half = scale * (on->end - on->start) / 2;
        widen(on, middle - half, middle + half);
    }
}

/* A panel's share of the height of a stack. */
static double weight(const panel *of) {
    const axis *y = &of->axes[1];
    return option(&y->entry, "names") ? fmin(fmax(y->high - y->low, 4), 80) / 18
                                      : option_or(&of->entry, "height", 1);
}

/* Panels fill a grid column by column. They share their margins, so that their axes line up. */
static void arrange(panel **panels, size_t count, size_t rows, double weights, double top) {
    const bool stack = weights > 0;
    const double ticks = 1.7 * em;
    cell = page[0] / ceil((double)count / (double)rows);
    double head = 0, foot = 0, left[MOST_PANELS] = {0};
    for (size_t i = 0; i < count; i++) {
        head = fmax(head, wrap(panels[i]->entry.text, cell) + 0.7 * em);
        foot = fmax(foot, wrap(panels[i]->axes[0].entry.text, cell) + ticks + 0.2 * em);
    }

    const double below = stack ? 0.3 * em : foot;
    const double free = fmax(top - foot + below - (double)rows * (head + below), (double)rows * em);
    for (size_t i = 0; i < count; i++) {
        axis *y = &panels[i]->axes[1];
        y->end = (i % rows == 0 ? top : panels[i - 1]->axes[1].start - below) - head;
        y->start = y->end - free * (stack ? weight(panels[i]) / weights : 1 / (double)rows);
        const double room = y->end + head - y->start + (i + 1 == count ? foot : below) - em / 2;
        const double margin = wrap(y->entry.text, room) + tick_width(y, 1.8 * em) + 1.7 * em;
        left[i / rows] = fmax(left[i / rows], margin);
    }

    for (size_t i = 0; i < count; i++) {
        const double from = cell * floor((double)i / (double)rows), to = from + cell;
        const bool x_labels = !stack || i + 1 == count;
        axis *x = panels[i]->axes, *y = x + 1;
        x->start = from + fmin(left[i / rows], 0.7 * cell);
        x->end = to;
        x->end -= fmax(1.2 * em, fmin(0.55 * tick_width(x, 4 * em), 0.15 * cell));
        if (option(&panels[i]->entry, "equal"))
            equal_scales(x, y);

        write_text(panels[i]->entry.text, x, false, from, to, y->end + head - 0.3 * em);
        write_text(x_labels ? x->entry.text : "", x, false, from, to, y->start - ticks);
        write_text(y->entry.text, y, true, y->start - (x_labels ? foot : below),
                   y->end + head - em / 2, from + 0.3 * em);
        write_panel(panels[i], x_labels);
    }
}

/* The panels that have data. A stack shares its x, and the copies of one panel their numbers. */
static size_t choose_panels(panel **panels, bool *stack) {
    size_t count = 0;
    for (panel *next = figure.panels; next < figure.panels + figure.panel_count; next++)
        if (!isnan(next->axes[1].low)) {
            *stack = *stack && option(&next->entry, "stacked");
            panels[count++] = next;
        }
    if (count == 0)
        snprintf((panels[count++] = figure.panels)->entry.text, TEXT_SIZE, "Nothing to plot");

    for (size_t i = 0; i < count * count; i++) {
        panel *own = panels[i / count], *other = panels[i % count];
        const bool copies = own->source == other->source;
        for (int k = 0; k < 2; k++)
            if ((copies || (*stack && k == 0)) && !option(&own->axes[k].entry, "names"))
                widen(&own->axes[k], other->axes[k].low, other->axes[k].high);
    }
    return count;
}

void plot_save(const char *path) {
    if (path == NULL)
        return;

    panel *panels[MOST_PANELS];
    bool stack = true;
    const size_t count = choose_panels(panels, &stack);
    double weights = 0; /* of a single column */
    for (size_t i = 0; i < count; i++) {
        pad(&panels[i]->axes[0]);
        pad(&panels[i]->axes[1]);
        add_keys(panels[i]);
        weights += stack || count == 1 ? weight(panels[i]) : 0;
    }

    if (page[0] == 0) {
        page[0] = weights > 0 ? 460 : count % 3 == 0 ? 720 : 620;
        page[1] = weights > 0 ? 90 + 230 * weights : count > 3 ? 540 : 290;
    }
    const double cells = weights > 0 ? 1 : (double)count;
    const double rows = fmin(fmax(round(sqrt(1.3 * cells * page[1] / page[0])), 1), cells);
    em = fmin(fmax(sqrt(page[0] * page[1] / cells) / 28, 6), 10);

    /* Long names are cut until the legend takes at most a third of the page. */
    double room = page[0] - 4 * em;
    while (write_legend(NULL, room) > page[1] / 3 && room > 4 * em)
        room *= 0.9;

    script = gnuplot_begin(path, page[0], page[1], em);
    const double top = page[1] - write_legend(script, room) - 0.3 * em;
    fputs("unset key\n", script);
    arrange(panels, count, weights > 0 ? count : (size_t)rows, weights, top);
    plot_end(script, path);
}

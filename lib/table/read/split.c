/* A file into lines, and lines into cells by libcsv. */
#include "table/input.h"
#include "table/read/table.h"

#include <csv.h>

enum { OPTIONS = CSV_STRICT | CSV_REPALL_NL };
enum { BLOCK = 1 << 18, MIB = 1 << 20, MAX_ROW = 64 * MIB }; /* bytes */

typedef struct {
    sskin_input file;
    const char *text; /* the current line, with its line end */
    size_t length;    /* 0 at the end of the file */
    size_t number;
    bool is_unended;
} line_reader;

static sskin_status refill(line_reader *lines) {
    const size_t kept = lines->file.end - lines->file.begin;
    if (kept >= MAX_ROW)
        return SSKIN_FAIL(SSKIN_LIMIT, "%s, line %zu: the row is longer than the limit of %d MiB",
                          lines->file.name, lines->number + 1, MAX_ROW / MIB);
    return sskin_input_read(&lines->file, kept + BLOCK);
}

static sskin_status next_line(line_reader *lines) {
    sskin_input *file = &lines->file;

    /* One byte past the line's end must be at hand, since CR may be followed by LF. */
    size_t length;
    while (length = strcspn(file->buffer + file->begin, "\r\n"),
           file->begin + length + 1 >= file->end && !file->is_drained)
        SSKIN_TRY(refill(lines));

    const char *text = file->buffer + file->begin;
    lines->number++;
    lines->is_unended = file->begin + length == file->end;
    if (!lines->is_unended && text[length] == '\0')
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "%s, line %zu: there is a NUL byte, as in a workbook, UTF-16 text or a "
                          "damaged file; save it as CSV in UTF-8",
                          file->name, lines->number);
    length += text[length] == '\r';
    length += text[length] == '\n';
    file->begin += length;

    /* Files that were joined have a byte-order mark on later lines too. */
    const size_t mark = strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0;
    lines->text = text + mark;
    lines->length = length - mark;
    return SSKIN_OK;
}

typedef struct {
    line_reader lines;
    struct csv_parser parser;
    sskin_cells *row; /* what the parser is filling */
    bool row_has_ended;
    sskin_status status; /* of the callbacks */
} splitter;

static void on_cell(void *text, size_t length, void *context) {
    splitter *split = context;
    const bool is_padding = length == 0 && split->parser.delim_char == ' ';
    if (!is_padding && split->status == SSKIN_OK)
        split->status = sskin_cells_append(split->row, length > 0 ? text : "", length);
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((splitter *)context)->row_has_ended = true;
}

/* False if the quotes are not as RFC 4180 has them. */
static bool feed_line(splitter *split) {
    const line_reader *line = &split->lines;
    struct csv_parser *parser = &split->parser;
    return csv_parse(parser, line->text, line->length, on_cell, on_row_end, split) ==
               line->length &&
           (!line->is_unended || csv_parse(parser, "\n", 1, on_cell, on_row_end, split) == 1);
}

/* A stray quote, as in 5" ring, is text, and must not swallow the lines below. */
static sskin_status start_row(splitter *split, sskin_cells *row) {
    split->row = row;
    row->line = split->lines.number;
    row->count = row->used = 0;
    split->row_has_ended = false;
    if (feed_line(split))
        return split->status;

    row->count = row->used = 0;
    csv_fini(&split->parser, NULL, NULL, NULL);
    csv_set_opts(&split->parser, 0);
    const bool fed = feed_line(split);
    csv_fini(&split->parser, on_cell, on_row_end, split);
    csv_set_opts(&split->parser, OPTIONS);
    return fed ? split->status : SSKIN_OUT_OF_MEMORY();
}

static sskin_status next_row(void *state, sskin_cells *row) {
    splitter *split = state;
    line_reader *line = &split->lines;
    row->follows_gap = false;

    for (;;) {
        SSKIN_TRY(next_line(line));
        SSKIN_TRY(start_row(split, row));

        /* A cell in quotes may span lines. */
        for (size_t bytes = line->length; !split->row_has_ended; bytes += line->length) {
            SSKIN_TRY(next_line(line));
            if (line->length == 0 || bytes > MAX_ROW || !feed_line(split))
                return SSKIN_FAIL(SSKIN_FORMAT,
                                  "%s, line %zu, column %zu: a quote is opened and not closed; it "
                                  "may be a ditto mark, or the file may be cut off",
                                  line->file.name, row->line, row->count + 1);
        }

        row->last_line = line->number;
        row->is_unended = line->is_unended;
        if (row->used > row->count || line->length == 0)
            return split->status;
        row->follows_gap |= row->count > 1;
    }
}

/* Splits the first lines, and counts the numbers that come out. Cells count where none do. */
static sskin_status score_separator(splitter *split, char separator, double *score) {
    enum { SAMPLE_BYTES = 1 << 13, SAMPLE_LINES = 24 };
    line_reader *line = &split->lines;
    sskin_input *file = &line->file;
    const line_reader start = *line;
    size_t numbers = 0, cells = 0;
    SSKIN_CELLS(row);

    csv_set_delim(&split->parser, (unsigned char)separator);
    file->is_drained = true;
    while (file->begin < file->end && (line->number < SAMPLE_LINES || file->begin < SAMPLE_BYTES)) {
        SSKIN_TRY(next_line(line));
        SSKIN_TRY(start_row(split, &row));
        csv_fini(&split->parser, on_cell, on_row_end, split);
        numbers += row.count > 1 ? sskin_cells_numbers(&row) : 0;
        cells += row.count;
    }

    *line = start;
    *score = numbers > 0 ? (double)numbers : -1.0 / (double)(cells + 1);
    return SSKIN_OK;
}

/* In a tie the earlier one wins, since "1,5;2,5" holds two numbers either way. Spaces also stand
 * in titles and remarks, so they must win clearly. */
static sskin_status find_separator(splitter *split, char *best) {
    enum { CLEARLY = 3 }; /* times as many numbers */
    double best_score = -INFINITY, score;
    for (const char *candidate = "\t;, "; *candidate != '\0'; candidate++) {
        SSKIN_TRY(score_separator(split, *candidate, &score));
        if (score > best_score &&
            (*candidate != ' ' || (score > 1 && score > CLEARLY * best_score))) {
            *best = *candidate;
            best_score = score;
        }
    }

    csv_set_delim(&split->parser, (unsigned char)*best);
    return SSKIN_OK;
}

static void close_file(void *state) {
    splitter *split = state;
    sskin_input_close(&split->lines.file);
    csv_free(&split->parser);
    free(split);
}

sskin_status sskin_source_from_file(const char *path, sskin_source *source) {
    splitter *split = calloc(1, sizeof *split);
    if (split == NULL)
        return SSKIN_OUT_OF_MEMORY();

    *source = (sskin_source){path, ',', split, next_row, close_file};
    csv_init(&split->parser, OPTIONS);
    csv_set_blk_size(&split->parser, 1 << 16); /* a long cell grows by this much at a time */
    SSKIN_TRY(sskin_input_open(path, &split->lines.file));
    source->name = split->lines.file.name;
    SSKIN_TRY(refill(&split->lines));
    return find_separator(split, &source->separator);
}

sskin_status sskin_split_list(const char *list, sskin_cells *row) {
    splitter split = {.lines = {.text = list, .length = strlen(list)}};
    csv_init(&split.parser, OPTIONS);
    const sskin_status status = start_row(&split, row);
    csv_fini(&split.parser, on_cell, on_row_end, &split);
    csv_free(&split.parser);
    return status != SSKIN_OK ? status : split.status;
}

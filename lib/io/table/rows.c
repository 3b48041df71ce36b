#include "io/table/rows.h"

#include "core/error.h"
#include "core/work.h"

#include <csv.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 18, MAX_ROW = 1 << 26, SAMPLE_BYTES = 1 << 13, SAMPLE_LINES = 24 };

struct sskin_rows {
    const char *path;
    FILE *file;
    double size, consumed; /* bytes; the size of a pipe is 0 */
    char *buffer;          /* bytes `begin` to `end` are unread, and a NUL follows them */
    size_t begin, end, capacity;
    size_t line; /* lines taken so far */
    struct csv_parser parser;
    char separator;
    sskin_row *row; /* what the parser is filling */
    bool row_ended;
};

typedef struct {
    const char *text;
    size_t length; /* with its line end; 0 at the end of the file */
    bool terminated;
    size_t plain; /* the length of its text if that has no quote, else 0 */
} text_line;

static sskin_status too_long(const sskin_rows *rows, size_t line) {
    return SSKIN_FAIL(SSKIN_LIMIT, "%s, line %zu: the row is longer than the limit of %d MiB",
                      rows->path, line, MAX_ROW >> 20);
}

static sskin_status refill(sskin_rows *rows) {
    const size_t kept = rows->end - rows->begin, wanted = kept > BLOCK ? kept : BLOCK;
    if (kept >= MAX_ROW)
        return too_long(rows, rows->line + 1);
    if (kept + wanted + 2 > rows->capacity) {
        char *buffer = realloc(rows->buffer, 2 * wanted + 2);
        if (!buffer)
            return SSKIN_OUT_OF_MEMORY();
        rows->buffer = buffer;
        rows->capacity = 2 * wanted + 2;
    }
    memmove(rows->buffer, rows->buffer + rows->begin, kept);
    const size_t got = fread(rows->buffer + kept, 1, wanted, rows->file);
    const int cause = errno;
    rows->begin = 0;
    rows->end = kept + got;
    rows->buffer[rows->end] = '\0';
    rows->consumed += (double)got;
    SSKIN_TRY(sskin_progress(rows->consumed <= rows->size ? rows->consumed / (rows->size + 1) : 0));
    if (ferror(rows->file) && cause != EINTR)
        return SSKIN_FAIL(SSKIN_IO, "cannot read %s: %s", rows->path, strerror(cause));
    if (ferror(rows->file))
        clearerr(rows->file);
    return SSKIN_OK;
}

/* The length of the line end at `text`: LF, CR or CRLF. */
static size_t line_end(const char *text) {
    return text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
}

static sskin_status next_line(sskin_rows *rows, text_line *line) {
    char *text;
    size_t plain, length;
    for (;;) {
        text = rows->buffer + rows->begin;
        plain = length = strcspn(text, "\r\n\"");
        if (text[plain] != '\n' && text[plain] != '\r')
            length += strcspn(text + plain, "\r\n");
        if (rows->begin + length + 1 < rows->end || feof(rows->file))
            break;
        SSKIN_TRY(refill(rows));
    }
    const size_t mark = *text == '\xEF' && strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    plain = plain == length ? plain - mark : 0;
    const bool terminated = rows->begin + length < rows->end;
    if (terminated && text[length] == '\0')
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "%s, line %zu: there is a NUL byte, as in a workbook, UTF-16 text or a "
                          "damaged file; save it as CSV in UTF-8",
                          rows->path, rows->line + 1);
    if (!terminated && length > 0) {
        memcpy(text + length, "\n", 2);
        rows->end++;
    }
    length += line_end(text + length);
    rows->begin += length;
    rows->line++;
    *line = (text_line){text + mark, length - mark, terminated, plain};
    return SSKIN_OK;
}

static bool is_blank(char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

/* libcsv trims a cell only outside its quotes. */
static void on_cell(void *text, size_t length, void *context) {
    sskin_rows *rows = context;
    const char *cell = length ? text : "";
    while (length > 0 && is_blank(cell[length - 1]))
        length--;
    for (; length > 0 && is_blank(*cell); length--)
        cell++;
    if (length > 0 || rows->separator != ' ')
        sskin_row_append(rows->row, cell, length);
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((sskin_rows *)context)->row_ended = true;
}

/* False if the quotes are not as RFC 4180 has them. */
static bool feed(sskin_rows *rows, text_line line) {
    return csv_parse(&rows->parser, line.text, line.length, on_cell, on_row_end, rows) ==
           line.length;
}

/* A line with no quote and no padding needs no parser, which would take a third of all the time.
 * False, with the row left empty, if a cell is padded. */
static bool split_plain(sskin_row *row, text_line line, char separator) {
    char *const text = memcpy(row->text, line.text, line.plain);
    size_t count = 0;
    for (size_t start = 0, end; start <= line.plain; start = end + 1) {
        const char *found = memchr(line.text + start, separator, line.plain - start);
        end = found ? (size_t)(found - line.text) : line.plain;
        if (end > start && (is_blank(line.text[start]) || is_blank(line.text[end - 1])))
            return false;
        text[end] = '\0';
        row->start[count++] = (uint32_t)start;
    }
    row->count = count;
    row->used = line.plain + 1;
    return true;
}

/* Starts a row. A stray quote, as in 5" ring, is text, and must not swallow the lines below. */
static sskin_status split_first_line(sskin_rows *rows, text_line line) {
    sskin_row *row = rows->row;
    row->count = row->used = 0;
    SSKIN_TRY(sskin_row_reserve(row, line.length));
    rows->row_ended =
        (line.plain && rows->separator != ' ' && split_plain(row, line, rows->separator)) ||
        strspn(line.text, " \t\r\n") >= line.length;
    if (rows->row_ended || feed(rows, line))
        return SSKIN_OK;
    row->count = row->used = 0;
    csv_fini(&rows->parser, NULL, NULL, NULL);
    csv_set_opts(&rows->parser, 0);
    line.length = strcspn(line.text, "\r\n");
    const bool fed = feed(rows, line);
    csv_fini(&rows->parser, on_cell, on_row_end, rows);
    csv_set_opts(&rows->parser, CSV_STRICT);
    return fed ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

sskin_status sskin_rows_next(sskin_rows *rows, sskin_row *row) {
    rows->row = row;
    text_line line;
    do {
        SSKIN_TRY(next_line(rows, &line));
        row->line = rows->line;
        SSKIN_TRY(split_first_line(rows, line));
        for (size_t bytes = line.length; !rows->row_ended;) {
            SSKIN_TRY(next_line(rows, &line));
            if ((bytes += line.length) > MAX_ROW)
                return too_long(rows, row->line);
            SSKIN_TRY(sskin_row_reserve(row, bytes));
            if (line.length == 0 || !feed(rows, line))
                return SSKIN_FAIL(SSKIN_FORMAT,
                                  "%s, line %zu, column %zu: a quote is opened and not closed%s",
                                  rows->path, row->line, row->count + 1,
                                  line.length ? "" : "; the file may be cut off");
        }
    } while (line.length > 0 && row->used == row->count);
    row->terminated = line.terminated;
    return SSKIN_OK;
}

static void use_separator(sskin_rows *rows, char separator) {
    rows->separator = separator;
    csv_set_delim(&rows->parser, (unsigned char)separator);
}

/* Splits the first lines, and counts the numbers that come out. Cells count where none do. */
static sskin_status score_separator(sskin_rows *rows, char separator, double *score) {
    use_separator(rows, separator);
    size_t numbers = 0, cells = 0;
    const char *text = rows->buffer;
    for (size_t lines = 0; *text && (lines < SAMPLE_LINES || text < rows->buffer + SAMPLE_BYTES);
         lines++) {
        size_t length = strcspn(text, "\r\n");
        length += line_end(text + length);
        SSKIN_TRY(split_first_line(rows, (text_line){text, length, true, 0}));
        csv_fini(&rows->parser, on_cell, on_row_end, rows);
        numbers += rows->row->count > 1 ? sskin_row_numbers(rows->row) : 0;
        cells += rows->row->count;
        text += length;
    }
    *score = numbers ? (double)numbers : -1.0 / (double)(cells + 1);
    return SSKIN_OK;
}

/* In a tie the earlier one wins, since "1,5;2,5" holds two numbers either way. Spaces also stand
 * in titles and remarks, so they must win clearly. */
static sskin_status find_separator(sskin_rows *rows) {
    char best = ',';
    double best_score = -2, score;
    for (const char *candidate = "\t;, "; *candidate; candidate++) {
        SSKIN_TRY(score_separator(rows, *candidate, &score));
        if (*candidate == ' ' ? score > 1 && score > 3 * best_score : score > best_score) {
            best = *candidate;
            best_score = score;
        }
    }
    use_separator(rows, best);
    return SSKIN_OK;
}

static sskin_status start(sskin_rows *rows) {
    csv_init(&rows->parser, CSV_STRICT);
    csv_set_blk_size(&rows->parser, BLOCK);
    rows->file = strcmp(rows->path, "-") == 0 ? fdopen(dup(0), "rb") : fopen(rows->path, "rbe");
    if (!rows->file)
        return SSKIN_FAIL(SSKIN_IO, "cannot open %s: %s", rows->path, strerror(errno));
    struct stat facts;
    rows->size = fstat(fileno(rows->file), &facts) == 0 ? (double)facts.st_size : 0;
    do
        SSKIN_TRY(refill(rows));
    while (rows->end < BLOCK && !feof(rows->file));
    sskin_row sample = {0};
    rows->row = &sample;
    const sskin_status status = find_separator(rows);
    rows->row = NULL;
    sskin_row_release(&sample);
    return status;
}

sskin_status sskin_rows_open(const char *path, sskin_rows **rows) {
    sskin_rows *made = calloc(1, sizeof *made);
    if (!made)
        return SSKIN_OUT_OF_MEMORY();
    made->path = path;
    const sskin_status status = start(made);
    if (status == SSKIN_OK)
        *rows = made;
    else
        sskin_rows_close(made);
    return status;
}

void sskin_rows_close(sskin_rows *rows) {
    if (!rows)
        return;
    if (rows->file)
        fclose(rows->file);
    csv_free(&rows->parser);
    free(rows->buffer);
    free(rows);
}

char sskin_rows_separator(const sskin_rows *rows) {
    return rows->separator;
}

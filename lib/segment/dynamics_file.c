/* The saved model; doc/segmentation.md gives the format. */
#include "segment/dynamics.h"

#include "core/number.h"
#include "table/csv_text.h"
#include "table/input.h"
#include "table/outputs.h"

#include <inttypes.h>

enum { FILE_VERSION = 1, WORD_SIZE = 64 };

/* Its products with a state, summed, cannot overflow. */
static const double MAX_ENTRY = 1e200;

/* 64-bit FNV-1a over the numbers' bits, not their text, so that line endings do not matter. */
static void write_checksum(const sskin_dynamics *dynamics, char text[WORD_SIZE]) {
    uint64_t hash = 0xCBF29CE484222325U;
    const size_t size = sskin_dynamics_size(dynamics->width, dynamics->behaviours);

    for (size_t i = 0; i < size; i++) {
        uint64_t bits = (uint64_t)sskin_bits(dynamics->operators[i]);
        for (int byte = 0; byte < 8; byte++, bits >>= 8)
            hash = (hash ^ (bits & 0xFF)) * 0x100000001B3U;
    }

    snprintf(text, WORD_SIZE, "%016" PRIx64, hash);
}

static sskin_status write_rows(FILE *file, const double *values, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; row++) {
        SSKIN_TRY(sskin_row_progress(row, rows, columns));
        for (size_t i = 0; i < columns; i++)
            fprintf(file, "%s%c", sskin_number(*values++).text, i + 1 < columns ? ' ' : '\n');
    }
    return SSKIN_OK;
}

static sskin_status write_model(const void *content, FILE *file) {
    const sskin_dynamics *dynamics = content;
    const size_t width = dynamics->width, behaviours = dynamics->behaviours;

    fprintf(file, "sskin-dynamics %d\nwidth %zu\nbehaviours %zu\noperators\n", FILE_VERSION, width,
            behaviours);
    SSKIN_TRY(write_rows(file, dynamics->operators, behaviours * width, width));

    fputs("planes\n", file);
    SSKIN_TRY(write_rows(file, dynamics->planes, behaviours * (behaviours - 1) / 2, width + 1));

    char checksum[WORD_SIZE];
    write_checksum(dynamics, checksum);
    fprintf(file, "checksum %s\n", checksum);
    return SSKIN_OK;
}

sskin_status sskin_dynamics_save_stream(const sskin_dynamics *dynamics, FILE *stream) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_REQUIRE(stream);
    SSKIN_TRY(write_model(dynamics, stream));
    return sskin_check_written(stream, "the model");
}

sskin_status sskin_dynamics_save(const sskin_dynamics *dynamics, const char *path) {
    SSKIN_REQUIRE(dynamics);
    SSKIN_REQUIRE(path);
    return sskin_write_file(path, write_model, dynamics);
}

static sskin_status read_word(FILE *file, char word[WORD_SIZE]) {
    if (fscanf(file, "%63s", word) == 1)
        return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: it ends too soon");
}

static sskin_status expect_word(FILE *file, const char *expected) {
    char word[WORD_SIZE];
    SSKIN_TRY(read_word(file, word));
    if (strcmp(word, expected) != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: it has '%s' in place of '%s'", word,
                          expected);
    return SSKIN_OK;
}

static sskin_status read_numbers(FILE *file, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        SSKIN_TRY(sskin_row_progress(i, count, 1));
        char word[WORD_SIZE];
        SSKIN_TRY(read_word(file, word));
        if (!sskin_number_parse(word, &values[i]) || !(fabs(values[i]) <= MAX_ENTRY))
            return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: it has '%s' in place of a number",
                              word);
    }
    return SSKIN_OK;
}

static sskin_status read_count(FILE *file, const char *name, int most, size_t *count) {
    double value = 0;
    SSKIN_TRY(expect_word(file, name));
    SSKIN_TRY(read_numbers(file, &value, 1));

    if (value < 1 || value > most || value != floor(value))
        return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: %s is %s; allowed: 1 to %d", name,
                          sskin_number(value).text, most);
    *count = (size_t)value;
    return SSKIN_OK;
}

static sskin_status read_version(FILE *file) {
    char word[WORD_SIZE];
    SSKIN_TRY(read_word(file, word));
    if (strcmp(word, "sskin-dynamics") != 0)
        return SSKIN_FAIL(SSKIN_FORMAT, "not a saved model, which begins with 'sskin-dynamics'");

    double version = 0;
    SSKIN_TRY(read_numbers(file, &version, 1));
    if (version != FILE_VERSION)
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "the file is %s: its version is %s, and this library reads %d",
                          version > FILE_VERSION ? "too new" : "damaged",
                          sskin_number(version).text, FILE_VERSION);
    return SSKIN_OK;
}

static sskin_status read_body(FILE *file, sskin_dynamics *dynamics) {
    const size_t size = sskin_dynamics_size(dynamics->width, dynamics->behaviours);
    const size_t in_operators = (size_t)(dynamics->planes - dynamics->operators);

    SSKIN_TRY(expect_word(file, "operators"));
    SSKIN_TRY(read_numbers(file, dynamics->operators, in_operators));
    SSKIN_TRY(expect_word(file, "planes"));
    SSKIN_TRY(read_numbers(file, dynamics->planes, size - in_operators));

    char word[WORD_SIZE], checksum[WORD_SIZE];
    SSKIN_TRY(expect_word(file, "checksum"));
    SSKIN_TRY(read_word(file, word));
    write_checksum(dynamics, checksum);
    if (strcmp(word, checksum) != 0)
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "the file is damaged: its numbers do not match its checksum");

    if (fscanf(file, "%63s", word) == 1)
        return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: '%s' follows its checksum", word);
    return SSKIN_OK;
}

static sskin_status read_model(FILE *file, sskin_dynamics **dynamics) {
    size_t width = 0, behaviours = 0;
    SSKIN_TRY(read_version(file));
    SSKIN_TRY(read_count(file, "width", SSKIN_MAX_WIDTH, &width));
    SSKIN_TRY(read_count(file, "behaviours", SSKIN_MAX_BEHAVIOURS, &behaviours));
    if (sskin_dynamics_size(width, behaviours) > SSKIN_MAX_MODEL_SIZE)
        return SSKIN_FAIL(SSKIN_FORMAT, "the file is damaged: it declares more than %d numbers",
                          SSKIN_MAX_MODEL_SIZE);

    SSKIN_OWNED(sskin_dynamics) made = NULL;
    SSKIN_TRY(sskin_dynamics_allocate(width, behaviours, &made));
    SSKIN_TRY(read_body(file, made));
    return SSKIN_GIVE(made, dynamics);
}

sskin_status sskin_dynamics_load(const char *path, sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(path);
    SSKIN_REQUIRE(dynamics);

    SSKIN_RELEASED_BY(sskin_free_at) char *text = NULL;
    SSKIN_TRY(sskin_read_small_file(path, (size_t)SSKIN_NUMBER_SIZE * SSKIN_MAX_MODEL_SIZE, &text));
    FILE *file = fmemopen(text, strlen(text), "r");
    const sskin_status status = file != NULL ? read_model(file, dynamics) : SSKIN_OUT_OF_MEMORY();
    if (file != NULL)
        fclose(file);

    if (status != SSKIN_OK)
        return SSKIN_FAIL(status, "%s: %s", path, sskin_last_error());
    return SSKIN_OK;
}

/* A calibrated arena's uncertainty: drawing from it, and its text. */
#include "arena/handle.h"

#include "core/error.h"
#include "core/number.h"
#include "core/random.h"
#include "numeric/symmetric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const note_names[NOTE_COUNT] = {"data",    "seed",        "version",
                                                   "verdict", "worst_ratio", "held"};

static const char *const BLANKS = " \t=";

void sskin_uncertainty_note(sskin_uncertainty *uncertainty, sskin_arena_note note,
                            const char *text) {
    char *kept = uncertainty->note[note];
    char joined[ARENA_NOTE_SIZE + 1];
    snprintf(joined, sizeof joined, "%s%s%s", kept, *kept ? ", " : "", text + strspn(text, BLANKS));

    /* A cut falls between the characters of UTF-8. */
    size_t length = strnlen(joined, ARENA_NOTE_SIZE - 1);
    while (length > 0 && ((joined[length] & 0xC0) == 0x80 || strchr(BLANKS, joined[length - 1])))
        length--;

    for (size_t i = 0; i < length; i++)
        kept[i] = (char)((unsigned char)joined[i] < ' ' || joined[i] == '#' ? '?' : joined[i]);
    kept[length] = '\0';
}

/* Lists the fitted parameters that still have their fitted values, and returns their number. */
static size_t find_unchanged(const sskin_arena *arena, size_t places[ARENA_MAX_FITTED]) {
    size_t count = 0;
    for (size_t i = 0; arena->uncertainty != NULL && i < arena->uncertainty->count; i++) {
        const sskin_fitted *fitted = &arena->uncertainty->fitted[i];
        if (arena->value[fitted->index] == fitted->value)
            places[count++] = i;
    }
    return count;
}

bool sskin_arena_is_uncertain(const sskin_arena *arena) {
    size_t places[ARENA_MAX_FITTED];
    return find_unchanged(arena, places) > 0;
}

static bool was_rejected(const sskin_arena *arena) {
    return arena->uncertainty != NULL &&
           strcmp(arena->uncertainty->note[NOTE_VERDICT], "rejected") == 0;
}

double sskin_arena_misfit(const sskin_arena *arena) {
    if (!was_rejected(arena))
        return 0;

    double ratio = 0;
    return sskin_number_parse(arena->uncertainty->note[NOTE_WORST], &ratio) ? ratio : (double)NAN;
}

sskin_status sskin_arena_check_calibration(const sskin_arena *arena) {
    if (was_rejected(arena) && arena->uncertainty->note[NOTE_HELD][0] != '\0')
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the data rejected this arena's calibration, which held fixed parameters "
                          "that no lab can measure, so no error bar would hold; calibrate again "
                          "without naming the free ones, or also free %s",
                          arena->uncertainty->note[NOTE_HELD]);
    if (sskin_arena_misfit(arena) > SSKIN_HOPELESS_RATIO)
        return SSKIN_FAIL(
            SSKIN_INVALID,
            "this arena's calibration is off by a factor of %.3g, which no error bar covers; "
            "check its sizes, masses and units, and calibrate again",
            sskin_arena_misfit(arena));
    return SSKIN_OK;
}

sskin_status sskin_arena_raise_step_rate(sskin_arena *arena) {
    const double least = sskin_arena_least_step_rate(arena);
    return sskin_arena_step_rate(arena) < least ? sskin_arena_set(arena, "step_rate", least)
                                                : SSKIN_OK;
}

/* Independent normal deviates, times the square root of the correlations, have those. */
sskin_status sskin_arena_sample(const sskin_arena *arena, uint64_t seed, uint64_t index,
                                sskin_arena **sample) {
    SSKIN_REQUIRE(sample);
    SSKIN_OWNED(sskin_arena) made = NULL;
    SSKIN_TRY(sskin_arena_copy(arena, &made));

    sskin_random random = sskin_random_stream(seed, index, SSKIN_STREAM_UNCERTAINTY);
    size_t places[ARENA_MAX_FITTED];
    const size_t count = find_unchanged(arena, places);

    double root[ARENA_MAX_FITTED * ARENA_MAX_FITTED], normal[ARENA_MAX_FITTED];
    for (size_t i = 0; i < count; i++) {
        const double *correlation = arena->uncertainty->fitted[places[i]].correlation;
        for (size_t j = 0; j <= i; j++)
            root[i * count + j] = root[j * count + i] = j < i ? correlation[places[j]] : 1;
        normal[i] = sskin_random_normal(&random);
    }
    SSKIN_TRY(sskin_symmetric_power(root, count, 0.5, 0));

    for (size_t i = 0; i < count; i++) {
        const sskin_fitted *fitted = &arena->uncertainty->fitted[places[i]];
        const double shift = fitted->error * sskin_dot(&root[i * count], normal, count);
        const double value =
            fitted->low > 0 ? fitted->value * exp(shift / fitted->value) : fitted->value + shift;

        SSKIN_TRY(sskin_arena_set(made, sskin_arena_parameter(fitted->index)->name,
                                  fmin(fmax(value, fitted->low), fitted->high)));
    }

    SSKIN_TRY(sskin_arena_raise_step_rate(made));
    SSKIN_TRY(sskin_arena_attach(made, NULL));
    return SSKIN_GIVE(made, sample);
}

static void write_lines(const sskin_arena *arena, FILE *stream) {
    const sskin_uncertainty *uncertainty = arena->uncertainty;
    for (size_t i = 0; uncertainty != NULL && i < NOTE_COUNT; i++)
        if (uncertainty->note[i][0] != '\0')
            fprintf(stream, UNCERTAINTY_WORD " %s %s\n", note_names[i], uncertainty->note[i]);

    size_t places[ARENA_MAX_FITTED];
    const size_t count = find_unchanged(arena, places);
    if (count > 0)
        fputs("# A name, its value, error and range, and its correlation with each above it.\n",
              stream);

    for (size_t i = 0; i < count; i++) {
        const sskin_fitted *fitted = &uncertainty->fitted[places[i]];
        fprintf(stream, UNCERTAINTY_WORD " %s %s %s %s %s",
                sskin_arena_parameter(fitted->index)->name, sskin_number(fitted->value).text,
                sskin_number(fitted->error).text, sskin_number(fitted->low).text,
                sskin_number(fitted->high).text);
        for (size_t j = 0; j < i; j++)
            fprintf(stream, " %s", sskin_number(fitted->correlation[places[j]]).text);
        fputc('\n', stream);
    }
}

/* Reads the next word of a line as a number from `low` to `high`. */
static bool read_number(char **rest, double low, double high, double *number) {
    const char *word = strtok_r(NULL, BLANKS, rest);
    return word != NULL && sskin_number_parse(word, number) && *number >= low && *number <= high;
}

static sskin_status read_fitted(sskin_uncertainty *uncertainty, const char *name, char **rest) {
    sskin_fitted fitted = {0};
    SSKIN_TRY(sskin_parameters_find(&sskin_arena_table, name, &fitted.index));

    if (uncertainty->count == ARENA_MAX_FITTED)
        return SSKIN_FAIL(SSKIN_LIMIT, "at most %d parameters can be fitted", ARENA_MAX_FITTED);
    for (size_t i = 0; i < uncertainty->count; i++)
        if (uncertainty->fitted[i].index == fitted.index)
            return SSKIN_FAIL(SSKIN_FORMAT, "the calibration gives %s twice", name);

    const sskin_parameter *row = sskin_arena_parameter(fitted.index);
    bool good = read_number(rest, row->min, row->max, &fitted.value) &&
                read_number(rest, 0, 1e100, &fitted.error) &&
                read_number(rest, row->min, fitted.value, &fitted.low) &&
                read_number(rest, fitted.value, row->max, &fitted.high);
    for (size_t i = 0; i < uncertainty->count; i++)
        good = good && read_number(rest, -1, 1, &fitted.correlation[i]);

    if (!good || strtok_r(NULL, BLANKS, rest) != NULL)
        return SSKIN_FAIL(SSKIN_FORMAT,
                          "the calibration of %s needs a value, its error, a range around it, and "
                          "%zu correlations; to change the value, edit its own line and not this",
                          name, uncertainty->count);

    uncertainty->fitted[uncertainty->count++] = fitted;
    return SSKIN_OK;
}

sskin_status sskin_uncertainty_read(sskin_arena *arena, char *line) {
    if (arena->uncertainty == NULL)
        SSKIN_TRY(sskin_arena_attach(arena, &(const sskin_uncertainty){0}));

    char *rest = NULL;
    const char *name = line != NULL ? strtok_r(line, BLANKS, &rest) : NULL;
    if (name == NULL)
        return SSKIN_FAIL(SSKIN_FORMAT, "\"" UNCERTAINTY_WORD "\" needs a name after it");

    for (sskin_arena_note note = 0; note < NOTE_COUNT; note++)
        if (strcmp(name, note_names[note]) == 0) {
            sskin_uncertainty_note(arena->uncertainty, note, rest != NULL ? rest : "");
            if (arena->uncertainty->note[note][0] == '\0')
                return SSKIN_FAIL(SSKIN_FORMAT, "the calibration's %s is blank", name);
            return SSKIN_OK;
        }
    return read_fitted(arena->uncertainty, name, &rest);
}

sskin_status sskin_arena_get_uncertainty(const sskin_arena *arena, char *text) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(text);

    text[0] = '\0';
    FILE *stream = fmemopen(text, SSKIN_UNCERTAINTY_SIZE, "w");
    if (stream == NULL)
        return SSKIN_OUT_OF_MEMORY();

    write_lines(arena, stream);
    fclose(stream);
    return SSKIN_OK;
}

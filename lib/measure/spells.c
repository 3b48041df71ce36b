/* When each robot is flagged or inactive, and where each body is lost. */
#include "measure/list.h"

typedef enum { SPELL_LOST, SPELL_FLAGGED, SPELL_INACTIVE } spell_kind;

/* 1 within a spell, 0 outside, and NaN where nothing tells. */
static double state_of(const sskin_body *body, spell_kind kind, size_t row) {
    const double flag = body->inactive != NULL ? body->inactive[row] : 0;
    return kind == SPELL_INACTIVE || isnan(flag) ? flag : 1;
}

/* As next_spell. A gap is of lost samples, or of frames that the times skip, or both. */
static bool next_gap(const sskin_trial *trial, const sskin_body *body, size_t *row,
                     double span[2]) {
    const size_t rows = trial->rows;

    for (; *row < rows && sskin_is_seen(body, *row); ++*row)
        if (*row + 1 < rows && sskin_clock_frames(trial->clock, *row, *row + 1) > 1)
            break;
    if (*row == rows)
        return false;
    span[0] = trial->time[*row] + (sskin_is_seen(body, *row) ? trial->step : 0);

    do
        ++*row;
    while (*row < rows && !sskin_is_seen(body, *row));
    span[1] = *row < rows ? trial->time[*row] : trial->time[rows - 1] + trial->step;
    return true;
}

/* Finds the start and end (s) of a body's next spell, from `*row` on, and moves `*row` past it. */
static bool next_spell(const sskin_trial *trial, const sskin_body *body, spell_kind kind,
                       size_t *row, double span[2]) {
    if (kind == SPELL_LOST)
        return next_gap(trial, body, row, span);

    while (*row < trial->rows && state_of(body, kind, *row) != 1)
        ++*row;
    if (*row == trial->rows)
        return false;
    span[0] = trial->time[*row];
    span[1] = span[0] + trial->step;

    for (size_t last = *row; *row < trial->rows; ++*row) {
        const double state = state_of(body, kind, *row);
        if (isnan(state))
            continue;
        if (sskin_trial_frame(trial, *row) - sskin_trial_frame(trial, last) > SSKIN_HELD_FRAMES + 1)
            break;

        span[1] = trial->time[*row] + state * trial->step;
        if (state == 0)
            break;
        last = *row;
    }
    return true;
}

static sskin_status spell_table(const sskin_trial *trial, spell_kind kind, sskin_columns *table) {
    static const sskin_column_head heads[] = {{"body"}, {"start", "s"}, {"end", "s"}, {0}};

    sskin_columns_declare(table, heads);
    for (size_t i = 0; i < (kind == SPELL_LOST ? trial->body_count : trial->robots); i++) {
        double span[2];
        for (size_t row = 0; next_spell(trial, &trial->bodies[i], kind, &row, span);) {
            sskin_columns_put_text(table, "body", trial->bodies[i].name);
            SSKIN_ADD_ROW(table, span[0], span[1]);
        }
    }
    return SSKIN_OK;
}

static sskin_status need_known_flag(const sskin_trial *trial) {
    SSKIN_TRY(sskin_trial_need_flags(trial));
    for (size_t i = 0; i < trial->robots; i++)
        for (size_t row = 0; row < trial->rows; row++)
            if (state_of(&trial->bodies[i], SPELL_FLAGGED, row) == 1)
                return SSKIN_OK;
    return SSKIN_FAIL(SSKIN_NO_SOLUTION, "all the inactive flags are blank");
}

sskin_status sskin_table_timeline(const sskin_trial *trial, sskin_columns *table) {
    SSKIN_TRY(need_known_flag(trial));
    return spell_table(trial, SPELL_INACTIVE, table);
}

sskin_status sskin_table_flagged(const sskin_trial *trial, sskin_columns *table) {
    SSKIN_TRY(need_known_flag(trial));
    return spell_table(trial, SPELL_FLAGGED, table);
}

sskin_status sskin_table_gaps(const sskin_trial *trial, sskin_columns *table) {
    return spell_table(trial, SPELL_LOST, table);
}

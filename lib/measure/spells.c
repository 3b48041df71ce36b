/* When each robot is flagged or inactive, and where each body is lost or jumps. */
#include "measure/tables.h"

typedef enum { SPELL_LOST, SPELL_FLAGGED, SPELL_INACTIVE } spell_kind;

sskin_status sskin_trial_need_flags(const sskin_trial *trial) {
    for (size_t robot = 0; robot < trial->robots; robot++)
        if (trial->bodies[robot].inactive != NULL)
            return SSKIN_OK;

    return SSKIN_FAIL(
        SSKIN_NO_SOLUTION,
        "there are no inactive flags; name a robot with --inactive, or inactive=NAME");
}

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

/* Counts the spells, and writes them too unless `sheet` is NULL. */
static size_t list_spells(const sskin_trial *trial, spell_kind kind, sskin_sheet *sheet) {
    const size_t bodies = kind == SPELL_LOST ? trial->body_count : trial->robots;
    size_t count = 0;
    double span[2];

    for (size_t i = 0; i < bodies; i++) {
        const sskin_body *body = &trial->bodies[i];
        for (size_t row = 0; next_spell(trial, body, kind, &row, span); count++) {
            if (sheet == NULL)
                continue;
            sskin_sheet_text(sheet, "body", body->name);
            SSKIN_SHEET_ROW(sheet, span[0], span[1]);
        }
    }
    return count;
}

static sskin_status spell_table(const sskin_trial *trial, spell_kind kind, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"body"}, {"start", "s"}, {"end", "s"}, {0}};

    if (kind != SPELL_LOST) {
        SSKIN_TRY(sskin_trial_need_flags(trial));
        if (list_spells(trial, SPELL_FLAGGED, NULL) == 0)
            return SSKIN_FAIL(SSKIN_NO_SOLUTION, "all the inactive flags are blank");
    }

    sskin_sheet sheet = sskin_sheet_open(heads, list_spells(trial, kind, NULL));
    list_spells(trial, kind, &sheet);
    return sskin_sheet_close(&sheet, table);
}

sskin_status sskin_table_timeline(const sskin_trial *trial, sskin_columns **table) {
    return spell_table(trial, SPELL_INACTIVE, table);
}

sskin_status sskin_table_flagged(const sskin_trial *trial, sskin_columns **table) {
    return spell_table(trial, SPELL_FLAGGED, table);
}

sskin_status sskin_table_gaps(const sskin_trial *trial, sskin_columns **table) {
    return spell_table(trial, SPELL_LOST, table);
}

sskin_status sskin_table_lost(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {{"body"},     {"frames", ""},      {"lost", ""},
                                              {"gaps", ""}, {"longest_gap", ""}, {"jumps", ""},
                                              {0}};

    sskin_sheet sheet = sskin_sheet_open(heads, trial->body_count);
    for (size_t i = 0, jump = 0; i < trial->body_count && sheet.status == SSKIN_OK; i++) {
        const sskin_body *body = &trial->bodies[i];
        uint64_t lost = 0, gaps = 0, longest = 0;
        sheet.status = sskin_clocked_count_lost(body->xy, trial->clock, &lost, &gaps, &longest);

        const size_t first_jump = jump;
        while (jump < trial->jump_count && trial->jumps[jump].body == i)
            jump++;

        sskin_sheet_text(&sheet, "body", body->name);
        SSKIN_SHEET_ROW(&sheet, (double)sskin_trial_frames(trial), (double)lost, (double)gaps,
                        (double)longest, (double)(jump - first_jump));
    }
    return sskin_sheet_close(&sheet, table);
}

sskin_status sskin_table_jumps(const sskin_trial *trial, sskin_columns **table) {
    static const sskin_column_head heads[] = {
        {"body"}, {"frame", ""}, {"time", "s"}, {"distance", "m"}, {"turn", "rad"}, {"splits", ""},
        {0}};

    sskin_sheet sheet = sskin_sheet_open(heads, trial->jump_count);
    for (size_t i = 0; i < trial->jump_count; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        sskin_sheet_text(&sheet, "body", trial->bodies[jump->body].name);
        SSKIN_SHEET_ROW(&sheet, (double)sskin_trial_frame(trial, jump->from),
                        trial->time[jump->from], hypot(jump->shift[0], jump->shift[1]), jump->turn,
                        jump->splits);
    }
    return sskin_sheet_close(&sheet, table);
}

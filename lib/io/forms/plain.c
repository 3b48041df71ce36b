/* A plain table, whose labels say what its columns hold. It is wide, with columns for each body, or
 * long, with a column that names the body of each row. */
#include "io/forms/layout.h"

typedef struct {
    sskin_layout *layout;
    const sskin_cells *labels;
    sskin_meaning *meanings;
    sskin_naming naming; /* of the columns that make the bodies */
} header;

static bool is_plain(const sskin_layout *layout) {
    const sskin_cells *row = &layout->table->row;
    const unsigned has = sskin_fields_of(row);
    if (has & HAS_CLOCK)
        return has & (HAS_X | HAS_Y);
    return (has & HAS_X) && (has & HAS_Y) && sskin_cells_numbers(row) == 0;
}

/* Finds what each label means, and gives the naming that makes the bodies. Beside x and y, size_x
 * makes none; nor does x_error beside ring_x. */
static sskin_naming read_labels(const sskin_cells *labels, sskin_meaning *meanings) {
    const bool quaternions = sskin_has_ending(labels, "w", QUATERNIONS);
    bool has[NAMING_TRAILING + 1][2] = {{false}};
    for (size_t column = 0; column < labels->count; column++) {
        meanings[column] = sskin_meaning_of(labels, column, quaternions);
        if (meanings[column].field <= FIELD_Y)
            has[meanings[column].naming][meanings[column].field] = true;
    }

    if (has[NAMING_BARE][FIELD_X] && has[NAMING_BARE][FIELD_Y])
        return NAMING_BARE;
    if (has[NAMING_USUAL][FIELD_X] || has[NAMING_USUAL][FIELD_Y])
        return NAMING_USUAL;
    return has[NAMING_TRAILING][FIELD_X] ? NAMING_TRAILING : NAMING_BARE;
}

/* The body that a label speaks of, or SIZE_MAX. A bare theta belongs to the only body. */
static size_t body_of(const header *head, sskin_meaning meaning) {
    if (meaning.naming == NAMING_BARE) {
        const bool fits = head->naming == NAMING_BARE || meaning.field == FIELD_HEADING ||
                          meaning.field >= FIELD_Z;
        return fits && head->layout->body_count == 1 ? 0 : SIZE_MAX;
    }

    bool exact;
    const size_t body =
        sskin_take_lookup(head->layout->names, meaning.body.text, meaning.body.length, &exact);
    return exact || meaning.field != FIELD_X ? body : SIZE_MAX;
}

/* Where the layout keeps the column of this meaning, or NULL. */
static size_t *place_of(const header *head, sskin_meaning meaning) {
    sskin_layout *layout = head->layout;
    switch (meaning.field) {
    case FIELD_TIME: return &layout->time;
    case FIELD_FRAME: return &layout->frame;
    case FIELD_ID: return &layout->id;
    case FIELD_NONE: return NULL;
    default: break;
    }

    const size_t body = body_of(head, meaning);
    if (body == SIZE_MAX || (meaning.field <= FIELD_Y && meaning.naming != head->naming))
        return NULL;
    return &layout->bodies[body].column[meaning.field];
}

static sskin_status assign(const header *head, size_t column, sskin_meaning meaning) {
    sskin_layout *layout = head->layout;
    size_t *place = place_of(head, meaning);

    /* A new body. Unless this is its x, the layout's check will say that that is missing. */
    const bool is_firm = meaning.field <= FIELD_Y || (meaning.rank == 1 && meaning.field < FIELD_Z);
    if (place == NULL && is_firm && meaning.naming == head->naming) {
        const sskin_span name = head->naming == NAMING_BARE ? sskin_span_of("body") : meaning.body;
        return sskin_layout_assign(layout, name, meaning.field, column);
    }
    if (place == NULL)
        return SSKIN_OK;

    const int rival = *place == SSKIN_NO_COLUMN ? INT32_MAX : head->meanings[*place].rank;
    if (meaning.rank < rival)
        *place = column;
    if (meaning.rank != rival || (meaning.field == FIELD_ID && rival > LAST_SURE_ID))
        return SSKIN_OK;
    if (meaning.naming == NAMING_BARE && (sskin_fields_of(head->labels) & HAS_CLOCK))
        return sskin_table_expect_copy(layout->table, *place, column);
    return SSKIN_HEADER_FAIL(layout->table, column, "column %zu has the same name; remove one",
                             *place + 1);
}

/* An id names the body of each row only if the columns do not name bodies themselves. */
static sskin_status check_id(const header *head) {
    sskin_layout *layout = head->layout;
    const char *name = sskin_take_body_name(layout->names, 0);
    if (layout->id == SSKIN_NO_COLUMN)
        return SSKIN_OK;

    layout->id_is_doubtful = head->meanings[layout->id].rank > LAST_SURE_ID;
    if (layout->body_count == 1 &&
        sskin_text_is(name, "body|position|pos|pose|center|centre|centroid"))
        return SSKIN_OK;
    if (!layout->id_is_doubtful)
        return SSKIN_HEADER_FAIL(layout->table, layout->id,
                                 "this names a body for each row, but the columns name \"%.100s\"",
                                 name);
    layout->id = SSKIN_NO_COLUMN;
    return SSKIN_OK;
}

static sskin_status assign_all(const header *head) {
    sskin_layout *layout = head->layout;
    for (int pass = 0; pass < 2; pass++) /* x first, since it gives the bodies their order */
        for (size_t column = 0; column < head->labels->count; column++)
            if ((head->meanings[column].field == FIELD_X) == (pass == 0))
                SSKIN_TRY(assign(head, column, head->meanings[column]));

    /* A timestamp is often a date, so frames at a known rate come first. */
    if (layout->frame != SSKIN_NO_COLUMN && layout->frame_rate > 0 &&
        sskin_text_is(sskin_cell(head->labels, layout->time), "timestamp"))
        layout->time = SSKIN_NO_COLUMN;

    if (layout->body_count == 0)
        return SSKIN_HEADER_FAIL(layout->table, SSKIN_NO_COLUMN, "there is no column NAME_x");
    SSKIN_TRY(sskin_layout_check(layout));
    SSKIN_TRY(check_id(head));

    const bool has_clock = layout->time != SSKIN_NO_COLUMN || layout->frame != SSKIN_NO_COLUMN;
    if (!has_clock && (layout->frame_rate == 0 || layout->id != SSKIN_NO_COLUMN))
        return SSKIN_HEADER_FAIL(layout->table, SSKIN_NO_COLUMN,
                                 "there is no column \"time\" or \"frame\"; if each row is a frame "
                                 "of all the bodies, set frame_rate (Hz)");
    return SSKIN_OK;
}

/* A copy of a column that is read counts as read. */
static bool is_unread(const header *head, size_t column) {
    const size_t *place = place_of(head, head->meanings[column]);
    return place == NULL || *place == SSKIN_NO_COLUMN ||
           strcmp(sskin_cell(head->labels, *place), sskin_cell(head->labels, column)) != 0;
}

/* True if an unread column may be a clock, another body, an id, a heading or a flag. */
static bool is_missed(const header *head, size_t column) {
    const sskin_meaning meaning = head->meanings[column];
    const char *label = sskin_cell(head->labels, column);
    if (head->layout->time == head->layout->frame && /* no clock was found */
        ((column == 0 && head->layout->unread != NULL) || strcasestr(label, "time") != NULL))
        return true;
    if (meaning.field == FIELD_X && meaning.naming != NAMING_BARE)
        return !sskin_span_is(meaning.body, "size|ep|err|error|std|min|max|vel");
    if (meaning.field == FIELD_ID || (meaning.field >= FIELD_RX && meaning.field <= FIELD_RW))
        return true;

    /* As ring_haeding is. */
    const sskin_span name = sskin_label_name(label);
    sskin_span owner = name, last = sskin_span_cut(&owner);
    const size_t *place = place_of(head, (sskin_meaning){FIELD_HEADING, 1, NAMING_USUAL, owner});
    if (place == NULL)
        return meaning.field != FIELD_FRAME && sskin_looks_important(name);
    return *place == SSKIN_NO_COLUMN || sskin_looks_important(last);
}

static sskin_status warn_of_missed(const header *head) {
    char list[400] = "";
    for (size_t column = 0, used = 0; column < head->labels->count && used < sizeof list; column++)
        if (is_unread(head, column) && is_missed(head, column))
            used += (size_t)snprintf(list + used, sizeof list - used, "%s\"%s\"",
                                     used > 0 ? ", " : "", sskin_cell(head->labels, column));
    if (*list == '\0')
        return SSKIN_OK;
    return sskin_take_warn(head->layout->names,
                           "these columns were not read: %s; if one holds a time, position, id, "
                           "heading or flag, rename it, or give columns",
                           list);
}

sskin_status sskin_plain_columns(sskin_layout *layout) {
    const sskin_cells *labels = &layout->table->header;
    SSKIN_TEMPORARY(sskin_meaning, meanings, labels->count);
    const header head = {layout, labels, meanings, read_labels(labels, meanings)};

    SSKIN_TRY(assign_all(&head));
    layout->watched = layout->unread != NULL && layout->id == SSKIN_NO_COLUMN ? labels->count : 0;
    for (size_t column = 0; column < layout->watched; column++)
        layout->unread[column].may_be_id = is_unread(&head, column);
    return warn_of_missed(&head);
}

static sskin_status read_head(sskin_layout *layout) {
    sskin_table *table = layout->table;
    SSKIN_TRY(sskin_table_use_header(table));
    SSKIN_ALLOCATE(layout->unread, table->header.count);

    const sskin_status status = sskin_plain_columns(layout);
    return status == SSKIN_FORMAT ? sskin_advise_columns(&table->header) : status;
}

const sskin_form sskin_plain = {is_plain, read_head};

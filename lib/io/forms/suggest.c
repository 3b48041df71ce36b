/* For a layout that is not known: a `columns` to start from. */
#include "io/forms/layout.h"

#define APPEND(format, ...) sskin_set_error("%s" format, sskin_last_error(), __VA_ARGS__)
#define SPAN(span) (int)(span).length, (span).text

enum { MOST_LISTED = 250 }; /* more would not fit in a message */

/* A time if the count allows one, and then x, y and perhaps a heading for each body. */
static void suggest_by_count(size_t width) {
    const size_t fields = width % 3 != 2 && width > 3 ? 3 : 2, first = width % fields;
    APPEND("%s", first > 0 ? "time" : "");
    for (size_t i = 0; first + i < width && i < MOST_LISTED; i++)
        APPEND("%sbody%zu_%.*s", first + i > 0 ? "," : "", i / fields + 1,
               SPAN(sskin_field_name((sskin_field)(i % fields))));
}

/* DeepLabCut names the bodies in the rows above their x and y. */
static void suggest_body(const sskin_layout *layout, size_t column, sskin_meaning meaning) {
    if (sskin_text_is(sskin_cell(&layout->above[1], 0), "individuals"))
        APPEND("%s_", sskin_cell(&layout->above[1], column));
    if (meaning.body.length > 0)
        APPEND("%.*s_", SPAN(meaning.body));
    else if (*sskin_cell(&layout->above[0], column) != '\0')
        APPEND("%s_", sskin_cell(&layout->above[0], column));
}

static void suggest_by_labels(const sskin_layout *layout) {
    const sskin_cells *labels = &layout->table->header;
    const bool quaternions = sskin_spells_quaternions(labels);
    const size_t stamp = sskin_label_find(labels, "field.header.stamp"); /* of ROS */
    size_t bodies = 0;
    for (size_t column = 0; column < labels->count; column++)
        bodies += sskin_meaning_of(labels, column, quaternions).field == FIELD_X;

    /* With an id, or a single body, each field stands once and bare. */
    const bool has_id = (sskin_fields_of(labels) & 1U << FIELD_ID) && stamp == SSKIN_NO_COLUMN;
    const bool is_bare = bodies == 1 || has_id;
    bool is_given[FIELD_NONE + 1] = {[FIELD_ID] = !has_id, [FIELD_NONE] = true};

    for (size_t column = 0; column < labels->count && column < MOST_LISTED; column++) {
        const char *label = sskin_cell(labels, column);
        const sskin_meaning meaning = sskin_meaning_of(labels, column, quaternions);
        const sskin_span unit = sskin_table_unit_text(layout->table, column);
        APPEND("%s", column > 0 ? "," : "");

        if (column == stamp || (stamp == SSKIN_NO_COLUMN && sskin_text_is(label, "%time"))) {
            APPEND("%s", "time (ns)");
        } else if (is_given[meaning.field]) {
            APPEND("%s", sskin_text_is(label, "coords") ? "frame" : "skip");
        } else {
            is_given[meaning.field] = is_bare || meaning.field >= FIELD_TIME;
            if (!is_given[meaning.field])
                suggest_body(layout, column, meaning);
            APPEND("%.*s", SPAN(sskin_field_name(meaning.field)));
            if (unit.length > 0)
                APPEND(" (%.*s)", SPAN(unit));
        }
    }
}

sskin_status sskin_suggest_columns(const sskin_layout *layout, size_t width) {
    APPEND("%s", ". To name the columns yourself, check and give columns=\"");
    if (layout->table->header.count > 0)
        suggest_by_labels(layout);
    else
        suggest_by_count(width);
    APPEND("%s", "\", with scale, and with frame_rate if there are no times");
    return SSKIN_FORMAT;
}

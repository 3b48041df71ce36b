/* What the label of a column means. */
#include "io/forms/layout.h"

static const char *const field_names[FIELD_NONE] = {
    [FIELD_X] = "x|xpos|posx|xcoord",
    [FIELD_Y] = "y|ypos|posy|ycoord",
    [FIELD_HEADING] = "heading|theta|yaw|angle|orientation|\u03B8",
    [FIELD_INACTIVE] = "inactive",
    [FIELD_JOINT1] = "joint1",
    [FIELD_JOINT2] = "joint2",
    [FIELD_Z] = "z|zpos|posz|zcoord",
    [FIELD_RX] = "qx",
    [FIELD_RY] = "qy",
    [FIELD_RZ] = "qz",
    [FIELD_RW] = "qw",
    [FIELD_TIME] = "time|t|seconds|elapsed|elapsed time|timestamp|secs|sec",
    [FIELD_FRAME] = "frame|step|frames|frame id|timestep",
    [FIELD_ID] = ("particle|body|track id|agent id|robot id|particle id|body id|tag id|object id|"
                  "track|agent|robot|tag|trajectory|individual|identity|smarticle|bot|name|id"),
};

/* Ranks beyond those of any list. */
enum { COUNTER = 25, ANY_ID = 50, UNIT_IN_NAME = 100 };

sskin_span sskin_field_name(sskin_field field) {
    return (sskin_span){field_names[field], strcspn(field_names[field], "|")};
}

/* Looks for `word` among the fields before `end`. */
static bool find_field(sskin_span word, int end, sskin_meaning *meaning) {
    for (int field = 0; field < end && word.length > 0; field++)
        if ((meaning->rank = sskin_span_is(word, field_names[field])) > 0) {
            meaning->field = (sskin_field)field;
            return true;
        }
    return false;
}

/* As fish_id and fishID do, and valid does not. */
static bool ends_in_id(sskin_span name) {
    const char *end = name.text + name.length;
    return (name.length > 2 && end[-2] == 'I' && end[-3] >= 'a' && (end[-1] | ' ') == 'd') ||
           sskin_span_is(sskin_span_cut(&name), "id");
}

static sskin_meaning parse(sskin_span name, bool quaternions) {
    /* orientation.x, ring_quat_w */
    sskin_meaning found = {.naming = NAMING_USUAL, .body = name};
    const sskin_span last = sskin_span_cut(&found.body);
    sskin_span owner = found.body;
    const int axis = sskin_span_is(last, "x|y|z|w");
    if (quaternions && axis > 0 && sskin_span_is(sskin_span_cut(&owner), QUATERNIONS))
        return (sskin_meaning){FIELD_RX + axis - 1, 2, owner.length > 0, owner};

    /* ring_x, and then x or time */
    if (found.body.length > 0 && find_field(last, BODY_FIELDS, &found))
        return found;
    found = (sskin_meaning){.naming = NAMING_BARE, .body = {"", 0}};
    if (find_field(name, FIELD_NONE, &found))
        return found;
    if (find_field(sskin_counted(name), FIELD_NONE, &found) && found.field >= FIELD_FRAME)
        return (sskin_meaning){found.field, found.rank + COUNTER, NAMING_BARE, found.body};
    if (ends_in_id(name))
        return (sskin_meaning){FIELD_ID, ANY_ID, NAMING_BARE, found.body};

    /* x3 or x_3, and then x_ring */
    size_t split = name.length;
    while (split > 0 && name.text[split - 1] >= '0' && name.text[split - 1] <= '9')
        split--;
    found = (sskin_meaning){FIELD_NONE, 0, NAMING_USUAL, {name.text + split, name.length - split}};
    if (found.body.length > 0 && find_field((sskin_span){name.text, split}, BODY_FIELDS, &found))
        return found;
    found = (sskin_meaning){.naming = NAMING_TRAILING, .body = sskin_span_cut(&name)};
    if (found.body.length == 0 || !find_field(name, BODY_FIELDS, &found))
        found.field = FIELD_NONE;
    return found;
}

sskin_meaning sskin_meaning_of(const sskin_cells *labels, size_t column, bool quaternions) {
    const char *label = sskin_cell(labels, column);
    if (column == 0 && *label == '#') /* NumPy writes that before a header */
        label += strspn(label, "# ");

    sskin_span name = sskin_label_name(label);
    const bool had_unit = sskin_cut_unit(&name).length > 0;
    sskin_meaning meaning = parse(name, quaternions);
    meaning.rank += had_unit * UNIT_IN_NAME;
    return meaning;
}

bool sskin_has_ending(const sskin_cells *labels, const char *last, const char *before) {
    for (size_t column = 0; column < labels->count; column++) {
        sskin_span name = sskin_label_name(sskin_cell(labels, column));
        if (sskin_span_is(sskin_span_cut(&name), last) &&
            (before == NULL || sskin_span_is(sskin_span_cut(&name), before)))
            return true;
    }
    return false;
}

unsigned sskin_fields_of(const sskin_cells *labels) {
    unsigned fields = 0;
    for (size_t column = 0; column < labels->count; column++)
        if (!sskin_cell_is_number(sskin_cell(labels, column), NULL))
            fields |= 1U << sskin_meaning_of(labels, column, false).field;
    return fields;
}

bool sskin_looks_important(sskin_span name) {
    while (name.length > 1) {
        sskin_span word = sskin_span_cut(&name);
        while (word.length > 0 && strchr("0123456789", word.text[word.length - 1]) != NULL)
            word.length--;
        if (sskin_span_holds(word, field_names[FIELD_HEADING]) ||
            sskin_span_is(word, field_names[FIELD_ID]) || sskin_span_is(word, QUATERNIONS) ||
            sskin_span_is(word, "phi|psi|th|ang|rz|rotz|direction|dir|bearing|azimuth|w|label|"
                                "marker|object|animal|traj|ids|active|inactive"))
            return true;
    }
    return false;
}

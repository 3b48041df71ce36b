/* One body's sample in one row, laid onto the floor. */
#include "io/forms/layout.h"

static sskin_status read_flag(sskin_table *table, size_t column, double *flag) {
    const char *cell = sskin_cell(&table->row, column);
    const int word = *cell >= '0' ? sskin_text_is(cell, "0|1|false|true|no|yes") : 0;
    if (word > 0) {
        *flag = word % 2 == 0;
        return SSKIN_OK;
    }

    SSKIN_TRY(sskin_table_number(table, column, flag));
    if (*flag != 0 && *flag != 1 && !isnan(*flag))
        return SSKIN_TABLE_FAIL(table, column, "the flag is %.40s; allowed: 1 (inactive), 0", cell);
    return SSKIN_OK;
}

static sskin_status read_fields(sskin_table *table, const sskin_body_columns *body,
                                double value[BODY_FIELDS]) {
    for (int field = 0; field < BODY_FIELDS; field++) {
        const size_t column = body->column[field];
        value[field] = NAN;
        if (column == SSKIN_NO_COLUMN)
            continue;

        if (field == FIELD_INACTIVE)
            SSKIN_TRY(read_flag(table, column, &value[field]));
        else
            SSKIN_TRY(sskin_table_number(table, column, &value[field]));
        value[field] *= body->factor[field];
        if (isinf(value[field]))
            return SSKIN_TABLE_FAIL(table, column, "the number is too large in SI units");
    }
    return SSKIN_OK;
}

/* These three give the body's X axis in the room, up to a positive factor. */
static void turn_by_quaternion(double x, double y, double z, double w, double axis[3]) {
    axis[0] = w * w + x * x - y * y - z * z;
    axis[1] = 2 * (x * y + w * z);
    axis[2] = 2 * (x * z - w * y);
}

/* A turn about r, by its length. */
static void turn_by_vector(const double r[3], double axis[3]) {
    const double angle = sqrt(r[0] * r[0] + r[1] * r[1] + r[2] * r[2]);
    const double scale = angle == 0 ? 0 : sin(angle / 2) / angle;
    turn_by_quaternion(scale * r[0], scale * r[1], scale * r[2], cos(angle / 2), axis);
}

/* The order "xyz" means R = Rx Ry Rz, so its last letter acts first. */
static void turn_by_angles(const char *order, const double angles[3], double axis[3]) {
    axis[0] = 1;
    axis[1] = axis[2] = 0;
    for (int i = 2; i >= 0; i--) {
        const int about = order[i] - 'x', from = (about + 1) % 3, to = (about + 2) % 3;
        const double c = cos(angles[about]), s = sin(angles[about]);
        const double turned = c * axis[from] - s * axis[to];
        axis[to] = s * axis[from] + c * axis[to];
        axis[from] = turned;
    }
}

/* The direction of the body's X axis, in the take's own x and y. */
static double heading_of(const sskin_layout *layout, const size_t *column, const double r[4]) {
    double axis[3];
    if (column[FIELD_RW] != SSKIN_NO_COLUMN)
        turn_by_quaternion(r[0], r[1], r[2], r[3], axis);
    else if (strcmp(layout->rotation, "vector") != 0)
        turn_by_angles(layout->rotation, r, axis);
    else
        turn_by_vector(r, axis);

    const double x = layout->y_is_up ? -axis[0] : axis[0], y = axis[layout->y_is_up ? 2 : 1];
    return x == 0 && y == 0 ? NAN : atan2(y + 0.0, x); /* + 0.0, so that -0 gives pi too */
}

static bool is_hidden(const sskin_layout *layout, size_t marker) {
    for (size_t column = marker; column != SSKIN_NO_COLUMN; column = layout->marker_before[column])
        if (sskin_cell_is_number(sskin_cell(&layout->table->row, column), NULL))
            return false;
    return marker != SSKIN_NO_COLUMN;
}

/* 1 if the sample lies steeply above or below, and -1 if it lies to the side. */
static int cast_vote(sskin_mean_place *mean, double across, double height) {
    const double still = 0.001, carried = 0.1; /* m; a body that was carried off starts anew */
    const double steep = 3;                    /* more than noise, a throw or a ramp keeps up */
    const double run = fabs(across - mean->across), rise = fabs(height - mean->height);
    const bool counts = mean->samples > 0 && (run > still || rise > still);

    mean->samples = run > carried || rise > carried ? 1 : mean->samples + 1;
    mean->across += (across - mean->across) / mean->samples;
    mean->height += (height - mean->height) / mean->samples;
    return counts * ((rise > steep * run) - (run > rise));
}

sskin_status sskin_read_pose(const sskin_layout *layout, size_t body, size_t index,
                             sskin_mean_place *mean, int64_t *votes) {
    sskin_body_columns *columns = &layout->bodies[body];
    double value[BODY_FIELDS];
    SSKIN_TRY(read_fields(layout->table, columns, value));

    const double across = value[layout->y_is_up ? FIELD_Z : FIELD_Y];
    const double height = value[layout->y_is_up ? FIELD_Y : FIELD_Z];
    value[FIELD_X] *= layout->y_is_up ? -1 : 1;
    value[FIELD_Y] = across;

    const bool is_lost =
        isnan(value[FIELD_X]) || isnan(across) || is_hidden(layout, columns->last_marker);
    if (is_lost)
        value[FIELD_X] = value[FIELD_Y] = NAN;
    else if (columns->column[FIELD_HEADING] == SSKIN_NO_COLUMN && !isnan(value[FIELD_RX]))
        value[FIELD_HEADING] = heading_of(layout, columns->column, &value[FIELD_RX]);
    if (!is_lost && !isnan(height))
        *votes += cast_vote(mean, across, height);

    SSKIN_TRY(sskin_grow(&columns->samples, index, columns->width * sizeof *value));
    memcpy(&columns->samples[index * columns->width], value, columns->width * sizeof *value);
    return SSKIN_OK;
}

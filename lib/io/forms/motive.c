/* The rows of a Motive export: poses in space, laid onto the floor. */
#include "io/forms/motive.h"

#include "core/error.h"

#include <math.h>

/* Both give the body's X axis in the room, up to a positive factor. */
static void turn_by_quaternion(const double q[4], double axis[3]) {
    const double x = q[0], y = q[1], z = q[2], w = q[3];
    axis[0] = w * w + x * x - y * y - z * z;
    axis[1] = 2 * (x * y + w * z);
    axis[2] = 2 * (x * z - w * y);
}

/* The order "xyz" means R = Rx Ry Rz, so its last letter acts first. */
static void turn_by_angles(const char *order, const double degrees[3], double axis[3]) {
    axis[0] = 1;
    axis[1] = axis[2] = 0;
    for (int i = 2; i >= 0; i--) {
        const int about = order[i] - 'x', from = (about + 1) % 3, to = (about + 2) % 3;
        const double angle = degrees[about] * (M_PI / 180), c = cos(angle), s = sin(angle);
        const double turned = c * axis[from] - s * axis[to];
        axis[to] = s * axis[from] + c * axis[to];
        axis[from] = turned;
    }
}

static sskin_status read_heading(sskin_reading *reading, const sskin_motive_layout *layout,
                                 const sskin_motive_body *columns, double *heading) {
    double rotation[4], axis[3] = {0};
    for (size_t i = 0; i < 4; i++)
        SSKIN_TRY(sskin_table_number(reading->table, columns->rotation[i], &rotation[i]));
    if (columns->rotation[3] != SSKIN_NO_COLUMN)
        turn_by_quaternion(rotation, axis);
    else if (*layout->euler)
        turn_by_angles(layout->euler, rotation, axis);
    const double across = reading->z_up ? axis[1] : -axis[2];
    *heading = across == 0 && axis[0] == 0 ? NAN : atan2(across, axis[0]);
    return SSKIN_OK;
}

static sskin_status add_scatter(sskin_reading *reading, sskin_motive_layout *layout,
                                sskin_motive_body *body, double z) {
    double place[2] = {NAN, z};
    SSKIN_TRY(sskin_reading_value(reading, body->position[1], layout->metres, &place[0]));
    if (isnan(place[0] + place[1]))
        return SSKIN_OK;
    body->samples++, layout->samples++;
    for (size_t i = 0; i < 2; i++) {
        const double excess = place[i] - body->mean[i];
        body->mean[i] += excess / body->samples;
        layout->scatter[i] += excess * (place[i] - body->mean[i]);
    }
    return SSKIN_OK;
}

/* An export does not say which axis is up, but bodies on a floor keep their height. */
static sskin_status check_up(const sskin_table *table, const sskin_motive_layout *layout) {
    const double y = sqrt(layout->scatter[0] / fmax(layout->samples, 1));
    const double z = sqrt(layout->scatter[1] / fmax(layout->samples, 1));
    if (y > 1e-3 && y > 4 * z)
        return SSKIN_TABLE_FAIL_AT(table, 0, SSKIN_NO_COLUMN,
                                   "the bodies move by %.3g mm in Y and only %.3g mm in Z, so Z "
                                   "seems to be the vertical axis; set up=z, or up=y if it is not",
                                   1e3 * y, 1e3 * z);
    return SSKIN_OK;
}

static sskin_status read_pose(sskin_reading *reading, sskin_motive_layout *layout, size_t body) {
    sskin_motive_body *columns = &layout->bodies[body];
    const size_t frame = reading->rows->frames - 1;
    double *xy = &reading->rows->bodies[body].xy[2 * frame];
    double *heading = &reading->rows->bodies[body].heading[frame];
    const bool z_up = reading->z_up;
    SSKIN_TRY(sskin_reading_value(reading, columns->position[0],
                                  z_up ? layout->metres : -layout->metres, &xy[0]));
    SSKIN_TRY(
        sskin_reading_value(reading, columns->position[z_up ? 1 : 2], layout->metres, &xy[1]));
    SSKIN_TRY(read_heading(reading, layout, columns, heading));
    /* Motive may hold an unseen body at the origin or at its last pose; its markers tell. */
    const bool unseen = columns->has_markers && columns->seen_line != reading->table->row.line;
    if (unseen || isnan(xy[0]) || isnan(xy[1]))
        xy[0] = xy[1] = *heading = NAN;
    return reading->up_is_assumed ? add_scatter(reading, layout, columns, xy[1]) : SSKIN_OK;
}

static sskin_status read_markers(sskin_table *table, const sskin_motive_layout *layout) {
    for (size_t i = 0; i < layout->marker_count; i++) {
        sskin_motive_body *body = &layout->bodies[layout->markers[i].body];
        double value = NAN;
        if (body->seen_line != table->row.line)
            SSKIN_TRY(sskin_table_number(table, layout->markers[i].column, &value));
        if (!isnan(value))
            body->seen_line = table->row.line;
    }
    return SSKIN_OK;
}

static sskin_status read_rows(sskin_reading *reading, sskin_motive_layout *layout) {
    SSKIN_TRY(sskin_motive_read_layout(reading, layout));
    for (bool more;;) {
        SSKIN_TRY(sskin_reading_next(reading, &more));
        if (!more)
            break;
        SSKIN_TRY(read_markers(reading->table, layout));
        for (size_t body = 0; body < reading->rows->body_count; body++)
            SSKIN_TRY(read_pose(reading, layout, body));
    }
    SSKIN_TRY(check_up(reading->table, layout));
    return sskin_reading_finish(reading);
}

sskin_status sskin_read_motive(sskin_reading *reading) {
    sskin_motive_layout layout = {0};
    const sskin_status status = read_rows(reading, &layout);
    sskin_motive_release(&layout);
    return status;
}

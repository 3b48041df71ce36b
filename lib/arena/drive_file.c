/* A drive from a table with a row for each time, and two columns for each robot. */
#include "arena/handle.h"
#include "table/read/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    size_t place;  /* in the file, or SSKIN_NO_COLUMN */
    double factor; /* to s or rad */
} column;

typedef struct {
    sskin_table *file;
    column time, certainty, joints[ARENA_MAX_ROBOTS][2];
    size_t robots; /* one past the last that has columns */
    sskin_list drive;
} reading;

static sskin_status find_joints(reading *from, size_t robot, size_t *found) {
    column *pair = from->joints[robot];
    char names[2][48];
    for (int joint = 0; joint < 2; joint++) {
        snprintf(names[joint], sizeof *names, "robot%zu_joint%d", robot + 1, joint + 1);
        SSKIN_TRY(sskin_table_column(from->file, names[joint], &pair[joint].place));
    }
    if (pair[0].place == SSKIN_NO_COLUMN && pair[1].place == SSKIN_NO_COLUMN)
        return SSKIN_OK;

    for (int joint = 0; joint < 2; joint++) {
        SSKIN_TRY(sskin_table_require(from->file, names[joint], &pair[joint].place));
        SSKIN_TRY(
            sskin_table_unit(from->file, pair[joint].place, SSKIN_ANGLE, &pair[joint].factor));
    }
    from->robots = robot + 1;
    *found += 2;
    return SSKIN_OK;
}

static sskin_status find_columns(reading *from) {
    static const char *const names[] = {"time", "robot1_joint1", "robot1_joint2", NULL};
    sskin_table *file = from->file;
    SSKIN_TRY(sskin_table_find_header(file, names));
    SSKIN_TRY(sskin_table_require(file, "time", &from->time.place));
    SSKIN_TRY(sskin_table_unit(file, from->time.place, SSKIN_TIME, &from->time.factor));
    SSKIN_TRY(sskin_table_column(file, "certainty", &from->certainty.place));

    size_t named = 0, found = 0;
    for (size_t i = 0; i < file->header.count; i++)
        for (const char *rest = sskin_cell(&file->header, i); *rest != '\0'; rest++)
            named += strncasecmp(rest, "joint", strlen("joint")) == 0;
    for (size_t robot = 0; robot < ARENA_MAX_ROBOTS && found < named; robot++)
        SSKIN_TRY(find_joints(from, robot, &found));

    if (found == 0 || found < named)
        return SSKIN_HEADER_FAIL(file, SSKIN_NO_COLUMN,
                                 "a drive's joints are named robot1_joint1, robot1_joint2, "
                                 "robot2_joint1 and so on, for robots from 1 to %d",
                                 ARENA_MAX_ROBOTS);
    return SSKIN_OK;
}

static sskin_status read_cell(const reading *from, column cell, double *value) {
    SSKIN_TRY(sskin_table_number(from->file, cell.place, value));
    *value *= cell.factor;
    return SSKIN_OK;
}

/* A robot whose two cells are blank gets no new command. */
static sskin_status read_row(reading *from) {
    double row[DRIVE_WIDTH] = {[DRIVE_CERTAINTY] = 1};
    SSKIN_TRY(read_cell(from, from->time, &row[CUE_TIME]));
    if (from->certainty.place != SSKIN_NO_COLUMN)
        SSKIN_TRY(read_cell(from, from->certainty, &row[DRIVE_CERTAINTY]));

    for (size_t robot = 0; robot < from->robots; robot++) {
        row[CUE_ROBOT] = (double)robot;
        for (int joint = 0; joint < 2; joint++)
            SSKIN_TRY(read_cell(from, from->joints[robot][joint], &row[DRIVE_JOINT + joint]));
        if (isnan(row[DRIVE_JOINT]) && isnan(row[DRIVE_JOINT + 1]))
            continue;

        const sskin_status status = sskin_list_append(&from->drive, ARENA_DRIVE, row);
        if (status != SSKIN_OK) {
            sskin_table_blame(from->file, from->file->row.line, SSKIN_NO_COLUMN);
            return status;
        }
    }
    return SSKIN_OK;
}

static sskin_status read_drive(reading *from, const char *path) {
    SSKIN_TRY(sskin_table_open(path, &from->file));
    SSKIN_TRY(find_columns(from));

    bool more = false;
    SSKIN_TRY(sskin_table_next(from->file, &more));
    while (more) {
        SSKIN_TRY(read_row(from));
        SSKIN_TRY(sskin_table_next(from->file, &more));
    }

    if (from->drive.count == 0)
        return SSKIN_HEADER_FAIL(from->file, SSKIN_NO_COLUMN, "no command follows the header");
    return SSKIN_OK;
}

sskin_status sskin_arena_read_drive(sskin_arena *arena, const char *path) {
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(path);

    reading from = {.certainty.factor = 1};
    const sskin_status status = read_drive(&from, path);
    sskin_table_close(from.file);
    return sskin_list_give(&from.drive, status, &arena->lists[ARENA_DRIVE]);
}

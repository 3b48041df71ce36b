/* A drive from a table with a row for each time, and two columns for each robot. */
#include "arena/handle.h"
#include "table/read/table.h"

#include <strings.h>

typedef struct {
    size_t place;  /* in the file, or SSKIN_NO_COLUMN */
    double factor; /* to s or rad */
} column;

static sskin_status require(sskin_table *file, const char *name, sskin_dimension dimension,
                            column *found) {
    SSKIN_TRY(sskin_table_require(file, name, &found->place));
    return sskin_table_unit(file, found->place, dimension, &found->factor);
}

static sskin_status read_cell(sskin_table *file, column cell, double *value) {
    SSKIN_TRY(sskin_table_number(file, cell.place, value));
    *value *= cell.factor;
    return SSKIN_OK;
}

/* Goes from robot to robot until each label that speaks of a joint is found, and counts them. */
static sskin_status find_joints(sskin_table *file, column (*joints)[2], size_t *robots) {
    size_t named = 0, found = 0;
    for (size_t i = 0; i < file->header.count; i++)
        for (const char *rest = sskin_cell(&file->header, i); *rest != '\0'; rest++)
            named += strncasecmp(rest, "joint", strlen("joint")) == 0;

    for (*robots = 0; *robots < ARENA_MAX_ROBOTS && found < named; ++*robots) {
        char name[96];
        snprintf(name, sizeof name, "robot%zu_joint1|robot%zu_joint2", *robots + 1, *robots + 1);
        joints[*robots][0].place = joints[*robots][1].place = SSKIN_NO_COLUMN;
        if (!sskin_has_label(&file->header, name))
            continue;

        for (int joint = 0; joint < 2; joint++, found++) {
            snprintf(name, sizeof name, "robot%zu_joint%d", *robots + 1, joint + 1);
            SSKIN_TRY(require(file, name, SSKIN_ANGLE, &joints[*robots][joint]));
        }
    }

    if (found == 0 || found < named)
        return SSKIN_HEADER_FAIL(file, SSKIN_NO_COLUMN,
                                 "a drive's joints are named robot1_joint1, robot1_joint2, "
                                 "robot2_joint1 and so on, for robots from 1 to %d",
                                 ARENA_MAX_ROBOTS);
    return SSKIN_OK;
}

/* A robot whose two cells are blank gets no new command. */
static sskin_status read_drive(sskin_table *file, sskin_list *drive) {
    column time, joints[ARENA_MAX_ROBOTS][2] = {0};
    size_t certainty, robots;
    SSKIN_TRY(require(file, "time", SSKIN_TIME, &time));
    SSKIN_TRY(sskin_table_column(file, "certainty", &certainty));
    SSKIN_TRY(find_joints(file, joints, &robots));

    while (sskin_table_next(file)) {
        double row[DRIVE_WIDTH] = {[DRIVE_CERTAINTY] = 1};
        SSKIN_TRY(read_cell(file, time, &row[CUE_TIME]));
        if (certainty != SSKIN_NO_COLUMN)
            SSKIN_TRY(sskin_table_number(file, certainty, &row[DRIVE_CERTAINTY]));

        for (size_t robot = 0; robot < robots; robot++) {
            row[CUE_ROBOT] = (double)robot;
            for (int joint = 0; joint < 2; joint++)
                SSKIN_TRY(read_cell(file, joints[robot][joint], &row[DRIVE_JOINT + joint]));
            if (isnan(row[DRIVE_JOINT]) && isnan(row[DRIVE_JOINT + 1]))
                continue;

            const sskin_status status = sskin_list_append(drive, ARENA_DRIVE, row);
            if (status != SSKIN_OK) {
                sskin_table_blame(file, file->row.line, SSKIN_NO_COLUMN);
                return status;
            }
        }
    }

    if (file->status == SSKIN_OK && drive->count == 0)
        return SSKIN_HEADER_FAIL(file, SSKIN_NO_COLUMN, "no command follows the header");
    return file->status;
}

sskin_status sskin_arena_read_drive(sskin_arena *arena, const char *path) {
    static const char *const names[] = {"time", "robot1_joint1", "robot1_joint2", NULL};
    SSKIN_REQUIRE(arena);
    SSKIN_REQUIRE(path);
    SSKIN_RELEASED_BY(sskin_table_close) sskin_table file = {0};
    SSKIN_TRY(sskin_table_open(&file, path, names));

    sskin_list drive = {0};
    return sskin_list_give(&drive, read_drive(&file, &drive), &arena->lists[ARENA_DRIVE]);
}

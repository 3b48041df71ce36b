#include "io/scratch.h"

#include <sskin/io.h>

static sskin_reader *reader;
static sskin_take *take;

static void set_up(void) {
    take = NULL;
    ASSERT_OK(sskin_reader_new(&reader));
}

static void tear_down(void) {
    sskin_reader_free(reader);
    sskin_take_free(take);
}

static sskin_status read_text(const char *text) {
    sskin_take_free(take);
    take = NULL;
    return sskin_reader_read(reader, scratch(text), &take);
}

static void assert_pose(size_t body, size_t frame, double x, double y, double heading) {
    ASSERT_NEAR(sskin_take_xy(take, body)[2 * frame], x, 1e-12);
    ASSERT_NEAR(sskin_take_xy(take, body)[2 * frame + 1], y, 1e-12);
    ASSERT_NEAR(sskin_take_heading(take, body)[frame], heading, 3e-6);
}

static const char *const fixtures[] = {"takes/headerless.csv", "takes/wide.csv", "takes/long.csv",
                                       "takes/motive_euler.csv", "takes/motive_quaternion.csv"};

START_TEST(every_form_gives_the_same_take) {
    if (_i == 0)
        ASSERT_OK(sskin_reader_set_columns(
            reader, "clock, time, ring_x,ring_y,ring_heading, robot1_x,robot1_y,robot1_heading"));
    ASSERT_OK(sskin_reader_set(reader, "scale", _i == 0 ? 5e-4 : 0));
    ASSERT_OK(sskin_reader_set(reader, "frame_rate", _i == 2 ? 120 : 0));
    ASSERT_OK(sskin_reader_read(reader, test_data_path(fixtures[_i]), &take));
    ck_assert(sskin_take_frame_count(take) == 12 && sskin_take_body_count(take) == 2);
    ck_assert_str_eq(sskin_take_body_name(take, 0), "ring");
    ck_assert_str_eq(sskin_take_body_name(take, 1), "robot1");
    for (size_t i = 0; i < 12; i++) {
        const double k = (double)i;
        ASSERT_NEAR(sskin_take_time(take)[i], k / 120, 0);
        assert_pose(0, i, 0.25 + 0.001 * k, 0.18 - 0.002 * k, -0.1 * k);
        if (i != 4)
            assert_pose(1, i, 0.2 - 0.003 * k, -0.15 + 0.001 * k, 1.2 + 0.15 * k);
        if (_i == 1)
            ASSERT_NEAR(sskin_take_inactive(take, 1)[i], i >= 6, 0);
    }
    const double *lost = sskin_take_xy(take, 1) + 8;
    ck_assert(isnan(lost[0]) && isnan(lost[1]) && isnan(sskin_take_heading(take, 1)[4]));
}
END_TEST

/* Each has a body at (1, 2) with heading 0 at 0.5 s, and at (3, 4) with heading pi/2 at 1 s. */
static const char *const two_frames[] = {
    "time,a_x,a_y,a_heading\n1,3,4,1.5707963\n0.5,1,2,0\n",
    "A Heading [deg];T (ms);A X (cm);a y (mm)\n0;500;100;2000\n90;1000;300;4000\n",
    "# time a_x a_y a_heading\n0.5 1 2 0\n1 3 4 1.5707963\n",
    ",frame,a.x,a.y,a.heading,remarks\n0,1,1,2,0,\n1,2,3,4,1.5707963,fine\n",
    "frame,time,x,y,heading,size_x\n7,0.5,1,2,0,9\n8,1,3,4,1.5707963,9\n",
    "frame,frame,x (m),y,heading\n1,1,1,2,0\n2,2,3,4,1.5707963\n",
    "particle,frame,x,y,heading\n3.0,2,3,4,1.5707963\n3,1,1,2,0\n",
    "body,time,x,y,heading\n\"a\n\",0.5,1,2,0\n\"\ta\",1,3,4,1.5707963\n",
    "seconds,x7,y7,theta7\n0.5,1,2,0\n1,3,4,1.5707963\n",
    "time_us,x_a,y_a,yaw_a\n5e5,1,2,0\n1e6,3,4,1.5707963\n",
    "t [ns],fishID,pos_x_cm,pos_y_cm,angle_deg\n5e8,a,100,200,0\n1e9,a,300,400,90\n",
    "time,x,y,z,qx,qy,qz,qw\n0.5,1,2,9,0,0,0,1\n1,3,4,9,0,0,2,2\n",
    "time,a.x,a.y,a.q.w,a.q.x,a.q.y,a.q.z\n0.5,1,2,1,0,0,0\n1,3,4,1,0,0,1\n",
    ("Objects\n2\n,,s:a\nFrame,Sub Frame,RX,RY,RZ,TX,TY,TZ\n,,deg,deg,deg,m,m,m\n"
     "1,0,0,0,0,1,2,0\n2,0,0,0,90,3,4,0\n\nJoints\n2\n"),
    "Run 7, second try\n0.5,1,2,0\n1,3,4,1.5707963\n",
    "when,east,north,turn\n0.5,1,2,0\n1,3,4,1.5707963\n",
};

START_TEST(order_units_and_spelling_do_not_matter) {
    ASSERT_OK(sskin_reader_set(reader, "frame_rate", 2));
    if (_i >= (int)COUNT(two_frames) - 2)
        ASSERT_OK(sskin_reader_set_columns(reader, "time,a_x (m),a_y (m),a_heading"));
    ASSERT_OK(read_text(two_frames[_i]));
    ck_assert(sskin_take_frame_count(take) == 2 && sskin_take_body_count(take) == 1);
    ck_assert(sskin_take_time(take)[0] == 0.5 && sskin_take_time(take)[1] == 1);
    assert_pose(0, 0, 1, 2, 0);
    assert_pose(0, 1, 3, 4, M_PI / 2);
}
END_TEST

START_TEST(long_rows_in_any_order_give_bodies_in_order_of_name) {
    enum { FRAMES = 50, BODIES = 40, ROWS = FRAMES * BODIES, STRIDE = 777 };
    char *text = malloc(32 * ROWS), *end = text;
    end += sprintf(end, "time,particle,x,y,inactive,joint1,joint2\n");
    for (int i = 0; i < ROWS; i++) {
        const int frame = i * STRIDE % ROWS / BODIES, body = i * STRIDE % BODIES;
        end += sprintf(end, "%d,%d,%d,%d,%s,0,%d\n", frame, body, frame, body,
                       frame % 2 ? "TRUE" : "0.0", frame + body);
    }
    ASSERT_OK(read_text(text));
    free(text);
    ck_assert(sskin_take_frame_count(take) == FRAMES && sskin_take_body_count(take) == BODIES);
    for (size_t body = 0; body < BODIES; body++) {
        ck_assert_uint_eq(strtoul(sskin_take_body_name(take, body), NULL, 10), body);
        for (size_t i = 0; i < FRAMES; i++) {
            ASSERT_NEAR(sskin_take_xy(take, body)[2 * i], (double)i, 0);
            ASSERT_NEAR(sskin_take_xy(take, body)[2 * i + 1], (double)body, 0);
            ASSERT_NEAR(sskin_take_inactive(take, body)[i], i % 2 == 1, 0);
            ASSERT_NEAR(sskin_take_joints(take, body)[2 * i + 1], (double)(i + body), 0);
        }
    }
}
END_TEST

#define KEYS(rotation) "Format Version,1.23,Rotation Type," rotation ",Length Units,Meters\n\n"
#define BODY                                                                                       \
    ",Type,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body\n,Name,a,a,a,a,a,a\n" \
    ",,Rotation,Rotation,Rotation,Position,Position,Position\nFrame,Time,X,Y,Z,X,Y,Z\n"

START_TEST(the_heading_is_the_turn_about_the_up_axis) {
    ASSERT_OK(read_text(KEYS("XYZ") BODY "0,0,180,30,180,1,2,3\n"));
    assert_pose(0, 0, -1, 3, -30 * M_PI / 180);
    ASSERT_OK(sskin_reader_set(reader, "up", SSKIN_UP_Z));
    ASSERT_OK(read_text(KEYS("ZYX") "A note,on the take\n" BODY "0,0,10,20,120,1,2,3\n"));
    assert_pose(0, 0, 1, 2, 120 * M_PI / 180);
}
END_TEST

START_TEST(bodies_that_keep_their_z_need_the_up_axis) {
    const char *flat = KEYS("XYZ") BODY "0,0,0,0,0,1,2,0.0301\n1,1,0,0,0,1.1,2.1,0.03\n";
    ASSERT_FAILS(read_text(flat), SSKIN_FORMAT, "set up=z");
    ASSERT_OK(read_text(KEYS("XYZ") BODY "0,0,0,0,0,1,2,3\n1,1,0,0,0,1,2.0005,3\n")); /* at rest */
    ASSERT_OK(read_text(KEYS("XYZ") BODY "0,0,0,0,0,1,2,3\n1,1,0,0,0,1,4,4\n")); /* in flight */
    ASSERT_OK(sskin_reader_set(reader, "up", SSKIN_UP_Y));
    ASSERT_OK(read_text(flat));
    assert_pose(0, 1, -1.1, 0.03, M_PI);
}
END_TEST

START_TEST(bodies_with_times_of_their_own_are_refused) {
    char text[1024] = "time,particle,x,y\n";
    for (int i = 0; i < 40; i++)
        sprintf(text + strlen(text), "%d.000%d,%d,0,0\n", i / 2, i % 2, i % 2);
    ASSERT_FAILS(read_text(text), SSKIN_FORMAT, "do not share their times");
}
END_TEST

static const struct {
    const char *text, *words;
} broken[] = {
    {"\n\n", "empty"},
    {"1,2,3\n", "name every one in order"},
    {"when,a_x,a_y\n1,2,3\n", "no column \"time\" or \"frame\""},
    {"time,east,north\n1,2,3\n", "found no header"},
    {"time,a_x,a_y\n", "no rows"},
    {"time,a_x,a_y,b_x\n0,1,2,3\n", "column 4 (b_x): there is no y"},
    {"time,a_x,a_y,aa_inactive\n0,1,2,1\n", "column 4 (aa_inactive): there is no x"},
    {"time,a_x,a_y,a_joint2\n0,1,2,1\n", "there is no joint1"},
    {"time,a_x,a_y,a_x\n0,1,2,3\n", "column 2 has the same name"},
    {"time,a_x,a_y,a_inactive\n0,1,2,2\n", "line 2, column 4 (a_inactive): the flag is 2"},
    {"time,a_x,a_y\n0,1,2\n,1,2\n", "line 3, column 1 (time): the row has no time"},
    {"time (min),a_x,a_y\n1e308,1,2\n", "too large"},
    {"time,a_x (mm),a_y\n0,1,2\n", "column 3 (a_y): it states no unit, but column 2 is in mm"},
    {"time,a_x,a_y,b_x [cm],b_y [cm]\n0,1,2,3,4\n", "column 2 (a_x): it states no unit"},
    {"time,x,y,heading (deg),joint1,joint2\n0,1,2,3,4,5\n", "(joint1): it states no unit"},
    {"time,a_x (px),a_y (px)\n0,1,2\n", "set scale"},
    {"time,a_x,a_y\n0,1,2\n1,1,2\n0.0,1,2\n", "line 4, column 1 (time): the time 0 comes twice"},
    {"time,a_x,a_y\n0,1,2\n1,1", "line 3, column 3 (a_y): the row ends after 2 of 3"},
    {"time,particle,x,y\n0,a,1,2\n0,b,1,2\n0,a,,\n", "twice for \"a\"; it is also on line 2"},
    {"time,who,x,y\n0,a,1,2\n0,b,1,2\n", "no column \"particle\""},
    {"time,track,nose.x,nose.y\n0,a,1,2\n",
     "headers are \"time\", \"track\", \"nose.x\", \"nose.y\""},
    {"time,x,y,qx,qy,qz\n0,1,2,0,0,0\n", "qw"},
    {"time,b\xE4r_x,b\xE4r_y\n0,1,2\n", "not UTF-8"},
    {"time,particle,x,y\n0,b\xE4r,1,2\n", "not UTF-8"},
    {"time,x,y,z\n0,0,5,0\n1,1,5,1\n", "set up=y"},
    {"time,particle,x,y\n0,a,1,2\n1,A,1,2\n", "\"A\" may or may not be \"a\""},
    {"time,particle,x,y\n0,,1,2\n", "names no body"},
    {"time,particle,x\n0,a,1\n", "there is no y column"},
    {"frame,particle,x,y\n0,a,1,2\n", "set frame_rate"},
    {BODY "0,0,1,2,3,4,5,6\n", "lacks its first line"},
    {KEYS("XYZ") ",Type,Rigid Bo", "cut off"},
    {KEYS("XYZ") BODY "0,0,1,2,3,4,5,6\n1,1,1,2", "line 8, column 5 (Z): the row ends"},
    {KEYS("Quaternion") BODY "0,0,1,2,3,4,5,6\n", "no qw column"},
    {"Format Version,1.23,Length Units,Cubits\n" BODY "0,0,1,2,3,4,5,6\n", "\"Cubits\""},
    {KEYS("XYZ") ",,Bone\n,,m\n,,Position\nFrame,Time,X\n0,0,1\n", "no rigid body"},
    {KEYS("XYZ") ",,Rigid Body\n,,a\n,,Position\nFrame,Time,X\n0,0,1\n", "no y column for \"a\""},
    {KEYS("XYZ") ",,Rigid Body,Rigid Body\n,,a,a\n,,Position,Position\nFrame,Time,X,X\n",
     "the same name, for \"a\""},
};

START_TEST(broken_files_name_the_cause) {
    ASSERT_FAILS(read_text(broken[_i].text), SSKIN_FORMAT, broken[_i].words);
    ck_assert_ptr_null(take);
}
END_TEST

START_TEST(settings_that_do_not_suit_the_file_are_refused) {
    ASSERT_OK(sskin_reader_set_columns(reader, "time,a_x,a_y"));
    ASSERT_FAILS(sskin_reader_set_columns(reader, "time,east"), SSKIN_INVALID, "needs NAME_x");
    ASSERT_FAILS(read_text("0,1,2\n"), SSKIN_FORMAT, "set scale");
    ASSERT_OK(sskin_reader_set(reader, "scale", 1e9));
    ASSERT_FAILS(read_text("9,0,1,2\n"), SSKIN_FORMAT, "4 cells, but only 3");
    ASSERT_FAILS(read_text("O,1,2\n1,1,2\n"), SSKIN_FORMAT, "line 1, column 1");
    ASSERT_FAILS(read_text("0,1,1e300\n"), SSKIN_FORMAT, "too large");
    ASSERT_OK(sskin_reader_set_columns(reader, NULL));
    ASSERT_FAILS(read_text("time,x (mm),y\n0,1,2\n"), SSKIN_FORMAT, "states a unit of 0.001 m");
    ASSERT_FAILS(sskin_reader_set(reader, "frame_rate", NAN), SSKIN_INVALID, "frame_rate");
    ASSERT_FAILS(sskin_reader_read(reader, NULL, &take), SSKIN_INVALID, "path");
}
END_TEST

START_TEST(columns_may_name_the_headers) {
    ASSERT_OK(
        sskin_reader_set_columns(reader, "a_y = north, \"a_x=east, true [cm]\", time (ms)=at"));
    ASSERT_OK(read_text("Run 7\nnorth,x,at,\"east, true [cm]\"\nmm,furlong,-,-\n2000,9,500,100\n"));
    ck_assert(sskin_take_body_count(take) == 1 && sskin_take_time(take)[0] == 0.5);
    ck_assert(sskin_take_xy(take, 0)[0] == 1 && sskin_take_xy(take, 0)[1] == 2);
}
END_TEST

START_TEST(fragmented_tracks_are_refused_before_they_fill_memory) {
    enum { ROWS = 15000 };
    char *text = malloc(32 * ROWS), *end = text;
    end += sprintf(end, "time,particle,x,y\n");
    for (int i = 0; i < ROWS; i++)
        end += sprintf(end, "%d,%d,0,0\n", i, i / 20);
    ASSERT_FAILS(read_text(text), SSKIN_LIMIT, "fragmented: 15000 frames of 750 bodies");
    free(text);
}
END_TEST

static const struct {
    const char *format;
    double seconds, frames, start;
    int first, count, holes;
} grids[] = {
    {"%.6f", 1, 120, 0, 0, 14401, 0},
    {"%.6f", 1, 120, 0, 250, 4, 0},
    {"%.3f", 1, 360, 0, 0, 20, 0},
    {"%.3f", 1, 360, 0, 894191, 3000, 1},
    {"%.3f", 1, 240, 0, -100, 2000, 1},
    {"%.5g", 1, 120, 0, 0, 6000, 0},
    {"%.3f", 100, 2997, 0, 0, 3000, 1},
    {"%.3f", 75, 10000, 0, 0, 3000, 0},
    {"%.4f", 1, 30, 1700000000.0123, 0, 900, 1},
};

static double grid_frame(int i, int holes) {
    return holes ? i + i / 7 + i / 500 * 90 : i; /* NOLINT(bugprone-integer-division) */
}

START_TEST(rounded_times_take_the_exact_step) {
    const double seconds = grids[_i].seconds, frames = grids[_i].frames;
    char *text = malloc(32 * (size_t)grids[_i].count + 32), *end = text;
    end += sprintf(end, "x,y,time");
    for (int i = 0; i < grids[_i].count; i++) {
        const double frame = grids[_i].first + grid_frame(i, grids[_i].holes);
        end += sprintf(end, "\n0,0,");
        end += sprintf(end, grids[_i].format, grids[_i].start + frame * seconds / frames);
    }
    ASSERT_OK(read_text(text));
    free(text);
    const double *time = sskin_take_time(take), start = grids[_i].start ? time[0] : 0;
    ASSERT_NEAR(start, grids[_i].start, 5e-5);
    for (int i = 0; i < grids[_i].count; i++)
        ASSERT_NEAR(time[i],
                    start + (grids[_i].first + grid_frame(i, grids[_i].holes)) * seconds / frames,
                    0);
}
END_TEST

static const char *const kept_times[] = {
    "0 1 4",
    "0 0.02 0.05",
    "0 0.1 0.3 0.4 0.6 0.7 0.9 1",
    "0 0.0083 0.0166 0.0249 0.0332 0.0415",
    "0 0.008333 0.016667 0.025003 0.033333 0.041667",
    "0 1.328 1.444 1.556 1.668 1.755 1.853 1.966",
    "-1e300 5e-324 1e300",
};

START_TEST(other_times_stay_as_written) {
    char text[256] = "x,y,time\n", *rest;
    for (const char *cell = kept_times[_i]; *cell; cell += strspn(cell, " ")) {
        const size_t length = strcspn(cell, " ");
        sprintf(text + strlen(text), "0,0,%.*s\n", (int)length, cell);
        cell += length;
    }
    ASSERT_OK(read_text(text));
    size_t frame = 0;
    for (const char *cell = kept_times[_i]; *cell; cell = rest)
        ASSERT_NEAR(sskin_take_time(take)[frame++], strtod(cell, &rest), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_form_gives_the_same_take, 0, COUNT(fixtures));
    tcase_add_loop_test(tests, order_units_and_spelling_do_not_matter, 0, COUNT(two_frames));
    tcase_add_test(tests, long_rows_in_any_order_give_bodies_in_order_of_name);
    tcase_add_test(tests, the_heading_is_the_turn_about_the_up_axis);
    tcase_add_test(tests, bodies_that_keep_their_z_need_the_up_axis);
    tcase_add_test(tests, bodies_with_times_of_their_own_are_refused);
    tcase_add_loop_test(tests, broken_files_name_the_cause, 0, COUNT(broken));
    tcase_add_test(tests, settings_that_do_not_suit_the_file_are_refused);
    tcase_add_test(tests, columns_may_name_the_headers);
    tcase_add_test(tests, fragmented_tracks_are_refused_before_they_fill_memory);
    tcase_add_loop_test(tests, rounded_times_take_the_exact_step, 0, COUNT(grids));
    tcase_add_loop_test(tests, other_times_stay_as_written, 0, COUNT(kept_times));
}

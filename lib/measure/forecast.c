/* Forecasts: the arena starts at rest from a real pose, makes the drive's next moves, and its
 * change of pose is set beside the real one. A move is a time at which the commands change. */
#include "core/work.h"
#include "measure/measure.h"
#include "measure/replay.h"
#include "numeric/moments.h"

#include <math.h>
#include <string.h>

enum { POSE_SIZE = 3, MAX_MOVES = 1000 };

/* A forecast needs its own commands, and those before and after, to be more certain than this. */
static const double CERTAIN = 0.9;

/* A servo gets a pulse this often (s), so commands that are closer are of one move. */
static const double SAME_MOVE = 0.02;

/* A jam can keep one or two arms a right angle from their command. If more than this share of
 * recorded ones are so far off, the drive is not the one that moved them. */
static const double MOST_ASTRAY = 0.25;

/* Forecasts that follow each other are alike, so errors come from this many blocks of them. */
enum { BLOCKS = 16 };

struct sskin_forecaster {
    sskin_take *take;
    sskin_cast cast;
    size_t moves; /* in a forecast */
    bool astray;  /* the take's joints do not follow the drive */

    double (*commands)[DRIVE_WIDTH]; /* a row for every robot at each move */
    size_t move_count;
    size_t *starts, count; /* the moves at which forecasts start */
};

static double move_time(const sskin_forecaster *f, size_t move) {
    return f->commands[move * f->cast.count][CUE_TIME];
}

/* A log may repeat the present commands many times. */
static bool repeats(const sskin_forecaster *f, size_t move) {
    const size_t robots = f->cast.count;
    for (size_t i = move * robots; i < (move + 1) * robots; i++)
        for (size_t k = DRIVE_JOINT; k < DRIVE_WIDTH; k++)
            if (move == 0 || f->commands[i][k] != f->commands[i - robots][k])
                return false;
    return true;
}

/* A robot keeps its last command. One that has had none has a certainty of 0. */
static sskin_status spell_out_drive(sskin_forecaster *f, const sskin_arena *arena) {
    const double *drive = NULL;
    size_t rows = 0, moves = 0;
    const size_t robots = f->cast.count;
    SSKIN_TRY(sskin_arena_get_list(arena, "drive", &drive, &rows, NULL));
    const double(*row)[DRIVE_WIDTH] = (const double(*)[DRIVE_WIDTH])drive;

    for (size_t i = 0; i < rows; i++) {
        moves += i == 0 || row[i][CUE_TIME] > row[i - 1][CUE_TIME];
        if (row[i][CUE_ROBOT] >= (double)robots)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "row %zu (from 0) of the drive, at %g s, commands robot%g, but the "
                              "take has %zu robots",
                              i, row[i][CUE_TIME], row[i][CUE_ROBOT] + 1, robots);
    }
    if (moves == 0 || moves * robots > ARENA_MAX_COMMANDS)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "a forecast needs the take's drive, with 1 to %zu moves; there are %zu",
                          ARENA_MAX_COMMANDS / robots, moves);

    SSKIN_ALLOCATE(f->commands, moves * robots);
    SSKIN_ALLOCATE(f->starts, moves);

    for (size_t i = 0; i < rows;) {
        double(*move)[DRIVE_WIDTH] = &f->commands[f->move_count * robots];
        if (f->move_count > 0)
            memcpy(move, move - robots, robots * sizeof *move);

        const double time = row[i][CUE_TIME];
        for (; i < rows && row[i][CUE_TIME] - time < SAME_MOVE; i++)
            memcpy(move[(size_t)row[i][CUE_ROBOT]], row[i], sizeof *move);
        for (size_t robot = 0; robot < robots; robot++) {
            move[robot][CUE_TIME] = time;
            move[robot][CUE_ROBOT] = (double)robot;
        }
        f->move_count += !repeats(f, f->move_count);
    }
    return SSKIN_OK;
}

/* A body's stance at the time of a move, between two frames. It is NaN outside the take, and where
 * the frames are further apart than the moves. */
static void stance_at_move(const sskin_forecaster *f, const sskin_body *body, size_t move,
                           sskin_stance stance) {
    const double *times = sskin_take_time(f->take), time = move_time(f, move);
    const size_t low = sskin_take_frame_before(f->take, time);
    const double gap = sskin_take_frame_count(f->take) > 1 ? times[low + 1] - times[low] : NAN;
    const double share = (time - times[low]) / gap;
    const bool seen = share >= 0 && share <= 1 && gap <= time - move_time(f, move - 1);
    sskin_stance_at(body, low, seen ? share : 0, stance);
    if (!seen)
        stance[0] = NAN;
}

/* Whether a robot ever has this flag, from the move before a forecast to its end. */
static bool is_ever(const sskin_forecaster *f, size_t move, size_t robot, double inactive) {
    const double *flags = f->cast.robots[robot]->inactive;
    const size_t last = sskin_take_frame_before(f->take, move_time(f, move + f->moves));
    for (size_t frame = sskin_take_frame_before(f->take, move_time(f, move - 1));
         flags != NULL && frame <= last; frame++)
        if (flags[frame] == inactive)
            return true;
    return false;
}

/* Each robot must be either held throughout, or sure of its commands. */
static bool can_start(const sskin_forecaster *f, size_t move) {
    const size_t robots = f->cast.count;
    for (size_t robot = 0; robot < robots; robot++) {
        bool sure = true;
        for (size_t m = move - 1; m <= move + f->moves; m++)
            sure = sure && f->commands[m * robots + robot][DRIVE_CERTAINTY] > CERTAIN;
        if (is_ever(f, move, robot, 1) ? is_ever(f, move, robot, 0) : !sure)
            return false;
    }

    sskin_stance start = {0}, end;
    if (f->cast.ring != NULL)
        stance_at_move(f, f->cast.ring, move, start);
    bool seen = !isnan(start[0]);

    for (size_t i = 0; seen && i < robots; i++) {
        stance_at_move(f, f->cast.robots[i], move, start);
        stance_at_move(f, f->cast.robots[i], move + f->moves, end);
        seen = !isnan(start[0] + start[2] + end[0] + end[2]);
    }
    return seen;
}

/* The joint angles that the move before sent a robot to. */
static const double *sent_before(const sskin_forecaster *f, size_t move, size_t robot) {
    static const double straight[2] = {0, 0};
    if (is_ever(f, move, robot, 1))
        return straight;
    return &f->commands[(move - 1) * f->cast.count + robot][DRIVE_JOINT];
}

static sskin_status check_joints(sskin_forecaster *f) {
    const size_t robots = f->cast.count;
    double astray = 0;
    for (size_t i = 0; i < f->count * robots; i++) {
        const double *sent = sent_before(f, f->starts[i / robots], i % robots);
        sskin_stance real;
        stance_at_move(f, f->cast.robots[i % robots], f->starts[i / robots], real);
        for (int joint = 0; joint < 2; joint++)
            astray += fabs(real[POSE_SIZE + joint] - sent[joint]) > M_PI / 2;
    }

    const double share = astray / (double)(2 * f->count * robots);
    f->astray = share > MOST_ASTRAY;
    if (!f->astray)
        return SSKIN_OK;
    return sskin_take_warn(f->take,
                           "%.0f%% of the take's joint angles are far from the drive's, and none "
                           "was used; is it this take's drive, with the robots in their order?",
                           100 * share);
}

SSKIN_OWNABLE(sskin_forecaster)

sskin_status sskin_forecaster_new(const sskin_arena *arena, const sskin_take *take, size_t moves,
                                  size_t most, sskin_forecaster **forecaster) {
    if (moves < 1 || moves > MAX_MOVES)
        return SSKIN_FAIL(SSKIN_INVALID, "moves is %zu; allowed: 1 to %d", moves, MAX_MOVES);
    SSKIN_NEW(sskin_forecaster, f);
    f->moves = moves;
    SSKIN_TRY(sskin_square_take(arena, take, true, &f->take));
    SSKIN_TRY(sskin_find_cast(f->take, &f->cast));
    SSKIN_TRY(spell_out_drive(f, arena));

    const double *value = sskin_arena_values(arena);
    if (f->cast.ring == NULL && value[ARENA_RING] != 0 && value[ARENA_RING_FIXED] == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "the take has no ring, but the arena's can move; set "
                                         "ring_fixed=1 or ring=0, as in the experiment");

    size_t usable = 0;
    for (size_t move = 1; move + f->moves < f->move_count; move++) {
        SSKIN_TRY(sskin_progress((double)move / (double)f->move_count));
        if (can_start(f, move))
            f->starts[usable++] = move;
    }
    if (usable == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION,
                          "no move can be forecast: one needs a frame since the move before, every "
                          "robot's position and heading, and its commands with a certainty over "
                          "%g. The drive runs from %g to %g s, and must be on the take's clock",
                          CERTAIN, move_time(f, 0), move_time(f, f->move_count - 1));

    f->count = sskin_fewer(usable, most);
    for (size_t i = 0; i < f->count; i++)
        f->starts[i] = f->starts[i * usable / f->count];
    SSKIN_TRY(check_joints(f));
    return SSKIN_GIVE(f, forecaster);
}

void sskin_forecaster_free(sskin_forecaster *forecaster) {
    if (forecaster == NULL)
        return;

    sskin_take_free(forecaster->take);
    free(forecaster->commands);
    free(forecaster->starts);
    free(forecaster);
}

/* The table of changes has these columns of numbers, and the robot's name. */
enum { TIME, REAL, FORECAST = REAL + POSE_SIZE, PARTED = FORECAST + POSE_SIZE, WIDTH };

static const sskin_column_head heads[WIDTH] = {{"time", "s"},
                                               {"real_x", "m"},
                                               {"real_y", "m"},
                                               {"real_heading", "rad"},
                                               {"forecast_x", "m"},
                                               {"forecast_y", "m"},
                                               {"forecast_heading", "rad"},
                                               {"parted", "m"}};

typedef struct {
    const sskin_forecaster *forecaster;
    sskin_arena *arena;
    double *columns[WIDTH];
} batch;

static void enter_change(double *const *columns, size_t row, const double *from, const double *to) {
    columns[0][row] = to[0] - from[0];
    columns[1][row] = to[1] - from[1];
    columns[2][row] = remainder(to[2] - from[2], 2 * M_PI);
}

/* Runs from the arena's start. It is given the commands from the move before this one on. */
static sskin_status simulate(const sskin_forecaster *f, size_t move, sskin_arena *arena,
                             double *poses) {
    const size_t robots = f->cast.count;
    SSKIN_TRY(sskin_arena_set_list(arena, "drive", f->commands[(move - 1) * robots],
                                   (f->moves + 1) * robots));
    sskin_arena_advance_drive(arena, move_time(f, move));

    double holds[ARENA_MAX_ROBOTS][HOLD_WIDTH];
    size_t held = 0;
    for (size_t i = 0; i < robots; i++)
        if (is_ever(f, move, i, 1))
            memcpy(holds[held++], (double[]){0, (double)i, 1}, sizeof *holds);
    SSKIN_TRY(sskin_arena_set_list(arena, "holds", *holds, held));

    SSKIN_OWNED(sskin_simulation) simulation = NULL;
    SSKIN_TRY(sskin_simulation_new(arena, 0, 0, &simulation));
    SSKIN_TRY(
        sskin_simulation_advance(simulation, move_time(f, move + f->moves) - move_time(f, move)));
    return sskin_simulation_state(simulation, NULL, poses, NULL, NULL, NULL);
}

static sskin_status forecast_one(void *context, size_t index) {
    const batch *work = context;
    const sskin_forecaster *f = work->forecaster;
    const size_t robots = f->cast.count, move = f->starts[index], first = index * robots;
    sskin_stance ring, real[ARENA_MAX_ROBOTS], start[ARENA_MAX_ROBOTS], later;
    if (f->cast.ring != NULL) {
        stance_at_move(f, f->cast.ring, move, ring);
        ring[2] = 0;
    }

    /* Arms that were not recorded are taken to be where the last move sent them. */
    for (size_t i = 0; i < robots; i++) {
        stance_at_move(f, f->cast.robots[i], move, real[i]);
        if (f->astray || isnan(real[i][POSE_SIZE] + real[i][POSE_SIZE + 1]))
            memcpy(&real[i][POSE_SIZE], sent_before(f, move, i), 2 * sizeof(double));

        stance_at_move(f, f->cast.robots[i], move + f->moves, later);
        work->columns[TIME][first + i] = move_time(f, move);
        enter_change(&work->columns[REAL], first + i, real[i], later);
    }

    SSKIN_OWNED(sskin_arena) arena = NULL;
    SSKIN_TRY(sskin_arena_copy(work->arena, &arena));
    const sskin_status status = sskin_arena_start_near(arena, f->cast.ring ? ring : NULL,
                                                       (const sskin_stance *)real, robots, start);
    if (status != SSKIN_OK)
        return status == SSKIN_INVALID ? SSKIN_OK : status;

    double ends[ARENA_MAX_ROBOTS][POSE_SIZE];
    SSKIN_TRY(simulate(f, move, arena, *ends));
    for (size_t i = 0; i < robots; i++) {
        enter_change(&work->columns[FORECAST], first + i, start[i], ends[i]);
        work->columns[PARTED][first + i] =
            hypot(start[i][0] - real[i][0], start[i][1] - real[i][1]);
    }
    return SSKIN_OK;
}

sskin_status sskin_forecaster_run(const sskin_forecaster *forecaster, const sskin_arena *arena,
                                  unsigned threads, sskin_columns **changes) {
    const sskin_forecaster *f = forecaster;
    static const char *const replaced[] = {"drive", "holds", "poses", "joints", "phases", NULL};
    SSKIN_OWNED(sskin_arena) bare = NULL;
    SSKIN_TRY(sskin_arena_copy(arena, &bare));
    for (const char *const *list = replaced; *list != NULL; list++)
        SSKIN_TRY(sskin_arena_set_list(bare, *list, NULL, 0));
    SSKIN_TRY(sskin_arena_set(bare, "robots", (double)f->cast.count));
    SSKIN_TRY(sskin_arena_check(bare));

    batch work = {f, bare};
    SSKIN_OWNED(sskin_columns) table = sskin_columns_start(NULL);
    const size_t rows = f->count * f->cast.count;
    for (size_t row = 0; row < rows; row++) {
        sskin_columns_put_text(table, "robot", f->cast.robots[row % f->cast.count]->name);
        sskin_columns_end_row(table);
    }
    for (size_t i = 0; i < WIDTH; i++)
        work.columns[i] = sskin_columns_fill(table, heads[i].name, heads[i].unit, rows);
    SSKIN_TRY(sskin_columns_status(table));

    SSKIN_TRY(sskin_parallel_for(f->count, threads, forecast_one, &work));
    return SSKIN_GIVE(table, changes);
}

/* The r.m.s. error over the r.m.s. real change, in `width` coordinates from `first`. Its error is
 * that of a ratio of sums (Cochran, Sampling Techniques, 6.4), over blocks. */
static void score(const sskin_forecaster *f, const sskin_columns *changes, size_t first,
                  size_t width, double result[2]) {
    const size_t robots = f->cast.count, blocks = sskin_fewer(f->count, BLOCKS);
    double missed[BLOCKS + 1] = {0}, moved[BLOCKS + 1] = {0}; /* the last is the total */

    for (size_t k = first; k < first + width; k++) {
        const double *real = sskin_columns_numbers(changes, heads[REAL + k].name);
        const double *forecast = sskin_columns_numbers(changes, heads[FORECAST + k].name);
        for (size_t row = 0; row < f->count * robots; row++) {
            const size_t block = row / robots * blocks / f->count;
            missed[block] += pow(real[row] - (isnan(forecast[row]) ? 0 : forecast[row]), 2);
            moved[block] += pow(real[row], 2);
        }
    }
    for (size_t block = 0; block < blocks; block++) {
        missed[BLOCKS] += missed[block];
        moved[BLOCKS] += moved[block];
    }

    const double ratio = moved[BLOCKS] > 0 ? missed[BLOCKS] / moved[BLOCKS] : NAN;
    sskin_moments residuals = {0};
    for (size_t block = 0; block < blocks; block++)
        sskin_moments_add(&residuals, (missed[block] - ratio * moved[block]) / moved[BLOCKS]);
    result[0] = sqrt(ratio);
    result[1] = (double)blocks * sskin_moments_error(&residuals) / (2 * result[0]);
}

static sskin_status summarise(const sskin_forecaster *f, const sskin_columns *changes,
                              sskin_columns **scores) {
    static const sskin_column_head names[] = {
        {"position", ""},  {"position_error", ""}, {"heading", ""}, {"heading_error", ""},
        {"forecasts", ""}, {"moves", ""},          {"parted", "m"}, {0}};

    const double *parted = sskin_columns_numbers(changes, "parted");
    sskin_moments squares = {0};
    for (size_t row = 0; row < sskin_columns_rows(changes); row++)
        if (!isnan(parted[row]))
            sskin_moments_add(&squares, parted[row] * parted[row]);

    const size_t failed = f->count - (size_t)squares.count / f->cast.count;
    if (2 * failed > f->count)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the robots do not fit in %zu of %zu real poses; the arena's ring and "
                          "robots must be the take's, in size and place",
                          failed, f->count);

    double position[2], heading[2];
    score(f, changes, 0, 2, position);
    score(f, changes, 2, 1, heading);
    sskin_columns *table = sskin_columns_start(names);
    SSKIN_ADD_ROW(table, position[0], position[1], heading[0], heading[1], (double)f->count,
                  (double)f->moves, sqrt(squares.mean));

    sskin_columns_copy_warnings(table, sskin_take_notes(f->take));
    if (failed > 0)
        sskin_columns_warn(table,
                           "the robots do not fit in %zu of %zu real poses; those forecasts count "
                           "as \"nothing moves\"",
                           failed, f->count);
    return sskin_columns_finish(table, SSKIN_OK, scores);
}

sskin_status sskin_arena_forecast(const sskin_arena *arena, const sskin_take *take, size_t moves,
                                  unsigned threads, sskin_columns **scores,
                                  sskin_columns **changes) {
    SSKIN_REQUIRE(scores);
    SSKIN_OWNED(sskin_forecaster) forecaster = NULL;
    SSKIN_OWNED(sskin_columns) table = NULL;
    SSKIN_TRY(sskin_forecaster_new(arena, take, moves, SIZE_MAX, &forecaster));
    SSKIN_TRY(sskin_forecaster_run(forecaster, arena, threads, &table));
    SSKIN_TRY(summarise(forecaster, table, scores));
    return changes != NULL ? SSKIN_GIVE(table, changes) : SSKIN_OK;
}

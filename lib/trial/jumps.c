/* Jumps: the steps of a body, from a row in which it is seen to the next, that cannot be true. */
#include "trial/trial.h"

/* A ring is slower than this (m/s), and a tracker's noise is well below this length (m). A step
 * beyond both, in which two bodies each end where the other was, is no chance. */
static const double TRADE_SPEED = 0.2, TRADE_LENGTH = 0.004;

/* Among more bodies than this only the ring is watched for trades, which bounds the work. */
enum { MOST_TRADERS = 64 };

/* No true step of a body is this many times its root mean square step: in the authors' trial the
 * ring's longest is 8.7. */
static const double ODD_STEP = 10;

static double square(double x, double y) {
    return x * x + y * y;
}

/* The length of step that any body may take in so many seconds, without suspicion. */
static double plain_step(double seconds) {
    return fmax(TRADE_LENGTH, TRADE_SPEED * seconds);
}

static bool trade_places(const sskin_body *a, const sskin_body *b, size_t from, size_t to) {
    const double *a0 = a->xy + 2 * from, *a1 = a->xy + 2 * to;
    const double *b0 = b->xy + 2 * from, *b1 = b->xy + 2 * to;

    /* With their names traded back, their steps would be less than half as long. */
    const double steps =
        square(a1[0] - a0[0], a1[1] - a0[1]) + square(b1[0] - b0[0], b1[1] - b0[1]);
    const double mended =
        square(a1[0] - b0[0], a1[1] - b0[1]) + square(b1[0] - a0[0], b1[1] - a0[1]);
    return 5 * mended < steps;
}

/* A light ring and a robot near its centre can pass each other by chance, but then each keeps its
 * own heading. False if one is unknown. */
static bool keep_headings(const sskin_body *a, const sskin_body *b, size_t from, size_t to) {
    const double *p = a->heading, *q = b->heading;
    return square(sskin_wrapped(p[to] - p[from]), sskin_wrapped(q[to] - q[from])) <
           square(sskin_wrapped(p[to] - q[from]), sskin_wrapped(q[to] - p[from]));
}

/* Two bodies can lie so close that they trade places at a speed that is allowed. The ring, which
 * is the last body, is tried first. */
static const sskin_body *find_partner(const sskin_trial *trial, const sskin_body *body, size_t from,
                                      size_t to) {
    const bool with_any = body == trial->ring || trial->body_count <= MOST_TRADERS;
    for (size_t i = trial->body_count; i-- > (with_any ? 0 : trial->robots);)
        if (trade_places(body, &trial->bodies[i], from, to))
            return &trial->bodies[i];
    return NULL;
}

static sskin_jump measure_step(const sskin_trial *trial, size_t index, size_t from, size_t to) {
    const sskin_body *body = &trial->bodies[index];
    const double dx = body->xy[2 * to] - body->xy[2 * from];
    const double dy = body->xy[2 * to + 1] - body->xy[2 * from + 1];
    sskin_jump step = {index, from, to, {dx, dy}};
    step.turn = sskin_wrapped(body->heading[to] - body->heading[from]);

    /* A frame that is stamped early was still taken about a step after the last. */
    double seconds = trial->time[to] - trial->time[from];
    if (seconds < trial->step)
        seconds = trial->step;

    const double reach = trial->value[TRIAL_MAX_SPEED] * seconds;
    step.turns = fabs(step.turn) > trial->value[TRIAL_MAX_TURN_RATE] * seconds;
    step.moves = square(dx, dy) > reach * reach;

    if (hypot(dx, dy) > plain_step(seconds))
        step.partner = find_partner(trial, body, from, to);
    if (step.partner != NULL && !step.moves && keep_headings(body, step.partner, from, to))
        step.partner = NULL;
    step.moves = step.moves || step.partner != NULL;
    return step;
}

/* The root mean square of a body's ordinary steps, or infinity if it does not move. */
static double usual_step(const sskin_trial *trial, const sskin_body *body) {
    const double reach = trial->value[TRIAL_MAX_SPEED] * trial->step;
    double sum = 0, count = 0;

    for (size_t row = 1; row < trial->rows; row++) {
        const double *point = body->xy + 2 * (row - 1);
        const double distance = square(point[2] - point[0], point[3] - point[1]);
        if (distance <= reach * reach && !sskin_is_parked(body, row - 1) &&
            !sskin_is_parked(body, row)) {
            sum += distance;
            count++;
        }
    }
    return sum > 0 ? sqrt(sum / count) : (double)INFINITY;
}

/* A parking place may be near, or lie across a gap or a slow frame, so that the speed of the step
 * shows nothing. Its length does, beside a random walk's. A body may truly start at the origin, so
 * its first step from there must be more than plain too. `usual` is 0 until it is needed. */
static bool leaps_to_park(const sskin_trial *trial, const sskin_body *body, size_t from, size_t to,
                          bool has_moved, double *usual) {
    if (!sskin_is_parked(body, from) && !sskin_is_parked(body, to))
        return false;
    if (*usual == 0)
        *usual = usual_step(trial, body);

    const double *a = body->xy + 2 * from, *b = body->xy + 2 * to;
    const double frames = (double)(sskin_trial_frame(trial, to) - sskin_trial_frame(trial, from));
    const double least = plain_step(has_moved ? 0 : trial->step);
    return hypot(b[0] - a[0], b[1] - a[1]) > fmax(least, ODD_STEP * *usual * sqrt(frames));
}

/* True if two shifts cancel, to within a quarter of the first. */
static bool undoes(const sskin_jump *first, const sskin_jump *second) {
    const double *a = first->shift, *b = second->shift;
    return 16 * square(a[0] + b[0], a[1] + b[1]) < square(a[0], a[1]);
}

static sskin_status append(sskin_trial *trial, sskin_jump jump) {
    SSKIN_TRY(sskin_grow(&trial->jumps, trial->jump_count, sizeof jump));

    /* A step across a gap proves to be a jump only later, and then takes its place in time. */
    sskin_jump *place = trial->jumps + trial->jump_count++;
    for (; place > trial->jumps && place[-1].body == jump.body && place[-1].to > jump.to; place--)
        *place = place[-1];
    *place = jump;
    return SSKIN_OK;
}

/* Nearly all steps are too small to be a jump in any time, and need no closer look. */
static bool is_small(const sskin_body *body, size_t from, size_t to, double length, double turn) {
    const double *a = body->xy + 2 * from, *b = body->xy + 2 * to;
    return square(b[0] - a[0], b[1] - a[1]) <= length * length &&
           !(fabs(body->heading[to] - body->heading[from]) > turn);
}

/* A gap hides how fast the step across it is. So a long step across one counts as a jump if it
 * undoes the jump before it, or the next undoes it. */
static sskin_status find_jumps_of(sskin_trial *trial, size_t index) {
    const sskin_body *body = &trial->bodies[index];
    const double reach = trial->value[TRIAL_MAX_SPEED] * trial->step;
    const double small_length = fmin(reach, plain_step(trial->step));
    const double small_turn = trial->value[TRIAL_MAX_TURN_RATE] * trial->step;
    sskin_jump open = {0}; /* the latest long step, unless it undid another */
    double usual = 0;
    bool has_moved = false; /* from a parking place, or it never was at one */

    for (size_t to = 0, latest = SIZE_MAX; to < trial->rows; to++) {
        if (!sskin_is_seen(body, to))
            continue;
        const size_t from = latest;
        latest = to;
        if (from == SIZE_MAX)
            continue;

        has_moved = has_moved || !sskin_is_parked(body, from);
        const bool parks = leaps_to_park(trial, body, from, to, has_moved, &usual);
        if (!parks && is_small(body, from, to, small_length, small_turn))
            continue;

        sskin_jump step = measure_step(trial, index, from, to);
        step.moves = step.moves || parks;
        if (step.moves || square(step.shift[0], step.shift[1]) > reach * reach) {
            const bool closes = (open.moves || step.moves) && undoes(&open, &step);
            step.moves = step.moves || closes;
            if (closes && !open.moves && !open.turns) {
                open.moves = true;
                SSKIN_TRY(append(trial, open));
            }
            open = closes ? (sskin_jump){0} : step;
        }

        if (step.moves || step.turns)
            SSKIN_TRY(append(trial, step));
    }
    return SSKIN_OK;
}

sskin_status sskin_trial_find_jumps(sskin_trial *trial) {
    const size_t bodies = trial->body_count;
    SSKIN_ALLOCATE(trial->jumps, 0); /* so that an empty list has an address too */
    SSKIN_ALLOCATE(trial->jumps_before, bodies + 1);

    for (size_t i = 0; i < bodies; i++) {
        SSKIN_TRY(sskin_progress((double)i / (double)bodies));
        SSKIN_TRY(find_jumps_of(trial, i));
        trial->jumps_before[i + 1] = trial->jump_count;
    }
    return SSKIN_OK;
}

bool sskin_trial_is_split(const sskin_trial *trial, size_t body) {
    const sskin_jump *end = sskin_trial_jumps_from(trial, body + 1);
    for (const sskin_jump *jump = sskin_trial_jumps_from(trial, body); jump < end; jump++)
        if (jump->splits)
            return true;
    return false;
}

/* Tracking glitches. Jumps cut a body's track into pieces. The longest piece that moves is taken to
 * be true, and from it we walk to each end of the take. A jump that a later one undoes leads to
 * false samples, which are lost. A jump that never comes back splits the track. */
#include "trial/trial.h"

/* A piece shorter than this (s) adds nothing to the exponent, whose lags start at 1.2 s, and is
 * more likely a tracker's mistake than the body. */
static const double BRIEF = 1.0;

/* How many jumps ahead we look for the one that comes back. It bounds the work. */
enum { LOOK_AHEAD = 32 };

/* A body's position or its heading, with the jumps in it. Piece k ends at jump k. */
typedef struct {
    sskin_trial *trial;
    sskin_body *body;
    bool is_heading;
    sskin_jump **jumps;
    long count;
} track;

static size_t first_row(const track *own, long piece) {
    return piece > 0 ? own->jumps[piece - 1]->to : 0;
}

static size_t last_row(const track *own, long piece) {
    return piece < own->count ? own->jumps[piece]->from : own->trial->rows - 1;
}

static size_t seen_count(const track *own, long piece) {
    size_t seen = 0;
    for (size_t row = first_row(own, piece); row <= last_row(own, piece); row++)
        seen += sskin_is_seen(own->body, row);
    return seen;
}

/* In a very short take nothing is brief. */
static bool is_brief(const track *own, size_t samples) {
    return (double)samples * own->trial->step < BRIEF && 10 * samples <= own->trial->rows;
}

/* Trackers hold a lost body at a fixed place, such as the origin. */
static bool is_frozen(const track *own, long piece) {
    const double *first = NULL;

    for (size_t row = first_row(own, piece); row <= last_row(own, piece); row++) {
        const double *point = own->body->xy + 2 * row;
        if (!sskin_is_seen(own->body, row))
            continue;
        if (first == NULL)
            first = point;
        if (point[0] != first[0] || point[1] != first[1])
            return false;
    }
    return true;
}

/* A piece that shows the body moving for some time. */
static bool is_lively(const track *own, long piece) {
    return !is_brief(own, seen_count(own, piece)) && (own->is_heading || !is_frozen(own, piece));
}

static long truest_piece(const track *own) {
    long best = 0;
    size_t best_score = 0;

    for (long piece = 0; piece <= own->count; piece++) {
        size_t score = seen_count(own, piece);
        if (is_lively(own, piece))
            score += own->trial->rows;
        if (score > best_score) {
            best = piece;
            best_score = score;
        }
    }
    return best;
}

static void lose_piece(track *own, long piece) {
    sskin_body *body = own->body;

    for (size_t row = first_row(own, piece); row <= last_row(own, piece); row++) {
        body->heading[row] = NAN;
        if (own->is_heading || !sskin_is_seen(body, row))
            continue;
        body->xy[2 * row] = body->xy[2 * row + 1] = NAN;
        own->trial->glitch_samples++;
    }
}

/* The jump by which a walk in `direction` (1 or -1) leaves a piece. */
static sskin_jump *exit_of(const track *own, long piece, long direction) {
    return own->jumps[direction > 0 ? piece : piece - 1];
}

/* By how much the jumps between two pieces fail to cancel, or to end where they began (m or rad).
 */
static double miss_between(const track *own, long one, long other) {
    const long early = one < other ? one : other, late = one + other - early;
    double x = 0, y = 0, turn = 0;
    for (long k = early; k < late; k++) {
        x += own->jumps[k]->shift[0];
        y += own->jumps[k]->shift[1];
        turn += own->jumps[k]->turn;
    }

    if (own->is_heading)
        return fabs(sskin_wrapped(turn));

    const double *a = own->body->xy + 2 * last_row(own, early);
    const double *b = own->body->xy + 2 * first_row(own, late);
    return fmin(hypot(x, y), hypot(b[0] - a[0], b[1] - a[1]));
}

/* True if the jumps from one piece to a later one undo each other: the body trades back, or they
 * miss by less than half the size of `leaving`. */
static bool comes_back(const track *own, long early, long late, const sskin_jump *leaving) {
    const double miss = miss_between(own, early, late);
    if (own->is_heading)
        return is_brief(own, first_row(own, late) - last_row(own, early) - 1) &&
               miss < fabs(leaving->turn) / 2;

    if (leaving->partner != NULL && own->jumps[early]->partner == own->jumps[late - 1]->partner)
        return true;
    return miss < hypot(leaving->shift[0], leaving->shift[1]) / 2;
}

/* A body may come back by way of a second false place, which is nearer than the first. */
static bool is_stopover(const track *own, long piece, long next, long direction) {
    const long beyond = next + direction;
    if (own->is_heading || beyond < 0 || beyond > own->count)
        return false;
    return miss_between(own, piece, beyond) < miss_between(own, piece, next) / 2;
}

/* The nearest piece in `direction` that continues a true one, or -1. */
static long continuation(const track *own, long piece, long direction) {
    const sskin_jump *leaving = exit_of(own, piece, direction);

    for (long ahead = 2; ahead <= LOOK_AHEAD; ahead++) {
        const long next = piece + direction * ahead;
        if (next < 0 || next > own->count)
            break;

        const long early = direction > 0 ? piece : next;
        if (comes_back(own, early, early + ahead, leaving) &&
            (!is_stopover(own, piece, next, direction) || is_lively(own, next)))
            return next;
    }
    return -1;
}

/* Past a jump that never comes back: the first piece that can be the body, or one past the end. */
static long restart(const track *own, long piece, long direction, bool body_moves) {
    long next = piece + direction;

    for (; next >= 0 && next <= own->count; next += direction) {
        const bool plausible =
            body_moves ? is_lively(own, next) : !is_brief(own, seen_count(own, next));
        if (plausible)
            break;
    }
    return next;
}

static void walk(track *own, long start, long direction) {
    const bool body_moves = is_lively(own, start);
    const long end = direction > 0 ? own->count : 0;

    for (long piece = start; direction * (end - piece) > 0;) {
        long next = continuation(own, piece, direction);
        if (next < 0) {
            next = restart(own, piece, direction, body_moves);
            if (next >= 0 && next <= own->count && !own->is_heading)
                exit_of(own, next, -direction)->splits = true;
        } else if (!own->is_heading) {
            const long early = direction > 0 ? piece : next, late = piece + next - early;
            own->jumps[early]->back = first_row(own, late);
        }

        for (piece += direction; piece != next; piece += direction)
            lose_piece(own, piece);
    }
}

/* `room` has a place for each jump of the body. */
static void clean_track(sskin_trial *trial, size_t index, bool is_heading, sskin_jump **room) {
    track own = {trial, &trial->bodies[index], is_heading, room, 0};
    const sskin_jump *end = sskin_trial_jumps_from(trial, index + 1);

    for (sskin_jump *jump = sskin_trial_jumps_from(trial, index); jump < end; jump++) {
        const bool seen = sskin_is_seen(own.body, jump->from) && sskin_is_seen(own.body, jump->to);
        if (is_heading ? jump->turns && seen : jump->moves)
            room[own.count++] = jump;
    }
    if (own.count == 0)
        return;

    const long start = truest_piece(&own);
    walk(&own, start, 1);
    walk(&own, start, -1);
}

sskin_status sskin_trial_drop_glitches(sskin_trial *trial) {
    SSKIN_TEMPORARY(sskin_jump *, room, trial->jump_count);

    for (size_t i = 0; i < trial->body_count; i++) {
        clean_track(trial, i, false, room);
        clean_track(trial, i, true, room);
        SSKIN_TRY(sskin_progress((double)i / (double)trial->body_count));
    }
    return SSKIN_OK;
}

void sskin_trial_open_splits(sskin_trial *trial) {
    for (size_t i = 0; i < trial->jump_count; i++) {
        const sskin_jump *jump = &trial->jumps[i];
        sskin_body *body = &trial->bodies[jump->body];
        if (!jump->splits || !sskin_is_seen(body, jump->from) || !sskin_is_seen(body, jump->to))
            continue;

        body->xy[2 * jump->to] = body->xy[2 * jump->to + 1] = body->heading[jump->to] = NAN;
        trial->glitch_samples++;
    }
}

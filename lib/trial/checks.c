/* Signs of a slip in a recording. Each refusal names the sign, its likely cause and the way out. */
#include "table/labels.h"
#include "trial/trial.h"

/* Faults of tracking are rare: a few, or up to a tenth of the samples. */
static bool is_common(size_t faults, size_t samples) {
    return faults > 2 + samples / 10;
}

static sskin_status check_seconds(const sskin_trial *trial) {
    /* Whole numbers may come out a rounding error short of the limit. */
    if (trial->step < trial->value[TRIAL_MAX_STEP] * (1 - 1e-9))
        return SSKIN_OK;

    return SSKIN_REFUSE(
        "the usual step of time is %.6g, so its unit seems not to be the second. Name "
        "the column 'time (ms)' or the like, or name it 'frame' and set frame_rate. If "
        "frames truly are %.6g s apart, set max_step above that",
        trial->step, trial->step);
}

static sskin_status check_metres(const sskin_trial *trial) {
    if (trial->jump_count == 0)
        return SSKIN_OK;

    /* A strict limit for jumps is no evidence about the unit. */
    const double limit = fmax(trial->value[TRIAL_MAX_SPEED], SSKIN_JUMP_SPEED);
    size_t fast = 0, seen = 0;
    for (const sskin_jump *jump = trial->jumps; jump < trial->jumps + trial->jump_count; jump++) {
        const double seconds = trial->time[jump->to] - trial->time[jump->from];
        fast += jump->moves && hypot(jump->shift[0], jump->shift[1]) > limit * seconds;
    }
    for (size_t i = 0; i < trial->body_count; i++)
        seen += sskin_trial_seen_count(trial, &trial->bodies[i]);

    if (!is_common(fast, seen))
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "%.0f%% of the steps are faster than %g m/s, so the unit of length seems not to "
        "be the metre. Read the file with scale=METRES (0.001 for mm), or raise "
        "max_speed if the bodies truly are so fast",
        100 * (double)fast / (double)seen, limit);
}

/* True jumps stand far above all other steps: no step of the authors' trial is between half of the
 * limit and the limit. A body whose own steps crowd the limit also passes it now and then, and
 * good stretches between such steps would be lost as glitches. */
static sskin_status check_speed_limit(const sskin_trial *trial, size_t index) {
    const sskin_body *body = &trial->bodies[index];
    const double limit = fmax(trial->value[TRIAL_MAX_SPEED], SSKIN_JUMP_SPEED);
    const sskin_jump *end = sskin_trial_jumps_from(trial, index + 1);
    size_t just_over = 0, just_under = 0, steps = 0;

    for (const sskin_jump *jump = sskin_trial_jumps_from(trial, index); jump < end; jump++) {
        const double seconds = trial->time[jump->to] - trial->time[jump->from];
        const double speed = hypot(jump->shift[0], jump->shift[1]) / seconds;
        just_over += jump->moves && speed > limit && speed < 2 * limit;
    }
    if (just_over < 2 || trial->value[TRIAL_KEEP_JUMPS] != 0)
        return SSKIN_OK;

    for (size_t row = 1; row < trial->rows; row++) {
        const double *point = body->xy + 2 * (row - 1);
        const double seconds = trial->time[row] - trial->time[row - 1];
        const double speed = hypot(point[2] - point[0], point[3] - point[1]) / seconds;
        steps += !isnan(speed);
        just_under += speed > limit / 2 && speed <= limit && !sskin_is_parked(body, row - 1) &&
                      !sskin_is_parked(body, row);
    }

    if (just_under <= 2 + steps / 100)
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "'%.80s' often moves at about %g m/s, so its true steps cannot be told from "
        "jumps. If its unit of length is the metre, raise max_speed well above its speed",
        body->name, limit);
}

/* In radians, neither wrapping nor a turn changes a heading by much more than 2 pi. Degrees that
 * never wrap show as turns that are often too fast, among headings that go beyond 2 pi. */
static sskin_status check_radians(const sskin_trial *trial, const sskin_body *body) {
    const double *heading = body->heading, *time = trial->time;
    const double rate = fmax(trial->value[TRIAL_MAX_TURN_RATE], SSKIN_JUMP_TURN_RATE);
    size_t fast = 0, steps = 0;

    for (size_t row = 1; row < trial->rows; row++) {
        const double change = fabs(heading[row] - heading[row - 1]);
        const double reach = rate * (time[row] - time[row - 1]);
        steps += !isnan(change);
        fast += change > reach && fabs(heading[row]) > 2 * M_PI;

        if (change > 2 * M_PI + 1 + reach)
            return SSKIN_REFUSE(
                "the heading of '%.80s' goes from %g to %g at %g s, so its unit is not "
                "the radian. For degrees, write (deg) after the name of each column of "
                "angles",
                body->name, heading[row - 1], heading[row], time[row]);
    }

    if (!is_common(fast, steps))
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "%.0f%% of the turns of '%.80s' are faster than %g rad/s, so their unit seems "
        "not to be the radian. For degrees, write (deg) after the name of each column "
        "of angles; or raise max_turn_rate",
        100 * (double)fast / (double)steps, body->name, rate);
}

/* An ellipse fit cannot tell a robot's two ends apart. All headings then stay within half a turn,
 * and a robot that passes its end seems to leap across most of it. */
static sskin_status check_whole_turns(const sskin_trial *trial) {
    const double rounding = 0.01; /* rad */
    double low = INFINITY, high = -INFINITY, leap = 0;

    for (const sskin_body *robot = trial->bodies; robot < trial->bodies + trial->robots; robot++)
        for (size_t row = 1; row < trial->rows && !(high - low > M_PI + rounding); row++) {
            low = fmin(low, robot->heading[row]);
            high = fmax(high, robot->heading[row]);
            leap = fmax(leap, fabs(robot->heading[row] - robot->heading[row - 1]));
        }

    if (high - low > M_PI + rounding || leap < 0.75 * M_PI)
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "the robots' headings stay between %.2f and %.2f rad, and leap from one end to "
        "the other, so they seem to be known only modulo pi. Make them continuous, as "
        "numpy.unwrap(heading, period=numpy.pi) does, or leave them out",
        low, high);
}

/* The next letter or digit of a name in lower case, or 0 at its end. */
static unsigned char next_letter(const char **name) {
    *name += strspn(*name, " \t_-.");
    const unsigned char letter = (unsigned char)**name;
    *name += letter != 0;
    return letter >= 'A' && letter <= 'Z' ? (unsigned char)(letter - 'A' + 'a') : letter;
}

static bool look_alike(const char *a, const char *b) {
    for (unsigned char letter = 1; letter != 0;) {
        letter = next_letter(&a);
        if (letter != next_letter(&b))
            return false;
    }
    return true;
}

static bool are_seen_together(const sskin_trial *trial, const sskin_body *a, const sskin_body *b) {
    for (size_t row = 0; row < trial->rows; row++)
        if (sskin_is_seen(a, row) && sskin_is_seen(b, row))
            return true;
    return false;
}

/* A mistyped name makes a rare body, which shows just where the true one is missing.
 * In a ring no robot comes or goes, so less evidence is needed. */
static sskin_status check_names(const sskin_trial *trial) {
    const sskin_body *bodies = trial->bodies, *end = bodies + trial->body_count;
    const sskin_body *rare = NULL, *twin = NULL;
    size_t rare_count = trial->rows;

    for (const sskin_body *body = bodies; body < end; body++) {
        const size_t seen = sskin_trial_seen_count(trial, body);
        if (seen > 0 && seen < rare_count) {
            rare = body;
            rare_count = seen;
        }
    }
    if (rare == NULL)
        return SSKIN_OK;

    for (const sskin_body *body = bodies; body < end; body++) {
        if (are_seen_together(trial, body, rare))
            continue;

        const size_t seen = sskin_trial_seen_count(trial, body);
        const bool fills_gap = (seen >= 10 * rare_count && 2 * seen > trial->rows) ||
                               (trial->ring != NULL && 10 * (seen + rare_count) > 9 * trial->rows);
        if (look_alike(body->name, rare->name) || (fills_gap && twin == NULL))
            twin = body;
    }
    if (twin != NULL)
        return SSKIN_REFUSE(
            "'%.80s' is seen in %zu of %zu frames, and only where '%.80s' is not, so "
            "they seem to be one body. Give them one name, or ignore the first",
            rare->name, rare_count, trial->rows, twin->name);

    /* The measures that need every robot would rest on these few frames. */
    if (trial->ring != NULL && rare != trial->ring && 100 * rare_count < trial->rows)
        return SSKIN_REFUSE(
            "'%.80s' is seen in only %zu of %zu frames, so it seems to be no robot of "
            "this ring. Ignore it, or mend its name",
            rare->name, rare_count, trial->rows);
    return SSKIN_OK;
}

/* Columns such as ring_vel_x and ring_vel_y read as a body, which would count as a robot. */
static sskin_status check_is_body(const sskin_body *robot) {
    sskin_span name = sskin_span_of(robot->name);
    if (!sskin_span_is(sskin_span_cut(&name),
                       "vel|velocity|speed|acc|accel|acceleration|err|error|std|size"))
        return SSKIN_OK;

    return SSKIN_REFUSE("'%.80s' would count as a robot, but its columns seem to hold no "
                        "position. Ignore it, or rename it if it is a robot",
                        robot->name);
}

/* True if a robot is inactive whenever that is known, and at times within the others' distance of
 * the ring's centre. */
static bool is_held_in_ring(const sskin_trial *trial, const sskin_body *robot) {
    double own = INFINITY, others = 0;
    for (size_t row = 0; robot->inactive != NULL && row < trial->rows; row++) {
        if (robot->inactive[row] == 0)
            return false;

        const double *centre = trial->ring->xy + 2 * row;
        for (const sskin_body *body = trial->bodies; body < trial->ring; body++) {
            const double distance =
                hypot(body->xy[2 * row] - centre[0], body->xy[2 * row + 1] - centre[1]);
            if (body == robot)
                own = fmin(own, distance);
            else
                others = fmax(others, distance);
        }
    }
    return own <= others;
}

/* Among others in a ring, no robot stays exactly at the origin for long, unless it is held. */
static sskin_status check_ever_tracked(const sskin_trial *trial, const sskin_body *robot) {
    const double long_enough = 10; /* s: several gait periods */
    if (trial->ring == NULL || trial->robots < 3)
        return SSKIN_OK;

    size_t seen = 0;
    for (size_t row = 0; row < trial->rows; row++) {
        if (sskin_is_seen(robot, row) && !sskin_is_parked(robot, row))
            return SSKIN_OK;
        seen += sskin_is_seen(robot, row);
    }

    if ((double)seen * trial->step < long_enough || is_held_in_ring(trial, robot))
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "'%.80s' never leaves (0, 0) or a like place, where trackers put a body that "
        "they cannot see. Ignore it, or set checks=0 if it truly is there",
        robot->name);
}

/* The temperature would quietly leave out the turns of all robots. */
static sskin_status check_headings(const sskin_trial *trial) {
    const char *without = NULL;
    size_t with = 0, seen = 0;

    for (size_t i = 0; i < trial->robots; i++) {
        const sskin_body *robot = &trial->bodies[i];
        if (sskin_trial_has_heading(trial, robot))
            with++;
        else if (sskin_trial_seen_count(trial, robot) == 0)
            continue;
        else if (without == NULL)
            without = robot->name;
        seen++;
    }

    /* Some labs track the heading of the inactive robot alone. */
    if (without == NULL || (with < 2 && 2 * with < seen) || trial->value[TRIAL_TURN_LENGTH] == 0)
        return SSKIN_OK;
    return SSKIN_REFUSE(
        "%zu of %zu robots have headings, but '%.80s' has none. Mend the name of its "
        "column '%.80s_heading', or set turn_length=0 to leave out all turns",
        with, seen, without, without);
}

static sskin_status check_flag_columns(const sskin_trial *trial) {
    const char *without = NULL;
    size_t flagged = 0, zeros = 0, blanks = 0;

    for (size_t i = 0; i < trial->robots; i++) {
        const sskin_body *robot = &trial->bodies[i];
        if (robot->inactive == NULL) {
            without = without != NULL ? without : robot->name;
            continue;
        }

        flagged++;
        for (size_t row = 0; row < trial->rows; row++) {
            zeros += robot->inactive[row] == 0;
            blanks += isnan(robot->inactive[row]) && sskin_is_seen(robot, row);
        }
    }

    if (without != NULL && 2 * flagged > trial->robots)
        return SSKIN_REFUSE("%zu of %zu robots have inactive flags, but there is no column "
                            "'%.80s_inactive'. Mend its name, or add it with 0 throughout",
                            flagged, trial->robots, without);
    if (blanks > 0 && zeros == 0)
        return SSKIN_REFUSE(
            "the inactive flags are 1 or blank, and never 0. A blank means unknown, so "
            "write 0 where a robot is active and 1 where it is not");
    if (without != NULL && flagged > 0)
        return sskin_columns_warn(trial->notes,
                                  "%zu of %zu robots, such as '%.80s', have no inactive flag and "
                                  "count as active",
                                  trial->robots - flagged, trial->robots, without);
    return SSKIN_OK;
}

sskin_status sskin_trial_check_recorded(const sskin_trial *trial) {
    SSKIN_TRY(check_seconds(trial));
    SSKIN_TRY(check_metres(trial));
    for (size_t i = 0; i < trial->body_count; i++) {
        SSKIN_TRY(check_speed_limit(trial, i));
        SSKIN_TRY(check_radians(trial, &trial->bodies[i]));
    }

    for (size_t i = 0; i < trial->robots; i++) {
        SSKIN_TRY(check_is_body(&trial->bodies[i]));
        SSKIN_TRY(check_ever_tracked(trial, &trial->bodies[i]));
    }

    SSKIN_TRY(check_whole_turns(trial));
    SSKIN_TRY(check_names(trial));
    SSKIN_TRY(check_headings(trial));
    return trial->flags_named ? SSKIN_OK : check_flag_columns(trial);
}

/* Eq. 4 by integration: Mt x1'' = F2 - Fb + m2 s'', from x1'(0) = m2 s'(0) / Mt, until x1' or s'
 * reaches 0. */
#include "core/memory.h"
#include "core/work.h"
#include "model/block.h"
#include "model/handle.h"
#include "model/series.h"

#include <sskin/piston.h>

#include <float.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>

enum { POSITION, SPEED, ACCELERATION };

/* The sine needs under 20 steps, so a stroke that needs this many is noise. */
enum { MAX_STEPS = 100000, MAX_SAMPLES = 10000000 };

/* Newton's method finds a smooth stop in a few rounds. After that, bisection finds any. */
enum { NEWTON_ROUNDS = 20, MAX_ROUNDS = 200 };

/* A user's stroke gets at least this many steps, so that none passes over a brief stop. */
enum { USER_STROKE_STEPS = 256 };

/* Of each step, relative. It keeps R within 1e-9. */
static const double TOLERANCE = 1e-12;

/* Speeds below this share of a stroke's top speed count as 0, since a spline's never quite are. */
static const double SPEED_SLACK = 1e-3;

typedef struct {
    double time;
    double arm[2];
    double stroke[3];
} state;

typedef struct {
    const model_settings *model;
    sskin_stroke_fn stroke; /* NULL for the sine */
    void *user;
    double duration;
    double cos_phase, sin_phase;
    double start_time;   /* until which friction holds the boundary */
    double start_speed;  /* of the stroke at that breakaway; 0 if there is no wait */
    double body_share;   /* m2 / Mt */
    double net_friction; /* (F2 - Fb) / Mt */
    sskin_status failure;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *gsl; /* its stepper, control and evolver */
} integrator;

static sskin_status stroke_at(const integrator *ode, double time, double stroke[3]) {
    if (ode->stroke == NULL) {
        const double amplitude = ode->model->value[MODEL_STROKE_AMPLITUDE];
        const double rate = ode->model->value[MODEL_STROKE_RATE];

        /* The sum of the angles would lose omega t beside a phase near pi/2. */
        const double sine = sin(rate * time), cosine = cos(rate * time);
        stroke[POSITION] = amplitude * (ode->sin_phase * cosine + ode->cos_phase * sine);
        stroke[SPEED] = amplitude * rate * (ode->cos_phase * cosine - ode->sin_phase * sine);
        stroke[ACCELERATION] = -rate * rate * stroke[POSITION];
        return SSKIN_OK;
    }

    stroke[POSITION] = stroke[SPEED] = stroke[ACCELERATION] = NAN;
    if (ode->stroke(ode->user, fmin(time, ode->duration), stroke) != 0)
        return SSKIN_FAIL(SSKIN_INTERRUPTED, "the stroke function asked to stop at %g s", time);

    for (int i = 0; i < 3; i++)
        if (!(fabs(stroke[i]) <= 1e100))
            return SSKIN_FAIL(SSKIN_INVALID,
                              "the stroke at %g s is (%g, %g, %g); each must be within 1e100", time,
                              stroke[POSITION], stroke[SPEED], stroke[ACCELERATION]);
    return SSKIN_OK;
}

static double arm_acceleration(const integrator *ode, const double stroke[3]) {
    return ode->net_friction + ode->body_share * stroke[ACCELERATION];
}

static int derivative(double time, const double arm[], double change[], void *context) {
    integrator *ode = context;
    double stroke[3];
    ode->failure = stroke_at(ode, time, stroke);
    if (ode->failure != SSKIN_OK)
        return GSL_EBADFUNC;

    change[POSITION] = arm[SPEED];
    change[SPEED] = arm_acceleration(ode, stroke);
    return GSL_SUCCESS;
}

/* Completes `now` after a call to GSL. */
static sskin_status finish_step(const integrator *ode, int gsl_status, state *now) {
    if (gsl_status == GSL_SUCCESS)
        return stroke_at(ode, now->time, now->stroke);
    if (ode->failure != SSKIN_OK)
        return ode->failure;
    return SSKIN_FAIL(SSKIN_NUMERIC, "the stroke is too rough to integrate at %g s", now->time);
}

static sskin_status advance(integrator *ode, double until, double *step_size, state *now) {
    const int status = gsl_odeiv2_evolve_apply(ode->gsl->e, ode->gsl->c, ode->gsl->s, &ode->system,
                                               &now->time, until, step_size, now->arm);
    return finish_step(ode, status, now);
}

static bool has_stopped(const state *now) {
    return now->arm[SPEED] <= 0 || now->stroke[SPEED] <= 0;
}

/* Newton's step to the zero of the speed that ends the nudge: the arm's if friction holds the
 * boundary back, since Mt x1' = (F2 - Fb) t + m2 s', and otherwise the stroke's. */
static double time_to_stop(const integrator *ode, const state *now) {
    if (ode->net_friction < 0)
        return -now->arm[SPEED] / arm_acceleration(ode, now->stroke);
    return -now->stroke[SPEED] / now->stroke[ACCELERATION];
}

/* Moves `now` back to the stop, by repeating the last step with other lengths. */
static sskin_status locate_stop(integrator *ode, const state *before, state *now) {
    double moving = before->time, stopped = now->time;
    for (int iteration = 0; iteration < MAX_ROUNDS; iteration++) {
        const double newton = time_to_stop(ode, now), resolution = 4 * DBL_EPSILON * stopped;
        if (fabs(newton) <= resolution || stopped - moving <= resolution)
            break;

        double time = now->time + newton, error[2];
        if (!(time > moving && time < stopped) || iteration > NEWTON_ROUNDS)
            time = 0.5 * (moving + stopped);

        *now = *before;
        now->time = time;
        const int status = gsl_odeiv2_step_apply(ode->gsl->s, before->time, time - before->time,
                                                 now->arm, error, NULL, NULL, &ode->system);
        SSKIN_TRY(finish_step(ode, status, now));

        if (has_stopped(now))
            stopped = time;
        else
            moving = time;
    }

    if (now->arm[POSITION] <= 0) /* friction holds the boundary throughout */
        *now = *before;
    return SSKIN_OK;
}

/* Narrows the time between `held` and `moving` to the moment when the push overcomes friction. */
static sskin_status locate_breakaway(integrator *ode, double held, double moving) {
    double stroke[3];
    while (moving - held > DBL_EPSILON * ode->duration) {
        const double middle = 0.5 * (held + moving);
        SSKIN_TRY(stroke_at(ode, middle, stroke));

        if (arm_acceleration(ode, stroke) > 0)
            moving = middle;
        else
            held = middle;
    }

    ode->start_time = moving;
    SSKIN_TRY(stroke_at(ode, moving, stroke));
    ode->start_speed = stroke[SPEED];
    return SSKIN_OK;
}

/* A user's stroke may start from rest, so gently that friction holds the boundary for a while. */
static sskin_status find_start(integrator *ode) {
    const double spacing = ode->duration / USER_STROKE_STEPS;
    double first[3], stroke[3], top_speed = 0;
    int first_free = 0;

    SSKIN_TRY(stroke_at(ode, 0, first));
    for (int i = 1; i <= USER_STROKE_STEPS; i++) {
        SSKIN_TRY(stroke_at(ode, i * spacing, stroke));
        if (stroke[SPEED] <= 0 && top_speed > fabs(first[SPEED]))
            break;

        top_speed = fmax(top_speed, stroke[SPEED]);
        if (first_free == 0 && stroke[SPEED] > 0 && arm_acceleration(ode, stroke) > 0)
            first_free = i;
    }

    if (first[SPEED] < -SPEED_SLACK * top_speed)
        return SSKIN_FAIL(SSKIN_INVALID, "the stroke starts at %g m/s; it must not start inward",
                          first[SPEED]);

    const bool held = first[SPEED] <= SPEED_SLACK * top_speed && arm_acceleration(ode, first) <= 0;
    if (first_free > 0 && (held || first[SPEED] < 0))
        return locate_breakaway(ode, (first_free - 1) * spacing, first_free * spacing);
    return SSKIN_OK;
}

static sskin_status start_nudge(integrator *ode, state *now, double *step_size) {
    *now = (state){.time = ode->start_time};
    SSKIN_TRY(stroke_at(ode, now->time, now->stroke));
    now->arm[SPEED] = ode->body_share * (now->stroke[SPEED] - ode->start_speed);

    /* A heavy boundary stops long before the stroke ends; the first step must not go far past. */
    const double braking_time = -now->arm[SPEED] / arm_acceleration(ode, now->stroke);
    *step_size = ode->duration / 4;
    if (braking_time > 0)
        *step_size = fmin(braking_time, ode->duration / 2);

    gsl_odeiv2_evolve_reset(ode->gsl->e);
    return SSKIN_OK;
}

/* The integral of a user's acceleration must be the speed that the user gives. */
static sskin_status check_momentum(const integrator *ode, const state *now, double top_speed) {
    const double friction_part = ode->net_friction * (now->time - ode->start_time);
    const double implied = ode->start_speed + (now->arm[SPEED] - friction_part) / ode->body_share;
    const double rounding = 1e3 * TOLERANCE * fabs(friction_part) / ode->body_share;

    if (fabs(implied - now->stroke[SPEED]) > SPEED_SLACK * top_speed + rounding)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "the stroke's speed is %g m/s at %g s, but its acceleration adds up to "
                          "%g m/s; it must be the derivative of the speed",
                          now->stroke[SPEED], now->time, implied);
    return sskin_progress(now->time / ode->duration);
}

static sskin_status run_nudge(integrator *ode, state *now) {
    double step_size = 0;
    SSKIN_TRY(start_nudge(ode, now, &step_size));

    double top_speed = now->stroke[SPEED];
    for (int steps = 0; now->time < ode->duration; steps++) {
        if (steps == MAX_STEPS)
            return SSKIN_FAIL(SSKIN_LIMIT, "the stroke needs more than the limit of %d steps",
                              MAX_STEPS);
        if (ode->stroke != NULL)
            step_size = fmin(step_size, ode->duration / USER_STROKE_STEPS);

        const state before = *now;
        SSKIN_TRY(advance(ode, ode->duration, &step_size, now));
        if (has_stopped(now))
            return locate_stop(ode, &before, now);

        top_speed = fmax(top_speed, now->stroke[SPEED]);
        if (ode->stroke != NULL)
            SSKIN_TRY(check_momentum(ode, now, top_speed));
    }
    return SSKIN_OK;
}

/* `excess` is mb - m, which callers may know better than the difference would give it. */
static void set_boundary(integrator *ode, double excess) {
    const double *value = ode->model->value;
    const double robot = value[MODEL_ROBOT_MASS], arm = value[MODEL_ARM_MASS];
    const double total = 2 * robot - arm + excess;

    ode->body_share = (robot - 2 * arm) / total;
    ode->net_friction = -excess * value[MODEL_GRAVITY] * value[MODEL_FRICTION] / total;
}

static sskin_status open_integrator(integrator *ode, const model_settings *model) {
    const double phase = model->value[MODEL_STROKE_PHASE];
    *ode = (integrator){.model = model,
                        .duration = sskin_phase_left(phase) / model->value[MODEL_STROKE_RATE],
                        .cos_phase = cos(phase),
                        .sin_phase = sin(phase),
                        .system = {derivative, NULL, 2, ode}};

    ode->gsl = gsl_odeiv2_driver_alloc_standard_new(&ode->system, gsl_odeiv2_step_rk8pd,
                                                    ode->duration, DBL_MIN, TOLERANCE, 1, 1);
    return ode->gsl != NULL ? SSKIN_OK : SSKIN_OUT_OF_MEMORY();
}

static void close_integrator(integrator *ode) {
    if (ode->gsl != NULL)
        gsl_odeiv2_driver_free(ode->gsl);
}

sskin_status sskin_steps_ode(const model_settings *model, double mass_ratio, double steps[2]) {
    SSKIN_RELEASED_BY(close_integrator) integrator ode;
    SSKIN_TRY(open_integrator(&ode, model));

    const double ring = model->value[MODEL_ROBOT_MASS] / mass_ratio;
    for (int loaded = 0; loaded < 2; loaded++) {
        state end;
        set_boundary(&ode, loaded ? ring : ring * (1 - mass_ratio));
        SSKIN_TRY(run_nudge(&ode, &end));
        steps[loaded] = end.arm[POSITION];
    }
    return SSKIN_OK;
}

static void write_row(const integrator *ode, const state *now, bool held, double *row) {
    const double *value = ode->model->value, robot = value[MODEL_ROBOT_MASS];
    double body_acceleration = -now->stroke[ACCELERATION];
    if (!held)
        body_acceleration += arm_acceleration(ode, now->stroke);

    row[SSKIN_PISTON_TIME] = now->time;
    row[SSKIN_PISTON_ARM_POSITION] = now->arm[POSITION];
    row[SSKIN_PISTON_BODY_POSITION] = now->arm[POSITION] - now->stroke[POSITION];
    row[SSKIN_PISTON_ARM_SPEED] = now->arm[SPEED];
    row[SSKIN_PISTON_BODY_SPEED] = now->arm[SPEED] - now->stroke[SPEED];
    row[SSKIN_PISTON_FORCE] = robot * value[MODEL_GRAVITY] * value[MODEL_FRICTION] -
                              (robot - 2 * value[MODEL_ARM_MASS]) * body_acceleration;
}

static sskin_status write_history(integrator *ode, const state *end, size_t samples,
                                  double *history) {
    state now;
    double step_size = 0;
    SSKIN_TRY(start_nudge(ode, &now, &step_size));

    for (size_t i = 0; i + 1 < samples; i++) {
        const double share = (double)i / (double)(samples - 1);
        state waiting = {.time = share * end->time};
        double *row = history + i * SSKIN_PISTON_COLUMNS;
        SSKIN_TRY(sskin_progress(share));

        if (waiting.time < ode->start_time) {
            SSKIN_TRY(stroke_at(ode, waiting.time, waiting.stroke));
            write_row(ode, &waiting, true, row);
            continue;
        }

        while (now.time < waiting.time)
            SSKIN_TRY(advance(ode, waiting.time, &step_size, &now));
        write_row(ode, &now, false, row);
    }

    write_row(ode, end, false, history + (samples - 1) * SSKIN_PISTON_COLUMNS);
    return SSKIN_OK;
}

sskin_status sskin_piston_solve(const sskin_model *model, double boundary_mass,
                                sskin_stroke_fn stroke, void *user, double stroke_duration,
                                size_t samples, double *step, double *stop_time, double *history) {
    static const sskin_parameter arguments[] = {
        {"boundary_mass", "kg", "", 0, 0, MODEL_LARGEST},
        {"stroke_duration", "s", "", 0, MODEL_SMALLEST, MODEL_LARGEST},
        {"samples", "", "", 0, 2, MAX_SAMPLES, SSKIN_INTEGER}};

    SSKIN_TRY(sskin_model_check(model));
    if (model->settings.published)
        return SSKIN_FAIL(SSKIN_INVALID, "the published convention has no piston, as its steps are "
                                         "twice the solution of Eq. 4; use the default model");

    SSKIN_TRY(sskin_parameter_check(&arguments[0], boundary_mass));
    if (stroke != NULL)
        SSKIN_TRY(sskin_parameter_check(&arguments[1], stroke_duration));
    if (history != NULL)
        SSKIN_TRY(sskin_parameter_check(&arguments[2], (double)samples));

    SSKIN_RELEASED_BY(close_integrator) integrator ode;
    SSKIN_TRY(open_integrator(&ode, &model->settings));
    set_boundary(&ode, boundary_mass - model->settings.value[MODEL_ROBOT_MASS]);
    if (stroke != NULL) {
        ode.stroke = stroke;
        ode.user = user;
        ode.duration = stroke_duration;
        SSKIN_TRY(find_start(&ode));
    }

    state end;
    SSKIN_TRY(run_nudge(&ode, &end));
    if (history != NULL)
        SSKIN_TRY(write_history(&ode, &end, samples, history));

    if (step != NULL)
        *step = end.arm[POSITION];
    if (stop_time != NULL)
        *stop_time = end.time;
    return SSKIN_OK;
}

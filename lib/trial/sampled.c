/* A sampled path of the model as a take, whose true drift and exponent are known. */
#include "trial/trial.h"

/* The inactive robot rides this far from the ring's centre (m), near the wall. */
static const double ROBOT_DISTANCE = 0.07;

/* A take of so many frames needs about 1 GB to analyze. */
enum { MAX_NUDGES = 10000000 };

/* `ring` holds the path along and across the robot's direction, which is `angle`. */
static sskin_status place(double *ring, size_t frames, double duration, double angle,
                          sskin_take **take) {
    double *robot = ring + 2 * frames, *time = robot + 2 * frames, *inactive = time + frames;
    const double ux = cos(angle), uy = sin(angle);

    for (size_t i = 0; i < frames; i++) {
        const double along = ring[2 * i], across = ring[2 * i + 1];
        ring[2 * i] = along * ux - across * uy;
        ring[2 * i + 1] = along * uy + across * ux;
        robot[2 * i] = ring[2 * i] + ROBOT_DISTANCE * ux;
        robot[2 * i + 1] = ring[2 * i + 1] + ROBOT_DISTANCE * uy;
        time[i] = duration * (double)i / (double)(frames - 1);
        inactive[i] = 1;
    }

    SSKIN_TRY(sskin_take_new(time, frames, take));
    SSKIN_TRY(sskin_take_add_body(*take, "ring", ring, NULL, NULL, NULL));
    return sskin_take_add_body(*take, "robot", robot, NULL, inactive, NULL);
}

sskin_status sskin_take_new_sampled(const sskin_model *model, double ring_mass, uint64_t seed,
                                    uint64_t trial, sskin_take **take) {
    SSKIN_REQUIRE(take);
    double robot_mass = 0, duration = 0;
    size_t nudges = 0;
    SSKIN_TRY(sskin_model_get(model, "robot_mass", &robot_mass));
    SSKIN_TRY(sskin_model_get(model, "duration", &duration));
    SSKIN_TRY(sskin_model_nudge_count(model, &nudges));
    if (nudges > MAX_NUDGES)
        return SSKIN_FAIL(SSKIN_LIMIT, "a trial has %zu nudges; the limit for a take is 1e7",
                          nudges);

    SSKIN_TEMPORARY(double, room, 6 * (nudges + 1));
    SSKIN_TRY(sskin_model_sample_paths(model, robot_mass / ring_mass, seed, trial, 1, 1, room));

    /* Steps of the golden angle spread any number of trials evenly. */
    const double angle = M_PI * (3 - sqrt(5)) * (double)trial;
    SSKIN_OWNED(sskin_take) made = NULL;
    SSKIN_TRY(place(room, nudges + 1, duration, angle, &made));
    return SSKIN_GIVE(made, take);
}

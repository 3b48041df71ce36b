/* The learned policy, and the two that it is measured against. */
#include "steer/controller.h"

#include "numeric/symmetric.h"

/* Finds each robot's centroid, counts the waypoints reached, and returns the one to make for. The
 * first robot to find the centroid at a waypoint tells the others. */
static const double *navigate(const sskin_controller *controller, const sskin_positions *scene,
                              sskin_journey *journey, sskin_consensus *consensus) {
    const double *value = controller->value, radius = value[CONTROLLER_ARRIVAL_RADIUS];
    sskin_consensus_reach(scene->xy, scene->robots, value[CONTROLLER_RADIO_RANGE],
                          (size_t)value[CONTROLLER_CONSENSUS_ROUNDS], consensus);

    for (; journey->reached < controller->waypoint_count; journey->reached++) {
        const double *waypoint = controller->waypoints + 2 * journey->reached;
        bool arrived = false;
        for (size_t i = 0; i < scene->robots; i++)
            arrived |= sskin_squared_distance(consensus->centroid[i], waypoint) <= radius * radius;
        if (!arrived)
            return waypoint;
    }
    return controller->waypoints + 2 * (controller->waypoint_count - 1);
}

/* All that a robot's choice depends on, apart from the positions that it hears. */
typedef struct {
    uint64_t hears;
    double centroid[2];
    double centre[2]; /* the ring's, or else the centroid */
    double step[2];   /* the centre's last, or 0 if that is unknown */
} view;

typedef struct {
    const sskin_dynamics *dynamics;
    const double *goal;
    const sskin_positions *scene;
    view view;
    size_t tried;
    double done;
    uint64_t best; /* bit i: robot i is inactive */
    double best_change;
} search;

static sskin_status try_pattern(search *s, uint64_t pattern) {
    enum { PATTERNS_PER_REPORT = 4096 };
    if (++s->tried % PATTERNS_PER_REPORT == 0)
        SSKIN_TRY(sskin_progress(s->done));

    double inactive[STEER_MAX_ROBOTS], state[STEER_MAX_WIDTH];
    for (size_t i = 0; i < s->scene->robots; i++)
        inactive[i] = (double)(pattern >> i & 1);

    const size_t width = sskin_dynamics_width(s->dynamics);
    sskin_control_state(s->view.step, s->view.centre, s->scene->xy, inactive, s->scene->robots,
                        width > STEER_BASE_WIDTH, state);

    /* The first two observables of the next state. Runs are threaded, so this is no job for BLAS.
     */
    const double *koopman =
        sskin_dynamics_operator(s->dynamics, sskin_dynamics_vote(s->dynamics, state));
    const double next[2] = {sskin_dot(koopman, state, width),
                            sskin_dot(koopman + width, state, width)};
    if (!sskin_all_bounded(next, 2))
        return SSKIN_FAIL(SSKIN_NUMERIC, "the model predicts a step beyond 1e100 m");

    /* |c + d - g|^2 - |c - g|^2, in a form that does not cancel for a far goal. */
    double change = 0;
    for (size_t axis = 0; axis < 2; axis++)
        change += next[axis] * (2 * (s->view.centroid[axis] - s->goal[axis]) + next[axis]);

    if (change < s->best_change) {
        s->best = pattern;
        s->best_change = change;
    }
    return SSKIN_OK;
}

/* Tries `pattern`, and those made by adding up to `more` robots of `free`. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than max_inactive
static sskin_status try_patterns(search *s, uint64_t pattern, uint64_t free, size_t more) {
    SSKIN_TRY(try_pattern(s, pattern));
    while (more > 0 && free != 0) {
        const uint64_t lowest = free & -free;
        free ^= lowest;
        SSKIN_TRY(try_patterns(s, pattern | lowest, free, more - 1));
    }
    return SSKIN_OK;
}

static view view_of(size_t robot, const sskin_positions *scene, const sskin_consensus *consensus,
                    const sskin_journey *journey, uint64_t present) {
    const double *centroid = consensus->centroid[robot];
    const bool tracked = !sskin_is_lost(scene->ring);
    const double *centre = tracked ? scene->ring : centroid;
    const double *before = tracked ? journey->ring : journey->centroid[robot];
    view own = {consensus->hears[robot], {centroid[0], centroid[1]}, {centre[0], centre[1]}};

    /* A centroid jumps when a robot is lost or found, and that is no step. */
    const bool comparable = tracked || journey->present == present;
    if (journey->robots == scene->robots && !sskin_is_lost(before) && comparable) {
        own.step[0] = centre[0] - before[0];
        own.step[1] = centre[1] - before[1];
    }
    return own;
}

static bool same_view(const view *a, const view *b) {
    bool same = a->hears == b->hears;
    for (size_t axis = 0; axis < 2; axis++)
        same = same && a->centroid[axis] == b->centroid[axis] && a->step[axis] == b->step[axis];
    return same;
}

/* Each robot tries every allowed pattern on the model, finds the one that takes the centroid
 * nearest the goal, and plays its own part of it. */
sskin_status sskin_policy_learned(const sskin_controller *controller,
                                  const sskin_dynamics *dynamics, const sskin_positions *scene,
                                  sskin_journey *journey, double *inactive) {
    const size_t robots = scene->robots;
    sskin_consensus consensus;
    search s = {.dynamics = dynamics, .scene = scene};
    s.goal = navigate(controller, scene, journey, &consensus);

    uint64_t present = 0, stopped = 0;
    for (size_t i = 0; i < robots; i++)
        present |= consensus.hears[i];

    for (size_t i = 0; i < robots; i++) {
        if (consensus.hears[i] == 0)
            continue;

        const view own = view_of(i, scene, &consensus, journey, present);
        if (!same_view(&own, &s.view)) { /* robots that know the same choose the same */
            s.view = own;
            s.done = (double)i / (double)robots;
            s.best = 0;
            s.best_change = INFINITY;
            SSKIN_TRY(
                try_patterns(&s, 0, own.hears, (size_t)controller->value[CONTROLLER_MAX_INACTIVE]));
        }
        stopped |= s.best & (uint64_t)1 << i;
    }

    for (size_t i = 0; i < robots; i++)
        inactive[i] = (double)(stopped >> i & 1);

    journey->robots = robots;
    journey->present = present;
    memcpy(journey->ring, scene->ring, sizeof journey->ring);
    memcpy(journey->centroid, consensus.centroid, robots * sizeof *journey->centroid);
    return SSKIN_OK;
}

void sskin_policy_oracle(const sskin_controller *controller, const sskin_positions *scene,
                         sskin_journey *journey, double *inactive) {
    sskin_consensus consensus;
    const double *goal = navigate(controller, scene, journey, &consensus);

    size_t nearest = 0;
    for (size_t i = 1; i < scene->robots; i++)
        if (sskin_squared_distance(scene->xy + 2 * i, goal) <
            sskin_squared_distance(scene->xy + 2 * nearest, goal))
            nearest = i;

    for (size_t i = 0; i < scene->robots; i++)
        inactive[i] = i == nearest;
}

/* The size of a uniformly drawn pattern: k has the weight C(robots, k). */
static size_t draw_size(size_t robots, size_t most, sskin_random *random) {
    size_t size = 0;
    double patterns = 1, total = 1;
    for (size_t k = 1; k <= most && k <= robots; k++) {
        patterns *= (double)(robots - k + 1) / (double)k;
        total += patterns;
        if (sskin_random_uniform(random) * total < patterns)
            size = k;
    }
    return size;
}

void sskin_policy_random(const sskin_controller *controller, size_t robots, sskin_random *random,
                         double *inactive) {
    size_t wanted = draw_size(robots, (size_t)controller->value[CONTROLLER_MAX_INACTIVE], random);

    /* Each robot is picked with the chance wanted / left (Knuth's selection sampling). */
    for (size_t i = 0; i < robots; i++) {
        const bool picked = sskin_random_uniform(random) * (double)(robots - i) < (double)wanted;
        inactive[i] = picked;
        wanted -= picked;
    }
}

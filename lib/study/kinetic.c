/* The kinetic model that belongs to an arena. */
#include "model/model.h"
#include "study/runner.h"

#include <sskin/design.h>

#include <math.h>

/* With at least one robot inactive, as the model has it. */
static sskin_status nudge_rate(const sskin_arena *arena, double *rate) {
    const size_t robots = (size_t)sskin_arena_value(arena, "robots");
    const size_t inactive = (size_t)fmax(sskin_arena_value(arena, "inactive"), 1);
    const size_t each = sskin_arena_gait(arena, 1) != NULL;

    *rate = 0;
    for (size_t robot = inactive; robot < robots; robot++) {
        double own = 0;
        SSKIN_TRY(sskin_gait_nudge_rate(sskin_arena_gait(arena, each * robot), 1, &own));
        *rate += own;
    }
    return SSKIN_OK;
}

static sskin_status scale(sskin_model *model, const char *name, double factor) {
    double value = 0;
    SSKIN_TRY(sskin_model_get(model, name, &value));
    return sskin_model_set(model, name, factor * value);
}

static sskin_status adapt(sskin_model *model, const sskin_arena *arena, const sskin_arena *paper) {
    static const char *const shared[] = {"robot_mass", "arm_mass", "friction", "gravity"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        SSKIN_TRY(sskin_model_set(model, shared[i], sskin_arena_value(arena, shared[i])));

    SSKIN_TRY(scale(model, "stroke_amplitude",
                    sskin_arena_value(arena, "arm_reach") / sskin_arena_value(paper, "arm_reach")));

    double rate = 0, papers_rate = 0;
    SSKIN_TRY(nudge_rate(arena, &rate));
    SSKIN_TRY(nudge_rate(paper, &papers_rate));
    if (rate == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "no robot moves, so the kinetic model has no nudges");
    return scale(model, "nudge_rate", rate / papers_rate);
}

sskin_status sskin_arena_model(const sskin_arena *arena, sskin_model **model) {
    SSKIN_REQUIRE(model);
    SSKIN_REQUIRE(arena);
    SSKIN_TRY(sskin_check_rules(arena));

    SSKIN_OWNED(sskin_arena) paper = NULL;
    SSKIN_OWNED(sskin_model) made = NULL;
    SSKIN_TRY(sskin_arena_new(&paper));
    SSKIN_TRY(sskin_model_new(&made));
    SSKIN_TRY(adapt(made, arena, paper));
    return SSKIN_GIVE(made, model);
}

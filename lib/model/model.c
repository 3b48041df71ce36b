/* The model's parameters, and its handle. */
#include "model/handle.h"

#include "core/error.h"
#include "core/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define POSITIVE MODEL_SMALLEST, MODEL_LARGEST

static const char *const solvers[] = {"closed", "ode", NULL};

/* The defaults are those of the authors' script for Fig. 6C. */
const sskin_parameter sskin_model_inputs[INPUT_COUNT] = {
    [MODEL_ROBOT_MASS] = {"robot_mass", "kg", "mass of a whole robot, above twice arm_mass",
                          0.03478, POSITIVE},
    [MODEL_ARM_MASS] = {"arm_mass", "kg", "mass of one arm", 0.00358, 0, MODEL_LARGEST},
    [MODEL_FRICTION] = {"friction", "", "coefficient of friction with the floor", 0.37, 0,
                        MODEL_LARGEST},
    [MODEL_GRAVITY] = {"gravity", "m/s^2", "acceleration of gravity", 9.81, POSITIVE},
    [MODEL_STROKE_AMPLITUDE] = {"stroke_amplitude", "m", "amplitude of the arm's sine stroke", 0.05,
                                POSITIVE},
    [MODEL_STROKE_RATE] = {"stroke_rate", "rad/s", "angular frequency of the stroke", 6 * M_PI,
                           POSITIVE},
    [MODEL_STROKE_PHASE] = {"stroke_phase", "rad", "phase of the stroke at contact", M_PI / 4,
                            -M_PI / 2, M_PI / 2, SSKIN_OPEN_MIN | SSKIN_OPEN_MAX},
    [MODEL_NUDGE_RATE] = {"nudge_rate", "1/s", "nudges a second, from all robots", 10, POSITIVE},
    [MODEL_CONTACT_FRACTION] = {"contact_fraction", "",
                                "share of time that the inactive robot touches the ring", 0.86, 0,
                                1},
    [MODEL_HALF_ANGLE] = {"half_angle", "rad", "half the arc that the inactive robot shields",
                          M_PI / 3.8, 0, M_PI / 2},
    [MODEL_DURATION] = {"duration", "s", "length of a trial", 120, POSITIVE},
    [MODEL_SOLVER] = {"solver", "", "how the steps are found", SSKIN_SOLVER_CLOSED, 0, 1, 0,
                      solvers},
    [INPUT_MASS_RATIO] = {"mass_ratio", "", "robot mass / ring mass", 1, POSITIVE},
    [INPUT_R_A] = {"r_a", "m", .min = 0, .max = MODEL_LARGEST},
    [INPUT_R_B] = {"r_b", "m", .min = 0, .max = MODEL_LARGEST},
};

const sskin_parameter_table sskin_model_table = {"model", sskin_model_inputs,
                                                 MODEL_PARAMETER_COUNT};

model_settings sskin_model_defaults(bool published) {
    model_settings settings = {.published = published};
    sskin_parameters_reset(&sskin_model_table, settings.value);

    if (published)
        settings.value[MODEL_NUDGE_RATE] /= 2; /* as their steps are twice ours */
    return settings;
}

model_settings sskin_model_settings(const sskin_model *model) {
    return model->settings;
}

sskin_status sskin_model_from(const model_settings *settings, sskin_model **model) {
    return sskin_model_copy(&(sskin_model){*settings}, model);
}

sskin_status sskin_model_copy(const sskin_model *model, sskin_model **copy) {
    SSKIN_REQUIRE(model);
    SSKIN_REQUIRE(copy);

    SSKIN_NEW(sskin_model, made);
    *made = *model;
    return SSKIN_GIVE(made, copy);
}

sskin_status sskin_model_new(sskin_model **model) {
    SSKIN_REQUIRE(model);
    return sskin_model_copy(&(sskin_model){sskin_model_defaults(false)}, model);
}

sskin_status sskin_model_new_published(sskin_model **model) {
    SSKIN_REQUIRE(model);
    return sskin_model_copy(&(sskin_model){sskin_model_defaults(true)}, model);
}

void sskin_model_free(sskin_model *model) {
    free(model);
}

const sskin_parameter *sskin_model_parameter(size_t index) {
    return sskin_parameters_row(&sskin_model_table, index);
}

sskin_status sskin_model_set(sskin_model *model, const char *name, double value) {
    SSKIN_REQUIRE(model);
    return sskin_parameters_set(&sskin_model_table, model->settings.value, name, value);
}

sskin_status sskin_model_get(const sskin_model *model, const char *name, double *value) {
    SSKIN_REQUIRE(model);
    return sskin_parameters_get(&sskin_model_table, model->settings.value, name, value);
}

sskin_status sskin_check_masses(double robot_mass, double arm_mass) {
    if (robot_mass <= 2 * arm_mass)
        return SSKIN_FAIL(SSKIN_INVALID,
                          "robot_mass is %s kg; it must be above twice arm_mass (%s kg)",
                          sskin_number(robot_mass).text, sskin_number(arm_mass).text);
    return SSKIN_OK;
}

sskin_status sskin_model_check(const sskin_model *model) {
    SSKIN_REQUIRE(model);
    return sskin_check_masses(model->settings.value[MODEL_ROBOT_MASS],
                              model->settings.value[MODEL_ARM_MASS]);
}

int sskin_model_is_published(const sskin_model *model) {
    return model != NULL && model->settings.published;
}

int sskin_model_evidence(const sskin_model *model, double *evidence) {
    if (model == NULL || !model->fitted)
        return 0;

    if (evidence != NULL)
        memcpy(evidence, model->evidence, sizeof model->evidence);
    return 1;
}

sskin_status sskin_model_set_evidence(sskin_model *model, const double *evidence) {
    static const sskin_parameter p_value = {"p_value", "", .min = 0, .max = 1};

    SSKIN_REQUIRE(model);
    if (evidence == NULL) {
        model->fitted = false;
        return SSKIN_OK;
    }

    if (!isnan(evidence[EVIDENCE_P_VALUE]))
        SSKIN_TRY(sskin_parameter_check(&p_value, evidence[EVIDENCE_P_VALUE]));
    for (size_t end = EVIDENCE_LOWEST; end <= EVIDENCE_HIGHEST; end++)
        SSKIN_TRY(sskin_parameter_check(&sskin_model_inputs[INPUT_MASS_RATIO], evidence[end]));
    if (evidence[EVIDENCE_LOWEST] > evidence[EVIDENCE_HIGHEST])
        return SSKIN_FAIL(SSKIN_INVALID, "the lowest mass ratio is above the highest");

    model->fitted = true;
    memcpy(model->evidence, evidence, sizeof model->evidence);
    return SSKIN_OK;
}

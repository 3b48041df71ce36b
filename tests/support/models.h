/* Models and predictions for the suites. */
#ifndef SUPPORT_MODELS_H
#define SUPPORT_MODELS_H

#include "core/random.h"
#include "model/handle.h"
#include "support/suite.h"

static inline sskin_model default_model(void) {
    sskin_model model = {.settings.published = false};
    sskin_parameters_reset(&sskin_model_table, model.settings.value);
    return model;
}

static inline double log_uniform(sskin_random *random, double low, double high) {
    return low * pow(high / low, sskin_random_uniform(random));
}

static inline sskin_model random_model(sskin_random *random) {
    sskin_model model = default_model();
    double *value = model.settings.value;
    value[MODEL_ROBOT_MASS] = log_uniform(random, 1e-3, 10);
    value[MODEL_ARM_MASS] = 0.49 * sskin_random_uniform(random) * value[MODEL_ROBOT_MASS];
    value[MODEL_FRICTION] = log_uniform(random, 0.01, 2);
    value[MODEL_STROKE_AMPLITUDE] = log_uniform(random, 1e-3, 1);
    value[MODEL_STROKE_RATE] = log_uniform(random, 1, 100);
    value[MODEL_STROKE_PHASE] = 3.14 * (sskin_random_uniform(random) - 0.5);
    value[MODEL_CONTACT_FRACTION] = sskin_random_uniform(random);
    value[MODEL_HALF_ANGLE] = M_PI / 2 * sskin_random_uniform(random);
    return model;
}

typedef struct {
    double r_a, r_b, mean_par, var_par, var_perp;
} prediction;

static inline prediction predict_one(const sskin_model *model, double mass_ratio) {
    prediction p;
    ASSERT_OK(sskin_model_predict(model, &mass_ratio, 1, &p.r_a, &p.r_b, &p.mean_par, &p.var_par,
                                  &p.var_perp));
    return p;
}

#endif

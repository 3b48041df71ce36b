/* Draw every nudge of many trials, and set their mean and spread beside the model's moments. */
#include <math.h>
#include <sskin/sskin.h>
#include <stdio.h>

enum { TRIALS = 100000, SEED = 1, EVERY_PROCESSOR = 0 };

static double velocity[TRIALS][2]; /* m/s, toward the inactive robot and across */

int main(void) {
    const double mass_ratio = 3.5;
    double mean = 0, variance = 0;

    /* Each call gives 0 on success, so the first that fails ends the chain. */
    sskin_model *model = NULL;
    const int failed =
        sskin_model_new(&model) ||
        sskin_model_predict(model, &mass_ratio, 1, NULL, NULL, &mean, &variance, NULL) ||
        sskin_model_sample(model, mass_ratio, SEED, 0, TRIALS, EVERY_PROCESSOR, &velocity[0][0]);
    sskin_model_free(model);

    if (failed) {
        fprintf(stderr, "%s\n", sskin_last_error());
        return 1;
    }

    double sum = 0, squares = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        sum += velocity[trial][0];
        squares += velocity[trial][0] * velocity[trial][0];
    }
    const double sampled_variance = (squares - sum * sum / TRIALS) / (TRIALS - 1);

    printf("model:   %.4f mm/s, s.d. %.4f\n", 1e3 * mean, 1e3 * sqrt(variance));
    printf("sampled: %.4f mm/s, s.d. %.4f\n", 1e3 * sum / TRIALS, 1e3 * sqrt(sampled_variance));
    return 0;
}

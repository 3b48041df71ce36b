/* Follow one nudge through time: an arm pushes a 68 g ring, which slides to a stop. */
#include <sskin/sskin.h>
#include <stdio.h>

enum { SAMPLES = 6 };

int main(void) {
    double step = 0, stop_time = 0, history[SAMPLES][SSKIN_PISTON_COLUMNS];

    /* With no stroke of our own, the arm follows the model's sine. */
    sskin_model *model = NULL;
    sskin_status status = sskin_model_new(&model);
    if (status == SSKIN_OK)
        status = sskin_piston_solve(model, 0.068, NULL, NULL, 0, SAMPLES, &step, &stop_time,
                                    &history[0][0]);
    sskin_model_free(model);

    if (status != SSKIN_OK) {
        fprintf(stderr, "%s\n", sskin_last_error());
        return 1;
    }

    printf("The ring moves %.4f mm in %.2f ms.\n", 1e3 * step, 1e3 * stop_time);
    puts("time/ms  ring/mm  body/mm  force/N");
    for (int i = 0; i < SAMPLES; i++) {
        const double *row = history[i];
        printf("%7.2f %8.3f %8.3f %8.3f\n", 1e3 * row[SSKIN_PISTON_TIME],
               1e3 * row[SSKIN_PISTON_ARM_POSITION], 1e3 * row[SSKIN_PISTON_BODY_POSITION],
               row[SSKIN_PISTON_FORCE]);
    }
    return 0;
}

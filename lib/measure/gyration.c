/* The square of the robots' radius of gyration. In a ring it shows how much room they have. */
#include "measure/list.h"

#include "numeric/moments.h"

sskin_status sskin_measure_gyration(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    sskin_moments frames = {0};

    for (size_t row = 0; row < trial->rows; row++) {
        sskin_moments x = {0}, y = {0};
        for (size_t i = 0; i < trial->robots; i++) {
            sskin_moments_add(&x, trial->bodies[i].xy[2 * row]);
            sskin_moments_add(&y, trial->bodies[i].xy[2 * row + 1]);
        }

        const double squares = (x.squares + y.squares) / x.count;
        if (!isnan(squares))
            sskin_moments_add(&frames, squares);
        SSKIN_TRY(sskin_row_progress(row, trial->rows, trial->robots + 1));
    }

    sskin_record(found, "gyration", sskin_moments_mean(&frames));
    return SSKIN_OK;
}

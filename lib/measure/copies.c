/* Telling a copy of a recording by its content. Counted as a trial, it would shrink every error. */
#include "measure/list.h"

#include "core/values.h"

/* A hash of the positions that are seen, whatever the bodies' names and order. Its mixing is that
 * of Fibonacci hashing (Knuth), and its 48 bits survive as a number in a spreadsheet. */
double sskin_trial_fingerprint(const sskin_trial *trial) {
    if (trial->value[TRIAL_CHECKS] == 0)
        return NAN;

    uint64_t sum = 0;
    for (const sskin_body *body = trial->bodies; body < trial->bodies + trial->body_count; body++)
        for (size_t row = 0, seen = 0; row < trial->rows; row++) {
            if (!sskin_is_seen(body, row))
                continue;

            uint64_t hash = seen++;
            for (size_t k = 0; k < 2; k++) {
                const double value = body->xy[2 * row + k] + 0.0; /* -0 becomes 0 */
                const uint64_t bits = (uint64_t)sskin_bits(value);
                hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
                hash ^= hash >> 32;
            }
            sum += hash;
        }
    return (double)(sum >> 16);
}

sskin_status sskin_measure_fingerprint(const sskin_subject *of, sskin_columns *found) {
    sskin_record(found, "fingerprint", sskin_trial_fingerprint(of->trial));
    return SSKIN_OK;
}

sskin_status sskin_check_copy(const double *fingerprints, const char *const *names, size_t index) {
    SSKIN_REQUIRE(fingerprints);

    for (size_t i = 0; i < index && !isnan(fingerprints[index]); i++) {
        if (fingerprints[i] != fingerprints[index])
            continue;

        if (names != NULL && names[i] != NULL && names[index] != NULL)
            sskin_set_error("%.400s is a copy of %.400s", names[index], names[i]);
        else
            sskin_set_error("recording %zu is a copy of recording %zu", index + 1, i + 1);
        return SSKIN_FAIL(SSKIN_FORMAT, "%s, so one trial would count twice. Leave one out",
                          sskin_last_error());
    }
    return SSKIN_OK;
}

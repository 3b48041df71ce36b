/* The built-in gaits by name. */
#include "core/error.h"
#include "core/parameters.h"
#include "gait/handle.h"

#include <string.h>

#define STEPS(...)                                                                                 \
    (const sskin_step[]){__VA_ARGS__},                                                             \
        sizeof((const sskin_step[]){__VA_ARGS__}) / sizeof(sskin_step)

static const struct {
    const char *name;
    const sskin_step *steps;
    uint16_t count;
} gaits[] = {
    {"square", STEPS(SSKIN_GAIT_SQUARE)},
    {"square-reverse", STEPS(SSKIN_GAIT_SQUARE_REVERSE)},
    {"diamond", STEPS(SSKIN_GAIT_DIAMOND)},
    {"diamond-reverse", STEPS(SSKIN_GAIT_DIAMOND_REVERSE)},
    {"quadrant-positive", STEPS(SSKIN_GAIT_QUADRANT_POSITIVE)},
    {"quadrant-negative", STEPS(SSKIN_GAIT_QUADRANT_NEGATIVE)},
    {"z", STEPS(SSKIN_GAIT_Z)},
    {"circle", STEPS(SSKIN_GAIT_CIRCLE)},
    {"straight", STEPS(SSKIN_GAIT_STRAIGHT)},
    {"u", STEPS(SSKIN_GAIT_U)},
    {"n", STEPS(SSKIN_GAIT_N)},
};

enum { GAIT_COUNT = sizeof gaits / sizeof *gaits };

const char *sskin_gait_name(size_t index) {
    return index < GAIT_COUNT ? gaits[index].name : NULL;
}

sskin_status sskin_gait_new_named(const char *name, sskin_gait **gait) {
    SSKIN_REQUIRE(name);
    SSKIN_REQUIRE(gait);

    size_t index = 0;
    SSKIN_TRY(sskin_find_name("gait", sskin_gait_name, name, strlen(name), &index));
    return sskin_gait_from_steps(gaits[index].steps, gaits[index].count, gait);
}

const char *sskin_gait_known_name(const sskin_gait *gait) {
    for (size_t i = 0; i < GAIT_COUNT; i++)
        if (gait->count == gaits[i].count &&
            memcmp(gait->steps, gaits[i].steps, gait->count * sizeof *gait->steps) == 0)
            return gaits[i].name;
    return NULL;
}

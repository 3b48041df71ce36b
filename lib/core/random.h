/* Random streams that depend on (seed, trial, purpose) alone. */
#ifndef SSKIN_CORE_RANDOM_H
#define SSKIN_CORE_RANDOM_H

#include <sskin/core.h>

enum { SSKIN_PHILOX_ROUNDS = 10 };

/* One round of Philox4x32-10 (Salmon et al., 2011). */
static inline void sskin_philox_round(uint32_t counter[4], uint64_t key, uint32_t round) {
    const uint64_t first = (uint64_t)0xD2511F53U * counter[0];
    const uint64_t second = (uint64_t)0xCD9E8D57U * counter[2];
    counter[0] = (uint32_t)(second >> 32) ^ counter[1] ^ ((uint32_t)key + round * 0x9E3779B9U);
    counter[1] = (uint32_t)second;
    counter[2] =
        (uint32_t)(first >> 32) ^ counter[3] ^ ((uint32_t)(key >> 32) + round * 0xBB67AE85U);
    counter[3] = (uint32_t)first;
}

/* Replaces `counter` by its image under `key`. */
static inline void sskin_philox(uint32_t counter[4], uint64_t key) {
    for (uint32_t round = 0; round < SSKIN_PHILOX_ROUNDS; round++)
        sskin_philox_round(counter, key, round);
}

/* Keeps apart the streams that one trial uses for different things. */
typedef enum {
    SSKIN_STREAM_NUDGES = 0,
    SSKIN_STREAM_GAIT = 1,
    SSKIN_STREAM_ARENA = 2,
    SSKIN_STREAM_SEGMENT = 3,
    SSKIN_STREAM_PLANT = 4,
    SSKIN_STREAM_POLICY = 5,
    SSKIN_STREAM_TRAINING = 6,
    SSKIN_STREAM_TESTS = 7,
    SSKIN_STREAM_SEARCH = 11,
    SSKIN_STREAM_UNCERTAINTY = 12,
    SSKIN_STREAM_TRACKER = 13
} sskin_stream;

/* xoshiro256++ (Blackman and Vigna, 2021), seeded by Philox. */
typedef struct {
    uint64_t state[4];
} sskin_random;

sskin_random sskin_random_stream(uint64_t seed, uint64_t trial, sskin_stream purpose);

uint64_t sskin_random_bits(sskin_random *random);

/* In [0, 1). */
double sskin_random_uniform(sskin_random *random);

/* Mean 0, variance 1. */
double sskin_random_normal(sskin_random *random);

/* Fails if the trial numbers first_trial to first_trial + trials - 1 would wrap. */
sskin_status sskin_check_trial_numbers(uint64_t first_trial, size_t trials);

#endif

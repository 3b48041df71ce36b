/* Points sorted into panels of near neighbours, each inside a ball. A search skips the balls that
 * the triangle inequality rules out. That depends on how many dimensions the points fill, not on
 * how many they have; where it rules out nothing, all pairs are compared in vector code. */
#ifndef SSKIN_SEGMENT_BALLS_H
#define SSKIN_SEGMENT_BALLS_H

#include "segment/panels.h"

typedef struct {
    const double *values; /* rows, within SSKIN_MAX_VALUE */
    size_t count, dimensions;
    bool rank_one;     /* a row is (s, u, v) and stands for the matrix s u v' */
    double resolution; /* no core distance is taken as less than this */
} sskin_points;

typedef struct {
    sskin_panels points; /* those given, times 2^exponent */
    int exponent;
    uint32_t *row; /* by slot: the caller's number for the point */

    sskin_panels centres; /* slot i has the most central point of panel i */
    double *radius;       /* by panel */
} sskin_balls;

/* Release the balls even after a failure. */
sskin_status sskin_balls_build(const sskin_points *given, sskin_balls *balls);
void sskin_balls_release(sskin_balls *balls);

/* A search from all the points of one panel at once, so that each other is fetched once for all. */
typedef struct sskin_search sskin_search;
struct sskin_search {
    const sskin_balls *balls;
    size_t panel;

    /* By lane: points matter only at a squared distance below this. It may fall as they are met. */
    double limit[SSKIN_LANES];

    /* False if no point of another panel can matter. May be NULL. */
    bool (*may_matter)(const sskin_search *search, size_t other);

    /* Meets the points of another panel, or of the same, for each lane that has a bit. */
    void (*meet)(sskin_search *search, uint32_t lanes, size_t other);
};

sskin_status sskin_search_run(sskin_search *search, double done);

#endif

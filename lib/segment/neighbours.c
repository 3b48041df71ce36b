/* Core distances, from a search for each point's nearest neighbours. */
#include "segment/spanning_tree.h"

#include "core/error.h"
#include "segment/select.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    sskin_search search;
    size_t wanted; /* neighbours that decide a core distance, the point among them */

    /* By lane, the nearest distances so far: all of those below its limit. */
    double *found;
    size_t room, count[SSKIN_LANES];
} neighbours;

static void keep_nearest(neighbours *n, size_t lane) {
    n->search.limit[lane] = sskin_select(n->found + lane * n->room, n->count[lane], n->wanted - 1);
    n->count[lane] = n->wanted;
}

static void meet(sskin_search *search, uint32_t lanes, size_t other) {
    neighbours *n = (neighbours *)search;
    const sskin_panels *points = &search->balls->points;

    for (; lanes != 0; lanes &= lanes - 1) {
        const size_t lane = (size_t)__builtin_ctz(lanes), slot = search->panel * SSKIN_LANES + lane;
        double distance[SSKIN_LANES], *found = n->found + lane * n->room;

        uint32_t nearer =
            sskin_measure_panel(points, other, points, slot, search->limit[lane], NULL, distance);
        for (; nearer != 0; nearer &= nearer - 1)
            found[n->count[lane]++] = distance[__builtin_ctz(nearer)];

        if (n->count[lane] + SSKIN_LANES > n->room)
            keep_nearest(n, lane);
    }
}

static sskin_status search_panel(neighbours *n, size_t panel, double *core) {
    const sskin_balls *balls = n->search.balls;
    const size_t size = sskin_panel_size(&balls->points, panel);

    n->search.panel = panel;
    for (size_t lane = 0; lane < SSKIN_LANES; lane++) {
        n->search.limit[lane] = lane < size ? INFINITY : 0;
        n->count[lane] = 0;
    }
    SSKIN_TRY(sskin_search_run(&n->search, 0.5 * (double)panel / (double)balls->centres.count));

    for (size_t lane = 0; lane < size; lane++) {
        keep_nearest(n, lane);
        core[panel * SSKIN_LANES + lane] = n->search.limit[lane];
    }
    return SSKIN_OK;
}

sskin_status sskin_find_cores(const sskin_balls *balls, size_t min_samples, double *core) {
    neighbours n = {{balls, .meet = meet}, .wanted = min_samples + 1};
    n.room = 2 * n.wanted + SSKIN_LANES;
    n.found = malloc(SSKIN_LANES * n.room * sizeof *n.found);
    if (n.found == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_status status = SSKIN_OK;
    for (size_t panel = 0; panel < balls->centres.count && status == SSKIN_OK; panel++)
        status = search_panel(&n, panel, core);

    free(n.found);
    return status;
}

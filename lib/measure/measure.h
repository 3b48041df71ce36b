/* The measures, for other modules. A measure is one number of a trial, found by its name in the
 * list of list.c. One that needs a lag takes it in seconds, as in "ring_msd(0.4)". */
#ifndef SSKIN_MEASURE_MEASURE_H
#define SSKIN_MEASURE_MEASURE_H

#include <sskin/scenes.h>
#include <sskin/trial.h>

/* What a measure's function is given; see list.h. */
typedef struct sskin_subject sskin_subject;

enum {
    MEASURE_USUAL = 1,   /* it is a column of the table "trials" */
    MEASURE_LAGGED = 2,  /* its name takes a lag */
    MEASURE_OF_ARENA = 4 /* it needs the arena that made the take */
};

typedef struct {
    const char *name;
    const char *unit; /* NULL for a text */
    sskin_status (*find)(const sskin_subject *of, sskin_columns *found);
    unsigned flags;
    const char *meaning;
} sskin_measure;

/* The row of a name, or a refusal that lists the names. */
sskin_status sskin_measure_find(const char *name, const sskin_measure **measure);

/* Puts the named measures in the current row of `table`, and does no work for any others. One that
 * is undefined is NaN; the reasons become warnings. `names` ends with NULL. `arena` may be NULL. */
sskin_status sskin_measure_trial(const sskin_trial *trial, const sskin_arena *arena,
                                 const char *const *names, sskin_columns *table);

/* The same for a take that the arena made. The drift alone uses every `drift_stride`th frame. */
sskin_status sskin_measure_take(const sskin_arena *arena, const sskin_take *take,
                                size_t drift_stride, const char *const *names,
                                sskin_columns *table);

/* The starts and real changes of one driven take, to be forecast by any number of arenas. */
typedef struct sskin_forecaster sskin_forecaster;

/* `arena` gives the drive and the sizes by which markers are found, and need not outlive this, nor
 * need the take. It keeps at most `most` forecasts, evenly spread, each of `moves` moves. */
sskin_status sskin_forecaster_new(const sskin_arena *arena, const sskin_take *take, size_t moves,
                                  size_t most, sskin_forecaster **forecaster);
void sskin_forecaster_free(sskin_forecaster *forecaster);

/* The table of changes of sskin_arena_forecast, with the same rows for any arena. The arena's own
 * drive and start are not used. Threads may call at once. */
sskin_status sskin_forecaster_run(const sskin_forecaster *forecaster, const sskin_arena *arena,
                                  unsigned threads, sskin_columns **changes);

#endif

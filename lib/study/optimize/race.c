/* Successive halving (Karnin, Koren and Somekh, 2013): each round has the same budget, and keeps
 * the best share of its candidates. The first rounds screen random candidates. In the later ones a
 * candidate is tried in pairs of nearby places, and climbs the slope that they show, as in the
 * evolution strategy of Salimans et al. (2017). Its score is then that of its neighbourhood, which
 * favours gaits that forgive a servo's errors. */
#include "study/optimize/race.h"

#include "core/random.h"

#include <string.h>

enum { ROUNDS = 7, SCREENING_ROUNDS = 3 };

/* A candidate climbs up to this many times in a round, on at least this many trials each time. */
enum { MOST_CLIMBS = 8, LEAST_NEIGHBOURS = 16 };

/* Bounds the memory of a batch, which has an arena for each trial. */
enum { MOST_BATCH = 8192 };

/* How far neighbours lie on each axis, in the first and the last round of climbing. */
static const double FIRST_REACH = 0.3, LAST_REACH = 0.12;

/* Good gaits often use a servo's whole range. So an angle's coordinate may lie this far beyond both
 * ends. That puts half of the random angles at an end, and lets a climber settle at one. */
static const double OVERSHOOT = 0.5;

typedef struct {
    sskin_race *race;
    sskin_random random;
    sskin_candidate candidates[MOST_BATCH];
    size_t count;
    uint64_t next_trial;
    double spent; /* in trials of full length */

    /* The present batch: `each` trials of each candidate, which lie `reach` from it. */
    size_t each;
    double length, reach;
    sskin_job jobs[MOST_BATCH];
    double offsets[MOST_BATCH * MAX_AXES]; /* [trials][axes], in units of the reach */
    double scores[MOST_BATCH];
} field;

static double overshoot(const sskin_race *race, size_t axis) {
    return is_angle(race->space, axis) ? OVERSHOOT : 0;
}

static sskin_candidate draw_candidate(const sskin_race *race, size_t index) {
    sskin_random random = sskin_random_stream(race->seed, index + 1, SSKIN_STREAM_SEARCH);
    sskin_candidate candidate = {index};
    for (size_t k = 0; k < race->space->axes; k++) {
        const double beyond = overshoot(race, k);
        const double place = (1 + 2 * beyond) * sskin_random_uniform(&random) - beyond;
        candidate.place[k] = fmin(fmax(place, 0), 1);
    }

    /* With no direction, half of them seek each. */
    const bool toward = race->designer->goal == SSKIN_GOAL_FASTEST_TOWARD;
    candidate.sign = (is_directed(race->designer) ? toward : index % 2 == 0) ? 1 : -1;
    return candidate;
}

/* Each second offset mirrors the one before, so that the pair shows the slope alone. */
static sskin_status add_job(field *all, size_t index) {
    const sskin_race *race = all->race;
    const size_t axes = race->space->axes;
    double *offset = &all->offsets[index * axes], place[MAX_AXES] = {0};

    for (size_t k = 0; k < axes; k++) {
        const bool mirrored = index % all->each % 2 == 1;
        offset[k] = mirrored ? -(offset - axes)[k] : sskin_random_normal(&all->random);
        place[k] = all->candidates[index / all->each].place[k] + all->reach * offset[k];
    }

    const double duration = all->length * race->designer->value[DESIGNER_DURATION];
    all->jobs[index] = (sskin_job){NULL, duration, all->next_trial++, SSKIN_PAPER_DRIFT_RATE, true};
    return sskin_space_arena(race->space, place, (sskin_arena **)&all->jobs[index].arena);
}

/* A trial that stalls too much scores below all others, and the more so the more it stalls, which
 * leads back to what is allowed. One that gives no value counts as stalled throughout. */
static void score_trials(field *all, const sskin_columns *results) {
    const double *value = sskin_columns_numbers(results, all->race->measure);
    const double *stalled = sskin_columns_numbers(results, "stalled");
    const size_t trials = all->count * all->each;

    double worst = INFINITY, best = -INFINITY;
    for (size_t i = 0; i < trials; i++) {
        all->scores[i] = all->candidates[i / all->each].sign * value[i];
        worst = fmin(worst, all->scores[i]);
        best = fmax(best, all->scores[i]);
    }

    for (size_t i = 0; i < trials; i++) {
        const double allowed = all->race->designer->value[DESIGNER_MAX_STALLED];
        const double excess = isfinite(value[i]) ? stalled[i] - allowed : 1;
        if (excess > 0)
            all->scores[i] = worst - excess * (best - worst);
    }
}

/* The step is the mean of the offsets, weighted by their scores in standard deviations. */
static void climb(field *all, size_t index) {
    sskin_candidate *candidate = &all->candidates[index];
    const size_t axes = all->race->space->axes, first = index * all->each;

    sskin_moments batch = {0};
    for (size_t i = first; i < first + all->each; i++)
        if (isfinite(all->scores[i])) {
            sskin_moments_add(&batch, all->scores[i]);
            sskin_moments_add(&candidate->score, all->scores[i]);
        }

    const double sd = sskin_moments_sd(&batch);
    for (size_t k = 0; sd > 0 && k < axes; k++) {
        double slope = 0;
        for (size_t i = first; i < first + all->each; i++)
            slope += (all->scores[i] - batch.mean) / sd * all->offsets[i * axes + k] / batch.count;

        const double beyond = overshoot(all->race, k);
        candidate->place[k] =
            fmin(fmax(candidate->place[k] + all->reach * slope, -beyond), 1 + beyond);
    }
}

static int best_first(const void *first, const void *second) {
    const sskin_candidate *a = first, *b = second;
    if (a->score.mean != b->score.mean)
        return a->score.mean > b->score.mean ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void rank(field *all) {
    sskin_race *race = all->race;
    qsort(all->candidates, all->count, sizeof *all->candidates, best_first);
    race->leader = all->candidates[0];

    sskin_columns_put(race->progress, "spent", "", all->spent);
    sskin_columns_put(race->progress, "candidates", "", (double)all->count);
    sskin_columns_put(race->progress, "trials", "", race->leader.score.count);
    sskin_columns_put(race->progress, "mean", race->unit,
                      race->leader.sign * race->leader.score.mean);
    sskin_columns_end_row(race->progress);
}

static sskin_status try_all(field *all, size_t trials) {
    const sskin_race *race = all->race;
    for (size_t i = 0; i < trials; i++)
        SSKIN_TRY(add_job(all, i));

    const double budget = race->designer->value[DESIGNER_BUDGET];
    const double spent = all->spent + (double)trials * all->length;
    const char *const measures[] = {race->measure, "stalled", NULL};
    SSKIN_OWNED(sskin_columns) results = NULL;

    SSKIN_STAGE(all->spent / budget, spent / budget);
    SSKIN_TRY(sskin_run_jobs(all->jobs, trials, measures, race->seed, race->threads, &results));

    score_trials(all, results);
    for (size_t i = 0; i < all->count; i++)
        climb(all, i);

    all->spent = spent;
    rank(all);
    return SSKIN_OK;
}

static sskin_status run_batch(field *all) {
    const size_t trials = all->count * all->each;
    memset(all->jobs, 0, trials * sizeof *all->jobs);
    const sskin_status status = try_all(all, trials);

    for (size_t i = 0; i < trials; i++)
        sskin_arena_free((sskin_arena *)all->jobs[i].arena);
    return status;
}

/* A round takes its share of what is left of the budget. */
static sskin_status run_round(field *all, int round) {
    const bool climbing = round >= SCREENING_ROUNDS;
    const double along = (double)(round - SCREENING_ROUNDS) / (ROUNDS - 1 - SCREENING_ROUNDS);
    all->length = climbing ? CLIMBING_LENGTH : SCREENING_LENGTH;
    all->reach = climbing ? FIRST_REACH + along * (LAST_REACH - FIRST_REACH) : 0;

    /* The start joins the climbers, since a good one could be screened out by chance. */
    if (round == SCREENING_ROUNDS && all->count > 1)
        sskin_space_start(all->race->space, all->candidates[all->count - 1].place);
    for (size_t i = 0; climbing && i < all->count; i++)
        all->candidates[i].score = (sskin_moments){0};

    const double left = all->race->designer->value[DESIGNER_BUDGET] - all->spent;
    const double trials = left / (ROUNDS - round) / all->length, each = trials / (double)all->count;
    const double climbs = climbing ? fmin(floor(each / LEAST_NEIGHBOURS), MOST_CLIMBS) : 0;
    const double batches = fmax(climbs, ceil(trials / MOST_BATCH));
    all->each = (size_t)fmax(floor(each / batches), 1);

    for (int batch = 0; batch < (int)batches; batch++)
        SSKIN_TRY(run_batch(all));
    return SSKIN_OK;
}

sskin_status sskin_race_run(sskin_race *race, double share) {
    SSKIN_STAGE(0, share);
    const double budget = race->designer->value[DESIGNER_BUDGET];
    const double entrants = fmin(floor(budget / ROUNDS / SCREENING_LENGTH), MOST_BATCH);
    SSKIN_TEMPORARY(field, all, 1);
    all->race = race;
    all->random = sskin_random_stream(race->seed, 0, SSKIN_STREAM_SEARCH);
    for (size_t i = 0; i < (size_t)entrants; i++)
        all->candidates[i] = draw_candidate(race, i);

    for (int round = 0; round < ROUNDS; round++) {
        all->count = (size_t)lround(pow(entrants, 1 - (double)round / (ROUNDS - 1)));
        SSKIN_TRY(run_round(all, round));
    }
    return SSKIN_OK;
}

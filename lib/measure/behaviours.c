/* A trial's frames labelled in three ways: by the robots that are inactive, and by segmenting the
 * paper's observables with and without that signal. */
#include <sskin/behaviours.h>

#include "measure/list.h"
#include "segment/segment.h"

enum { PATTERN, WITH_SIGNAL, WITHOUT_SIGNAL, LABELLINGS };

static const char *const names[LABELLINGS] = {"pattern", "with_signal", "without_signal"};
static const char *const titles[LABELLINGS] = {"Patterns of inactive robots",
                                               "Behaviours with the inactivity signal",
                                               "Behaviours without the inactivity signal"};

typedef struct {
    const sskin_trial *trial;
    const sskin_segmenter *segmenter;
    sskin_segmenter *paper; /* which serves if none is given */

    /* The robots, frame by frame. `inactive` is NULL if none has the flag. */
    double *xy, *heading, *inactive;

    /* The series has a lost sample wherever frames are missing, so that no pair spans them. */
    size_t samples;
    size_t *sample_of; /* each row of the trial */

    size_t counts[LABELLINGS];
    int *labels[LABELLINGS]; /* of each row, with room for each sample */

    sskin_named_patterns patterns;
    sskin_dynamics *dynamics;
    sskin_columns *frames, *summary;
} study;

static sskin_status by_frame(const sskin_trial *trial, sskin_take_field field, double **values) {
    SSKIN_ALLOCATE(*values, (field == SSKIN_TAKE_XY ? 2 : 1) * trial->rows * trial->robots);
    return sskin_take_by_frame(trial->take, field, NULL, trial->robots, *values);
}

static sskin_status gather_robots(study *s) {
    const sskin_trial *trial = s->trial;
    if (trial->robots == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "there are no robots: the take holds only the ring");

    SSKIN_TRY(by_frame(trial, SSKIN_TAKE_XY, &s->xy));
    SSKIN_TRY(by_frame(trial, SSKIN_TAKE_HEADING, &s->heading));
    if (sskin_trial_need_flags(trial) == SSKIN_OK)
        SSKIN_TRY(by_frame(trial, SSKIN_TAKE_INACTIVE, &s->inactive));

    for (size_t robot = 0; robot < trial->robots; robot++) {
        const sskin_body *body = &trial->bodies[robot];
        if (sskin_trial_seen_count(trial, body) == 0)
            return SSKIN_FAIL(SSKIN_INVALID, "'%.80s' is lost in every frame; ignore it",
                              body->name);
        if (sskin_trial_has_heading(trial, body))
            continue;

        for (size_t row = 0; row < trial->rows; row++)
            s->heading[row * trial->robots + robot] = 0;
        SSKIN_TRY(sskin_columns_warn(
            s->frames, "'%.80s' has no heading, so only its position counts", body->name));
    }
    return SSKIN_OK;
}

/* A run of rows at a time, with a lost sample before each but the first. */
static sskin_status observe(const study *s, const double *inactive, size_t width, double *psi) {
    const size_t rows = s->trial->rows, robots = s->trial->robots;

    for (size_t first = 0, end = 1; first < rows; first = end++) {
        while (end < rows && s->sample_of[end] == s->sample_of[end - 1] + 1)
            end++;

        double *run = psi + s->sample_of[first] * width;
        if (first > 0)
            *(run - width) = NAN;
        SSKIN_TRY(sskin_observe_paper(s->xy + 2 * first * robots, s->heading + first * robots,
                                      inactive != NULL ? inactive + first * robots : NULL,
                                      end - first, robots, run));
    }
    return SSKIN_OK;
}

/* The model takes the place of any before it. If the windows form no clusters, there is none. */
static sskin_status label_behaviours(study *s, int labelling) {
    const double *inactive = labelling == WITH_SIGNAL ? s->inactive : NULL;
    size_t width = 0;
    SSKIN_TRY(sskin_observe_paper_width(s->trial->robots, inactive != NULL, &width));
    SSKIN_TEMPORARY(double, psi, s->samples * width);
    SSKIN_TRY(observe(s, inactive, width, psi));

    sskin_dynamics_free(s->dynamics);
    s->dynamics = NULL;
    int *labels = s->labels[labelling];
    const sskin_status status =
        sskin_segmenter_run(s->segmenter, psi, s->samples, width, labels, NULL, NULL, &s->dynamics);
    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(s->frames, "%s: %s", names[labelling], sskin_last_error());
    SSKIN_TRY(status);

    s->counts[labelling] = sskin_dynamics_behaviour_count(s->dynamics);
    for (size_t row = 0; row < s->trial->rows; row++)
        labels[row] = labels[s->sample_of[row]];
    return SSKIN_OK;
}

/* Against the patterns, over the rows that have both labels; left as it is if there are too few. */
static sskin_status find_agreement(const study *s, int labelling, double *index) {
    const size_t rows = s->trial->rows;
    SSKIN_TEMPORARY(int, own, rows);
    SSKIN_TEMPORARY(int, patterns, rows);

    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        own[count] = s->labels[labelling][row];
        patterns[count] = s->labels[PATTERN][row];
        count += own[count] >= 0 && patterns[count] >= 0;
    }

    return count >= 2 ? sskin_adjusted_rand_index(own, patterns, count, index) : SSKIN_OK;
}

static sskin_status summarise(study *s) {
    static const sskin_column_head heads[] = {
        {"labelling"}, {"count", ""}, {"rand_index", ""}, {"min_cluster_size", ""}, {"title"}, {0}};
    const double size = (double)sskin_smallest_cluster(s->segmenter, s->samples);
    s->summary = sskin_columns_start(heads);

    for (int i = 0; i < LABELLINGS; i++) {
        if (s->counts[i] == 0)
            continue;

        double index = NAN;
        SSKIN_TRY(find_agreement(s, i, &index));
        sskin_columns_put_text(s->summary, "labelling", names[i]);
        sskin_columns_put_text(s->summary, "title", titles[i]);
        SSKIN_ADD_ROW(s->summary, (double)s->counts[i], index, i == PATTERN ? (double)NAN : size);
    }
    return sskin_columns_status(s->summary);
}

static sskin_status list_frames(study *s, int labelling) {
    const size_t rows = s->trial->rows;
    size_t lost = 0;

    for (size_t row = 0; row < rows; row++) {
        const int pattern = s->labels[PATTERN][row];
        if (pattern >= 0)
            sskin_columns_put_text(s->frames, "inactive",
                                   sskin_pattern_name(&s->patterns, (size_t)pattern, " + "));
        SSKIN_ADD_ROW(s->frames, s->trial->time[row], pattern, s->labels[WITH_SIGNAL][row],
                      s->labels[WITHOUT_SIGNAL][row]);
        lost += s->labels[labelling][row] < 0;
    }

    if (lost == 0)
        return sskin_columns_status(s->frames);
    return sskin_columns_warn(s->frames,
                              "%zu of %zu frames have no behaviour, since a robot is lost in them "
                              "or has a tracking glitch",
                              lost, rows);
}

static sskin_status run(study *s) {
    const sskin_column_head heads[] = {{"time", "s"},
                                       {"inactive"},
                                       {names[PATTERN], ""},
                                       {names[WITH_SIGNAL], ""},
                                       {names[WITHOUT_SIGNAL], ""},
                                       {0}};
    s->frames = sskin_columns_start(heads);
    sskin_columns_copy_warnings(s->frames, s->trial->notes);
    SSKIN_TRY(gather_robots(s));

    const size_t rows = s->trial->rows;
    SSKIN_TEMPORARY(size_t, sample_of, rows);
    for (size_t row = 1; row < rows; row++)
        sample_of[row] =
            sample_of[row - 1] + 1 + (sskin_clock_frames(s->trial->clock, row - 1, row) > 1);
    s->sample_of = sample_of;
    s->samples = sample_of[rows - 1] + 1;

    SSKIN_TEMPORARY(int, labels, LABELLINGS * s->samples);
    memset(labels, -1, LABELLINGS * s->samples * sizeof *labels);
    for (size_t i = 0; i < LABELLINGS; i++)
        s->labels[i] = labels + i * s->samples;

    SSKIN_TRY(label_behaviours(s, WITHOUT_SIGNAL));
    if (s->inactive != NULL) {
        SSKIN_TRY(sskin_find_patterns(s->trial, &s->patterns));
        s->counts[PATTERN] = sskin_patterns_count(s->patterns.patterns);
        memcpy(s->labels[PATTERN], sskin_patterns_labels(s->patterns.patterns),
               rows * sizeof *labels);
        SSKIN_TRY(label_behaviours(s, WITH_SIGNAL));
    }

    const int best = s->counts[WITH_SIGNAL] > 0 ? WITH_SIGNAL : WITHOUT_SIGNAL;
    if (s->counts[best] == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "found no behaviours: %s", sskin_last_error());

    SSKIN_TRY(list_frames(s, best));
    return summarise(s);
}

static void release(study *s) {
    free(s->xy);
    free(s->heading);
    free(s->inactive);
    sskin_release_patterns(&s->patterns);
    sskin_segmenter_free(s->paper);
    sskin_dynamics_free(s->dynamics);
    sskin_columns_free(s->frames);
    sskin_columns_free(s->summary);
}

sskin_status sskin_trial_segment(const sskin_trial *trial, const sskin_segmenter *segmenter,
                                 sskin_columns **frames, sskin_columns **summary,
                                 sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(trial);
    SSKIN_RELEASED_BY(release) study s = {.trial = trial};
    SSKIN_TRY(sskin_segmenter_new_paper(&s.paper));
    s.segmenter = segmenter != NULL ? segmenter : s.paper;
    SSKIN_TRY(run(&s));

    if (frames != NULL)
        SSKIN_TRY(SSKIN_GIVE(s.frames, frames));
    if (summary != NULL)
        SSKIN_TRY(SSKIN_GIVE(s.summary, summary));
    return dynamics != NULL ? SSKIN_GIVE(s.dynamics, dynamics) : SSKIN_OK;
}

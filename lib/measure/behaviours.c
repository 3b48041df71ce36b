/* A trial's frames labelled in three ways: by the robots that are inactive, and by segmenting the
 * paper's observables with and without that signal. */
#include <sskin/behaviours.h>

#include "analysis/analysis.h"
#include "measure/list.h"
#include "segment/segment.h"
#include "table/sheet.h"

#include <string.h>

enum { PATTERN, WITH_SIGNAL, WITHOUT_SIGNAL, LABELLINGS };

static const char *const names[LABELLINGS] = {"pattern", "with_signal", "without_signal"};
static const char *const titles[LABELLINGS] = {"Patterns of inactive robots",
                                               "Behaviours with the inactivity signal",
                                               "Behaviours without the inactivity signal"};

typedef struct {
    const sskin_trial *trial;
    const sskin_segmenter *segmenter;
    const sskin_clock *clock;

    /* The robots, frame by frame. `inactive` is NULL if none has the flag. */
    double *xy, *heading, *inactive;

    /* The series has a lost sample wherever frames are missing, so that no pair spans them. */
    size_t samples;
    size_t *sample_of; /* each row of the trial */

    size_t counts[LABELLINGS];
    int *labels[LABELLINGS]; /* of each row, with room for each sample */

    sskin_patterns *patterns;
    sskin_dynamics *dynamics;
    sskin_columns *frames, *summary;
} study;

static sskin_status place_rows(study *s) {
    const size_t rows = s->trial->rows;
    SSKIN_TRY(sskin_take_clock(s->trial->take, &s->clock));
    s->sample_of = calloc(rows, sizeof *s->sample_of);
    if (s->sample_of == NULL)
        return SSKIN_OUT_OF_MEMORY();

    for (size_t row = 1; row < rows; row++) {
        const bool skips = sskin_clock_frames(s->clock, row - 1, row) > 1;
        s->sample_of[row] = s->sample_of[row - 1] + 1 + skips;
    }
    s->samples = s->sample_of[rows - 1] + 1;

    for (int i = 0; i < LABELLINGS; i++) {
        s->labels[i] = malloc(s->samples * sizeof(int));
        if (s->labels[i] == NULL)
            return SSKIN_OUT_OF_MEMORY();
        memset(s->labels[i], -1, s->samples * sizeof(int));
    }
    return SSKIN_OK;
}

static sskin_status gather_robots(study *s) {
    const sskin_trial *trial = s->trial;
    if (trial->robots == 0)
        return SSKIN_FAIL(SSKIN_INVALID, "there are no robots: the take holds only the ring");

    SSKIN_TRY(sskin_trial_by_frame(trial, SSKIN_TAKE_XY, &s->xy));
    SSKIN_TRY(sskin_trial_by_frame(trial, SSKIN_TAKE_HEADING, &s->heading));
    if (sskin_trial_need_flags(trial) == SSKIN_OK)
        SSKIN_TRY(sskin_trial_by_frame(trial, SSKIN_TAKE_INACTIVE, &s->inactive));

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

/* The names of a pattern's inactive robots. The caller frees them, also after a failure. */
static sskin_status name_pattern(const study *s, size_t pattern, char **name) {
    const sskin_body *bodies = s->trial->bodies;
    const size_t robots = s->trial->robots;
    const double *flags = sskin_patterns_inactive(s->patterns) + pattern * robots;

    size_t size = sizeof "none";
    for (size_t robot = 0; robot < robots; robot++)
        size += strlen(" + ") + strlen(bodies[robot].name);
    char *end = *name = malloc(size);
    if (end == NULL)
        return SSKIN_OUT_OF_MEMORY();

    memcpy(end, "none", sizeof "none");
    for (size_t robot = 0; robot < robots; robot++)
        if (flags[robot] == 1)
            end = stpcpy(stpcpy(end, end > *name ? " + " : ""), bodies[robot].name);
    return SSKIN_OK;
}

static sskin_status label_patterns(study *s) {
    const size_t rows = s->trial->rows;
    SSKIN_TRY(sskin_clocked_patterns(s->inactive, s->clock, s->trial->robots, &s->patterns));
    s->counts[PATTERN] = sskin_patterns_count(s->patterns);
    const int *labels =
        memcpy(s->labels[PATTERN], sskin_patterns_labels(s->patterns), rows * sizeof(int));

    sskin_status status = SSKIN_OK;
    for (size_t row = 0; row < rows && status == SSKIN_OK; row++) {
        char *name = NULL;
        if (labels[row] >= 0)
            status = name_pattern(s, (size_t)labels[row], &name);
        if (labels[row] >= 0 && status == SSKIN_OK)
            status = sskin_columns_set_text(s->frames, "inactive", row, name);
        if (status == SSKIN_OK)
            status = sskin_progress((double)row / (double)rows);
        free(name);
    }
    return status;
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
    double *psi = calloc(s->samples, width * sizeof *psi);
    if (psi == NULL)
        return SSKIN_OUT_OF_MEMORY();

    sskin_dynamics_free(s->dynamics);
    s->dynamics = NULL;
    int *labels = s->labels[labelling];
    sskin_status status = observe(s, inactive, width, psi);
    if (status == SSKIN_OK)
        status = sskin_segmenter_run(s->segmenter, psi, s->samples, width, labels, NULL, NULL,
                                     &s->dynamics);
    free(psi);

    if (status == SSKIN_NO_SOLUTION)
        return sskin_columns_warn(s->frames, "%s: %s", names[labelling], sskin_last_error());
    SSKIN_TRY(status);

    s->counts[labelling] = sskin_dynamics_behaviour_count(s->dynamics);
    for (size_t row = 0; row < s->trial->rows; row++)
        labels[row] = labels[s->sample_of[row]];
    return SSKIN_OK;
}

/* Against the patterns, over the rows that have both labels; NaN if there are too few. */
static sskin_status find_agreement(const study *s, int labelling, double *index) {
    const size_t rows = s->trial->rows;
    int *own = malloc(2 * rows * sizeof *own);
    if (own == NULL)
        return SSKIN_OUT_OF_MEMORY();

    int *patterns = own + rows;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        own[count] = s->labels[labelling][row];
        patterns[count] = s->labels[PATTERN][row];
        count += own[count] >= 0 && patterns[count] >= 0;
    }

    *index = NAN;
    const sskin_status status =
        count >= 2 ? sskin_adjusted_rand_index(own, patterns, count, index) : SSKIN_OK;
    free(own);
    return status;
}

static sskin_status summarise(study *s) {
    static const sskin_column_head heads[] = {
        {"labelling"}, {"count", ""}, {"rand_index", ""}, {"min_cluster_size", ""}, {"title"}, {0}};
    const double size = (double)sskin_smallest_cluster(s->segmenter, s->samples);

    size_t found = 0;
    double index[LABELLINGS];
    for (int i = 0; i < LABELLINGS; i++) {
        found += s->counts[i] > 0;
        SSKIN_TRY(find_agreement(s, i, &index[i]));
    }

    sskin_sheet sheet = sskin_sheet_open(heads, found);
    for (int i = 0; i < LABELLINGS; i++) {
        if (s->counts[i] == 0)
            continue;
        sskin_sheet_text(&sheet, "labelling", names[i]);
        sskin_sheet_text(&sheet, "title", titles[i]);
        SSKIN_SHEET_ROW(&sheet, (double)s->counts[i], index[i], i == PATTERN ? (double)NAN : size);
    }
    return sskin_sheet_close(&sheet, &s->summary);
}

static sskin_status open_frames(study *s) {
    const sskin_trial *trial = s->trial;
    double *time = NULL;
    SSKIN_TRY(sskin_columns_new(trial->rows, &s->frames));
    SSKIN_TRY(sskin_columns_add(s->frames, "time", "s", &time));
    memcpy(time, trial->time, trial->rows * sizeof *time);
    SSKIN_TRY(sskin_columns_set_text(s->frames, "inactive", 0, ""));

    for (size_t i = 0; sskin_columns_warning(trial->notes, i) != NULL; i++)
        SSKIN_TRY(sskin_columns_warn(s->frames, "%s", sskin_columns_warning(trial->notes, i)));
    return SSKIN_OK;
}

static sskin_status finish_frames(study *s, int labelling) {
    for (int i = 0; i < LABELLINGS; i++) {
        double *column = NULL;
        SSKIN_TRY(sskin_columns_add(s->frames, names[i], "", &column));
        for (size_t row = 0; row < s->trial->rows; row++)
            column[row] = s->labels[i][row];
    }

    size_t lost = 0;
    for (size_t row = 0; row < s->trial->rows; row++)
        lost += s->labels[labelling][row] < 0;
    if (lost == 0)
        return SSKIN_OK;
    return sskin_columns_warn(s->frames,
                              "%zu of %zu frames have no behaviour, since a robot is lost in them "
                              "or has a tracking glitch",
                              lost, s->trial->rows);
}

static sskin_status run(study *s) {
    SSKIN_TRY(open_frames(s));
    SSKIN_TRY(gather_robots(s));
    SSKIN_TRY(place_rows(s));

    SSKIN_TRY(label_behaviours(s, WITHOUT_SIGNAL));
    if (s->inactive != NULL) {
        SSKIN_TRY(label_patterns(s));
        SSKIN_TRY(label_behaviours(s, WITH_SIGNAL));
    }

    const int best = s->counts[WITH_SIGNAL] > 0 ? WITH_SIGNAL : WITHOUT_SIGNAL;
    if (s->counts[best] == 0)
        return SSKIN_FAIL(SSKIN_NO_SOLUTION, "found no behaviours: %s", sskin_last_error());

    SSKIN_TRY(finish_frames(s, best));
    return summarise(s);
}

static void release(study *s) {
    free(s->xy);
    free(s->heading);
    free(s->inactive);
    free(s->sample_of);
    for (int i = 0; i < LABELLINGS; i++)
        free(s->labels[i]);

    sskin_patterns_free(s->patterns);
    sskin_dynamics_free(s->dynamics);
    sskin_columns_free(s->frames);
    sskin_columns_free(s->summary);
}

sskin_status sskin_trial_segment(const sskin_trial *trial, const sskin_segmenter *segmenter,
                                 sskin_columns **frames, sskin_columns **summary,
                                 sskin_dynamics **dynamics) {
    SSKIN_REQUIRE(trial);
    sskin_segmenter *paper = NULL;
    if (segmenter == NULL) {
        SSKIN_TRY(sskin_segmenter_new_paper(&paper));
        segmenter = paper;
    }

    study s = {.trial = trial, .segmenter = segmenter};
    const sskin_status status = run(&s);

    if (status == SSKIN_OK && frames != NULL) {
        *frames = s.frames;
        s.frames = NULL;
    }
    if (status == SSKIN_OK && summary != NULL) {
        *summary = s.summary;
        s.summary = NULL;
    }
    if (status == SSKIN_OK && dynamics != NULL) {
        *dynamics = s.dynamics;
        s.dynamics = NULL;
    }

    release(&s);
    sskin_segmenter_free(paper);
    return status;
}

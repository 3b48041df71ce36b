/* How much was recorded, and what the tracker lost or got wrong. */
#include "measure/list.h"

sskin_status sskin_measure_extent(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    sskin_record(found, "ring_mass", sskin_trial_mass(trial));
    sskin_columns_put_text(found, "rule", sskin_trial_rule(trial));
    sskin_record(found, "stride", (double)of->for_drift->stride);

    sskin_record(found, "recorded", trial->time[trial->rows - 1] - trial->time[0]);
    sskin_record(found, "frames", (double)sskin_trial_frames(trial));
    sskin_record(found, "robots", (double)trial->robots);
    return SSKIN_OK;
}

static bool all_are_ever_seen_at_once(const sskin_trial *trial) {
    size_t seen = 0;
    for (size_t row = 0; row < trial->rows && seen < trial->robots; row++)
        for (seen = 0; seen < trial->robots && sskin_is_seen(&trial->bodies[seen], row);)
            seen++;
    return seen == trial->robots;
}

/* Warns of bodies that are missing, since area fraction and temperature need every robot. */
static double count_lost(const sskin_trial *trial, sskin_columns *notes) {
    double lost = 0;
    bool all_appear = true;
    for (const sskin_body *body = trial->bodies; body < trial->bodies + trial->body_count; body++) {
        const size_t seen = sskin_trial_seen_count(trial, body);
        lost += (double)(sskin_trial_frames(trial) - seen);
        all_appear &= seen > 0;
        if (seen == 0)
            sskin_columns_warn(notes, "'%.80s' is never seen; ignore leaves a robot out",
                               body->name);
    }

    if (all_appear && !all_are_ever_seen_at_once(trial))
        sskin_columns_warn(notes,
                           "the %zu robots are never all seen at once; if the tracks are "
                           "fragmented, link them again so that each robot keeps its name",
                           trial->robots);
    return lost;
}

sskin_status sskin_measure_faults(const sskin_subject *of, sskin_columns *found) {
    const sskin_trial *trial = of->trial;
    const double lost = count_lost(trial, found);
    sskin_record(found, "lost_samples", lost);
    sskin_record(found, "jumps", (double)trial->jump_count);
    sskin_record(found, "glitch_samples", (double)trial->glitch_samples);

    const double samples = (double)sskin_trial_frames(trial) * (double)trial->body_count;
    if (lost > 0 || trial->jump_count > 0)
        sskin_columns_warn(
            found,
            "%.0f of %.0f samples are lost, %zu of them as glitches, and there are %zu jumps", lost,
            samples, trial->glitch_samples, trial->jump_count);

    size_t splits = 0;
    for (size_t i = 0; i < trial->jump_count; i++)
        splits += trial->jumps[i].splits;
    if (splits > 0)
        sskin_columns_warn(found,
                           "after %zu of the jumps a body never comes back, so its track is split "
                           "there; the table of jumps says where",
                           splits);
    return SSKIN_OK;
}

sskin_status sskin_table_lost(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {{"body"},     {"frames", ""},      {"lost", ""},
                                              {"gaps", ""}, {"longest_gap", ""}, {"jumps", ""},
                                              {0}};

    sskin_columns_declare(table, heads);
    for (size_t i = 0; i < trial->body_count; i++) {
        uint64_t lost = 0, gaps = 0, longest = 0;
        SSKIN_TRY(sskin_count_lost(trial->bodies[i].xy, trial->time, trial->rows, &lost, &gaps,
                                   &longest));
        const long jumps = sskin_trial_jumps_from(trial, i + 1) - sskin_trial_jumps_from(trial, i);

        sskin_columns_put_text(table, "body", trial->bodies[i].name);
        SSKIN_ADD_ROW(table, (double)sskin_trial_frames(trial), (double)lost, (double)gaps,
                      (double)longest, (double)jumps);
    }
    return SSKIN_OK;
}

sskin_status sskin_table_jumps(const sskin_trial *trial, sskin_columns *table) {
    static const sskin_column_head heads[] = {
        {"body"}, {"frame", ""}, {"time", "s"}, {"distance", "m"}, {"turn", "rad"}, {"splits", ""},
        {0}};

    sskin_columns_declare(table, heads);
    for (const sskin_jump *jump = trial->jumps; jump < trial->jumps + trial->jump_count; jump++) {
        sskin_columns_put_text(table, "body", trial->bodies[jump->body].name);
        SSKIN_ADD_ROW(table, (double)sskin_trial_frame(trial, jump->from), trial->time[jump->from],
                      hypot(jump->shift[0], jump->shift[1]), jump->turn, jump->splits);
    }
    return SSKIN_OK;
}

/* Threads share const handles and get a lone thread's results. CI runs this under
 * ThreadSanitizer. */
#include "support/suite.h"

#include <sskin/sskin.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4, POINTS = 400 };

static struct {
    sskin_model *model;
    sskin_gait *gait;
    sskin_drift_table *table;
    sskin_fit *fit;
    sskin_reader *reader;
    sskin_take *sampled;
    sskin_trial *trial;
    sskin_arena *arena;
    sskin_simulation *simulation;
    sskin_designer *designer;
    sskin_calibrator *calibrator;
    sskin_plant *plant;
    sskin_controller *controller;
    sskin_dynamics *dynamics;
    sskin_segmenter *segmenter;
    sskin_trial *switching;
    double psi[POINTS][2];
    char take_path[4096];
} shared;

static const char *const fitted[] = {"contact_fraction", "half_angle"};

typedef struct {
    double toward[4], slopes[10], long_trial[2], planned;
    double drift, velocity[2 * POINTS], angles[4], chi2, band, progress[3], msd, read_x, arena_x;
    double scenes[2];
    double simulated_ring[3];
    double trial_drift[2], exponent_error;
    double found_behaviours;
    sskin_mean mean_progress;
    double gini;
    double designed, calibrated;
    int clusters[POINTS], behaviours[POINTS];
} results;

static void use_batches_and_plans(results *out) {
    const double friction[] = {0.2, 0.4};
    const sskin_model_input inputs[] = {{"mass_ratio", 2},
                                        {"friction", .values = friction, .count = 2}};
    ASSERT_OK(sskin_model_batch(shared.model, inputs, 2, 4, SSKIN_MODEL_TOWARD, out->toward));
    ASSERT_OK(sskin_model_gradient(shared.model, inputs, 2, 2, (const char *[]){"gravity", NULL},
                                   out->slopes));

    sskin_model *lengthy = NULL;
    ASSERT_OK(sskin_model_copy(sskin_fit_model(shared.fit, 0), &lengthy));
    ASSERT_OK(sskin_model_set(lengthy, "duration", 6e4));
    ASSERT_OK(sskin_model_sample(lengthy, 2, 1, 0, 1, 2, out->long_trial));
    ASSERT_OK(sskin_fit_transfer(shared.fit, lengthy));
    sskin_model_free(lengthy);

    enum { TABLES = 4 };
    sskin_columns *tables[TABLES] = {NULL};
    ASSERT_OK(sskin_fit_plan(shared.fit, "drift", 5e-4, 0.9, &tables[0]));
    ASSERT_OK(sskin_fit_summary(shared.fit, &tables[1]));
    ASSERT_OK(sskin_fit_figure(shared.fit, &tables[2], &tables[3]));
    out->planned = *sskin_columns_numbers(tables[0], "ring_mass_low");
    for (size_t i = 0; i < TABLES; i++)
        sskin_columns_free(tables[i]);
}

static void use_the_model(results *out) {
    const double ratio = 2, times[] = {0, 9};
    sskin_fit *fit = NULL;
    ASSERT_OK(sskin_model_predict(shared.model, &ratio, 1, NULL, NULL, &out->drift, NULL, NULL));
    ASSERT_OK(sskin_model_sample(shared.model, ratio, 1, 0, POINTS, 2, out->velocity));
    ASSERT_OK(sskin_gait_play(shared.gait, times, NULL, 2, 1, out->angles, NULL));
    ASSERT_OK(sskin_fit_band(shared.fit, &ratio, 1, NULL, &out->band));
    ASSERT_OK(sskin_fit_new(shared.model, shared.table, fitted, 2, 0, &fit));
    out->chi2 = sskin_fit_chi2(fit, 0);
    sskin_fit_free(fit);
    ASSERT_OK(sskin_plant_run(shared.plant, shared.controller, SSKIN_POLICY_LEARNED,
                              shared.dynamics, 16, 1, 0, 3, 2, out->progress, NULL, NULL, NULL));
    ASSERT_OK(sskin_mean_add(&out->mean_progress, out->progress, 3));
}

static void use_the_series(results *out) {
    const size_t length = POINTS;
    sskin_msd *msd = NULL;
    ASSERT_OK(sskin_msd_new(shared.psi[0], NULL, &length, 1, 0, 1, &msd));
    ASSERT_OK(sskin_msd_values(msd, NULL, &out->msd, NULL, NULL));
    sskin_msd_free(msd);
    sskin_dynamics *unlearned = NULL;
    ASSERT_FAILS(sskin_learn_control(NULL, shared.psi[0], 20, 4, &unlearned),
                 SSKIN_NOT_IDENTIFIABLE, "19 usable periods");
    ASSERT_OK(sskin_hdbscan(shared.psi[0], POINTS, 2, 10, 5, out->clusters, NULL, NULL, NULL));
    if (sskin_has_part("classifier"))
        ASSERT_OK(sskin_segmenter_run(shared.segmenter, shared.psi[0], POINTS, 2, out->behaviours,
                                      NULL, NULL, NULL));
}

/* One robot that circles, and is flagged in the second half. */
static void make_switching_trial(void) {
    double time[POINTS], flags[POINTS];
    for (int i = 0; i < POINTS; i++) {
        time[i] = i;
        flags[i] = i >= POINTS / 2;
    }

    sskin_take *take = NULL;
    sskin_analyzer *analyzer = NULL;
    ASSERT_OK(sskin_take_new(time, POINTS, &take));
    ASSERT_OK(sskin_take_add_body(take, "robot", shared.psi[0], NULL, flags, NULL));
    ASSERT_OK(sskin_analyzer_new(&analyzer));
    ASSERT_OK(sskin_analyzer_set_ring(analyzer, NULL));
    ASSERT_OK(sskin_analyzer_set(analyzer, "checks", 0));
    ASSERT_OK(sskin_analyzer_set(analyzer, "keep_jumps", 1));
    ASSERT_OK(sskin_trial_new(analyzer, take, &shared.switching));
    sskin_analyzer_free(analyzer);
    sskin_take_free(take);
}

static void use_behaviours(results *out) {
    if (!sskin_has_part("classifier"))
        return;

    sskin_columns *frames = NULL, *summary = NULL, *graph = NULL;
    ASSERT_OK(sskin_trial_segment(shared.switching, NULL, &frames, &summary, NULL));
    ASSERT_OK(sskin_behaviours_graph(frames, summary, &graph));
    ASSERT_FAILS(sskin_behaviours_graph(summary, frames, &graph), SSKIN_INVALID, "must come from");
    out->found_behaviours = sskin_columns_numbers(summary, "count")[1];
    sskin_columns_free(graph);
    ASSERT_OK(sskin_labels_graph((double[]){0, 1, -1, 0, 1}, 5, NULL, 2, &graph));
    ck_assert_ptr_nonnull(strstr(*sskin_columns_texts(graph, "dot"), "0 -> 1 [label=\" 2\"]"));
    ck_assert_ptr_null(strstr(*sskin_columns_texts(graph, "dot"), "1 -> 0"));
    ASSERT_FAILS(sskin_labels_graph((double[]){0, NAN}, 2, NULL, 2, &graph), SSKIN_INVALID,
                 "label 1 is nan");
    ASSERT_FAILS(sskin_labels_graph((double[]){0}, 1, NULL, SIZE_MAX, &graph), SSKIN_LIMIT,
                 "limits");
    sskin_columns_free(graph);
    sskin_columns_free(frames);
    sskin_columns_free(summary);
}

/* The first correlation fills a table that all threads share. */
static void use_the_measures(results *out) {
    const size_t frames = sskin_take_frame_count(shared.sampled);
    const double *time = sskin_take_time(shared.sampled);
    double *xy = malloc(3 * frames * sizeof *xy), *value = xy + 2 * frames;
    ASSERT_OK(sskin_take_by_frame(shared.sampled, SSKIN_TAKE_XY, NULL, 1, xy));
    ck_assert_ptr_null(sskin_take_warning(shared.sampled, 0));

    sskin_msd *msd = NULL;
    ASSERT_OK(sskin_msd_new(xy, time, &frames, 1, 0, 0, &msd));
    ASSERT_OK(sskin_msd_values(msd, NULL, value, NULL, NULL));
    ASSERT_OK(sskin_gini(value, sskin_msd_lag_count(msd), &out->gini));
    sskin_msd_free(msd);
    free(xy);
}

static void use_takes(results *out) {
    sskin_take *takes[4] = {NULL};
    const double *const numbers[] = {(double[]){0, 1}, shared.psi[0], shared.psi[1]};
    ASSERT_OK(sskin_reader_read_arrays(shared.reader, 3, 2, (const char *[]){"time", "x", "y"},
                                       numbers, (const char *const *[3]){NULL}, &takes[3]));
    if (sskin_has_part("files")) {
        ASSERT_OK(sskin_reader_read(shared.reader, shared.take_path, &takes[2]));
        out->read_x = sskin_take_xy(takes[2], 0)[0];
    }
    if (sskin_has_part("arena")) {
        ASSERT_OK(sskin_arena_run(shared.arena, 0.5, 1, 0, 2, 2, takes));
        out->arena_x = sskin_take_xy(takes[1], 1)[2 * 60];
    }

    sskin_outputs *outputs = NULL;
    FILE *stream = NULL;
    ASSERT_OK(sskin_outputs_new(&outputs));
    ASSERT_OK(sskin_outputs_open(outputs, "/dev/null", &stream));
    ASSERT_OK(sskin_take_write_stream(takes[3], stream));
    ASSERT_OK(sskin_outputs_spare_recordings(outputs));
    ASSERT_OK(sskin_outputs_commit(outputs));
    sskin_outputs_free(outputs);

    for (size_t i = 0; i < 4; i++)
        sskin_take_free(takes[i]);
}

static void use_a_simulation(results *out) {
    sskin_simulation *own = NULL;
    sskin_take *take = NULL;
    ASSERT_OK(sskin_simulation_copy(shared.simulation, &own));
    ASSERT_OK(sskin_simulation_set_gait(own, 0, shared.gait));
    ASSERT_OK(sskin_simulation_set_joints(own, 1, (const double[]){0.5, 0}));
    ASSERT_OK(sskin_simulation_advance(own, 0.3));
    ASSERT_OK(sskin_simulation_state(own, out->simulated_ring, NULL, NULL, NULL, NULL));
    sskin_simulation_free(own);

    sskin_arena *arena = NULL;
    ASSERT_OK(sskin_simulation_take(shared.simulation, &take));
    ASSERT_OK(sskin_arena_copy(shared.arena, &arena));
    ASSERT_OK(sskin_arena_start_from(arena, take, 0));
    ASSERT_OK(sskin_arena_replay(arena, take));
    ASSERT_OK(sskin_arena_set_gaits(arena, (const sskin_gait *[]){shared.gait}, 1));
    sskin_arena_free(arena);
    sskin_take_free(take);
}

static void use_scenes(results *out) {
    char path[] = "threads-XXXXXX";
    sskin_arena *arena = NULL;
    sskin_gait *gait = NULL;
    close(mkstemp(path));
    ASSERT_OK(sskin_gait_save(shared.gait, path));
    if (sskin_has_part("files"))
        ASSERT_OK(sskin_gait_open(path, &gait));
    ASSERT_OK(sskin_arena_save(shared.arena, path));
    ASSERT_OK(sskin_arena_load(path, &arena));
    ASSERT_OK(sskin_arena_set_scene(arena, "drift"));
    unlink(path);

    sskin_take *take = NULL, *aligned = NULL;
    sskin_columns *tables[6] = {NULL};
    ASSERT_OK(sskin_gait_timing(shared.gait, SSKIN_SERVO_SPEED, &tables[0]));
    ASSERT_OK(sskin_arena_measure_trials(shared.arena, 0.3, 1, 0, 3, 2, &tables[1]));
    ASSERT_OK(sskin_arena_run(arena, 0.3, 1, 0, 1, 1, &take));
    ASSERT_OK(sskin_arena_measure_run(shared.arena, take, 0, &tables[2]));
    ASSERT_OK(sskin_arena_draw(shared.arena, take, 0.1, &tables[3]));
    ASSERT_OK(sskin_arena_markers(shared.arena, take, NULL, &tables[4]));
    ASSERT_OK(sskin_arena_align(shared.arena, take, NULL, NULL, 0, &aligned));
    ASSERT_OK(sskin_arena_model_inputs(shared.arena, aligned, NULL, NULL, 0, &tables[5]));
    ck_assert_ptr_nonnull(sskin_arena_needs(shared.arena, "light_lead"));
    ck_assert_uint_eq(sskin_arena_batch_size(shared.arena, 1e6, 2), 1);

    sskin_mean warmth = {0};
    ASSERT_OK(sskin_mean_add(&warmth, sskin_columns_numbers(tables[1], "temperature"), 3));
    out->scenes[0] = warmth.mean;
    out->scenes[1] = *sskin_columns_numbers(tables[5], "half_angle");

    for (size_t i = 0; i < 6; i++)
        sskin_columns_free(tables[i]);
    sskin_take_free(take);
    sskin_take_free(aligned);
    sskin_arena_free(arena);
    sskin_gait_free(gait);
}

static void use_trials(results *out) {
    sskin_trial *own = NULL;
    sskin_columns *row = NULL, *ensemble = NULL, *summary = NULL;
    ASSERT_OK(sskin_trial_new(NULL, shared.sampled, &own));
    ASSERT_OK(sskin_trial_drift(shared.trial, SSKIN_RULE_START, out->trial_drift, NULL));
    ASSERT_OK(sskin_trial_table(shared.trial, "trials", &row));
    out->exponent_error = *sskin_columns_numbers(row, "exponent_error");

    ASSERT_OK(sskin_trials_ensemble((const sskin_trial *[]){own}, 1, &ensemble));
    ASSERT_FAILS(sskin_trials_summary((const sskin_columns *[]){row}, 1, &summary),
                 SSKIN_NO_SOLUTION, "mass");
    sskin_columns_free(ensemble);
    sskin_columns_free(row);
    sskin_trial_free(own);
}

static void design_and_calibrate(results *out) {
    sskin_design *design = NULL;
    ASSERT_OK(sskin_design_new(shared.designer, shared.arena, 1, 2, &design));
    out->designed = *sskin_columns_numbers(sskin_design_table(design, "points"), "mean_par");
    sskin_design_free(design);

    sskin_take *take = NULL;
    sskin_trial *trial = NULL;
    sskin_calibration *fit = NULL;
    ASSERT_OK(sskin_arena_run(shared.arena, 0.25, 1, 0, 1, 1, &take));
    ASSERT_OK(sskin_trial_new(NULL, take, &trial));
    ASSERT_OK(sskin_calibration_new(shared.calibrator, shared.arena, (const sskin_trial *[]){trial},
                                    1, NULL, 1, 2, &fit));
    out->calibrated = *sskin_columns_numbers(sskin_calibration_table(fit, "parameters"), "value");
    sskin_calibration_free(fit);
    sskin_trial_free(trial);
    sskin_take_free(take);
}

static void *use_everything(void *out) {
    char own_name[32];
    double unused = 0;
    snprintf(own_name, sizeof own_name, "%p", out);
    ASSERT_FAILS(sskin_model_get(shared.model, own_name, &unused), SSKIN_UNKNOWN_NAME, own_name);
    use_the_model(out);
    use_the_measures(out);
    use_batches_and_plans(out);
    use_the_series(out);
    use_behaviours(out);
    use_takes(out);
    use_trials(out);
    use_a_simulation(out);
    use_scenes(out);
    design_and_calibrate(out);
    return NULL;
}

static void make_handles(void) {
    const double mass[] = {0.207, 0.091, 0.016}, trials[] = {40, 100, 80}, goal[] = {2, 0};
    const double mean[] = {-1.36e-4, -1.46e-4, 6.97e-4}, sd[] = {1.19e-4, 4.22e-4, 1.00e-3};
    ASSERT_OK(sskin_model_new(&shared.model));
    ASSERT_OK(sskin_model_set(shared.model, "solver", SSKIN_SOLVER_ODE));
    ASSERT_OK(sskin_gait_new_named("square", &shared.gait));
    ASSERT_OK(sskin_drift_table_new(mass, NULL, trials, NULL, mean, sd, NULL, NULL, NULL, 3,
                                    &shared.table));
    ASSERT_OK(sskin_fit_new(shared.model, shared.table, fitted, 2, 0, &shared.fit));
    ASSERT_OK(sskin_reader_new(&shared.reader));
    ASSERT_OK(sskin_take_new_sampled(shared.model, 0.068, 1, 2, &shared.sampled));
    ASSERT_OK(sskin_trial_new(NULL, shared.sampled, &shared.trial));
    ASSERT_OK(sskin_arena_new(&shared.arena));
    ASSERT_OK(sskin_simulation_new(shared.arena, 0, 0, &shared.simulation));
    ASSERT_OK(sskin_simulation_advance(shared.simulation, 0.2));
    ASSERT_OK(sskin_designer_new(&shared.designer));
    ASSERT_OK(sskin_designer_set(shared.designer, "trials", 2));
    ASSERT_OK(sskin_designer_set(shared.designer, "duration", 1));
    ASSERT_OK(sskin_calibrator_new(&shared.calibrator));
    ASSERT_OK(sskin_calibrator_set(shared.calibrator, "runs", 20));
    ASSERT_OK(sskin_calibrator_vary(shared.calibrator, "servo_speed", NULL));
    ASSERT_OK(sskin_plant_new(&shared.plant));
    ASSERT_OK(sskin_controller_new(&shared.controller));
    ASSERT_OK(sskin_controller_set_route(shared.controller, goal, 1));
    ASSERT_OK(
        sskin_plant_train(shared.plant, shared.controller, NULL, 12000, 0, 2, &shared.dynamics));
    ASSERT_OK(sskin_segmenter_new(&shared.segmenter));
    ASSERT_OK(sskin_segmenter_set(shared.segmenter, "stride", 2));
    for (int i = 0; i < POINTS; i++) { /* a slow turn, then a fast one on a wider circle */
        const double radius = i < POINTS / 2 ? 1 : 3, angle = 0.3 * radius * i + 0.01 * sin(i * i);
        shared.psi[i][0] = radius * cos(angle);
        shared.psi[i][1] = radius * sin(angle);
    }
    make_switching_trial();
    snprintf(shared.take_path, sizeof shared.take_path, "%s", test_data_path("takes/wide.csv"));
}

static void free_handles(void) {
    sskin_model_free(shared.model);
    sskin_gait_free(shared.gait);
    sskin_fit_free(shared.fit);
    sskin_drift_table_free(shared.table);
    sskin_reader_free(shared.reader);
    sskin_take_free(shared.sampled);
    sskin_trial_free(shared.trial);
    sskin_simulation_free(shared.simulation);
    sskin_arena_free(shared.arena);
    sskin_designer_free(shared.designer);
    sskin_calibrator_free(shared.calibrator);
    sskin_plant_free(shared.plant);
    sskin_controller_free(shared.controller);
    sskin_dynamics_free(shared.dynamics);
    sskin_segmenter_free(shared.segmenter);
    sskin_trial_free(shared.switching);
}

START_TEST(threads_share_const_handles) {
    static results alone, together[THREADS];
    pthread_t threads[THREADS];
    make_handles();
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, use_everything, &together[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    use_everything(&alone);
    for (int i = 0; i < THREADS; i++)
        ck_assert_mem_eq(&together[i], &alone, sizeof alone);
    free_handles();
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, threads_share_const_handles);
}

/* The public predictions. Each checks its inputs, and then runs a batch. */
#include "core/cpu.h"
#include "core/error.h"
#include "core/work.h"
#include "model/batch.h"
#include "model/handle.h"

#include <math.h>
#include <string.h>

/* Values that are checked between reports of progress: about a millisecond. */
enum { CHECK_SLICE = 1 << 20 };

static sskin_status find_input(const char *name, size_t *input) {
    SSKIN_REQUIRE(name);

    for (*input = 0; *input < INPUT_COUNT; ++*input) {
        const char *known = sskin_model_inputs[*input].name;
        if (known[0] == name[0] && strcmp(known, name) == 0)
            return SSKIN_OK;
    }
    return sskin_parameters_find(&sskin_model_table, name, input); /* for its message */
}

SSKIN_INLINE bool all_within(const double *values, size_t count, double low, double high) {
    int64_t inside = 0;
    for (size_t i = 0; i < count; i++)
        inside += (values[i] >= low) & (values[i] <= high);
    return (size_t)inside == count;
}

SSKIN_ON_EACH_PATH(bool, all_within, (const double *values, size_t count, double low, double high),
                   return all_within(values, count, low, high));

/* A quick test that lets all but a choice's values pass without a look at each. */
static bool surely_allowed(const sskin_parameter *row, const double *values, size_t count) {
    if (row->choices != NULL)
        return false;

    const double low = row->flags & SSKIN_OPEN_MIN ? nextafter(row->min, INFINITY) : row->min;
    const double high = row->flags & SSKIN_OPEN_MAX ? nextafter(row->max, -INFINITY) : row->max;
    return all_within_on[sskin_cpu_path()](values, count, low, high);
}

static sskin_status check_values(const sskin_parameter *row, const double *values, size_t count) {
    if (count == 1)
        return sskin_parameter_check(row, values[0]);

    for (size_t start = 0; start < count; start += CHECK_SLICE) {
        const size_t end = count - start < CHECK_SLICE ? count : start + CHECK_SLICE;
        if (start > 0)
            SSKIN_TRY(sskin_progress(0));
        if (surely_allowed(row, values + start, end - start))
            continue;

        for (size_t i = start; i < end; i++)
            if (sskin_parameter_check(row, values[i]) != SSKIN_OK)
                return SSKIN_FAIL(SSKIN_INVALID, "at index %zu: %s", i, sskin_last_error());
    }
    return SSKIN_OK;
}

static double value_at(const batch_input *input, size_t point) {
    return input->values[point / input->repeat % input->count];
}

static sskin_status check_masses(const model_batch *batch) {
    const batch_input *robot = &batch->input[MODEL_ROBOT_MASS];
    const batch_input *arm = &batch->input[MODEL_ARM_MASS];
    if (robot->count == 1 && arm->count == 1)
        return sskin_check_masses(robot->values[0], arm->values[0]);

    for (size_t i = 0; i < batch->points; i++) {
        SSKIN_TRY(sskin_row_progress(i, batch->points, 1));
        if (sskin_check_masses(value_at(robot, i), value_at(arm, i)) != SSKIN_OK)
            return SSKIN_FAIL(SSKIN_INVALID, "at index %zu: %s", i, sskin_last_error());
    }
    return SSKIN_OK;
}

static sskin_status read_input(const sskin_model_input *given, size_t points, batch_input *input) {
    if (given->values == NULL) {
        *input = (batch_input){&given->value, 1, 1};
        return SSKIN_OK;
    }

    *input = (batch_input){given->values, given->count, given->repeat > 0 ? given->repeat : 1};
    if (points > 0 &&
        (input->count == 0 || points % input->count != 0 || points / input->count % input->repeat))
        return SSKIN_FAIL(SSKIN_INVALID,
                          "%s has %zu values, each for %zu points in a row; that must divide the "
                          "%zu points",
                          given->name, input->count, input->repeat, points);
    return SSKIN_OK;
}

static sskin_status make_batch(const sskin_model *model, const sskin_model_input *inputs,
                               size_t input_count, size_t points, model_batch *batch) {
    enum { RATIO = 1 << INPUT_MASS_RATIO, STEPS = 1 << INPUT_R_A | 1 << INPUT_R_B };

    SSKIN_REQUIRE(model);
    SSKIN_REQUIRE(inputs);
    *batch = sskin_batch_of(&model->settings, NULL, points);

    unsigned named = 0;
    for (size_t i = 0; i < input_count; i++) {
        size_t k = 0;
        SSKIN_TRY(find_input(inputs[i].name, &k));
        if (named >> k & 1)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is given twice; give it once", inputs[i].name);
        named |= 1U << k;

        SSKIN_TRY(read_input(&inputs[i], points, &batch->input[k]));
        SSKIN_TRY(
            check_values(&sskin_model_inputs[k], batch->input[k].values, batch->input[k].count));
    }

    if ((named & (RATIO | STEPS)) == STEPS)
        return SSKIN_OK;
    if ((named & (RATIO | STEPS)) == RATIO)
        return check_masses(batch);
    return SSKIN_FAIL(SSKIN_INVALID, "give either mass_ratio, or both r_a and r_b");
}

static sskin_status predict(const sskin_model *model, const sskin_model_input *inputs,
                            size_t input_count, size_t points, const model_results *results) {
    model_batch batch;
    SSKIN_TRY(make_batch(model, inputs, input_count, points, &batch));
    return sskin_batch_evaluate(&batch, results);
}

sskin_status sskin_model_batch(const sskin_model *model, const sskin_model_input *inputs,
                               size_t input_count, size_t points, unsigned wanted,
                               double *outputs) {
    SSKIN_REQUIRE(outputs);
    if (wanted >> OUTPUT_COUNT != 0)
        return SSKIN_FAIL(SSKIN_INVALID, "wanted is %u; allowed: sums of outputs, up to %d", wanted,
                          (1 << OUTPUT_COUNT) - 1);

    model_results results = {0};
    size_t rows = 0;
    for (size_t k = 0; k < OUTPUT_COUNT; k++)
        if (wanted >> k & 1)
            results.output[k] = outputs + points * rows++;

    return predict(model, inputs, input_count, points, &results);
}

sskin_status sskin_model_gradient(const sskin_model *model, const sskin_model_input *inputs,
                                  size_t input_count, size_t points, const char *const *by,
                                  double *derivatives) {
    SSKIN_REQUIRE(by);
    SSKIN_REQUIRE(derivatives);

    model_batch batch;
    SSKIN_TRY(make_batch(model, inputs, input_count, points, &batch));
    if (batch.input[INPUT_MASS_RATIO].values == NULL)
        return SSKIN_FAIL(SSKIN_INVALID, "derivatives need mass_ratio, not r_a and r_b");

    size_t variables[INPUT_COUNT], count = 0;
    for (unsigned named = 0; by[count] != NULL; count++) {
        size_t k = 0;
        SSKIN_TRY(find_input(by[count], &k));
        if (k == MODEL_SOLVER || k > INPUT_MASS_RATIO)
            return SSKIN_FAIL(SSKIN_INVALID,
                              "there is no derivative by %s; allowed: mass_ratio, and parameters "
                              "that are numbers",
                              by[count]);
        if (named >> k & 1)
            return SSKIN_FAIL(SSKIN_INVALID, "%s is named twice; name it once", by[count]);

        named |= 1U << k;
        variables[count] = k;
    }
    return sskin_batch_evaluate(&batch,
                                &(model_results){.derivatives = derivatives, variables, count});
}

/* An empty array may be NULL, which a batch would take for one number. */
static sskin_model_input array_input(const char *name, const double *values, size_t count) {
    static const double nothing = 0;
    return (sskin_model_input){name, .values = count > 0 ? values : &nothing, .count = count};
}

sskin_status sskin_model_predict(const sskin_model *model, const double *mass_ratio, size_t count,
                                 double *r_a, double *r_b, double *mean_par, double *var_par,
                                 double *var_perp) {
    if (count > 0)
        SSKIN_REQUIRE(mass_ratio);

    const sskin_model_input input = array_input("mass_ratio", mass_ratio, count);
    const model_results results = {{r_a, r_b, mean_par, var_par, var_perp}};
    return predict(model, &input, 1, count, &results);
}

sskin_status sskin_model_sweep(const sskin_model *model, double mass_ratio, const char *name,
                               const double *values, size_t count, double *r_a, double *r_b,
                               double *mean_par, double *var_par, double *var_perp) {
    if (count > 0)
        SSKIN_REQUIRE(values);

    const sskin_model_input inputs[] = {{"mass_ratio", mass_ratio},
                                        array_input(name, values, count)};
    const model_results results = {{r_a, r_b, mean_par, var_par, var_perp}};
    return predict(model, inputs, 2, count, &results);
}

sskin_status sskin_model_moments(const sskin_model *model, const double *r_a, const double *r_b,
                                 size_t count, double *mean_par, double *var_par,
                                 double *var_perp) {
    if (count > 0) {
        SSKIN_REQUIRE(r_a);
        SSKIN_REQUIRE(r_b);
    }

    const sskin_model_input inputs[] = {array_input("r_a", r_a, count),
                                        array_input("r_b", r_b, count)};
    const model_results results = {{NULL, NULL, mean_par, var_par, var_perp}};
    return predict(model, inputs, 2, count, &results);
}

sskin_status sskin_model_toward_probability(const sskin_model *model, const double *mass_ratio,
                                            size_t count, double *probability) {
    if (count > 0) {
        SSKIN_REQUIRE(mass_ratio);
        SSKIN_REQUIRE(probability);
    }

    const sskin_model_input input = array_input("mass_ratio", mass_ratio, count);
    const model_results results = {{[OUTPUT_TOWARD] = probability}};
    return predict(model, &input, 1, count, &results);
}

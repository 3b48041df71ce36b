#include "model/batch.h"

#include "core/memory.h"
#include "core/work.h"

#include <string.h>

/* Points between reports of progress, in closed form: a few milliseconds at most. */
enum { REPORT_EVERY = 512 * BLOCK_POINTS };

/* The inputs of each stage, as sets of bits. */
enum {
    MASS_INPUTS = 1 << MODEL_ROBOT_MASS | 1 << MODEL_ARM_MASS,
    STROKE_INPUTS = MASS_INPUTS | 1 << MODEL_GRAVITY | 1 << MODEL_STROKE_AMPLITUDE |
                    1 << MODEL_STROKE_RATE | 1 << MODEL_STROKE_PHASE,
    STEP_INPUTS = STROKE_INPUTS | 1 << MODEL_FRICTION | 1 << MODEL_SOLVER | 1 << INPUT_MASS_RATIO,
    EDGE_INPUTS = 1 << MODEL_HALF_ANGLE,
    LAW_INPUTS =
        EDGE_INPUTS | 1 << MODEL_CONTACT_FRACTION | 1 << MODEL_NUDGE_RATE | 1 << MODEL_DURATION,
    NUDGE_INPUTS = STEP_INPUTS | EDGE_INPUTS | 1 << INPUT_R_A | 1 << INPUT_R_B,
    ALL_INPUTS = (1 << INPUT_COUNT) - 1
};

model_batch sskin_batch_of(const model_settings *model, const double *mass_ratio, size_t points) {
    model_batch batch;
    batch.points = points;
    batch.published = model->published;

    for (size_t k = 0; k < MODEL_PARAMETER_COUNT; k++)
        batch.input[k] = (batch_input){&model->value[k], 1, 1};
    batch.input[INPUT_MASS_RATIO] = (batch_input){mass_ratio, points, 1};
    batch.input[INPUT_R_A] = batch.input[INPUT_R_B] = (batch_input){NULL, 1, 1};
    return batch;
}

/* The inputs that differ from point to point. */
static unsigned varied_inputs(const model_batch *batch) {
    unsigned varied = 0;
    for (size_t k = 0; k < INPUT_COUNT; k++)
        if (batch->input[k].values != NULL && batch->input[k].count > 1)
            varied |= 1U << k;
    return varied;
}

static void fill(double *array, size_t count, double value) {
    for (size_t i = 0; i < count; i++)
        array[i] = value;
}

static void gather(const batch_input *input, size_t start, size_t count, double *gathered) {
    if (input->count == 1) {
        fill(gathered, count, input->values[0]);
        return;
    }

    size_t index = start / input->repeat % input->count;
    if (input->repeat == 1) {
        for (size_t done = 0, run = 0; done < count; done += run, index = 0) {
            run = sskin_fewer(input->count - index, count - done);
            memcpy(gathered + done, input->values + index, run * sizeof *gathered);
        }
        return;
    }

    size_t run = input->repeat - start % input->repeat;
    for (size_t done = 0; done < count; done += run, run = input->repeat) {
        fill(gathered + done, sskin_fewer(run, count - done), input->values[index]);
        if (++index == input->count)
            index = 0;
    }
}

/* Loads the block of points from `start` on, and runs the stages that have `changed` inputs. */
static void load_block(const model_batch *batch, size_t start, unsigned changed,
                       model_block *block) {
    block->count = sskin_fewer(batch->points - start, BLOCK_POINTS);

    for (size_t k = 0; k < INPUT_COUNT; k++)
        if (changed >> k & 1 && batch->input[k].values != NULL)
            gather(&batch->input[k], start, block->count, block->input[k]);

    if (changed & EDGE_INPUTS)
        sskin_block_edges(block);
    if (changed & STROKE_INPUTS)
        sskin_block_strokes(block);
    if (changed & STEP_INPUTS)
        sskin_block_steps(block);
}

/* Replaces the steps of the points whose solver is the ODE. */
static sskin_status integrate_block(model_block *block) {
    const double convention = block->published ? PUBLISHED_STEPS : 1;

    for (size_t i = 0; i < block->count; i++) {
        if (block->input[MODEL_SOLVER][i] != SSKIN_SOLVER_ODE)
            continue;

        model_settings model = {.published = false};
        for (size_t k = 0; k < MODEL_PARAMETER_COUNT; k++)
            model.value[k] = block->input[k][i];

        double steps[2];
        SSKIN_TRY(sskin_steps_ode(&model, block->input[INPUT_MASS_RATIO][i], steps));
        block->input[INPUT_R_A][i] = convention * steps[0];
        block->input[INPUT_R_B][i] = convention * steps[1];
    }
    return SSKIN_OK;
}

static void write_block(model_block *block, double *const output[OUTPUT_COUNT], size_t start) {
    /* Rows that nobody wants go where a gradient would have its slopes. */
    double *row[PREDICTION_OUTPUTS];
    for (size_t k = 0; k < PREDICTION_OUTPUTS; k++)
        row[k] = output[k] != NULL ? output[k] + start : block->slope[k];

    if (output[OUTPUT_R_A] != NULL)
        memcpy(row[OUTPUT_R_A], block->input[INPUT_R_A], block->count * sizeof(double));
    if (output[OUTPUT_R_B] != NULL)
        memcpy(row[OUTPUT_R_B], block->input[INPUT_R_B], block->count * sizeof(double));

    block->mean_par = row[OUTPUT_MEAN_PAR];
    block->var_par = row[OUTPUT_VAR_PAR];
    block->var_perp = row[OUTPUT_VAR_PERP];
    if (output[OUTPUT_MEAN_PAR] || output[OUTPUT_VAR_PAR] || output[OUTPUT_VAR_PERP])
        sskin_block_moments(block);

    if (output[OUTPUT_TOWARD] != NULL) {
        sskin_block_toward(block);
        memcpy(output[OUTPUT_TOWARD] + start, block->toward, block->count * sizeof(double));
    }
}

static void write_derivatives(model_block *block, const model_results *results, size_t start,
                              size_t points) {
    double *row = results->derivatives + start;

    for (size_t k = 0; k < results->by_count; k++) {
        block->by = results->by[k];
        sskin_block_step_slopes(block);
        sskin_block_moment_slopes(block);

        for (size_t output = 0; output < PREDICTION_OUTPUTS; output++)
            memcpy(row + (k * PREDICTION_OUTPUTS + output) * points, block->slope[output],
                   block->count * sizeof *row);
    }
}

static sskin_status run_blocks(const model_batch *batch, const model_results *results) {
    const unsigned varied = varied_inputs(batch);
    const batch_input *solver = &batch->input[MODEL_SOLVER];
    const bool has_ratios = batch->input[INPUT_MASS_RATIO].values != NULL;
    const unsigned needed = has_ratios ? ALL_INPUTS : ALL_INPUTS & ~(unsigned)STEP_INPUTS;
    const bool integrates = has_ratios && results->derivatives == NULL &&
                            (solver->count != 1 || solver->values[0] == SSKIN_SOLVER_ODE);

    bool through_steps = false;
    for (size_t k = 0; k < results->by_count; k++)
        through_steps |= STEP_INPUTS >> results->by[k] & 1;

    model_block block;
    block.published = batch->published;
    block.one_law = !(varied & LAW_INPUTS);
    block.one_nudge = !(varied & NUDGE_INPUTS);

    unsigned changed = needed;
    for (size_t start = 0; start < batch->points; start += BLOCK_POINTS) {
        if (start > 0 && (integrates || start % REPORT_EVERY == 0))
            SSKIN_TRY(sskin_progress((double)start / (double)batch->points));

        load_block(batch, start, changed, &block);
        if (integrates && changed & STEP_INPUTS)
            SSKIN_TRY(integrate_block(&block));
        if (through_steps && changed & STEP_INPUTS)
            sskin_block_partials(&block);

        write_block(&block, results->output, start);
        if (results->derivatives != NULL)
            write_derivatives(&block, results, start, batch->points);
        changed = varied & needed;
    }
    return SSKIN_OK;
}

/* Euclid's algorithm, for a > 0. */
static size_t common_divisor(size_t a, size_t b) {
    while (b != 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a > 0 ? a : 1;
}

/* The pattern of the steps over the points. They stay the same while all their inputs do, and come
 * round again when all their inputs have. */
static batch_input pattern_of_steps(const model_batch *batch, unsigned varied) {
    size_t repeat = 0, cycle = 1;

    for (size_t k = 0; k < INPUT_COUNT; k++) {
        if (!(varied >> k & 1))
            continue;

        const size_t own_cycle = batch->input[k].count * batch->input[k].repeat;
        repeat = common_divisor(batch->input[k].repeat, repeat);
        cycle *= own_cycle / common_divisor(cycle, own_cycle);
    }

    if (repeat == 0) /* nothing varies */
        return (batch_input){NULL, 1, batch->points};
    return (batch_input){NULL, cycle / repeat, repeat};
}

/* For a grid: finds each distinct pair of steps once, and then takes them as inputs. */
static sskin_status predict_grid(const model_batch *batch, batch_input pattern,
                                 const model_results *results) {
    model_batch distinct = *batch;
    distinct.points = pattern.count;
    for (size_t k = 0; k < INPUT_COUNT; k++) {
        if (!(STEP_INPUTS >> k & 1))
            distinct.input[k].count = 1;
        else if (distinct.input[k].count > 1)
            distinct.input[k].repeat /= pattern.repeat;
    }

    SSKIN_TEMPORARY(double, steps, 2 * pattern.count);
    double *r_a = steps, *r_b = steps + pattern.count;
    SSKIN_TRY(run_blocks(&distinct, &(model_results){{r_a, r_b}}));

    model_batch rest = *batch;
    rest.input[INPUT_MASS_RATIO].values = NULL;
    rest.input[INPUT_R_A] = (batch_input){r_a, pattern.count, pattern.repeat};
    rest.input[INPUT_R_B] = (batch_input){r_b, pattern.count, pattern.repeat};
    return run_blocks(&rest, results);
}

sskin_status sskin_batch_evaluate(const model_batch *batch, const model_results *results) {
    const bool has_ratios = batch->points > 0 && batch->input[INPUT_MASS_RATIO].values != NULL;
    if (!has_ratios || results->derivatives != NULL)
        return run_blocks(batch, results);

    const batch_input pattern = pattern_of_steps(batch, varied_inputs(batch) & STEP_INPUTS);
    if (pattern.count == batch->points)
        return run_blocks(batch, results);
    return predict_grid(batch, pattern, results);
}

/* This cannot fail: so few points report no progress. */
void sskin_model_evaluate(const model_settings *model, const double *mass_ratio, size_t count,
                          const model_results *results) {
    model_batch batch = sskin_batch_of(model, mass_ratio, count);
    batch.input[MODEL_SOLVER].values = &(double){SSKIN_SOLVER_CLOSED};
    run_blocks(&batch, results);
}

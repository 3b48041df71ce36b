/* Prints, plots or exports a gait. */
#include "common/cli.h"
#include "common/table.h"
#include "gait/steps.h"

#include <sskin/gait.h>

#include <math.h>

enum { MAX_STEPS = 1024 };

static const char *name, *header;
static bool list;
static uint64_t active_robots = 4;

/* What --step has given, in the library's units. */
static double own_angles[2 * MAX_STEPS], own_duration[MAX_STEPS], own_jitter[MAX_STEPS];
static size_t own_count;

static const char *set_name(const char *text) {
    if (name != NULL)
        return "only one gait is taken";
    name = text;
    return NULL;
}

static const char *add_step(const char *text) {
    double degrees1 = 0, degrees2 = 0, ms = 0, jitter_ms = 0;
    int end = 0;
    const int found =
        sscanf(text, "%lf ,%lf ,%lf %n,%lf %n", &degrees1, &degrees2, &ms, &end, &jitter_ms, &end);
    if (found < 3 || text[end] != '\0')
        return "expected two angles, a duration and perhaps a jitter, such as 180,0,400";
    if (own_count == MAX_STEPS)
        return "a gait has at most 1024 steps";
    own_angles[2 * own_count] = degrees1 / 180 * M_PI;
    own_angles[2 * own_count + 1] = degrees2 / 180 * M_PI;
    own_duration[own_count] = ms / 1e3;
    own_jitter[own_count++] = jitter_ms / 1e3;
    return NULL;
}

static const cli_option options[] = {
    {"list", NULL, "list the built-in gaits, with period and nudge rate", .flag = &list},
    {"step", "DEG,DEG,MS[,MS]",
     "add a step to your own gait: the two servo angles (0 to 180), the duration, and the jitter",
     .each = add_step},
    {"header", "FILE", "also write the gait as a C header for the firmware", .text = &header},
    {"active", "N", "active robots, for the nudge rate", .integer = &active_robots, .max = 1e6},
    {0},
};

static const cli_program program = {
    .name = "sskin-gait",
    .operands = "[GAIT]",
    .summary = "Print, plot or export a smarticle gait.",
    .description = "Prints a row for each step of GAIT (default: square), or of the gait that\n"
                   "--step gives: the two servo pulses, the duration, and the jitter, which is\n"
                   "the largest random delay that is added. 90 degrees is a straight arm.",
    .options = options,
    .operand = set_name,
};

static double nudge_rate(const sskin_gait *gait) {
    double rate = 0;
    cli_check(sskin_gait_nudge_rate(gait, active_robots, &rate));
    return rate;
}

static void list_gaits(FILE *file) {
    fputs("name,steps,period_s,nudge_rate_per_s\n", file);
    for (size_t i = 0; sskin_gait_name(i) != NULL; i++) {
        sskin_gait *gait = NULL;
        cli_check(sskin_gait_new_named(sskin_gait_name(i), &gait));
        table_text(file, sskin_gait_name(i), ',');
        TABLE_ROW(file, (double)sskin_gait_step_count(gait), sskin_gait_period(gait),
                  nudge_rate(gait));
        sskin_gait_free(gait);
    }
}

static size_t read_steps(const sskin_gait *gait, step_row *steps) {
    double angles[2 * MAX_STEPS], duration[MAX_STEPS], jitter[MAX_STEPS], pulses[2 * MAX_STEPS];
    const size_t count = sskin_gait_step_count(gait);
    cli_check(sskin_gait_steps(gait, angles, duration, jitter, pulses));
    for (size_t i = 0; i < count; i++)
        steps[i] = (step_row){{angles[2 * i] / M_PI * 180, angles[2 * i + 1] / M_PI * 180},
                              {round(pulses[2 * i] * 1e6), round(pulses[2 * i + 1] * 1e6)},
                              round(duration[i] * 1e3),
                              round(jitter[i] * 1e3)};
    return count;
}

static void write_table(FILE *file, const step_row *steps, size_t count) {
    fputs("servo1_us,servo2_us,duration_ms,jitter_ms\n", file);
    for (const step_row *step = steps; step < steps + count; step++)
        TABLE_ROW(file, step->pulse_us[0], step->pulse_us[1], step->duration_ms, step->jitter_ms);
}

static void write_header(FILE *file, const step_row *steps, size_t count) {
    fputs("/* A gait for the libsskin firmware, written by sskin-gait.\n"
          " * Each step is {{servo1_us, servo2_us}, duration_ms, jitter_ms}. */\n"
          "#define SSKIN_GAIT_CUSTOM",
          file);
    for (const step_row *step = steps; step < steps + count; step++)
        fprintf(file, "%s \\\n    {{%.0f, %.0f}, %.0f, %.0f}", step > steps ? "," : "",
                step->pulse_us[0], step->pulse_us[1], step->duration_ms, step->jitter_ms);
    fputc('\n', file);
}

static sskin_gait *chosen_gait(void) {
    sskin_gait *gait = NULL;
    if (own_count > 0 && name != NULL)
        cli_fail_usage("give a gait's name or --step, not both");
    if (own_count > 0) {
        name = "custom";
        cli_check_usage(sskin_gait_new(own_angles, own_duration, own_jitter, own_count, &gait));
    } else {
        name = name ? name : "square";
        cli_check_usage(sskin_gait_new_named(name, &gait));
    }
    return gait;
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    if (list) {
        if (name != NULL || own_count > 0 || header != NULL || request->plot != NULL)
            cli_fail_usage("--list takes no gait, --step, --header or --plot");
        list_gaits(cli_output());
        return cli_finish();
    }

    static step_row steps[MAX_STEPS];
    sskin_gait *gait = chosen_gait();
    const size_t count = read_steps(gait, steps);
    if (header != NULL)
        write_header(cli_create(header), steps, count);
    if (request->plot != NULL)
        plot_steps(request->plot, name, steps, count);
    write_table(cli_output(), steps, count);
    cli_note("%s: mean period %.10g s; nudge rate %.3g /s with %.0f active", name,
             sskin_gait_period(gait), nudge_rate(gait), (double)active_robots);
    sskin_gait_free(gait);
    return cli_finish();
}

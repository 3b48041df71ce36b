/* Prints, plots or exports a gait. */
#include "common/arena_input.h"
#include "common/plot.h"
#include "common/table.h"

#include <sskin/gait.h>

#include <math.h>

enum { MAX_STEPS = 1024 };

static const char *name, *header;
static bool list;
static uint64_t active_robots = 4;
static double servo_speed = SSKIN_SERVO_SPEED;

/* What --step has given, in the library's units. */
static double own_angles[2 * MAX_STEPS], own_duration[MAX_STEPS], own_jitter[MAX_STEPS];
static size_t own_count;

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
    {"header", "FILE", "also write the gait as a C header for the firmware", .text = &header,
     .writes = CLI_TEXT},
    {"active", "N", "active robots, for the nudge rate", .integer = &active_robots, .max = 1e6},
    {"servo-speed", "RAD/S", "speed of a servo with no load, to tell which steps are too short",
     .number = &servo_speed, .min = 0.01, .max = 100},
    {0},
};

static const cli_program program = {
    .name = "sskin-gait",
    .operands = "[GAIT]",
    .summary = "Print, plot or export a smarticle gait.",
    .description = "Prints a row for each step of GAIT, a name or a file (default: square), or of\n"
                   "the gait that --step gives: the two servo pulses, the duration, and the\n"
                   "jitter, which is the largest random delay that is added. 90 degrees is a\n"
                   "straight arm. That table is the gait file, which every tool reads.",
    .options = options,
    .only_operand = &name,
    .second_operand = "only one gait is taken",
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

static sskin_gait *chosen_gait(void) {
    if (own_count == 0) {
        if (name == NULL)
            name = cli_piped_input(NULL);
        if (name == NULL)
            name = "square";
        return arena_input_gait(name);
    }
    if (name != NULL)
        cli_fail_usage("give a gait's name or --step, not both");

    sskin_gait *gait = NULL;
    name = "custom";
    cli_check_usage(sskin_gait_new(own_angles, own_duration, own_jitter, own_count, &gait));
    return gait;
}

static void plot(const char *path, const sskin_columns *timing, double period) {
    const size_t count = sskin_columns_rows(timing);
    const double *servo1 = sskin_columns_numbers(timing, "servo1");
    const double *servo2 = sskin_columns_numbers(timing, "servo2");

    plot_panels("joints angles");
    plot_table("timing", timing);
    plot_text("title", "%s: mean period %.10g s", name, period);

    /* More than 20 numbers would crowd the path, and only a long move has room for an arrow. */
    for (size_t i = 0; i < count; i++) {
        const double x = servo1[i], dx = servo1[(i + 1) % count] - x;
        const double y = servo2[i], dy = servo2[(i + 1) % count] - y;
        PLOT_ROW("moves", x, y, x + dx, y + dy);
        PLOT_ROW("heads", hypot(dx, dy) > M_PI / 4 ? x : NAN, y, x + 0.6 * dx, y + 0.6 * dy, 2);
        PLOT_ROW("steps", i % ((count - 1) / 20 + 1) == 0 ? x : NAN, y, (double)i + 1);
    }
    plot_save(path);
}

int main(int argc, char **argv) {
    const cli_request *request = cli_start(&program, argc, argv);
    if (list) {
        if (name != NULL || own_count > 0 || header != NULL || request->plot != NULL)
            cli_fail_usage("--list takes no gait, --step, --header or --plot");
        list_gaits(cli_output());
        return cli_finish();
    }

    sskin_gait *gait = chosen_gait();
    sskin_columns *timing = NULL;
    cli_check(sskin_gait_timing(gait, servo_speed, &timing));

    if (header != NULL)
        cli_check(sskin_gait_save_stream(gait, SSKIN_GAIT_HEADER, cli_create(header)));
    if (request->plot != NULL)
        plot(request->plot, timing, sskin_gait_period(gait));
    cli_check(sskin_gait_save_stream(gait, SSKIN_GAIT_TABLE, cli_output()));

    cli_note("%s: mean period %.10g s; nudge rate %.3g /s with %.0f active", name,
             sskin_gait_period(gait), nudge_rate(gait), (double)active_robots);
    cli_warnings(timing);

    sskin_columns_free(timing);
    sskin_gait_free(gait);
    return cli_finish();
}

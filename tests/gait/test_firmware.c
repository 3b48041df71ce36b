/* The firmware's .hex files, measured at the pins of a simulated chip. */
#include "gait/gait.h"
#include "gait/long_gait.h"
#include "gait/sequencer.h"
#include "gait/simulator.h"
#include "gait/table.h"
#include "support/suite.h"

#include <stdio.h>

static const sim_board standard = {"tests/gait/default.hex", "BB", {2, 3}, {5, 1}};
static const sim_board rewired = {"tests/gait/rewired.hex", "DC", {5, 2}, {0, 7}};

static const double square[4][2] = {{2400, 600}, {600, 600}, {600, 2400}, {2400, 2400}};
static const double straight[2] = {1500, 1500};

static void assert_frame(const sim_run *run, size_t frame, const double pulse_us[2]) {
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_lt(frame, run->servo[i].count);
        ASSERT_NEAR(run->servo[i].width_us[frame], pulse_us[i], 2);
    }
}

static void assert_frames(const sim_run *run, int from_ms, int to_ms, const double pulse_us[2]) {
    for (int ms = from_ms; ms < to_ms; ms += 20)
        assert_frame(run, ms / 20, pulse_us);
}

/* The first frame after `frame` that commands something else. */
static size_t next_step(const sim_run *run, size_t frame) {
    const double *first = run->servo[0].width_us, *second = run->servo[1].width_us;
    size_t next = frame;
    while (next < run->servo[1].count &&
           fabs(first[next] - first[frame]) + fabs(second[next] - second[frame]) < 10)
        next++;
    return next;
}

START_TEST(the_square_gait_comes_in_order_and_on_time) {
    const sim_run *run = simulate(&standard, NULL, 0, 33000);
    double shortest = INFINITY, longest = 0, worst_us = 0;
    for (size_t step = 0, frame = 0; step < 80; step++) {
        const size_t end = next_step(run, frame);
        ck_assert_uint_lt(end, run->servo[0].count);
        const double ms = run->servo[0].start_ms[end] - run->servo[0].start_ms[frame];
        for (; frame < end; frame++) {
            assert_frame(run, frame, square[step % 4]);
            for (int i = 0; i < 2; i++)
                worst_us =
                    fmax(worst_us, fabs(run->servo[i].width_us[frame] - square[step % 4][i]));
        }
        if (step % 4 < 3) {
            ASSERT_NEAR(ms, 400, 0.01);
        } else {
            shortest = fmin(shortest, ms);
            longest = fmax(longest, ms);
        }
    }
    printf("pulse error %.3f us; last step %.1f to %.1f ms\n", worst_us, shortest, longest);
    ck_assert(shortest > 299.99 && longest < 400.01 && longest - shortest > 50);
}
END_TEST

START_TEST(a_frame_lasts_20_ms) {
    const sim_run *run = simulate(_i ? &rewired : &standard, NULL, 0, 10010);
    double worst_ms = 0;
    for (const sim_pulses *servo = run->servo; servo < run->servo + 2; servo++) {
        ck_assert_uint_eq(servo->count, 501);
        for (size_t i = 1; i < servo->count; i++)
            worst_ms = fmax(worst_ms, fabs(servo->start_ms[i] - servo->start_ms[i - 1] - 20));
        ASSERT_NEAR(servo->start_ms[500] - servo->start_ms[0], 10000, 0.002);
    }
    printf("frame error %.3f us\n", 1e3 * worst_ms);
    ASSERT_NEAR(worst_ms, 0, 0.002);
}
END_TEST

/* Each sensor alone, just above the threshold, after both were just at it. */
START_TEST(two_lit_readings_stop_it_and_five_dark_ones_restart_it) {
    const int dark = 255, lit = 256;
    const sim_light darkness = {0, {dark, dark}};
    const sim_run *run = simulate(&standard, &darkness, 1, 4000);
    size_t frame = 0;
    for (int step = 0; step < 8; step++)
        frame = next_step(run, frame);
    const int cycle3 = 20 * (int)frame; /* by now the counter is steady */

    const sim_light light[] = {darkness,
                               {cycle3 + 200, {_i ? dark : lit, _i ? lit : dark}},
                               {cycle3 + 1000, {dark, dark}}};
    run = simulate(&standard, light, COUNT(light), cycle3 + 4000);
    assert_frames(run, cycle3, cycle3 + 400, square[0]);
    assert_frames(run, cycle3 + 400, cycle3 + 800, square[1]);
    assert_frames(run, cycle3 + 800, cycle3 + 800 + 5 * 400, straight);
    assert_frames(run, cycle3 + 2800, cycle3 + 3200, square[0]);
    assert_frames(run, cycle3 + 3200, cycle3 + 3600, square[1]);
}
END_TEST

START_TEST(one_lit_reading_stops_it_at_power_up) {
    const sim_run *run = simulate(&standard, &(sim_light){0, {1023, 0}}, 1, 3100);
    assert_frames(run, 0, 400, square[0]);
    assert_frames(run, 400, 3000, straight);
}
END_TEST

/* Other pins, a gait of 62 steps and a fixed seed: every frame is what the host's build of the
 * sequencer commands at that millisecond. */
START_TEST(the_chip_does_what_the_library_does) {
    static const sskin_step steps[] = {SSKIN_GAIT_CUSTOM};
    const sim_light light[] = {
        {0, {0, 0}}, {8100, {900, 0}}, {9100, {0, 0}}, {20100, {0, 900}}, {21100, {0, 0}}};
    const sim_run *run = simulate(&rewired, light, COUNT(light), 30100);
    sskin_sequencer robot;
    sskin_sequencer_start(&robot, steps, COUNT(steps), 7, 0);
    size_t change = 0, resting = 0;
    for (uint32_t ms = 0; ms < 30000; ms++) {
        /* The chip reads its sensors during the frame in which a step ends. */
        change += change + 1 < COUNT(light) && ms > light[change + 1].from_ms;
        sskin_sequencer_advance(&robot, ms, light[change].reading[0], light[change].reading[1]);
        resting += !robot.light.active;
        if (ms % 20 == 0)
            assert_frame(run, ms / 20, (double[]){robot.pulse_us[0], robot.pulse_us[1]});
    }
    ck_assert_uint_gt(resting, 4000);
}
END_TEST

/* The build found this gait with sskin-design --optimize. */
START_TEST(the_winner_of_a_search_is_walked) {
    sskin_gait *gait = NULL;
    ASSERT_OK(sskin_gait_open("tests/gait/winner.h", &gait));
    ck_assert_ptr_null(sskin_gait_known_name(gait));

    sim_board board = standard;
    board.hex = "tests/gait/winner.hex";
    const sim_run *run = simulate(&board, NULL, 0, 10100);

    sskin_sequencer robot;
    sskin_sequencer_start(&robot, sskin_gait_step_list(gait), sskin_gait_step_count(gait), 7, 0);
    for (uint32_t ms = 0; ms < 10000; ms++) {
        sskin_sequencer_advance(&robot, ms, 0, 0);
        if (ms % 20 == 0)
            assert_frame(run, ms / 20, (double[]){robot.pulse_us[0], robot.pulse_us[1]});
    }
    sskin_gait_free(gait);
}
END_TEST

START_TEST(robots_with_one_firmware_fall_out_of_step) {
    /* Chips whose watchdogs differ by 0.1%, and then sensors that differ by one count. */
    const struct {
        double watchdog_error;
        sim_light light;
    } robots[] = {{0, {0}}, {0.001, {0}}, {-0.001, {0}}, {0, {0, {1, 0}}}, {0, {0, {0, 1}}}};
    size_t ends[COUNT(robots)][32];
    for (size_t i = 0; i < COUNT(robots); i++) {
        sim_board board = standard;
        board.watchdog_error = robots[i].watchdog_error;
        const sim_run *run = simulate(&board, &robots[i].light, 1, 13000);
        for (size_t step = 0, frame = 0; step < COUNT(*ends); step++)
            ends[i][step] = frame = next_step(run, frame);
        for (size_t other = 0; other < i; other++)
            ck_assert_mem_ne(ends[i], ends[other], sizeof *ends);
    }
}
END_TEST

START_TEST(it_needs_under_4_kb_of_flash_and_256_bytes_of_ram) {
    const sim_board *board = _i ? &rewired : &standard;
    const sim_run *run = simulate(board, &(sim_light){4000, {1023, 1023}}, 1, 6000);
    printf("%s: %zu bytes of flash, %zu of RAM\n", board->hex, run->flash_bytes, run->ram_bytes);
    ck_assert_uint_lt(run->flash_bytes, 4096);
    ck_assert(run->ram_bytes >= 20 && run->ram_bytes < 256);
}
END_TEST

/* The stand-in for Servo sends one rough pulse for each command. */
START_TEST(the_sketch_walks_stops_and_restarts) {
    sim_board board = standard;
    board.hex = getenv("SSKIN_SKETCH");
    const sim_light light[] = {{3300, {_i ? 0 : 256, _i ? 256 : 0}}, {4100, {0, 0}}};
    const sim_run *run = simulate(&board, light, COUNT(light), 7000);
    ck_assert_uint_ge(run->servo[1].count, 17);
    for (size_t step = 0; step < 17; step++) {
        const double *wanted = step < 10   ? square[step % 4]
                               : step < 15 ? straight
                                           : square[step - 15];
        for (int i = 0; i < 2; i++)
            ASSERT_NEAR(run->servo[i].width_us[step], wanted[i], 50);
        const double *start = &run->servo[0].start_ms[step];
        if (step == 4 || step == 8)
            ASSERT_NEAR(start[0] - start[-1], 349.5, 49.5 + 5);
        else if (step > 0)
            ASSERT_NEAR(start[0] - start[-1], 400, 5);
    }
}
END_TEST

void add_tests(TCase *tests) {
    if (getenv("SSKIN_SKETCH") != NULL) {
        tcase_add_loop_test(tests, the_sketch_walks_stops_and_restarts, 0, 2);
        return;
    }
    tcase_add_test(tests, the_square_gait_comes_in_order_and_on_time);
    tcase_add_loop_test(tests, a_frame_lasts_20_ms, 0, 2);
    tcase_add_loop_test(tests, two_lit_readings_stop_it_and_five_dark_ones_restart_it, 0, 2);
    tcase_add_test(tests, one_lit_reading_stops_it_at_power_up);
    tcase_add_test(tests, the_chip_does_what_the_library_does);
    tcase_add_test(tests, the_winner_of_a_search_is_walked);
    tcase_add_test(tests, robots_with_one_firmware_fall_out_of_step);
    tcase_add_loop_test(tests, it_needs_under_4_kb_of_flash_and_256_bytes_of_ram, 0, 2);
}

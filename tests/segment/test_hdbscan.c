#include "support/suite.h"

#include <sskin/segment.h>

#include "core/cpu.h"
#include "core/random.h"
#include "segment/dynamics.h"
#include "segment/hdbscan.h"

#include <stdio.h>
#include <string.h>

enum { MOST = 3000 };

typedef struct {
    int labels[MOST];
    double probabilities[MOST], core[MOST], weights[MOST];
} clusters;

static void cluster(clusters *c, const double *points, size_t count, size_t dimensions, size_t size,
                    size_t neighbours) {
    ASSERT_OK(sskin_hdbscan(points, count, dimensions, size, neighbours, c->labels,
                            c->probabilities, c->core, c->weights));
}

static double *reference(const char *name, const char *part, size_t columns, size_t *rows) {
    char path[64];
    snprintf(path, sizeof path, "segment/%s_%s.csv", name, part);
    return test_data_numbers(path, columns, rows);
}

static const struct {
    const char *name;
    size_t size, neighbours;
} cases[] = {{"blobs2d", 15, 15}, {"ties2d", 10, 4}};

START_TEST(it_agrees_with_the_hdbscan_package) {
    size_t count, edges, differing = 0;
    double *points = reference(cases[_i].name, "points", 2, &count);
    double *expected = reference(cases[_i].name, "expected", 3, &count);
    double *weights = reference(cases[_i].name, "mst", 1, &edges);
    static clusters c;
    cluster(&c, points, count, 2, cases[_i].size, cases[_i].neighbours);
    int renumbered[8] = {-1}, next = 0; /* from 1 + the package's label to ours */
    bool seen[8] = {true};
    for (size_t i = 0; i < count; i++) {
        const int theirs = 1 + (int)expected[3 * i];
        if (!seen[theirs])
            renumbered[theirs] = next++;
        seen[theirs] = true;
        differing += c.labels[i] != renumbered[theirs];
        ASSERT_NEAR(c.core[i], expected[3 * i + 2], 1e-13);
    }
    ck_assert_uint_le(differing, 1);
    for (size_t i = 0; i < edges; i++)
        ASSERT_NEAR(c.weights[i], weights[i], 1e-13);
    free(points);
    free(expected);
    free(weights);
}

START_TEST(row_order_scale_and_vector_path_do_not_matter) {
    size_t count;
    double *points = reference(cases[_i].name, "points", 2, &count), moved[2 * MOST];
    static clusters c, other;
    cluster(&c, points, count, 2, cases[_i].size, cases[_i].neighbours);
    for (sskin_path path = SSKIN_PORTABLE; path < SSKIN_PATH_COUNT; path++) {
        const int exponent = 300 - 600 * (int)path;
        for (size_t i = 0; i < count; i++)
            for (size_t d = 0; d < 2; d++)
                moved[2 * i + d] = ldexp(points[(i * 37 + 5) % count * 2 + d], exponent);
        sskin_cpu_limit(path);
        cluster(&other, moved, count, 2, cases[_i].size, cases[_i].neighbours);
        int unshuffled[MOST];
        for (size_t i = 0; i < count; i++) {
            const size_t source = (i * 37 + 5) % count;
            unshuffled[source] = other.labels[i];
            ASSERT_NEAR(other.probabilities[i], c.probabilities[source], 0);
            ASSERT_NEAR(other.core[i], ldexp(c.core[source], exponent), 0);
        }
        double index;
        ASSERT_OK(sskin_adjusted_rand_index(c.labels, unshuffled, count, &index));
        ASSERT_NEAR(index, 1, 0);
    }
    free(points);
}

/* Two pairs 1 apart within, `gap` apart from each other, and a far pair. Split, the near pairs have
 * stability 4 (1 - 1 / gap); together 4 (1 / gap - 1 / 100). */
START_TEST(excess_of_mass_picks_the_more_stable) {
    static clusters c;
    const double gap = _i ? 2.0 : 1.9;
    cluster(&c, (double[]){0, 1, 1 + gap, 2 + gap, 102 + gap, 103 + gap, 107 + gap}, 7, 1, 2, 1);
    const int expected[2][7] = {{0, 0, 0, 0, 1, 1, 1}, {0, 0, 1, 1, 2, 2, 2}};
    for (int i = 0; i < 7; i++)
        ck_assert_int_eq(c.labels[i], expected[_i != 0][i]);
    ASSERT_NEAR(c.probabilities[6], 0.25, 1e-13);
}

START_TEST(duplicates_and_too_few_points) {
    static clusters c;
    double points[100] = {0};
    cluster(&c, points, 100, 1, 5, 5);
    for (int i = 0; i < 100; i++) {
        ck_assert(c.labels[i] == -1 && c.probabilities[i] == 0);
        points[i] = i % 2 * 5e-324;
    }
    cluster(&c, points, 100, 1, 5, 5);
    for (int i = 0; i < 100; i++)
        ck_assert(c.labels[i] == i % 2 && c.probabilities[i] == 1);
    cluster(&c, points, 2, 1, SIZE_MAX, 1);
    ck_assert(c.labels[0] == -1 && c.labels[1] == -1);
}

START_TEST(factors_give_the_distances_of_the_full_operators) {
    enum { PAIRS = 90, WIDTH = 4 };
    static double psi[PAIRS + 1][WIDTH], full[PAIRS][WIDTH * WIDTH], factors[PAIRS][1 + 2 * WIDTH];
    size_t starts[PAIRS];
    sskin_random random = sskin_random_stream(2, 0, SSKIN_STREAM_TESTS);
    for (size_t k = 0; k < PAIRS; k++) { /* the last sample, and one more, stay zero */
        starts[k] = k;
        for (int j = 0; j < WIDTH && k != 40; j++)
            psi[k][j] = 1e5 * _i + sskin_random_normal(&random);
    }
    static clusters dense, low;
    ASSERT_OK(sskin_koopman_windows(psi[0], PAIRS + 1, WIDTH, 2, 1, full[0]));
    cluster(&dense, full[0], PAIRS, COUNT(*full), 5, 3);
    ASSERT_OK(sskin_koopman_factors_at(&(sskin_series){psi[0], PAIRS + 1, WIDTH}, starts, PAIRS,
                                       factors[0]));
    ASSERT_OK(sskin_hdbscan_points(&(sskin_points){factors[0], PAIRS, COUNT(*factors), true}, 5, 3,
                                   NULL, NULL, low.core, low.weights));
    for (size_t i = 0; i < PAIRS; i++) {
        ASSERT_RELATIVE(low.core[i], dense.core[i], 1e-9);
        ASSERT_RELATIVE(low.weights[i], dense.weights[i], 1e-9);
    }
}

enum { CLOUD = MOST, SMALL_CLOUD = 400, MOST_DIMENSIONS = 5 };

static double direct_distance(const double *points, size_t dimensions, size_t i, size_t j) {
    double sum = 0;
    for (size_t d = 0; d < dimensions; d++) {
        const double difference = points[i * dimensions + d] - points[j * dimensions + d];
        sum += difference * difference;
    }
    return sqrt(sum);
}

static int rising(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Core distances by sorting, and the tree's weights by the textbook form of Prim's algorithm. */
static void span_directly(const sskin_points *p, size_t neighbours, clusters *c) {
    double reach[CLOUD];
    for (size_t i = 0; i < p->count; i++) {
        for (size_t j = 0; j < p->count; j++)
            reach[j] = direct_distance(p->values, p->dimensions, i, j);
        qsort(reach, p->count, sizeof *reach, rising);
        c->core[i] = reach[neighbours];
    }

    bool joined[CLOUD] = {true};
    for (size_t edge = 0, last = 0; edge + 1 < p->count; edge++) {
        size_t next = 0;
        for (size_t j = 1; j < p->count; j++) {
            const double mutual = fmax(direct_distance(p->values, p->dimensions, last, j),
                                       fmax(c->core[last], c->core[j]));
            reach[j] = edge == 0 ? mutual : fmin(reach[j], mutual);
            if (!joined[j] && (next == 0 || reach[j] < reach[next]))
                next = j;
        }
        c->weights[edge] = reach[next];
        joined[last = next] = true;
    }
    qsort(c->weights, p->count - 1, sizeof *c->weights, rising);
}

/* Clumps of any size and dimension. Two in three are on a lattice, for ties and duplicates. */
START_TEST(the_search_agrees_with_direct_sums) {
    sskin_random random = sskin_random_stream(4, (uint64_t)_i, SSKIN_STREAM_TESTS);
    const size_t count =
        _i < 2 ? CLOUD - 500 * (size_t)_i : 2 + sskin_random_bits(&random) % (SMALL_CLOUD - 1);
    const size_t dimensions = 1 + sskin_random_bits(&random) % MOST_DIMENSIONS;
    const size_t neighbours =
        1 + sskin_random_bits(&random) % (_i % 4 ? 9 : SMALL_CLOUD) % (count - 1);

    const size_t run = _i % 2 ? 1 : 90; /* of points from one clump */
    static double points[CLOUD * MOST_DIMENSIONS];
    for (size_t i = 0; i < count * dimensions; i++) {
        const double value =
            7.0 * (double)(i / dimensions / run % 3) + sskin_random_normal(&random);
        points[i] = _i % 3 ? round(value * (_i % 3)) : value;
    }

    static clusters direct, found;
    sskin_points given = {points, count, dimensions};
    span_directly(&given, neighbours, &direct);

    sskin_cpu_limit((sskin_path)(_i / 3 % SSKIN_PATH_COUNT));
    cluster(&found, points, count, dimensions, 8, neighbours);
    ck_assert_mem_eq(found.core, direct.core, count * sizeof *found.core);
    ck_assert_mem_eq(found.weights, direct.weights, (count - 1) * sizeof *found.weights);
}

/* A sheet has the same distances in any space, and its far balls are all ruled out. */
START_TEST(a_sheet_clusters_alike_in_more_dimensions) {
    enum { DIMENSIONS = 40, PER_AXIS = 16 }; /* so each coordinate is a quarter of x or y */
    static double flat[MOST][2], tilted[MOST][DIMENSIONS];
    sskin_random random = sskin_random_stream(5, 0, SSKIN_STREAM_TESTS);
    for (size_t i = 0; i < MOST; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            flat[i][axis] = 20.0 * (double)(i >> axis & 1) + sskin_random_normal(&random);
            for (size_t d = 0; d < PER_AXIS; d++)
                tilted[i][2 * d + axis] = flat[i][axis] / 4;
        }

    static clusters plain, wide;
    cluster(&plain, flat[0], MOST, 2, 100, 10);
    cluster(&wide, tilted[0], MOST, DIMENSIONS, 100, 10);
    for (size_t i = 0; i < MOST; i++) {
        ck_assert_int_eq(wide.labels[i], (int)(i % 4));
        ASSERT_RELATIVE(wide.core[i], plain.core[i], 1e-14);
        ASSERT_RELATIVE(wide.weights[i], plain.weights[i], 1e-14);
    }
}

static int stop(void *user, double done) {
    (void)user;
    return done >= 0;
}

START_TEST(bad_points_are_refused) {
    const double x[] = {0, 1, 2, NAN};
#define RUN(...) sskin_hdbscan(__VA_ARGS__, NULL, NULL, NULL, NULL)
    ASSERT_FAILS(RUN(x, 4, 1, 2, 1), SSKIN_INVALID, "nan in row 3");
    ASSERT_FAILS(RUN(x, 3, 1, 1, 1), SSKIN_INVALID, "min_cluster_size is 1");
    ASSERT_FAILS(RUN(x, 3, 1, 2, 3), SSKIN_INVALID, "less than the 3 points");
    ASSERT_FAILS(RUN(x, 0, 1, 2, 1), SSKIN_INVALID, "the 0 points");
    ASSERT_FAILS(RUN(x, 3, 0, 2, 1), SSKIN_INVALID, "0 dimensions");
    ASSERT_FAILS(RUN(x, SIZE_MAX, 1, 2, 1), SSKIN_LIMIT, "500000");
    sskin_set_progress(stop, NULL);
    ASSERT_FAILS(RUN(x, 3, 1, 2, 1), SSKIN_INTERRUPTED, "interrupted");
    sskin_set_progress(NULL, NULL);
}

START_TEST(transitions_and_the_rand_index_by_hand) {
    size_t counts[4];
    const int labels[] = {0, 0, 1, -1, 0, 1, 0};
    ASSERT_OK(sskin_count_transitions(labels, 7, 2, counts));
    ck_assert(counts[0] == 0 && counts[1] == 2 && counts[2] == 1 && counts[3] == 0);
    ASSERT_FAILS(sskin_count_transitions(labels, 7, 1, counts), SSKIN_INVALID, "label 2 is 1");
    double index;
    ASSERT_OK(sskin_adjusted_rand_index((int[]){0, 0, 1, -1}, (int[]){5, 5, 7, 7}, 4, &index));
    ASSERT_NEAR(index, 4.0 / 7, 1e-15);
    ASSERT_OK(sskin_adjusted_rand_index((int[]){0, 0, 1, 1}, (int[]){0, 1, 0, 1}, 4, &index));
    ASSERT_NEAR(index, -0.5, 1e-15);
    ASSERT_OK(sskin_adjusted_rand_index(labels, labels, 2, &index));
    ASSERT_NEAR(index, 1, 0);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_agrees_with_the_hdbscan_package, 0, COUNT(cases));
    tcase_add_loop_test(tests, row_order_scale_and_vector_path_do_not_matter, 0, COUNT(cases));
    tcase_add_loop_test(tests, excess_of_mass_picks_the_more_stable, 0, 2);
    tcase_add_test(tests, duplicates_and_too_few_points);
    tcase_add_loop_test(tests, factors_give_the_distances_of_the_full_operators, 0, 2);
    tcase_add_loop_test(tests, the_search_agrees_with_direct_sums, 0, 60);
    tcase_add_test(tests, a_sheet_clusters_alike_in_more_dimensions);
    tcase_add_test(tests, bad_points_are_refused);
    tcase_add_test(tests, transitions_and_the_rand_index_by_hand);
}

/* The signal is a polynomial. Block b of a level holds its remainder modulo x^length - s_b^4, and
 * splits into the four remainders modulo x^(length/4) - {1, -1, i, -i} s_b. So one root s_b serves
 * a whole block, and the inner loops are plain vector code. */
#include "analysis/fft.h"

#include <math.h>
#include <pthread.h>

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, DIGITS = 3 };

/* So many complex values fit the second cache of most processors. */
enum { CACHED_LENGTH = 1 << 14 };

/* s_b is the product of one entry for each digit of b. The table is filled once. */
static sskin_complex root_of_digit[DIGITS][DIGIT_VALUES];
static pthread_once_t roots_filled = PTHREAD_ONCE_INIT;

/* s_b = exp(i pi f / 2), where the binary fraction f is b written backward. */
static void fill_roots(void) {
    for (int digit = 0; digit < DIGITS; digit++)
        for (size_t value = 0; value < DIGIT_VALUES; value++) {
            double fraction = 0, place = 0.5;
            for (size_t block = value << (digit * DIGIT_BITS); block > 0; block >>= 1) {
                fraction += (double)(block & 1) * place;
                place /= 2;
            }

            const double angle = M_PI_2 * fraction;
            root_of_digit[digit][value] = (sskin_complex){cos(angle), sin(angle)};
        }
}

SSKIN_INLINE sskin_complex root_of(size_t block) {
    const sskin_complex high = root_of_digit[2][block >> 2 * DIGIT_BITS];
    const sskin_complex middle = root_of_digit[1][(block >> DIGIT_BITS) % DIGIT_VALUES];
    return sskin_times(sskin_times(high, middle), root_of_digit[0][block % DIGIT_VALUES]);
}

SSKIN_INLINE sskin_complex sum(sskin_complex a, sskin_complex b) {
    return (sskin_complex){a.re + b.re, a.im + b.im};
}

SSKIN_INLINE sskin_complex difference(sskin_complex a, sskin_complex b) {
    return (sskin_complex){a.re - b.re, a.im - b.im};
}

/* i (a - b) */
SSKIN_INLINE sskin_complex turned_difference(sskin_complex a, sskin_complex b) {
    return (sskin_complex){b.im - a.im, a.re - b.re};
}

SSKIN_INLINE sskin_complex get(sskin_signal signal, size_t i) {
    return (sskin_complex){signal.re[i], signal.im[i]};
}

SSKIN_INLINE void put(sskin_signal signal, size_t i, sskin_complex value) {
    signal.re[i] = value.re;
    signal.im[i] = value.im;
}

/* One coefficient from each quarter of a block. `s` is the root, its square and its cube. */
SSKIN_INLINE void split(sskin_signal block, size_t i, size_t quarter, const sskin_complex s[3]) {
    const sskin_complex x0 = get(block, i);
    const sskin_complex x1 = sskin_times(get(block, i + quarter), s[0]);
    const sskin_complex x2 = sskin_times(get(block, i + 2 * quarter), s[1]);
    const sskin_complex x3 = sskin_times(get(block, i + 3 * quarter), s[2]);

    const sskin_complex even = sum(x0, x2), odd = sum(x1, x3);
    const sskin_complex less = difference(x0, x2), turned = turned_difference(x1, x3);

    put(block, i, sum(even, odd));
    put(block, i + quarter, difference(even, odd));
    put(block, i + 2 * quarter, sum(less, turned));
    put(block, i + 3 * quarter, difference(less, turned));
}

/* The inverse of split, given the conjugate roots. */
SSKIN_INLINE void join(sskin_signal block, size_t i, size_t quarter, const sskin_complex s[3]) {
    const sskin_complex y0 = get(block, i), y1 = get(block, i + quarter);
    const sskin_complex y2 = get(block, i + 2 * quarter), y3 = get(block, i + 3 * quarter);

    const sskin_complex even = sum(y0, y1), odd = difference(y0, y1);
    const sskin_complex less = sum(y2, y3), turned = turned_difference(y3, y2);

    put(block, i, sum(even, less));
    put(block, i + quarter, sskin_times(sum(odd, turned), s[0]));
    put(block, i + 2 * quarter, sskin_times(difference(even, less), s[1]));
    put(block, i + 3 * quarter, sskin_times(difference(odd, turned), s[2]));
}

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* sanitizers and -O1 keep the loop scalar */
#define INDEPENDENT_TURNS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

typedef struct {
    sskin_complex of[3];
} powers;

SSKIN_INLINE powers powers_of(sskin_complex root, bool forward) {
    if (!forward)
        root.im = -root.im;
    const sskin_complex square = sskin_times(root, root);
    return (powers){{root, square, sskin_times(root, square)}};
}

/* Splits or joins the blocks of one length that lie from `start` to `end`. */
SSKIN_INLINE void level(sskin_signal signal, size_t start, size_t end, size_t length,
                        bool forward) {
    const size_t quarter = length / 4;

    for (size_t index = start >> __builtin_ctzll(length); index * length < end; index++) {
        const powers s = powers_of(root_of(index), forward);
        const sskin_signal block = {signal.re + index * length, signal.im + index * length};
        INDEPENDENT_TURNS
        for (size_t i = 0; i < quarter; i++)
            if (forward)
                split(block, i, quarter, s.of);
            else
                join(block, i, quarter, s.of);
    }
}

/* The same for blocks of length 4, whose vector code runs across the blocks. Those that differ only
 * in their last digit share the other factors of their roots. */
SSKIN_INLINE void last_level(sskin_signal signal, size_t start, size_t end, bool forward) {
    for (size_t first = start / 4; first < end / 4;) {
        const size_t digit = first % DIGIT_VALUES, left = end / 4 - first;
        const size_t count = left < DIGIT_VALUES - digit ? left : DIGIT_VALUES - digit;
        const sskin_complex shared = root_of(first - digit);

        INDEPENDENT_TURNS
        for (size_t i = 0; i < count; i++) {
            const powers s = powers_of(sskin_times(shared, root_of_digit[0][digit + i]), forward);
            if (forward)
                split(signal, 4 * (first + i), 1, s.of);
            else
                join(signal, 4 * (first + i), 1, s.of);
        }
        first += count;
    }
}

/* The first split of a size that is no power of four. It is its own inverse. */
static void halve(double *values, size_t half) {
    for (size_t i = 0; i < half; i++) {
        const double low = values[i], high = values[half + i];
        values[i] = low + high;
        values[half + i] = low - high;
    }
}

static size_t power_of_four_within(size_t size) {
    return __builtin_ctzll(size) % 2 == 0 ? size : size / 2;
}

/* Long blocks go level by level; each piece that fits the cache is then finished in one go. The
 * two shortest lengths are spelt out, so that their loops unroll. */
SSKIN_INLINE void split_all(sskin_signal signal, size_t size) {
    size_t piece = power_of_four_within(size);
    for (; piece > CACHED_LENGTH; piece /= 4)
        level(signal, 0, size, piece, true);

    for (size_t start = 0; start < size; start += piece) {
        for (size_t length = piece; length > 16; length /= 4)
            level(signal, start, start + piece, length, true);
        level(signal, start, start + piece, 16, true);
        last_level(signal, start, start + piece, true);
    }
}

SSKIN_INLINE void join_all(sskin_signal signal, size_t size) {
    const size_t top = power_of_four_within(size);
    const size_t piece = top < CACHED_LENGTH ? top : CACHED_LENGTH;

    for (size_t start = 0; start < size; start += piece) {
        last_level(signal, start, start + piece, false);
        level(signal, start, start + piece, 16, false);
        for (size_t length = 64; length <= piece; length *= 4)
            level(signal, start, start + piece, length, false);
    }

    for (size_t length = 4 * piece; length <= top; length *= 4)
        level(signal, 0, size, length, false);
}

SSKIN_INLINE void run(sskin_signal signal, size_t size, bool forward) {
    if (!forward)
        join_all(signal, size);

    if (power_of_four_within(size) < size) {
        halve(signal.re, size / 2);
        halve(signal.im, size / 2);
    }

    if (forward)
        split_all(signal, size);
}

SSKIN_ON_EACH_PATH(void, run, (sskin_signal signal, size_t size, bool forward),
                   run(signal, size, forward));

void sskin_fft(sskin_signal signal, size_t size, bool forward) {
    pthread_once(&roots_filled, fill_roots);
    run_on[sskin_cpu_path()](signal, size, forward);
}

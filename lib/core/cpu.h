/* Vector code chosen at run time. Write a kernel's body once as SSKIN_INLINE, compile it with
 * SSKIN_ON_EACH_PATH, and pick by sskin_cpu_path(). */
#ifndef SSKIN_CORE_CPU_H
#define SSKIN_CORE_CPU_H

typedef enum { SSKIN_PORTABLE, SSKIN_AVX2, SSKIN_AVX512, SSKIN_PATH_COUNT } sskin_path;

#define SSKIN_INLINE static inline __attribute__((always_inline))

/* Off x86 the wrappers are plain functions that are never picked. */
#if defined(__x86_64__)
#define SSKIN_X86 1
#define SSKIN_TARGET_AVX2 __attribute__((target("avx2,fma")))
#if defined(__clang__)
#define SSKIN_TARGET_AVX512                                                                        \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma"), min_vector_width(512)))
#else
#define SSKIN_TARGET_AVX512                                                                        \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma,prefer-vector-width=512")))
#endif
#else
#define SSKIN_X86 0
#define SSKIN_TARGET_AVX2
#define SSKIN_TARGET_AVX512
#endif

/* Defines `name`_on, an array with a function for each path. `statement` is the body of them all,
 * and in it `path` is a constant. */
// clang-format off
#define SSKIN_ON_EACH_PATH(type, name, parameters, statement)                                      \
    SSKIN_ON_PATH(SSKIN_PORTABLE, type, name##_portable, parameters, statement)                    \
    SSKIN_TARGET_AVX2 SSKIN_ON_PATH(SSKIN_AVX2, type, name##_avx2, parameters, statement)          \
    SSKIN_TARGET_AVX512 SSKIN_ON_PATH(SSKIN_AVX512, type, name##_avx512, parameters, statement)    \
    static __typeof__(name##_portable) *const name##_on[] = {                                      \
        name##_portable, name##_avx2, name##_avx512}
// clang-format on

#define SSKIN_ON_PATH(which, type, name, parameters, statement)                                    \
    static type name parameters {                                                                  \
        __attribute__((unused)) const sskin_path path = (which);                                   \
        statement;                                                                                 \
    }

/* a b + c, in one instruction on the paths that have it. */
SSKIN_INLINE double sskin_multiply_add(double a, double b, double c, sskin_path path) {
    return path == SSKIN_PORTABLE ? a * b + c : __builtin_fma(a, b, c);
}

sskin_path sskin_cpu_path(void);

/* For tests: uses `path`, or the widest below it that the processor has. */
void sskin_cpu_limit(sskin_path path);

#endif

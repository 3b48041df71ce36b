/* calloc that asks for huge pages: faults on small ones would double the time of an hour's MSD. */
#ifndef SSKIN_ANALYSIS_LARGE_MEMORY_H
#define SSKIN_ANALYSIS_LARGE_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static inline void *sskin_calloc_large(size_t count, size_t size) {
    char *memory = calloc(count > 0 ? count : 1, size);

#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)1 << 21, skip = -(uintptr_t)memory % page;
    if (memory != NULL && count * size >= skip + page)
        madvise(memory + skip, (count * size - skip) / page * page, MADV_HUGEPAGE);
#endif
    return memory;
}

#endif

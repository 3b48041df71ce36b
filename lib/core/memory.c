#include "core/memory.h"

#include <sys/mman.h>

/* Faults on small pages would double the time of an hour's MSD. */
void *sskin_allocate(size_t count, size_t size) {
    char *memory = calloc(count > 0 ? count : 1, size);

#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)1 << 21, skip = -(uintptr_t)memory % page;
    if (memory != NULL && count * size >= skip + page)
        madvise(memory + skip, (count * size - skip) / page * page, MADV_HUGEPAGE);
#endif
    return memory;
}

void sskin_free_at(void *address) {
    free(*(void **)address);
}

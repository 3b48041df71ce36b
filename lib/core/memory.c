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

sskin_status sskin_grow(void *address, size_t count, size_t size) {
    if ((count & (count - 1)) != 0)
        return SSKIN_OK;

    void *grown = realloc(*(void **)address, sskin_more(2 * count, 1) * size);
    if (grown == NULL)
        return SSKIN_OUT_OF_MEMORY();
    *(void **)address = grown;
    return SSKIN_OK;
}

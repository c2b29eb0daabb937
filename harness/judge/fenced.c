#include "judge/fenced.h"

#include <stdint.h>
#include <sys/mman.h>

#include "support/alloc.h"

enum {
    FENCE_BYTES = 1 << 16 /* a whole number of pages on any system */
};

static size_t room_for(size_t size) {
    return round_up(size, FENCE_BYTES);
}

void *fenced_allocate(size_t size) {
    if (size > SIZE_MAX / 2)
        return NULL;
    size_t room = room_for(size);
    char *block = mmap(NULL, room + FENCE_BYTES, PROT_READ,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    if (!alloc_open_pages(block, room)) {
        munmap(block, room + FENCE_BYTES);
        return NULL;
    }
    return block + room - size;
}

void fenced_release(void *array, size_t size) {
    if (array)
        munmap((char *)array + size - room_for(size), room_for(size) + FENCE_BYTES);
}

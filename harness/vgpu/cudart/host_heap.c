/* The program's own malloc and new, brought here by the linker's --wrap: so that a copy cannot run
 * off a block unseen, and memory from CUDA is not given to free or delete. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "vgpu/cudart/cudart.h"
#include "vgpu/exec/memory.h"

void *cxx_new(size_t size) __asm__("_Znwm");
void *cxx_new_array(size_t size) __asm__("_Znam");
void cxx_delete(void *block) __asm__("_ZdlPv");
void cxx_delete_sized(void *block, size_t size) __asm__("_ZdlPvm");
void cxx_delete_array(void *block) __asm__("_ZdaPv");

static void *blocks; /* a tsearch tree of Region */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Ranges that overlap count as equal. */
static int compare_ranges(const void *left, const void *right) {
    const Region *a = left;
    const Region *b = right;
    return (a->low >= b->high) - (a->high <= b->low);
}

/* Libraries free and reuse blocks unseen, so this first forgets every block that the range
 * overlaps. It then records the range if `is_kept`, and returns `start`. */
static void *note_block(void *start, size_t size, bool is_kept) {
    Region range = {(uintptr_t)start, (uintptr_t)start + size};
    if (!start || size == 0)
        return start;
    pthread_mutex_lock(&lock);
    for (;;) {
        Region **stale = tfind(&range, &blocks, compare_ranges);
        if (!stale)
            break;
        Region *entry = *stale;
        tdelete(entry, &blocks, compare_ranges);
        free(entry);
    }
    if (is_kept)
        alloc_required(tsearch(alloc_copy(&range, sizeof range), &blocks, compare_ranges));
    pthread_mutex_unlock(&lock);
    return start;
}

uint64_t host_heap_room(const void *pointer) {
    uint64_t address = NUMBER(pointer);
    pthread_mutex_lock(&lock);
    Region **found = tfind(&(Region){address, address + 1}, &blocks, compare_ranges);
    uint64_t room = found ? (*found)->high - address : 0;
    pthread_mutex_unlock(&lock);
    return room;
}

static bool may_be_from_cuda(uint64_t address) {
    if (address_is_on_device(address))
        return true;
    if (!regions_may_hold(address))
        return false;
    link_lock_for_hook();
    bool is_shared = regions_find(address).high != 0;
    link_unlock();
    return is_shared;
}

/* The device refuses memory that CUDA allocated, and reports it. */
static bool may_release(void *block, const char *how) {
    if (may_be_from_cuda(NUMBER(block)) &&
        link_ask(&(Request){REQUEST_HOST_FREE, .address = NUMBER(block)}, how, NULL, 0) !=
            cudaSuccess)
        return false;
    note_block(block, 1, false);
    return true;
}

EXPORT_AS("__wrap_malloc", void *, wrap_malloc, size_t size) {
    return note_block(malloc(size), size, true);
}

EXPORT_AS("__wrap_calloc", void *, wrap_calloc, size_t count, size_t size) {
    return note_block(calloc(count, size), count * size, true);
}

EXPORT_AS("__wrap_realloc", void *, wrap_realloc, void *block, size_t size) {
    return may_release(block, "realloc") ? note_block(realloc(block, size), size, true) : NULL;
}

EXPORT_AS("__wrap_free", void, wrap_free, void *block) {
    if (may_release(block, "free"))
        free(block);
}

/* The C++ library deletes some of these itself, so they are not kept. */
EXPORT_AS("__wrap__Znwm", void *, wrap_new, size_t size) {
    return note_block(cxx_new(size), size, false);
}

EXPORT_AS("__wrap__Znam", void *, wrap_new_array, size_t size) {
    return note_block(cxx_new_array(size), size, true);
}

EXPORT_AS("__wrap__ZdlPv", void, wrap_delete, void *block) {
    if (may_release(block, "delete"))
        cxx_delete(block);
}

EXPORT_AS("__wrap__ZdlPvm", void, wrap_delete_sized, void *block, size_t size) {
    if (may_release(block, "delete"))
        cxx_delete_sized(block, size);
}

EXPORT_AS("__wrap__ZdaPv", void, wrap_delete_array, void *block) {
    if (may_release(block, "delete[]"))
        cxx_delete_array(block);
}

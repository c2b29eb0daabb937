/* Words for threads and memory, in the user's own names and indices. */
#ifndef VGPU_CHECKERS_DESCRIBE_H
#define VGPU_CHECKERS_DESCRIBE_H

#include "vgpu/exec/events.h"

typedef struct {
    char text[128];
} Words;

/* "thread 5" or "block (1, 2)", with as many numbers as the shape needs. */
Words describe_position(const char *noun, Dim3 shape, uint64_t index);
Words describe_thread(const Warp *warp, unsigned lane);
/* "first seen in block 3 of `saxpy`" */
Words describe_block(const Block *block);
/* "`saxpy`" */
Words describe_name(const char *mangled);

/* "`x`", or "an allocation of 400 bytes". */
Words describe_allocation(const Allocation *allocation);
/* Rounds down, so that a byte before the start is in element -1. */
int64_t describe_index(int64_t offset, uint64_t element_size);
/* "`x[12]`". `element_size` is the access's, for when the memory's own is not known. */
Words describe_element(const Allocation *allocation, int64_t offset, uint32_t element_size);
Words describe_shared_element(const Variable *variable, int64_t offset, uint32_t element_size);
/* Of the bytes at `offset` into the access's storage. */
Words describe_accessed(const Access *access, uint64_t offset);

/* "reads", and "read" or "written". */
const char *describe_verb(AccessKind kind);
const char *describe_participle(AccessKind kind);

#endif

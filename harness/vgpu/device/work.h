/* Work is anything that waits its turn in a stream: a launch, a copy, a host function and so on.
 * It is plain data, so a graph can keep it and run it again. */
#ifndef VGPU_DEVICE_WORK_H
#define VGPU_DEVICE_WORK_H

#include "vgpu/exec/machine.h"
#include "vgpu/model/timeline.h"
#include "vgpu/protocol/library.h"
#include "vgpu/protocol/request.h"

/* The source or the destination of a copy. */
typedef struct {
    uint64_t address;
    uint64_t pitch, slice; /* bytes from one row to the next, and from one slice to the next */
    uint64_t room;         /* bytes left in the host's own block; 0 if that is not known */
} CopyEnd;

/* One copy or fill of a box of bytes: every cudaMemcpy and cudaMemset comes down to this. */
typedef struct {
    CopyEnd to, from;
    struct cudaExtent extent; /* its width is in bytes */
    enum cudaMemcpyKind kind;
    bool is_fill;
    uint32_t fill, element_size; /* of a fill: 2 or 4 bytes; any other size stands for 1 */
} Copy;

static inline bool extent_is_empty(struct cudaExtent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

/* Rows are numbered through all the slices. The extent must not be empty. */
static inline uint64_t copy_row_address(CopyEnd end, struct cudaExtent extent, uint64_t row) {
    uint64_t slice = row / extent.height;
    return end.address + slice * end.slice + row % extent.height * end.pitch;
}

typedef struct {
    Copy copy;
    Route route;
    bool is_pageable;
    uint8_t *staged; /* a pageable source's rows, packed, as they were at the call; or null */
    bool is_between_gpus;
} CopyWork;

typedef struct {
    Function *kernel;
    Dim3 blocks, threads;
    uint64_t dynamic_shared;
    uint8_t *parameters;
    bool is_cooperative;
} LaunchWork;

typedef struct {
    uint64_t address, size;
    bool to_device;
} PrefetchWork;

/* Its addresses are the program's. */
typedef struct {
    uint64_t function, data, stream;
    bool is_callback;
} HostFunctionWork;

typedef struct {
    char name[32];          /* of the function that was called */
    uint64_t steps;         /* what it costs, as if in warp instructions */
    uint64_t captured_draw; /* numbers the cuRAND calls in graphs, from 1; else 0 */
    union {
        BlasCall blas;
        RandomCall random;
    };
} LibraryWork;

typedef enum {
    WORK_LAUNCH,
    WORK_COPY,
    WORK_PREFETCH,
    WORK_HOST_FUNCTION,
    WORK_BLAS,
    WORK_RANDOM,
    WORK_ALLOCATE, /* only in a graph */
    WORK_FREE,
    WORK_EVENT, /* it only takes a place in its stream */
} WorkKind;

typedef struct {
    WorkKind kind;
    union {
        LaunchWork launch;
        CopyWork copy;
        PrefetchWork prefetch;
        HostFunctionWork host_function;
        LibraryWork library;
        uint64_t address; /* that is allocated or freed */
    };
} Work;

/* What findings call it: "a copy". Null for a launch. */
const char *work_name(const Work *work);
/* A deep copy. The work must have no staged bytes. */
Work work_copy(const Work *work);
void work_free(Work *work);

#endif

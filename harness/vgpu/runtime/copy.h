/* One copy or fill of a box of bytes: every cudaMemcpy and cudaMemset comes down to this. */
#ifndef VGPU_RUNTIME_COPY_H
#define VGPU_RUNTIME_COPY_H

#include "vgpu/runtime/runtime.h"

typedef struct {
    uint64_t address;
    uint64_t pitch, slice; /* bytes from one row to the next, and from one slice to the next */
} CopyEnd;

typedef struct {
    CopyEnd to, from;
    struct cudaExtent extent; /* its width is in bytes */
    enum cudaMemcpyKind kind;
    bool is_fill;
    uint8_t fill;
} Copy;

/* Checks it, queues it, and waits as far as cudart would. */
cudaError_t copy_issue(Copy copy, cudaStream_t handle, bool is_async);

#endif

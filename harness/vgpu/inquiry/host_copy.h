/* A copy or a fill that host code asks for, as numbers that an edit can change. */
#ifndef VGPU_INQUIRY_HOST_COPY_H
#define VGPU_INQUIRY_HOST_COPY_H

#include "vgpu/exec/exec.h"

/* Sizes and pitches are in bytes. */
typedef enum {
    COPY_TO,
    COPY_FROM,
    COPY_TO_PITCH,
    COPY_FROM_PITCH,
    COPY_TO_SLICE,
    COPY_FROM_SLICE,
    COPY_WIDTH,
    COPY_HEIGHT,
    COPY_DEPTH,
    COPY_FILL,
    COPY_FIELDS,
} CopyField;

typedef struct {
    uint64_t fields[COPY_FIELDS];
    bool is_fill;
    Origin origin;
} HostCopy;

#endif

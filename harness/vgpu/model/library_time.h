/* How long an H100 takes over a call of cuBLAS or cuRAND. See docs/cuda-support.md. */
#ifndef VGPU_MODEL_LIBRARY_TIME_H
#define VGPU_MODEL_LIBRARY_TIME_H

#include "vgpu/model/kernel_time.h"

/* What a call does most of. The first five are multiply-adds, of matrices of that type. */
typedef enum {
    LIBRARY_FLOATS,
    LIBRARY_DOUBLES,
    LIBRARY_TF32,
    LIBRARY_HALVES,
    LIBRARY_BYTES,
    LIBRARY_UNIFORM_VALUES,
    LIBRARY_NORMAL_VALUES,
} LibraryUnit;

typedef struct {
    LibraryUnit unit;
    double count;
    double load_bytes, store_bytes;
    bool is_matrix_product;
} LibraryLoad;

GridTime model_library(const LibraryLoad *load);
/* What the call costs the host. */
double model_library_call(bool is_matrix_product);

#endif

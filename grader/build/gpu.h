/* Finds the real GPU, and keeps the grader's jobs from disturbing each other on it. */
#ifndef BUILD_GPU_H
#define BUILD_GPU_H

#include "system/files.h"

enum {
    GPU_MOST_CARDS = 16
};

/* Device 0, as CUDA_VISIBLE_DEVICES numbers them, and the others of the same model. */
typedef struct {
    char name[256];
    char uuids[GPU_MOST_CARDS][41]; /* as CUDA_VISIBLE_DEVICES takes them */
    size_t count;
    int capability;     /* 90 for compute capability 9.0 */
    int driver_version; /* 13000 for CUDA 13.0 */
    Path driver_folder; /* holds libcuda.so.1 */
} Gpu;

/* False, with the reason, if no GPU works. The driver is loaded in a child process only. */
bool gpu_probe(Gpu *gpu, Error *error);

/* Waits for LOCK_SH, to run something, or LOCK_EX, to time something, on a card that is free if
 * there is one. Closing the returned descriptor releases the lock. -1, with the cause, on failure.
 */
int gpu_lock(const Gpu *gpu, int mode, size_t *card, Error *error);

#endif

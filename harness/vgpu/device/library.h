/* What cuBLAS's and cuRAND's calls have in common on the device.
 *
 * A call is queued like a launch, but runs as native code and not as PTX. So it does for itself
 * what the executor does for a kernel: it checks its arrays against the allocations, announces the
 * bytes that it uses, and is counted and timed. */
#ifndef VGPU_DEVICE_LIBRARY_H
#define VGPU_DEVICE_LIBRARY_H

#include "vgpu/device/state.h"
#include "vgpu/device/work.h"
#include "vgpu/libraries/generator.h"
#include "vgpu/libraries/matrix.h"
#include "vgpu/model/library_time.h"

/* Where in its generator's sequence a call in a graph first drew. */
typedef struct {
    uint64_t captured_draw, position;
} DrawStart;

typedef struct {
    uint64_t number; /* as in a RandomCall */
    Generator generator;
    ARRAY_OF(DrawStart) starts;
} NamedGenerator;

struct Libraries {
    ARRAY_OF(NamedGenerator) generators;
    uint64_t captured_draws;
    Allocation *result; /* where a scalar for the host waits to be copied; null until needed */
};

/* One call that is being done. */
typedef struct {
    Device *device;
    const char *name;
    double started; /* by the real clock */
    double paging;  /* modelled seconds that managed pages hold it up */
    LibraryLoad load;
} LibraryRun;

/* For the call being served. `steps` is what it costs, as if in warp instructions. */
void library_enqueue(Device *device, Stream *stream, Work work, double steps);

LibraryRun library_begin(Device *device, const char *name);
/* Gives the matrix its storage, if it is used. If the device cannot use it, that is reported, the
 * device fails as it does for a kernel, and this is false. */
bool library_locate(LibraryRun *run, Matrix *matrix);
/* Each does nothing for a matrix that is not used so. Announce a write once it has been made. */
void library_announce_read(LibraryRun *run, const Matrix *matrix);
void library_announce_write(LibraryRun *run, const Matrix *matrix);
/* Counts and times the call, as work_perform does. */
double library_end(LibraryRun *run, double ready);

#endif

#include "vgpu/device/work.h"

#include <stdlib.h>

const char *work_name(const Work *work) {
    switch (work->kind) {
    case WORK_LAUNCH:
        return NULL;
    case WORK_COPY:
        return work->copy.copy.is_fill ? "a memset" : "a copy";
    case WORK_PREFETCH:
        return work->prefetch.to_device ? "a prefetch" : "a prefetch back";
    case WORK_HOST_FUNCTION:
        return "a host function";
    case WORK_BLAS:
        return "a call of cuBLAS";
    case WORK_RANDOM:
        return "a call of cuRAND";
    case WORK_ALLOCATE:
        return "an allocation";
    case WORK_FREE:
        return "a free";
    case WORK_EVENT:
        break;
    }
    return "an event";
}

Work work_copy(const Work *work) {
    Work copy = *work;
    if (work->kind == WORK_LAUNCH)
        copy.launch.parameters =
            alloc_copy(work->launch.parameters, work->launch.kernel->parameter_bytes);
    return copy;
}

void work_free(Work *work) {
    if (work->kind == WORK_LAUNCH)
        free(work->launch.parameters);
    else if (work->kind == WORK_COPY)
        free(work->copy.staged);
}

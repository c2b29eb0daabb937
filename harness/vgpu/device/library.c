/* The checks, announcements and counts that every call of cuBLAS or cuRAND needs: see library.h. */
#include "vgpu/device/library.h"

#include <inttypes.h>
#include <stdlib.h>

#include "support/clock.h"
#include "vgpu/checkers/describe.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

Libraries *libraries_create(void) {
    return alloc_zeroed(1, sizeof(Libraries));
}

static void free_generator(NamedGenerator *named) {
    generator_free(&named->generator);
    free(named->starts.items);
}

void libraries_free(Libraries *libraries) {
    for (size_t i = 0; i < libraries->generators.count; i++)
        free_generator(&libraries->generators.items[i]);
    free(libraries->generators.items);
    free(libraries);
}

void library_enqueue(Device *device, Stream *stream, Work work, double steps) {
    SET_FIELD(work.library.name, "%.*s", (int)sizeof work.library.name - 1, device->call.name);
    work.library.steps = (uint64_t)MIN_OF(steps, 0x1p52);
    if (stream->capture) {
        stream_enqueue(device, stream, work);
        return;
    }
    host_timers_conclude(device);
    stream_enqueue(device, stream, work);
    event_spans_note_work(device);
    serve_charge_steps(device, work.library.steps);
}

/* NVIDIA's libraries free device memory here, which waits for all work. The request's `handle` is
 * the generator that is being destroyed, if any. */
cudaError_t serve_close_library(Device *device, const Request *request) {
    cudaError_t status = host_wait_for_device(device);
    Libraries *libraries = device->libraries;
    for (size_t i = 0; i < libraries->generators.count; i++) {
        NamedGenerator *named = &libraries->generators.items[i];
        if (named->number == request->handle) {
            free_generator(named);
            *named = libraries->generators.items[--libraries->generators.count];
        }
    }
    return status;
}

LibraryRun library_begin(Device *device, const char *name) {
    mirrors_load(device);
    return (LibraryRun){device, name, clock_seconds()};
}

/* ---- Arrays that the device cannot use. */

/* Makes the device fail as it does for a kernel's fault. Returns null if that was reported
 * before. */
static Finding *begin_fault(const LibraryRun *run, FindingKind kind, const Allocation *involved) {
    Device *device = run->device;
    device->sticky =
        kind == FINDING_MISALIGNED ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress;
    return refusal_begin(device, kind, *queue_running_origin(device), involved);
}

/* Returns FINDING_KIND_COUNT if the device can use the matrix. */
static FindingKind fault_in(const Matrix *matrix, const Allocation *allocation) {
    if (matrix->address < NULL_REACH)
        return FINDING_OUT_OF_BOUNDS;
    if (!allocation || allocation->kind == MEMORY_PAGEABLE)
        return FINDING_HOST_POINTER;
    if (allocation->is_freed)
        return FINDING_USE_AFTER_FREE;
    if (!allocation_holds(allocation, matrix->address, matrix_span(matrix)))
        return FINDING_OUT_OF_BOUNDS;
    size_t size = element_size(matrix->type);
    return size > 0 && matrix->address % size != 0 ? FINDING_MISALIGNED : FINDING_KIND_COUNT;
}

static void explain_overrun(Finding *finding, const char *call, const Matrix *matrix,
                            const Allocation *allocation) {
    SET_FIELD(finding->message,
              "`%s` runs outside its `%s`, %s: it needs %" PRIu64 " bytes from byte %" PRId64
              " on, and there are %" PRIu64 " in all",
              call, matrix->name, describe_allocation(allocation).text, matrix_span(matrix),
              (int64_t)(matrix->address - allocation->address), allocation->size);
    if (matrix->is_vector) {
        SET_FIELD(finding->help, "a length counts elements, and an allocation's size counts bytes");
        return;
    }
    SET_FIELD(finding->note,
              "to this call, `%s` has %" PRId64 " rows and %" PRId64 " columns, which are %" PRId64
              " elements apart",
              matrix->name, matrix->rows, matrix->columns, matrix->pitch);
    SET_FIELD(finding->help,
              "cuBLAS stores a matrix by columns, so it sees a row-major matrix as its transpose. "
              "Are the sizes and leading dimensions those of the transpose?");
}

static void explain_fault(Finding *finding, const char *call, const Matrix *matrix,
                          const Allocation *allocation) {
    if (matrix->address < NULL_REACH) {
        SET_FIELD(finding->message, "the `%s` of `%s` is a null pointer", matrix->name, call);
        SET_FIELD(finding->help, "was it allocated, and did that succeed?");
    } else if (!allocation || finding->kind == FINDING_HOST_POINTER) {
        SET_FIELD(finding->message, "the `%s` of `%s` is in the host's memory", matrix->name, call);
        SET_FIELD(finding->help,
                  "the call runs on the device, so its arrays must be there. So must "
                  "a batch's lists of pointers, and in `CUBLAS_POINTER_MODE_DEVICE` "
                  "its scalars");
    } else if (finding->kind == FINDING_USE_AFTER_FREE) {
        SET_FIELD(finding->message, "the `%s` of `%s` has been freed", matrix->name, call);
        SET_FIELD(finding->help, "free it after its last use");
    } else if (finding->kind == FINDING_MISALIGNED) {
        SET_FIELD(finding->message, "the `%s` of `%s` is not at a multiple of %zu bytes",
                  matrix->name, call, element_size(matrix->type));
        SET_FIELD(finding->help, "is an offset in bytes, where it should be in elements?");
    } else {
        explain_overrun(finding, call, matrix, allocation);
    }
}

static bool is_used(const Matrix *matrix) {
    return (matrix->is_read || matrix->is_written) && matrix_span(matrix) > 0;
}

bool library_locate(LibraryRun *run, Matrix *matrix) {
    if (!is_used(matrix))
        return true;
    Allocation *allocation = device_find(run->device, matrix->address);
    if (!allocation && address_is_on_device(matrix->address))
        allocation = memory_nearest(&run->device->executor->memory, matrix->address);
    FindingKind fault = fault_in(matrix, allocation);
    if (fault == FINDING_KIND_COUNT) {
        matrix->storage = allocation->storage + (matrix->address - allocation->address);
        return true;
    }
    Finding *finding = begin_fault(run, fault, allocation);
    if (finding) {
        explain_fault(finding, run->name, matrix, allocation);
        report_send(&run->device->report, finding);
    }
    return false;
}

/* ---- What it uses. */

static void announce(LibraryRun *run, const Matrix *matrix, bool is_write) {
    Device *device = run->device;
    if (!is_used(matrix) || device->options.mode == RUN_UNCHECKED)
        return;
    Transfer transfer = {.allocation = device_find(device, matrix->address),
                         .is_write = is_write,
                         .origin = queue_running_origin(device),
                         .routine = run->name,
                         .operand = matrix->name};
    size_t size = element_size(matrix->type);
    for (int64_t column = 0; column < matrix->columns; column++) {
        ColumnRun elements = matrix_column(matrix, column);
        transfer.offset =
            matrix->address - transfer.allocation->address + (uint64_t)elements.offset * size;
        transfer.size = (uint64_t)elements.count * size;
        if (transfer.size > 0)
            ANNOUNCE(device->executor, transfer, &transfer);
    }
    run->paging +=
        managed_charge_copy(device, matrix->address, matrix_span(matrix), is_write, false);
    if (is_write)
        run->load.store_bytes += matrix_bytes(matrix);
    else
        run->load.load_bytes += matrix_bytes(matrix);
}

void library_announce_read(LibraryRun *run, const Matrix *matrix) {
    if (matrix->is_read)
        announce(run, matrix, false);
}

void library_announce_write(LibraryRun *run, const Matrix *matrix) {
    if (matrix->is_written)
        announce(run, matrix, true);
}

/* Without the model, its time is what it really took, as a kernel's is. */
double library_end(LibraryRun *run, double ready) {
    Device *device = run->device;
    if (device->options.mode == RUN_UNCHECKED) {
        double seconds = clock_seconds() - run->started;
        return timeline_kernel(&device->timeline, ready, (GridTime){seconds, seconds});
    }
    Tally *tally = &device->tally;
    tally->global_load_bytes += (uint64_t)run->load.load_bytes;
    tally->library_load_bytes += (uint64_t)run->load.load_bytes;
    tally->global_store_bytes += (uint64_t)run->load.store_bytes;
    tally->library_store_bytes += (uint64_t)run->load.store_bytes;
    GridTime time = model_library(&run->load);
    bottleneck_note_library(&device->ledger, *queue_running_origin(device), run->name, time.alone);
    return timeline_kernel(&device->timeline, ready,
                           (GridTime){time.alone + run->paging, time.device + run->paging});
}

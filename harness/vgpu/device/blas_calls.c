/* cuBLAS's routines: checking and queueing a call, and doing it when its turn comes. */
#include <string.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/library.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"
#include "vgpu/libraries/blas.h"

/* What a call costs against the limit on steps, where a step is one warp instruction. */
enum {
    MULTIPLY_ADDS_PER_STEP = 256,
    STEPS_PER_MEMBER = 100, /* of a batch */
};

static int32_t members_of(const BlasCall *call) {
    return call->is_batched ? call->batch_count : 1;
}

static bool is_matrix_product(const BlasCall *call) {
    return call->routine >= BLAS_GEMM && call->routine < BLAS_GEAM;
}

/* ---- At the call. */

static void report_refusal(Device *device, const BlasRefusal *refusal) {
    Finding *finding =
        report_begin(&device->report, FINDING_REFUSED_CALL, device->call.origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "`%s` %.200s", device->call.name, refusal->why.message);
    SET_FIELD(finding->note, "the call does nothing, and returns `%s`",
              blas_status_name(refusal->status));
    SET_FIELD(finding->help, "%s", refusal->help);
    report_send(&device->report, finding);
}

static CopyEnd end_of(BlasArray array) {
    return (CopyEnd){array.address, (uint64_t)array.step * element_size(array.type)};
}

/* cublas<t>copy is queued as an ordinary copy, so that the checkers follow what they know of
 * each element: whether it was written, and by whom. */
static cudaError_t issue_as_copy(Device *device, const BlasCall *call, uint64_t stream) {
    Copy copy = {end_of(call->output),
                 end_of(call->first),
                 {element_size(call->output.type), (size_t)call->n, 1},
                 cudaMemcpyDeviceToDevice};
    if (call->first.step == 1 && call->output.step == 1) {
        copy.extent = (struct cudaExtent){copy.extent.width * copy.extent.height, 1, 1};
        copy.to.pitch = copy.from.pitch = copy.extent.width;
    }
    return copy_issue(device, copy, stream, true);
}

/* As in cuBLAS, the scalar goes to device memory, and the host waits for a copy of it. */
static cudaError_t issue_for_host(Device *device, Work work, uint64_t stream, double steps) {
    Libraries *libraries = device->libraries;
    if (stream_find(device, stream)->capture)
        return capture_refuse(device, stream_find(device, stream));
    if (!libraries->result) {
        libraries->result = allocation_reserve(device, MEMORY_VARIABLE, LARGEST_ELEMENT);
        if (!libraries->result)
            return cudaErrorMemoryAllocation;
        libraries->result->is_static = true;
    }
    BlasArray *output = &work.library.blas.output;
    Copy download = {.to = {output->address},
                     .from = {libraries->result->address},
                     .extent = {element_size(output->type), 1, 1},
                     .kind = cudaMemcpyDefault};
    output->address = libraries->result->address;
    library_enqueue(device, stream_find(device, stream), work, steps);
    cudaError_t status = copy_issue(device, download, stream, true);
    if (status != cudaSuccess)
        return status;
    return host_wait_for_stream(device, stream_find(device, stream));
}

static cudaError_t issue(Device *device, Work work, uint64_t stream) {
    const BlasCall *call = &work.library.blas;
    BlasPlan plan = blas_plan(call);
    if (blas_is_empty(&plan) || members_of(call) == 0)
        return cudaSuccess;
    if (call->routine == BLAS_COPY && call->first.step > 0 && call->output.step > 0)
        return issue_as_copy(device, call, stream);
    if (!blas_is_available())
        report_unsupported(&device->report,
                           "cuBLAS on a machine with no BLAS (in Debian: libopenblas0-serial)",
                           device->call.origin);
    device->timeline.host += model_library_call(is_matrix_product(call));
    double steps =
        members_of(call) * (STEPS_PER_MEMBER + plan.multiply_adds / MULTIPLY_ADDS_PER_STEP);
    if (plan.gives_scalar && !call->scalars_are_on_device)
        return issue_for_host(device, work, stream, steps);
    library_enqueue(device, stream_find(device, stream), work, steps);
    return cudaSuccess;
}

/* The answer is cuBLAS's own status. */
cudaError_t serve_blas(Device *device, const Request *request) {
    Work work = {WORK_BLAS};
    memcpy(&work.library.blas, device->link.mailbox->buffer, sizeof(BlasCall));
    BlasRefusal refusal;
    if (!blas_check(&work.library.blas, &refusal)) {
        report_refusal(device, &refusal);
        return ANSWER(device, int32_t, (int32_t)refusal.status);
    }
    if (!stream_find(device, request->stream))
        return cudaErrorInvalidResourceHandle;
    cudaError_t status = issue(device, work, request->stream);
    if (status == cudaErrorStreamCaptureUnsupported)
        return ANSWER(device, int32_t, BLAS_INTERNAL_ERROR);
    if (status != cudaSuccess)
        return status;
    return ANSWER(device, int32_t, BLAS_SUCCESS);
}

/* ---- When its turn comes. Each of these is false if the device has failed. */

/* One element of device memory; null if there is none there. */
static const uint8_t *fetch(LibraryRun *run, const char *name, uint64_t address, int32_t type) {
    Matrix element = {name, address, type, 1, 1, .is_vector = true, .is_read = true};
    if (!library_locate(run, &element))
        return NULL;
    library_announce_read(run, &element);
    return element.storage;
}

static bool load_scalar(LibraryRun *run, const BlasCall *call, const char *name,
                        const BlasScalar *scalar, double value[2]) {
    const uint8_t *bytes = scalar->value;
    if (call->scalars_are_on_device)
        bytes = fetch(run, name, scalar->address, scalar->type);
    if (bytes)
        element_load(bytes, scalar->type, value);
    return bytes != NULL;
}

/* Moves an operand from the start of its batch, or of its list of pointers, to one member. */
static bool find_member(LibraryRun *run, const BlasCall *call, size_t operand, uint64_t member,
                        Matrix *matrix) {
    static const char *const lists[BLAS_OPERANDS] = {"Aarray", "Barray", "Carray"};
    const BlasArray *arrays[BLAS_OPERANDS] = {&call->first, &call->second, &call->output};
    if (!call->has_pointer_lists) {
        matrix->address +=
            member * (uint64_t)arrays[operand]->batch_stride * element_size(matrix->type);
        return true;
    }
    if (!matrix->is_read && !matrix->is_written)
        return true;
    const int32_t as_wide_as_a_pointer = CUDA_R_64F;
    const uint8_t *pointer = fetch(run, lists[operand], matrix->address + member * sizeof(uint64_t),
                                   as_wide_as_a_pointer);
    if (pointer)
        memcpy(&matrix->address, pointer, sizeof matrix->address);
    return pointer != NULL;
}

static bool perform_member(LibraryRun *run, BlasPlan plan, uint64_t member) {
    for (size_t i = 0; i < BLAS_OPERANDS; i++)
        if (!find_member(run, plan.call, i, member, &plan.operands[i]) ||
            !library_locate(run, &plan.operands[i]))
            return false;
    for (size_t i = 0; i < BLAS_OPERANDS; i++)
        library_announce_read(run, &plan.operands[i]);
    if (!blas_compute(&plan))
        report_too_large(&run->device->report, "this much memory",
                         *queue_running_origin(run->device));
    for (size_t i = 0; i < BLAS_OPERANDS; i++)
        library_announce_write(run, &plan.operands[i]);
    run->load.count += plan.multiply_adds * (element_is_complex(plan.call->first.type) ? 4 : 1);
    return true;
}

static LibraryUnit unit_of(const BlasCall *call) {
    switch (call->first.type) {
    case CUDA_R_8I:
        return LIBRARY_BYTES;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return LIBRARY_HALVES;
    case CUDA_R_64F:
    case CUDA_C_64F:
        return LIBRARY_DOUBLES;
    default:
        return blas_uses_tf32(call) ? LIBRARY_TF32 : LIBRARY_FLOATS;
    }
}

double blas_perform(Device *device, const LibraryWork *work, double ready) {
    const BlasCall *call = &work->blas;
    if (device->sticky != cudaSuccess)
        return ready;
    LibraryRun run = library_begin(device, work->name);
    run.load = (LibraryLoad){unit_of(call), .is_matrix_product = is_matrix_product(call)};
    BlasPlan plan = blas_plan(call);
    bool ok = (!plan.needs_alpha || load_scalar(&run, call, "alpha", &call->alpha, plan.alpha)) &&
              (!plan.needs_beta || load_scalar(&run, call, "beta", &call->beta, plan.beta));
    blas_skip_zero_terms(&plan);
    for (int32_t member = 0; ok && member < members_of(call); member++)
        ok = perform_member(&run, plan, (uint64_t)member);
    return library_end(&run, ready);
}

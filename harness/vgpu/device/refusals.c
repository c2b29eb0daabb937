/* Explains calls that fail, and notes whether the program ever looks at their errors. */
#include <stdarg.h>
#include <stdio.h>

#include "vgpu/device/services.h"

Finding *refusal_begin(Device *device, FindingKind kind, Origin place, const Allocation *involved) {
    /* A live allocation that has a name needs no line to identify it. */
    if (!involved || (involved->name[0] && !involved->is_freed))
        return report_begin(&device->report, kind, place, (Origin){0});
    Origin other = involved->is_freed ? involved->freed : involved->made;
    Finding *finding = report_begin(&device->report, kind, place, other);
    if (finding)
        SET_FIELD(finding->other.label, "%s here", involved->is_freed ? "freed" : "allocated");
    return finding;
}

cudaError_t refuse(Device *device, cudaError_t status, FindingKind kind, const Allocation *involved,
                   const char *help, const char *format, ...) {
    Finding *finding = refusal_begin(device, kind, device->call.origin, involved);
    if (!finding)
        return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    SET_FIELD(finding->note, "the call does nothing, and returns `%s`", cudaGetErrorName(status));
    SET_FIELD(finding->help, "%s", help ? help : "");
    report_send(&device->report, finding);
    return status;
}

/* Reported at once, since the program may not live to the end of the call. The judge drops the
 * finding if the error comes back to it. */
void refusal_injected(Device *device) {
    Finding *finding =
        report_begin(&device->report, FINDING_UNCHECKED_ERROR, device->call.origin, (Origin){0});
    if (finding && device->call.request->operation == REQUEST_LAUNCH) {
        SET_FIELD(finding->message, "when this launch fails, its error is not returned");
        SET_FIELD(finding->help, "a launch returns nothing: `cudaGetLastError()` has its status");
    } else if (finding) {
        SET_FIELD(finding->message, "when `%s` fails, its error is not returned",
                  device->call.name);
        SET_FIELD(finding->help, "check what every CUDA call returns, and pass a failure on");
    }
    report_flush(&device->report);
}

static void explain_bad_handle(Device *device) {
    static const char help[] =
        "create each stream and event before its first use, and destroy it "
        "once; to be timed, an event must have been recorded, with timing on";
    cudaError_t status = cudaErrorInvalidResourceHandle;
    if (device->call.request->operation == REQUEST_LAUNCH) {
        refuse(device, status, FINDING_INVALID_LAUNCH, NULL, help,
               "a launch is given a stream or an event that it cannot use");
        device->awaiting_fetch = device->report.latest;
    } else {
        refuse(device, status, FINDING_INVALID_HANDLE, NULL, help,
               "`%s` is given a stream or an event that it cannot use", device->call.name);
    }
}

/* A correct program may try such a call, see it fail, and carry on in another way. */
static bool may_be_expected(cudaError_t status) {
    return status == cudaErrorMemoryAllocation || status == cudaErrorInvalidDevice ||
           status == cudaErrorUnsupportedLimit || status == cudaErrorPeerAccessUnsupported ||
           status == cudaErrorHostMemoryAlreadyRegistered ||
           status == cudaErrorPeerAccessAlreadyEnabled || status == cudaErrorPeerAccessNotEnabled ||
           status == cudaErrorGraphExecUpdateFailure;
}

/* For a call that has given no closer reason. */
static void explain_refusal(Device *device, cudaError_t status) {
    refuse(device, status, FINDING_REFUSED_CALL, NULL,
           "check each argument against the call's documentation", "`%s` is refused: %s",
           device->call.name, cudaGetErrorString(status));
    if (may_be_expected(status))
        report_may_be_meant(&device->report);
}

/* An error that may be expected is not reported in a whole program, which can print it for
 * itself. A part can only return it, and the student would not learn which line it came from. */
void refusal_keep(Device *device, cudaError_t status, bool is_explained) {
    HostThread *thread = serve_thread(device);
    thread->failed_call[0] = '\0';
    /* A capture that has been invalidated fails for a cause that was reported then. */
    if (is_explained || device->sticky != cudaSuccess ||
        status == cudaErrorStreamCaptureInvalidated)
        return;
    if (status == cudaErrorInvalidResourceHandle) {
        explain_bad_handle(device);
    } else if (may_be_expected(status) && device_runs_whole_program(device)) {
        SET_FIELD(thread->failed_call, "%s", device->call.name);
        thread->failed_at = device->call.origin;
        thread->has_launched_since = false;
    } else {
        explain_refusal(device, status);
    }
}

static void explain_stale_error(Device *device, const HostThread *thread, cudaError_t error) {
    Finding *finding =
        report_begin(&device->report, FINDING_STALE_ERROR, device->call.origin, thread->failed_at);
    if (!finding)
        return;
    SET_FIELD(finding->message, "this `%s` is left over from `%s`: the launch was accepted",
              cudaGetErrorName(error), thread->failed_call);
    SET_FIELD(finding->other.label, "this call failed");
    SET_FIELD(finding->help, "an error stays until `cudaGetLastError()` takes it: check each call, "
                             "and clear an error that you have dealt with");
    report_send(&device->report, finding);
}

cudaError_t serve_fetch_error(Device *device, const Request *request) {
    HostThread *thread = serve_thread(device);
    if (thread->failed_call[0] && thread->has_launched_since)
        explain_stale_error(device, thread, (cudaError_t)request->value);
    thread->failed_call[0] = '\0';
    if (device->awaiting_fetch)
        device->awaiting_fetch->seen++;
    device->awaiting_fetch = NULL;
    return cudaSuccess;
}

cudaError_t serve_unsupported(Device *device, const Request *request) {
    char what[sizeof request->call + 2];
    SET_FIELD(what, "`%s`", request->call);
    report_unsupported(&device->report, what, device->call.origin);
}

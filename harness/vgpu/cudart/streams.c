/* The API's streams, events and host functions. */
#include <string.h>

#include "vgpu/cudart/cudart.h"

cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
    return ASK_FOR(pStream, REQUEST_STREAM_CREATE);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    return ASK_FOR(pStream, REQUEST_STREAM_CREATE, .flags = flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority) {
    return ASK_FOR(pStream, REQUEST_STREAM_CREATE, .flags = flags, .value = priority);
}

/* The whole body of a call that gives one field of an AnswerStream. */
#define DESCRIBE_STREAM(handle, answer, field)                                                     \
    AnswerStream described;                                                                        \
    cudaError_t status = ASK_FOR(&described, REQUEST_STREAM_DESCRIBE,                              \
                                 .refusal = refuse_unless(answer), .stream = NUMBER(handle));      \
    if ((answer) && status == cudaSuccess)                                                         \
        *(answer) = described.field;                                                               \
    return status

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int *priority) {
    DESCRIBE_STREAM(hStream, priority, hints.priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned *flags) {
    DESCRIBE_STREAM(hStream, flags, flags);
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long *streamId) {
    DESCRIBE_STREAM(hStream, streamId, id);
}

EXPORT_AS("cudaStreamGetDevice", cudaError_t, get_stream_device, cudaStream_t stream, int *device) {
    DESCRIBE_STREAM(stream, device, gpu);
}

static cudaError_t get_hints(const char *call, cudaStream_t stream, bool is_valid,
                             StreamHints *hints) {
    Request request = {REQUEST_STREAM_DESCRIBE, .refusal = refuse_unless(is_valid),
                       .stream = NUMBER(stream)};
    return api_ask(&request, call, hints, sizeof *hints);
}

/* Where the hints keep an attribute, and how large it is; null if they do not. A
 * cudaLaunchAttributeValue is a union, so the same bytes are at its start. */
static void *hint_at(StreamHints *hints, cudaLaunchAttributeID attribute, size_t *size) {
    *size = sizeof(int);
    if (attribute == cudaLaunchAttributePriority)
        return &hints->priority;
    if (attribute == cudaLaunchAttributeSynchronizationPolicy)
        return &hints->sync_policy;
    *size = sizeof hints->window;
    return attribute == cudaLaunchAttributeAccessPolicyWindow ? &hints->window : NULL;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaLaunchAttributeID attr,
                                   cudaLaunchAttributeValue *value_out) {
    StreamHints hints = {0};
    size_t size;
    const void *hint = hint_at(&hints, attr, &size);
    cudaError_t status = get_hints(__func__, hStream, hint && value_out, &hints);
    if (status == cudaSuccess && hint && value_out)
        memcpy(value_out, hint, size);
    return status;
}

/* Any other attribute is a hint too, and is not kept. */
cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaLaunchAttributeID attr,
                                   const cudaLaunchAttributeValue *value) {
    StreamHints hints = {0};
    size_t size;
    void *hint = hint_at(&hints, attr, &size);
    cudaError_t status = get_hints(__func__, hStream, value != NULL, &hints);
    if (status != cudaSuccess || !hint || !value)
        return status;
    memcpy(hint, value, size);
    return ASK(REQUEST_STREAM_SET_HINTS, .stream = NUMBER(hStream), .hints = hints);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
    StreamHints hints = {0};
    cudaError_t status = get_hints(__func__, src, true, &hints);
    if (status != cudaSuccess)
        return status;
    return ASK(REQUEST_STREAM_SET_HINTS, .stream = NUMBER(dst), .hints = hints);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return ASK(REQUEST_STREAM_DESTROY, .stream = NUMBER(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return ASK(REQUEST_STREAM_SYNCHRONIZE, .stream = NUMBER(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return ASK(REQUEST_STREAM_QUERY, .stream = NUMBER(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return ASK(REQUEST_STREAM_WAIT, .flags = flags, .stream = NUMBER(stream),
               .handle = NUMBER(event));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
    cudaError_t status = ASK(REQUEST_HOST_FUNCTION, .stream = NUMBER(stream),
                             .function = NUMBER(fn), .address = NUMBER(userData));
    host_functions_watch();
    return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
    cudaError_t status =
        ASK(REQUEST_HOST_FUNCTION, .refusal = refuse_unless(flags == 0), .stream = NUMBER(stream),
            .function = NUMBER(callback), .address = NUMBER(userData), .flags = true);
    host_functions_watch();
    return status;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return ASK_FOR(event, REQUEST_EVENT_CREATE);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return ASK_FOR(event, REQUEST_EVENT_CREATE, .flags = flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return ASK(REQUEST_EVENT_DESTROY, .handle = NUMBER(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return ASK(REQUEST_EVENT_RECORD, .handle = NUMBER(event), .stream = NUMBER(stream));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return ASK(REQUEST_EVENT_RECORD, .flags = flags, .handle = NUMBER(event),
               .stream = NUMBER(stream));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return ASK(REQUEST_EVENT_SYNCHRONIZE, .handle = NUMBER(event));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return ASK(REQUEST_EVENT_QUERY, .handle = NUMBER(event));
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    return ASK_FOR(ms, REQUEST_EVENT_ELAPSED, .handle = NUMBER(start),
                   .second_handle = NUMBER(end));
}

#if CUDART_VERSION < 13000
EXPORT_AS("cudaEventElapsedTime_v2", cudaError_t, newer_elapsed_time, float *ms, cudaEvent_t start,
          cudaEvent_t end) {
    return cudaEventElapsedTime(ms, start, end);
}
#endif

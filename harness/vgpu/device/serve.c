/* Dispatches each request to its service, and does what all API calls have in common.
 *
 * A call is admitted before it is served. It fails at once if a host function makes it, if a
 * kernel has faulted (the error is then "sticky"), if the judge has chosen it to fail in order
 * to test the part's error handling, or if a capture forbids it. So a service may assume that
 * the request's `ordinal` is one of the GPUs, but must check every other field. */
#include <string.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* Whether a call is among those that `fail_call` counts, and the error that it then gives. */
typedef enum {
    NEVER_FAILS = cudaSuccess,
    MAY_FAIL = cudaErrorUnknown,
    MAY_RUN_OUT = cudaErrorMemoryAllocation,
    MAY_NOT_LAUNCH = cudaErrorLaunchOutOfResources,
} Fallibility;

/* A request takes about as long as this many warp instructions. */
enum {
    REQUEST_STEPS = 100
};

static cudaError_t serve_nothing(Device *device, const Request *request) {
    (void)device;
    (void)request;
    return cudaSuccess;
}

/* The commonest sets of CaptureRule. */
enum {
    IN_STREAM = CAPTURE_IN_STREAM,
    UNSAFE = CAPTURE_IS_UNSAFE,
    NOT_IN_GRAPH = CAPTURE_IN_STREAM | CAPTURE_CANNOT,
};

/* A request that has no row here is a breach of the protocol, and ends the run. */
static const struct {
    Service *serve;
    Fallibility fallibility;
    unsigned in_capture; /* a set of CaptureRule */
} services[REQUEST_COUNT] = {
    [REQUEST_LOAD_MODULE] = {serve_load_module},
    [REQUEST_NAME_KERNEL] = {serve_name_kernel},
    [REQUEST_NAME_VARIABLE] = {serve_name_variable},
    [REQUEST_TAKE_ACCESSES] = {serve_nothing},
    [REQUEST_POLL_MEMORY] = {serve_poll_memory},
    [REQUEST_RUN_HOST_FUNCTIONS] = {serve_run_host_functions},
    [REQUEST_READ_POISON] = {serve_read_poison},
    [REQUEST_HOST_FREE] = {serve_host_free},
    [REQUEST_READ_CLOCK] = {serve_read_clock},
    [REQUEST_FETCH_ERROR] = {serve_fetch_error},
    [REQUEST_UNSUPPORTED] = {serve_unsupported},
    [REQUEST_FINISH] = {serve_finish},

    [REQUEST_NOTHING] = {serve_nothing},
    [REQUEST_RESET] = {serve_reset},
    [REQUEST_SYNCHRONIZE] = {serve_synchronize, MAY_FAIL, CAPTURE_NEEDS_GPU},
    [REQUEST_PROPERTIES] = {serve_properties},
    [REQUEST_ATTRIBUTE] = {serve_attribute},
    [REQUEST_PRIORITY_RANGE] = {serve_priority_range},
    [REQUEST_MEMORY_INFO] = {serve_memory_info},
    [REQUEST_SET_LIMIT] = {serve_set_limit},
    [REQUEST_GET_LIMIT] = {serve_get_limit},
    [REQUEST_SET_FLAGS] = {serve_set_flags},
    [REQUEST_GET_FLAGS] = {serve_get_flags},
    [REQUEST_SET_CACHE_CONFIG] = {serve_set_cache_config},
    [REQUEST_GET_CACHE_CONFIG] = {serve_get_cache_config},
    [REQUEST_COUNT_GPUS] = {serve_count_gpus},
    [REQUEST_CAN_REACH_PEER] = {serve_can_reach_peer},
    [REQUEST_ENABLE_PEER] = {serve_enable_peer},
    [REQUEST_DISABLE_PEER] = {serve_disable_peer},

    [REQUEST_ALLOCATE] = {serve_allocate, MAY_RUN_OUT, UNSAFE},
    [REQUEST_ALLOCATE_PINNED] = {serve_allocate_pinned, MAY_RUN_OUT, UNSAFE},
    [REQUEST_ALLOCATE_MANAGED] = {serve_allocate_managed, MAY_RUN_OUT, UNSAFE},
    [REQUEST_ALLOCATE_ROWS] = {serve_allocate_rows, MAY_RUN_OUT, UNSAFE},
    [REQUEST_FREE] = {serve_free, NEVER_FAILS, UNSAFE},
    [REQUEST_FREE_PINNED] = {serve_free, NEVER_FAILS, UNSAFE},
    [REQUEST_REGISTER] = {serve_register, MAY_RUN_OUT, UNSAFE},
    [REQUEST_UNREGISTER] = {serve_unregister, NEVER_FAILS, UNSAFE},
    [REQUEST_POINTER_ATTRIBUTES] = {serve_pointer_attributes},
    [REQUEST_DEVICE_POINTER] = {serve_device_pointer, MAY_FAIL},
    [REQUEST_HOST_FLAGS] = {serve_host_flags},
    [REQUEST_SYMBOL_ADDRESS] = {serve_symbol_address, MAY_FAIL},
    [REQUEST_SYMBOL_SIZE] = {serve_symbol_size, MAY_FAIL},

    [REQUEST_ALLOCATE_IN_STREAM] = {serve_allocate_in_stream, MAY_RUN_OUT, IN_STREAM},
    [REQUEST_FREE_IN_STREAM] = {serve_free_in_stream, NEVER_FAILS, IN_STREAM},
    [REQUEST_POOL_CREATE] = {serve_pool_create, MAY_RUN_OUT},
    [REQUEST_POOL_DESTROY] = {serve_pool_destroy},
    [REQUEST_POOL_DEFAULT] = {serve_pool_default},
    [REQUEST_POOL_CURRENT] = {serve_pool_current},
    [REQUEST_POOL_CHOOSE] = {serve_pool_choose},
    [REQUEST_POOL_SET] = {serve_pool_set},
    [REQUEST_POOL_GET] = {serve_pool_get},
    [REQUEST_POOL_TRIM] = {serve_pool_trim},

    [REQUEST_COPY] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_COPY_BOX] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_COPY_TO_SYMBOL] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_COPY_FROM_SYMBOL] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_FILL] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_FILL_BOX] = {serve_copy, MAY_FAIL, IN_STREAM},
    [REQUEST_PREFETCH] = {serve_prefetch, NEVER_FAILS, IN_STREAM},
    [REQUEST_ADVISE] = {serve_advise},
    [REQUEST_ATTACH] = {serve_attach, NEVER_FAILS, NOT_IN_GRAPH},
    [REQUEST_RANGE_ATTRIBUTE] = {serve_range_attribute},

    [REQUEST_ARRAY_CREATE] = {serve_array_create, MAY_RUN_OUT},
    [REQUEST_ARRAY_FREE] = {serve_array_free},
    [REQUEST_ARRAY_DESCRIBE] = {serve_array_describe},
    [REQUEST_TEXTURE_CREATE] = {serve_texture_create, MAY_FAIL},
    [REQUEST_TEXTURE_DESTROY] = {serve_texture_destroy},
    [REQUEST_TEXTURE_DESCRIBE] = {serve_texture_describe},

    [REQUEST_STREAM_CREATE] = {serve_stream_create, MAY_RUN_OUT},
    [REQUEST_STREAM_DESTROY] = {serve_stream_destroy},
    [REQUEST_STREAM_DESCRIBE] = {serve_stream_describe},
    [REQUEST_STREAM_SET_HINTS] = {serve_stream_set_hints},
    [REQUEST_STREAM_SYNCHRONIZE] = {serve_stream_synchronize, MAY_FAIL, NOT_IN_GRAPH | UNSAFE},
    [REQUEST_STREAM_QUERY] = {serve_stream_query, NEVER_FAILS, NOT_IN_GRAPH | UNSAFE},
    [REQUEST_STREAM_WAIT] = {serve_stream_wait, MAY_FAIL, IN_STREAM},
    [REQUEST_HOST_FUNCTION] = {serve_host_function, MAY_FAIL, IN_STREAM},
    [REQUEST_EVENT_CREATE] = {serve_event_create, MAY_RUN_OUT},
    [REQUEST_EVENT_DESTROY] = {serve_event_destroy},
    [REQUEST_EVENT_RECORD] = {serve_event_record, MAY_FAIL, IN_STREAM},
    [REQUEST_EVENT_SYNCHRONIZE] = {serve_event_synchronize, MAY_FAIL},
    [REQUEST_EVENT_QUERY] = {serve_event_query},
    [REQUEST_EVENT_ELAPSED] = {serve_event_elapsed, MAY_FAIL},

    [REQUEST_GRAPH_CREATE] = {serve_graph_create, MAY_RUN_OUT},
    [REQUEST_GRAPH_CLONE] = {serve_graph_clone, MAY_RUN_OUT},
    [REQUEST_GRAPH_DESTROY] = {serve_graph_destroy},
    [REQUEST_GRAPH_LIST] = {serve_graph_list},
    [REQUEST_GRAPH_SET_EDGE] = {serve_graph_set_edge},
    [REQUEST_GRAPH_INSTANTIATE] = {serve_graph_instantiate, MAY_RUN_OUT, UNSAFE},
    [REQUEST_GRAPH_UPLOAD] = {serve_graph_upload, NEVER_FAILS, NOT_IN_GRAPH},
    [REQUEST_GRAPH_LAUNCH] = {serve_graph_launch, MAY_FAIL, NOT_IN_GRAPH},
    [REQUEST_GRAPH_MEMORY] = {serve_graph_memory},
    [REQUEST_NODE_ADD] = {serve_node_add, MAY_RUN_OUT},
    [REQUEST_NODE_SET] = {serve_node_set},
    [REQUEST_NODE_ENABLE] = {serve_node_enable},
    [REQUEST_NODE_DESCRIBE] = {serve_node_describe},
    [REQUEST_NODE_DESTROY] = {serve_node_destroy},
    [REQUEST_NODE_FIND_IN_CLONE] = {serve_node_find_in_clone},
    [REQUEST_EXECUTABLE_FLAGS] = {serve_executable_flags},
    [REQUEST_EXECUTABLE_UPDATE] = {serve_executable_update},
    [REQUEST_EXECUTABLE_DESTROY] = {serve_executable_destroy},
    [REQUEST_CAPTURE_BEGIN] = {serve_capture_begin},
    [REQUEST_CAPTURE_END] = {serve_capture_end},
    [REQUEST_CAPTURE_DESCRIBE] = {serve_capture_describe},
    [REQUEST_CAPTURE_DEPEND] = {serve_capture_depend},
    [REQUEST_CAPTURE_MODE] = {serve_capture_mode},

    [REQUEST_LAUNCH] = {serve_launch, MAY_NOT_LAUNCH, IN_STREAM},
    [REQUEST_KERNEL_ATTRIBUTES] = {serve_kernel_attributes},
    [REQUEST_KERNEL_SET] = {serve_kernel_set},
    [REQUEST_OCCUPANCY] = {serve_occupancy},
    [REQUEST_SHARED_FOR_OCCUPANCY] = {serve_shared_for_occupancy},

    /* A library has statuses of its own, so a part could not return an error that we chose. */
    [REQUEST_BLAS] = {serve_blas, NEVER_FAILS, IN_STREAM},
    [REQUEST_BLAS_COPY] = {serve_copy, NEVER_FAILS, IN_STREAM},
    [REQUEST_RANDOM] = {serve_random, NEVER_FAILS, IN_STREAM},
    [REQUEST_CLOSE_LIBRARY] = {serve_close_library},
};

HostThread *serve_thread(Device *device) {
    return &device->threads.items[device->call.request->thread];
}

cudaError_t serve_answer(Device *device, const void *answer, size_t size) {
    memcpy(device->link.mailbox->buffer, answer, size);
    device->call.answer_size = size;
    return cudaSuccess;
}

/* An endless loop of CUDA calls spends its time in the device, so it would take very long to
 * reach the limit on the program's own processor time. */
void serve_charge_steps(Device *device, uint64_t steps) {
    device->host_steps += steps;
    if (!device->is_in_part || device->host_steps <= device->options.step_limit)
        return;
    Finding *finding =
        report_begin(&device->report, FINDING_TIMEOUT, device->call.origin, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message, "host code was stopped, and was still calling `%s`",
                  device->call.name);
        SET_FIELD(finding->place.label, "it was here");
        SET_FIELD(finding->help, "does the loop's condition ever become false?");
    }
    report_and_stop(&device->report, 1);
}

/* The calls that a host function may make: they touch nothing that running work could be using. */
static bool is_question(uint32_t operation) {
    return operation == REQUEST_NOTHING || operation == REQUEST_COUNT_GPUS ||
           operation == REQUEST_PROPERTIES || operation == REQUEST_ATTRIBUTE;
}

/* Anything but success is the call's answer, and it is not to be carried out. */
static cudaError_t admit(Device *device, const Request *request) {
    Fallibility fallibility = services[request->operation].fallibility;
    if (queue_is_running(device) && !is_question(request->operation))
        return refuse(device, cudaErrorNotPermitted, FINDING_REFUSED_CALL, NULL,
                      "a host function may not call CUDA: have it set a flag, and make the call "
                      "from your own thread",
                      "a stream's host function calls `%s`", device->call.name);
    if (device->sticky != cudaSuccess && request->operation != REQUEST_RESET)
        return device->sticky;
    bool may_be_failed = device->is_in_part && fallibility != NEVER_FAILS;
    if (may_be_failed)
        device->tally.fallible_calls++;
    if (may_be_failed && device->tally.fallible_calls == device->options.fail_call) {
        device->injected = (cudaError_t)fallibility;
        refusal_injected(device);
        return device->injected;
    }
    if ((uint32_t)request->ordinal >= device->options.gpus)
        return cudaErrorInvalidDevice;
    if (request->refusal != cudaSuccess)
        return (cudaError_t)request->refusal;
    return capture_admit(device, request, services[request->operation].in_capture);
}

static cudaError_t serve_api_call(Device *device, const Request *request) {
    serve_charge_steps(device, REQUEST_STEPS);
    uint64_t findings_before = device->report.total;
    cudaError_t status = admit(device, request);
    if (status == cudaSuccess)
        status = services[request->operation].serve(device, request);
    if (status != cudaSuccess && status != cudaErrorNotReady)
        refusal_keep(device, status, device->report.total != findings_before);
    device->calls_before[1] = device->calls_before[0];
    device->calls_before[0] = request->operation;
    return status;
}

void serve_request(Device *device, const Request *request) {
    Service *serve = services[request->operation].serve;
    bool is_api_call = request->operation >= REQUEST_NOTHING;
    if (!serve)
        device_end(device, WIRE_PROGRAM_GARBLED);
    Serving outer = device->call; /* a host function's requests come in the middle of another */
    device->call = (Serving){request, request->call, origin_of_place(request->place)};
    if (!queue_is_running(device))
        gpus_select(device, is_api_call ? request->gpu : 0);
    cudaError_t status = is_api_call ? serve_api_call(device, request) : serve(device, request);
    link_reply(device, status, device->call.answer_size);
    device->call = outer;
}

Request serve_until_next_call(Device *device) {
    for (;;) {
        Request request = link_receive(device);
        if (request.operation == REQUEST_NEXT_CALL)
            return request;
        serve_request(device, &request);
    }
}

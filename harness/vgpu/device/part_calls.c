/* The device's side of the judge's conversation (wire/call.h): it places a part's arrays, has the
 * runner call the part, watches, and sends back what the part left.
 *
 * Every array lies in the device's memory or in the arena, so the outputs that the judge compares
 * never pass through the program's hands. Between calls the runner has a REQUEST_NEXT_CALL open,
 * and the reply to it starts the next. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/device/inquiries.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"
#include "vgpu/device/timed_runs.h"
#include "vgpu/protocol/part_call.h"
#include "vgpu/provenance/provenance.h"

static const char CALLER[] = "the part's caller";

typedef struct {
    uint64_t address;       /* 0 for a value, and for an empty array that CUDA allocates */
    Allocation *allocation; /* null if the array is empty, or in pageable memory */
    uint8_t *storage;
    size_t bytes;
    uint8_t *before; /* a copy of how it started, if values are traced */
    uint8_t *after;  /* a copy of a host array, as it was when the part returned */
} Array;

typedef struct {
    CallRequest request;
    CallResult result;
    Array arrays[LAB_MAX_ARGUMENTS];
    uint64_t first_allocation;  /* the part's own are numbered from this */
    double start, kernels_busy; /* on the timeline, when the clock started */
    PartProgress mark;          /* the latest accepted start or end of LAB_TIMED */
    Tally timed;                /* of the statements in LAB_TIMED, once they have ended */
} Call;

/* ---- Placing the arrays. */

/* An empty one still gets an address, at which the first byte faults. */
static void place_pageable(Device *device, Array *array) {
    ArenaBlock block = arena_allocate(device, MAX_OF(array->bytes, 1), false);
    array->address = block.address;
    array->storage = block.storage;
    if (!block.address)
        return;
    if (array->bytes == 0) {
        arena_release(device, block.storage);
        array->storage = NULL;
        return;
    }
    ARRAY_PUSH(device->caller_arrays, block);
    memory_adopt(&device->executor->memory, MEMORY_PAGEABLE, block.address, array->bytes,
                 block.storage);
}

static void place(Device *device, const CallArgument *argument, Array *array) {
    static const MemoryKind kinds[] = {
        [LAB_DEVICE] = MEMORY_DEVICE, [LAB_PINNED] = MEMORY_PINNED, [LAB_MANAGED] = MEMORY_MANAGED};
    array->bytes = call_array_bytes(argument);
    if (argument->place == LAB_HOST)
        place_pageable(device, array);
    if (array->bytes == 0)
        return;
    Allocation *allocation = argument->place == LAB_HOST
                                 ? device_find(device, array->address)
                                 : allocation_reserve(device, kinds[argument->place], array->bytes);
    if (!allocation)
        report_own_fault(&device->report, "it has no room for the part's arrays");
    array->address = allocation->address;
    array->storage = allocation->storage;
    /* The part may register a pageable array, which replaces its Allocation. */
    if (argument->place != LAB_HOST)
        array->allocation = allocation;
    SET_FIELD(allocation->name, "%s", argument->name);
    allocation->element_size = argument->element_size;
    allocation->row_length = argument->row_length;
}

static void receive_data(Device *device, uint8_t *bytes, size_t size) {
    WireHeader header;
    if (!wire_read(device->setup.channel, &header, sizeof header) || header.size != size ||
        !wire_read(device->setup.channel, bytes, size))
        report_own_fault(&device->report, "the judge has gone");
}

/* The program may have the array mapped, so the values themselves never go there. */
static void receive_as_tokens(Device *device, const Array *array) {
    uint8_t *bytes = alloc_zeroed(array->bytes, 1);
    receive_data(device, bytes, array->bytes);
    tokens_issue(&device->tokens, bytes, array->bytes);
    if (array->bytes > 0)
        memcpy(array->storage, bytes, array->bytes);
    free(bytes);
}

/* Observers hear of the filling as if it were a finished copy. Managed memory needs no
 * announcement, since its pages start on the host. */
static void announce_filled(Device *device, const CallArgument *argument, const Array *array) {
    if (array->bytes == 0 || (argument->place != LAB_DEVICE && argument->place != LAB_PINNED))
        return;
    Origin nowhere = {0};
    host_begin_task(device, CALLER);
    ANNOUNCE(device->executor, transfer,
             &(Transfer){.allocation = device_find(device, array->address),
                         .size = array->bytes,
                         .is_write = true,
                         .origin = &nowhere});
}

static void fill(Device *device, const CallRequest *request, const CallArgument *argument,
                 Array *array) {
    if (!call_is_input(argument))
        call_poison(array->storage, array->bytes);
    else if (argument->is_hidden)
        receive_as_tokens(device, array);
    else
        receive_data(device, array->storage, array->bytes);
    announce_filled(device, argument, array);
    if (!request->trace_values)
        return;
    array->before = alloc_copy(array->storage, array->bytes);
    if (call_is_input(argument) && array->bytes > 0)
        provenance_note_input(device->value_tracer, device_find(device, array->address),
                              array->before, array->bytes);
}

static void place_arrays(Device *device, Call *call) {
    const CallRequest *request = &call->request;
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].place != LAB_VALUE)
            place(device, &request->arguments[i], &call->arrays[i]);
    host_wait_for_device(device);
    wire_send(device->setup.channel, WIRE_PLACED, NULL, 0);
    for (size_t i = 0; i < request->argument_count; i++) {
        const CallArgument *argument = &request->arguments[i];
        if (argument->place != LAB_VALUE)
            fill(device, request, argument, &call->arrays[i]);
        else if (request->trace_values)
            provenance_note_input(device->value_tracer, NULL, argument->bytes,
                                  argument->element_size);
    }
    uint64_t addresses[LAB_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < request->argument_count; i++)
        addresses[i] = call->arrays[i].address;
    inquiries_take_arrays(device, request, addresses);
    const WrongElement *wrong = &request->find_writer;
    if (wrong->argument)
        writers_ask(device->writer_finder,
                    device_find(device, call->arrays[wrong->argument - 1].address), wrong);
}

/* ---- The clock. It runs for the whole call, or only for the statements in LAB_TIMED. */

static void start_clock(Device *device, Call *call, double hopeless_seconds) {
    device->overheads.count = 0;
    device->cached = (Cached){0};
    if (device->options.mode == RUN_SAMPLED) {
        bottleneck_begin(&device->ledger);
        timed_run_begin(device, hopeless_seconds);
    }
    call->start = device->timeline.host;
    call->kernels_busy = device->timeline.kernels_busy;
    device->tally = (Tally){0};
    gpus_forget_chains(device);
}

static void stop_clock(Device *device, const Call *call) {
    Tally *tally = &device->tally;
    tally->seconds = device->timeline.host - call->start;
    tally->kernel_seconds = device->timeline.kernels_busy - call->kernels_busy;
    if (device->options.mode == RUN_SAMPLED && call->mark != PART_TIME_ENDS) {
        advise_on_overheads(&device->report, &device->overheads, tally->seconds);
        bottleneck_report(&device->ledger, &device->report, tally->seconds);
    }
}

/* Waits for the device on behalf of the part's caller, so the wait is not counted against the
 * part. */
static cudaError_t await_device(Device *device) {
    uint64_t host_waits = device->tally.host_waits;
    cudaError_t status = host_wait_for_device(device);
    device->tally.host_waits = host_waits;
    return status;
}

/* The submission can send marks too. So the time runs from the first start to the last end, and a
 * part without LAB_TIMED has none that count. */
static void take_mark(Device *device, Call *call, PartProgress mark) {
    await_device(device);
    if (device->options.mode != RUN_SAMPLED || !call->request.has_timed_statements)
        return;
    bool has_begun = call->mark >= PART_TIME_BEGINS;
    if (mark == PART_TIME_BEGINS && !has_begun) {
        start_clock(device, call, call->request.hopeless_seconds);
        call->mark = mark;
    } else if (mark == PART_TIME_ENDS && has_begun) {
        stop_clock(device, call);
        timed_run_begin(device, 0); /* what follows may take any time */
        call->timed = device->tally;
        call->mark = mark;
    }
}

/* ---- The call itself. */

static void begin_part(Device *device, Call *call) {
    report_forget(&device->report);
    device->awaiting_fetch = NULL;
    children_forget_findings(device->children);
    text_free(&device->printed.flushed_in_part);
    const CallRequest *request = &call->request;
    start_clock(device, call, request->has_timed_statements ? 0 : request->hopeless_seconds);
    call->first_allocation = device->executor->memory.next_number;
    Worker *worker = &device->executor->worker;
    worker->steps = worker->steps_at_progress = 0;
    worker->step_limit = device->options.step_limit;
    if (call->request.inquiry.step_limit)
        worker->step_limit = call->request.inquiry.step_limit;
    device->host_steps = 0;
    device->injected = cudaSuccess;
    device->is_in_part = true;
}

static void send_call(Device *device, const Call *call) {
    const CallRequest *request = &call->request;
    PartCall part = {.host_seconds = request->host_seconds,
                     .argument_count = request->argument_count};
    SET_FIELD(part.part, "%s", request->part);
    for (size_t i = 0; i < request->argument_count; i++) {
        part.arguments[i].array = call->arrays[i].address;
        part.arguments[i].is_value = request->arguments[i].place == LAB_VALUE;
        memcpy(part.arguments[i].value, request->arguments[i].bytes, CALL_MAX_VALUE_BYTES);
    }
    memcpy(device->link.mailbox->buffer, &part, sizeof part);
    link_reply(device, cudaSuccess, sizeof part);
}

/* Keeps the first failure. */
static void note_status(CallStatus *slot, cudaError_t status) {
    if (slot->code != cudaSuccess)
        return;
    slot->code = (int32_t)status;
    SET_FIELD(slot->name, "%s", cudaGetErrorName(status));
}

static bool was_freed(const Array *array) {
    return array->allocation && array->allocation->is_freed;
}

/* Saves the host's arrays as the part left them, before anything waits for the device. A part
 * that returns before its download has finished is then seen to be wrong. */
static void take_host_arrays(Device *device, Call *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        Array *array = &call->arrays[i];
        if (argument->place == LAB_DEVICE || !call_comes_back(argument) || was_freed(array))
            continue;
        if (argument->direction != LAB_IN && call->result.returned.code == cudaSuccess)
            host_access_announce(device, &(HostAccess){array->address, array->bytes}, CALLER);
        array->after = alloc_copy(array->storage, array->bytes);
        if (argument->direction != LAB_IN && device->options.trace_values)
            provenance_note_output(device->value_tracer, array->allocation, array->after,
                                   array->bytes);
    }
}

/* Lets the device finish, and completes the result. */
static void end_part(Device *device, Call *call) {
    Tally *tally = &device->tally;
    if (await_device(device) == cudaSuccess)
        check_leaks(&device->report, &device->executor->memory, call->first_allocation);
    stop_clock(device, call);
    writers_answer(device->writer_finder);
    report_flush(&device->report);
    provenance_count(device->value_tracer, tally);
    device_heap_conclude(device, call->first_allocation);
    tally->managed_bytes_left =
        migration_results_on_device(device->migration, &device->executor->memory);

    CallResult *result = &call->result;
    result->tally = call->mark == PART_TIME_ENDS ? call->timed : *tally;
    result->seconds = result->tally.seconds;
    result->injected_status = (int32_t)device->injected;
    result->printed_length =
        MIN_OF(device->printed.flushed_in_part.length, (size_t)CALL_MAX_PRINTED);
    note_status(&result->afterwards, device->sticky);
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_comes_back(argument) && was_freed(&call->arrays[i]))
            note_status(&result->afterwards, cudaErrorInvalidValue);
    }
}

static void run_part(Device *device, Call *call) {
    begin_part(device, call);
    send_call(device, call);
    Request returned = serve_until_next_call(device);
    while (returned.flags == PART_TIME_BEGINS || returned.flags == PART_TIME_ENDS) {
        take_mark(device, call, (PartProgress)returned.flags);
        link_reply(device, cudaSuccess, 0);
        returned = serve_until_next_call(device);
    }
    device->is_in_part = false;
    device->tally.unfinished_work = streams_unfinished(device);
    call->result.defined = returned.flags != PART_WAS_UNDEFINED;
    note_status(&call->result.returned, (cudaError_t)returned.value);
    take_host_arrays(device, call);
    end_part(device, call);
}

/* ---- Sending the result. */

static uint8_t *final_bytes(const Array *array) {
    return array->after ? array->after : array->storage;
}

static void send_array(Device *device, const Array *array) {
    if (device->options.is_blind)
        tokens_redeem(&device->tokens, final_bytes(array), array->bytes);
    wire_send(device->setup.channel, WIRE_DATA, final_bytes(array), array->bytes);
}

static void send_trace(Device *device, const Call *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const Array *array = &call->arrays[i];
        if (!call_comes_back(&call->request.arguments[i]))
            continue;
        size_t size = call_origins_size(&call->request.arguments[i]);
        uint8_t *origins = alloc_zeroed(size, 1);
        provenance_origins(device->value_tracer, array->allocation, array->before,
                           final_bytes(array), array->bytes, origins);
        wire_send(device->setup.channel, WIRE_DATA, origins, size);
        free(origins);
    }
    wire_send(device->setup.channel, WIRE_DATA, device->printed.flushed_in_part.data,
              call->result.printed_length);
}

static void send_result(Device *device, Call *call) {
    int channel = device->setup.channel;
    CallResult *result = &call->result;
    result->has_data =
        result->defined && result->returned.code == 0 && result->afterwards.code == 0;
    wire_send(channel, WIRE_HOST_WORK, &device->host_work, sizeof device->host_work);
    wire_send(channel, WIRE_RETURN, result, sizeof *result);
    if (!result->has_data)
        return;
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (call_comes_back(&call->request.arguments[i]))
            send_array(device, &call->arrays[i]);
    if (call->request.trace_values)
        send_trace(device, call);
}

/* Releases a pageable array, and any range in it that the part left registered. */
static void release_pageable(Device *device, ArenaBlock block) {
    Memory *memory = &device->executor->memory;
    for (size_t i = memory->sorted.count; i > 0; i--) {
        Allocation *allocation = memory->sorted.items[i - 1];
        if (allocation->kind >= MEMORY_REGISTERED &&
            allocation->address - block.address < block.size)
            allocation_free(device, allocation, (Origin){0});
    }
    arena_release(device, block.storage);
}

static void release_arrays(Device *device, Call *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        Array *array = &call->arrays[i];
        free(array->before);
        free(array->after);
        if (array->allocation && !was_freed(array))
            allocation_free(device, array->allocation, (Origin){0});
    }
    while (device->caller_arrays.count > 0)
        release_pageable(device, device->caller_arrays.items[--device->caller_arrays.count]);
}

/* ---- The conversation. */

static void receive_request(Device *device, CallRequest *request) {
    WireHeader header;
    if (!wire_read(device->setup.channel, &header, sizeof header))
        device->setup.exit(0);
    if (header.type != WIRE_CALL || header.size != sizeof *request ||
        !wire_read(device->setup.channel, request, sizeof *request))
        report_own_fault(&device->report, "the request is from another version of the grader");
}

static bool hides_an_input(const CallRequest *request) {
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].is_hidden)
            return true;
    return false;
}

static DeviceOptions options_for(const CallRequest *request) {
    return (DeviceOptions){.mode = request->mode == CALL_MODEL ? RUN_SAMPLED : RUN_CHECKED,
                           .step_limit = request->step_limit,
                           .host_seconds = request->host_seconds,
                           .fail_call = request->fail_call,
                           .seed = request->seed,
                           .models_every_block = request->models_every_block,
                           .trace_values = request->trace_values,
                           .is_blind = hides_an_input(request),
                           .find_writer = request->find_writer.argument != 0,
                           .is_reversed = request->is_reversed,
                           .gpus = request->gpus};
}

/* The program registers its code and runs its constructors before the runner asks for a call. */
static void await_runner(Device *device, const CallRequest *first) {
    device_configure(device, &(DeviceOptions){RUN_CHECKED, .step_limit = first->step_limit,
                                              .gpus = first->gpus});
    device->executor->worker.step_limit = first->step_limit;
    serve_until_next_call(device);
}

_Noreturn void part_calls_serve(Device *device) {
    wire_send(device->setup.channel, WIRE_HELLO, NULL, 0);
    Call *call = alloc_zeroed(1, sizeof *call);
    for (bool is_first = true;; is_first = false) {
        memset(call, 0, sizeof *call);
        receive_request(device, &call->request);
        device->host_work = (WireHostWork){0};
        if (is_first)
            await_runner(device, &call->request);
        DeviceOptions options = options_for(&call->request);
        device_configure(device, &options);
        inquiries_begin(device, &call->request);
        place_arrays(device, call);
        run_part(device, call);
        call->result.inquiry = inquiries_conclude(device, &call->request);
        send_result(device, call);
        release_arrays(device, call);
    }
}

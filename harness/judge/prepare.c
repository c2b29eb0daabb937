#include "judge/prepare.h"

#include <string.h>

#include "judge/compare.h"
#include "judge/declarations.h"
#include "judge/types.h"
#include "judge/whole_program.h"
#include "support/clock.h"
#include "support/random.h"

enum {
    STEPS_PER_ELEMENT = 300,       /* enough for one thread to do all the work */
    TIMED_STEP_LIMIT = 2000000000, /* about all that an H100 can issue in two milliseconds */
    HOST_SECONDS = 5,
    HOST_SECONDS_PER_REFERENCE = 20, /* host code is instrumented, and the reference is not */
    MAX_TRACED_ELEMENTS = 1 << 18,
};

static void name_case(LabCall *call) {
    Text name = {0};
    call_append_case_name(&name, call->part, call->lab_case, call->size);
    bool is_timed = call->lab_case == &call->part->timed;
    SET_FIELD(call->case_name, "%s", is_timed ? "timed" : text_string(&name));
    text_free(&name);
}

/* To the runner, a returned value and a file are arrays in host memory, which the stub fills. */
static void declare_argument(LabCall *call, const LabArgument *declared) {
    size_t index = call->request.argument_count++;
    CallArgument *argument = &call->request.arguments[index];
    *argument = (CallArgument){.type = declared->type,
                               .place = declared->place,
                               .direction = declared->direction,
                               .element_size = (uint32_t)types_size(declared)};
    SET_FIELD(argument->name, "%s", declared->name);
    if (declared->place == LAB_RETURNED || declared->place == LAB_FILE)
        argument->place = LAB_HOST;
    if (declared->place == LAB_RETURNED) {
        argument->direction = LAB_OUT;
        argument->count = 1;
    }
    call->data[index].given = declared->place == LAB_RETURNED || declared->type == LAB_TEXT;
}

static void declare_arguments(LabCall *call) {
    static const LabLayout launch = {LAB_LAYOUT(LabLaunch)}, program = {LAB_LAYOUT(CallProgram)};
    const LabPart *part = call->part;
    SET_FIELD(call->request.part, "%s", part->name);
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS && part->arguments[i].name; i++)
        declare_argument(call, &part->arguments[i]);
    if (declarations_is_kernel(part))
        declare_argument(call, &(LabArgument){"launch", LAB_STRUCT, .layout = &launch});
    if (part->is_program)
        declare_argument(call,
                         &(LabArgument){"program", LAB_STRUCT, LAB_HOST, LAB_IN_OUT, &program});
}

void lab_launch(LabCall *call, LabLaunch launch) {
    if (!declarations_is_kernel(call->part))
        call_misused(call, "lab_launch is for a part whose `declaration` is __global__");
    size_t threads = launch.block[0] * MAX_OF(launch.block[1], 1) * MAX_OF(launch.block[2], 1);
    if (threads == 0 || threads > 1024 || launch.block[2] > 64 || launch.grid[0] > INT32_MAX ||
        launch.grid[1] > 65535 || launch.grid[2] > 65535)
        call_misused(call, "CUDA would refuse this launch: a block has 1 to 1024 threads, and a "
                           "grid at most 65535 blocks in y and z");
    size_t index = call->request.argument_count - 1;
    memcpy(call->request.arguments[index].bytes, &launch, sizeof launch);
    call->data[index].given = true;
}

static void make_arrays(LabCall *call, size_t index) {
    const CallArgument *argument = &call->request.arguments[index];
    CallData *data = &call->data[index];
    size_t bytes = call_array_bytes(argument);
    data->actual = call_allocate(call, index);
    /* To save memory, a streamed output has no copy of what it starts as. */
    if (!data->input && argument->direction == LAB_OUT && compare_is_streamed(call)) {
        data->expected = call_allocate(call, index);
        call_poison(data->expected, bytes);
        return;
    }
    if (!data->input) {
        data->input = call_allocate(call, index);
        call_poison(data->input, bytes);
    }
    if (argument->type != LAB_TEXT && call_is_output(argument)) {
        data->expected = call_allocate(call, index);
        memcpy(data->expected, data->input, bytes);
    }
}

static void require_all_given(const LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call->data[i].given && !call_is_declared(call, i))
            call_misused(call, "the part is a kernel, so `prepare` must call lab_launch");
        if (!call->data[i].given)
            call_misused(call, "`prepare` gave `%s` no value", argument->name);
        bool needs_reference = call_is_declared(call, i) && call_is_output(argument) &&
                               call->data[i].comparison != COMPARE_OWN && !call->expects_error;
        if (needs_reference && !call->part->reference)
            call_misused(call, "`%s` needs a `reference`, or lab_compare_with", argument->name);
    }
}

/* The room for a text output depends on what `reference` prints. */
static bool waits_for_reference(const CallArgument *argument) {
    return argument->type == LAB_TEXT && argument->direction == LAB_OUT;
}

static void prepare_and_solve(LabCall *call, const size_t *size) {
    CallRequest *request = &call->request;
    if (call->part->is_program)
        whole_program_begin(call);
    call->part->prepare(call, size);
    call->is_prepared = true;
    if (call->part->is_program)
        whole_program_take_inputs(call);
    require_all_given(call);
    if (request->trace_values && call_largest_array(call) > MAX_TRACED_ELEMENTS)
        call_misused(call, "a LAB_RULES_CASE may have at most %d elements in an array",
                     MAX_TRACED_ELEMENTS);
    for (size_t i = 0; i < request->argument_count; i++)
        if (call_comes_back(&request->arguments[i]) && !waits_for_reference(&request->arguments[i]))
            make_arrays(call, i);
    double start = clock_seconds();
    if (!call->expects_error && call->part->reference)
        call->part->reference(call, size);
    call->reference_seconds = clock_seconds() - start;
    if (call->part->is_program)
        whole_program_expect_outputs(call);
    for (size_t i = 0; i < request->argument_count; i++)
        if (waits_for_reference(&request->arguments[i]))
            make_arrays(call, i);
}

static uint64_t hash_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = random_mix(hash + (unsigned char)*name);
    return hash;
}

void call_pick_sizes(const LabPart *part, const LabCase *lab_case, uint64_t seed,
                     size_t size[LAB_MAX_AXES]) {
    uint64_t state = random_mix(seed ^ hash_name(part->name));
    for (size_t i = 0; i < LAB_MAX_AXES; i++) {
        size_t least = lab_case->size[i], most = MAX_OF(least, lab_case->most[i]);
        /* Mix in the range, not the case's number: a case listed twice then has one size. */
        state = random_mix(state + least) + most;
        size[i] = least + random_mix(state) % (most - least + 1);
    }
}

bool call_prepare(LabCall *call, const LabPart *part, const LabCase *lab_case, CallMode mode,
                  uint64_t seed, uint64_t number, Error *error) {
    *call = (LabCall){
        .part = part,
        .lab_case = lab_case,
        .seed = seed,
        .number = number,
        .random_state = random_mix(random_mix(seed ^ hash_name(part->name)) + number),
        .request = {.mode = mode,
                    .host_seconds = HOST_SECONDS,
                    .gpus = part->gpus,
                    .trace_values = mode == CALL_CHECK && lab_case->judge_rules,
                    .has_timed_statements = part->calls && strstr(part->calls, "LAB_TIMED")},
    };
    call_pick_sizes(part, lab_case, seed, call->size);
    name_case(call);
    declare_arguments(call);
    if (!call_run_step(call, prepare_and_solve, error))
        return false;
    if (mode == CALL_MODEL)
        call->request.step_limit = TIMED_STEP_LIMIT;
    else
        call->request.step_limit =
            CALL_BASE_STEP_LIMIT + STEPS_PER_ELEMENT * call_largest_array(call);
    call->request.host_seconds += (uint32_t)(HOST_SECONDS_PER_REFERENCE * call->reference_seconds);
    /* Not the state itself, from which a submission could work out the next case's inputs. */
    call->request.seed = (uint32_t)random_next(&call->random_state);
    return true;
}

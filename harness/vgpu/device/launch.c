/* Launches from the host. A launch is checked when it is issued, as hardware checks it, and runs
 * when its turn in the stream comes. A grid and all the grids that it launches, directly or not,
 * are called a family, and run as one piece of work. */
#include <inttypes.h>
#include <stdlib.h>

#include "support/clock.h"
#include "vgpu/checkers/describe.h"
#include "vgpu/device/graphs.h"
#include "vgpu/device/second_look.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"
#include "vgpu/device/timed_runs.h"
#include "vgpu/model/caches.h"

enum {
    /* The warp instructions that one block of a whole program may run: see block_allowance. */
    BLOCK_ALLOWANCE = 600000000,
    ALLOWANCE_PER_BYTE = 16,
    DEEPEST_CHILD = 4096,
};

static bool find_bad_shape(const Grid *grid, Words *problem, const char **help) {
    Dim3 blocks = grid->blocks;
    Dim3 threads = grid->threads;
    double block_size = (double)threads.x * threads.y * threads.z;
    uint32_t most_threads =
        grid->kernel->max_threads ? grid->kernel->max_threads : DEVICE_BLOCK_THREADS;
    uint64_t fixed_shared = exec_shared_bytes(grid->kernel, 0);
    uint64_t most_shared =
        MAX_OF(DEVICE_SHARED_PER_BLOCK, fixed_shared + grid->kernel->max_dynamic_shared);
    *help = "the first launch argument counts blocks, and the second the threads in each";
    if (!blocks.x || !blocks.y || !blocks.z || block_size == 0) {
        SET_FIELD(problem->text, "no %s", block_size == 0 ? "threads in a block" : "blocks");
        *help = "round the count up, and skip the launch when there is nothing to do";
    } else if (block_size > most_threads) {
        SET_FIELD(problem->text, "%.0f threads in a block, and its limit is %u", block_size,
                  most_threads);
    } else if (threads.z > DEVICE_BLOCK_Z) {
        SET_FIELD(problem->text, "%u threads along z, and the limit is %d", threads.z,
                  DEVICE_BLOCK_Z);
    } else if (blocks.x > DEVICE_GRID_X || blocks.y > DEVICE_GRID_YZ || blocks.z > DEVICE_GRID_YZ) {
        SET_FIELD(problem->text, "a grid of %u x %u x %u blocks", blocks.x, blocks.y, blocks.z);
        *help = "a grid has at most 2^31 - 1 blocks along x, and 65535 along y and z";
    } else if (grid->dynamic_shared > most_shared ||
               fixed_shared + grid->dynamic_shared > most_shared) {
        SET_FIELD(problem->text, "%" PRIu64 " bytes of shared memory, and its limit is %" PRIu64,
                  fixed_shared + grid->dynamic_shared, most_shared);
        *help = "use a smaller block, or less shared memory for each thread";
    } else {
        return false;
    }
    return true;
}

/* Whether a grid of a valid shape needs more registers or SMs than the device has. */
static cudaError_t find_lack_of_room(const Grid *grid, Words *problem, const char **help) {
    uint64_t threads = dim3_volume(grid->threads);
    if (threads > exec_most_threads(grid->kernel)) {
        SET_FIELD(problem->text,
                  "%" PRIu64 " threads in a block, and at %u registers each only %u fit", threads,
                  exec_registers(grid->kernel), exec_most_threads(grid->kernel));
        *help = "use a smaller block, or make the compiler use fewer registers with "
                "`__launch_bounds__`";
        return cudaErrorLaunchOutOfResources;
    }
    uint32_t resident =
        DEVICE_SMS * exec_resident_blocks(grid->kernel, threads, grid->dynamic_shared);
    if (grid->is_cooperative && dim3_volume(grid->blocks) > resident) {
        SET_FIELD(problem->text,
                  "%" PRIu64 " blocks that must all run at once, and the device holds only %u",
                  dim3_volume(grid->blocks), resident);
        *help = "multiply what `cudaOccupancyMaxActiveBlocksPerMultiprocessor` gives by the number "
                "of SMs, launch no more blocks than that, and give them a grid-stride loop";
        return cudaErrorCooperativeLaunchTooLarge;
    }
    return cudaSuccess;
}

cudaError_t launch_check(Device *device, const Grid *grid) {
    exec_footprint(device->executor, grid->kernel);
    Words problem;
    const char *help = NULL;
    cudaError_t status = cudaErrorInvalidValue;
    if (!find_bad_shape(grid, &problem, &help))
        status = find_lack_of_room(grid, &problem, &help);
    if (status == cudaSuccess)
        return cudaSuccess;
    Finding *finding =
        report_begin(&device->report, FINDING_INVALID_LAUNCH, grid->origin, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message, "%s is launched with %s",
                  describe_name(grid->kernel->name).text, problem.text);
        SET_FIELD(finding->note,
                  "the launch is refused, and only `cudaGetLastError()`%s tells you so",
                  grid->parent ? " in the launching thread" : "");
        SET_FIELD(finding->help, "%s", help);
        report_send(&device->report, finding);
    }
    return status;
}

static cudaError_t error_of(FaultKind fault) {
    switch (fault) {
    case FAULT_NONE:
        return cudaSuccess;
    case FAULT_ADDRESS:
    case FAULT_STACK_OVERFLOW:
        return cudaErrorIllegalAddress;
    case FAULT_MISALIGNED:
        return cudaErrorMisalignedAddress;
    case FAULT_ASSERT:
        return cudaErrorAssert;
    default:
        return cudaErrorLaunchFailure;
    }
}

static _Noreturn void stop_endless_launches(Device *device, const Grid *grid) {
    Finding *finding = report_begin(&device->report, FINDING_RUNAWAY, grid->origin, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message, "%s is launched %d levels deep, and still going",
                  describe_name(grid->kernel->name).text, DEEPEST_CHILD);
        SET_FIELD(finding->help, "a kernel that launches itself needs a case in which it does not");
    }
    report_and_stop(&device->report, 1);
}

/* The time of the grid's own blocks, and how long managed pages held it up. Without the model, a
 * grid's time is what it really took. */
static FamilyTime run_own_blocks(Device *device, Grid *grid, double *paging) {
    double start = clock_seconds();
    device_heap_begin_grid(device);
    device->sticky = error_of(exec_run_grid(device->executor, grid));
    if (device->options.mode == RUN_UNCHECKED || !grid->counters) {
        double seconds = clock_seconds() - start;
        return (FamilyTime){.parent = {seconds, seconds}};
    }
    *paging = managed_charge_grid(device, grid);
    FamilyTime family = model_parent(grid);
    tally_grid(device, grid);
    if (device->setup.reports_kernels)
        tally_report_grid(device, grid);
    if (device->options.mode == RUN_SAMPLED || device_runs_whole_program(device))
        advise_on_grid(&device->report, grid, family.parent);
    return family;
}

static GridTime run_family(Device *device, Grid *grid);

static void run_children(Device *device, Grid *grid, bool tails, FamilyTime *family) {
    for (size_t i = 0; i < grid->children.count; i++) {
        Grid *child = grid->children.items[i];
        if (!child || (child->kind == CHILD_TAIL) != tails)
            continue;
        model_add_child(family, child, run_family(device, child));
        exec_free_grid(child);
        grid->children.items[i] = NULL;
    }
}

/* Children run after their parent's blocks, which is one of the orders that CUDA allows. Tail
 * launches go last, when their parent no longer counts as pending. */
static GridTime run_family(Device *device, Grid *grid) {
    FamilyTime family = {0};
    double paging = 0;
    if (grid->depth > DEEPEST_CHILD)
        stop_endless_launches(device, grid);
    if (device->sticky == cudaSuccess && !device->executor->sampling.has_stopped)
        family = run_own_blocks(device, grid, &paging);
    run_children(device, grid, false, &family);
    children_note_finished(device, grid);
    run_children(device, grid, true, &family);
    GridTime time = model_family(&family);
    if (!grid->parent && grid->counters && device->sticky == cudaSuccess)
        bottleneck_note_launch(&device->ledger, grid, family.parent, time);
    return (GridTime){time.alone + paging, time.device + paging};
}

static Grid grid_for(const LaunchWork *launch, Origin origin) {
    return (Grid){.kernel = launch->kernel,
                  .blocks = launch->blocks,
                  .threads = launch->threads,
                  .dynamic_shared = launch->dynamic_shared,
                  .is_cooperative = launch->is_cooperative,
                  .origin = origin};
}

/* A grid may have one block for each SM, or fewer, and loop over all the data. So how long a block
 * can honestly run grows with the memory that the program has allocated. */
static uint64_t block_allowance(const Device *device) {
    if (!device_runs_whole_program(device))
        return 0;
    uint64_t bytes = device->executor->memory.device_bytes;
    return MAX_OF((uint64_t)BLOCK_ALLOWANCE, ALLOWANCE_PER_BYTE * bytes);
}

double launch_perform(Device *device, const LaunchWork *launch, double ready) {
    Grid *grid = alloc_zeroed(1, sizeof *grid);
    *grid = grid_for(launch, *queue_running_origin(device));
    grid->parameters = alloc_copy(launch->parameters, launch->kernel->parameter_bytes);
    if (device->tokens.revealed.count > 0)
        tokens_redeem(&device->tokens, grid->parameters, launch->kernel->parameter_bytes);
    device->executor->worker.block_allowance = block_allowance(device);
    device->executor->may_await_kernel = false;
    mirrors_load(device);
    timed_run_before_launch(device, ready);
    GridTime time = second_look_and_run(device, grid, run_family);
    if (grid->counters)
        device->cached = model_left_in_cache(grid);
    exec_free_grid(grid);
    double end = timeline_kernel(&device->timeline, ready, time);
    if (device->executor->sampling.has_stopped)
        timed_run_give_up(device, end);
    return end;
}

/* Notes a cudaDeviceSynchronize between two launches, with no use of the results in between. */
static void note_needless_wait(Device *device) {
    if (device_runs_whole_program(device) && !device->uses_several_gpus &&
        device->calls_before[0] == REQUEST_SYNCHRONIZE && device->calls_before[1] == REQUEST_LAUNCH)
        overhead_note(&device->overheads, OVERHEAD_WAITS, device->call.origin,
                      profile.wait_call + profile.launch_call);
}

static Dim3 shape_of(dim3 size) {
    return (Dim3){size.x, size.y, size.z};
}

cudaError_t launch_describe(Device *device, const Request *request, Work *work) {
    if (request->launch.has_clusters)
        report_unsupported(&device->report, "clusters of blocks", device->call.origin);
    LaunchWork launch = {module_kernel(device, request->function), shape_of(request->launch.blocks),
                         shape_of(request->launch.threads), request->size,
                         .is_cooperative = request->launch.is_cooperative != 0};
    if (!launch.kernel)
        return cudaErrorInvalidDeviceFunction;
    Grid grid = grid_for(&launch, device->call.origin);
    cudaError_t status = launch_check(device, &grid);
    if (status != cudaSuccess) {
        device->awaiting_fetch = device->report.latest;
        return status;
    }
    launch.parameters = alloc_copy(device->link.mailbox->buffer, launch.kernel->parameter_bytes);
    device_heap_note_launch(device, &grid);
    *work = (Work){WORK_LAUNCH, .launch = launch};
    return cudaSuccess;
}

void launch_note_queued(Device *device, const LaunchWork *launch, const Stream *stream) {
    Grid grid = grid_for(launch, device->call.origin);
    host_timers_note_launch(device, &grid, stream_now(device, stream));
    serve_thread(device)->has_launched_since = true;
}

static cudaError_t refuse_others_stream(Device *device, const Stream *stream) {
    cudaError_t status =
        refuse(device, cudaErrorInvalidResourceHandle, FINDING_INVALID_LAUNCH, NULL,
               "call `cudaSetDevice` for the stream's device before the launch",
               "a launch on device %u is given a stream of device %u", device->gpu, stream->gpu);
    device->awaiting_fetch = device->report.latest;
    return status;
}

static bool is_within(dim3 size, uint32_t most_x, uint32_t most_y, uint32_t most_z) {
    bool is_empty = !size.x || !size.y || !size.z;
    return !is_empty && size.x <= most_x && size.y <= most_y && size.z <= most_z;
}

/* CUDA 12's runtime itself refuses a shape that no kernel may have. The driver never sees that
 * launch, so it has another error, and does not invalidate a capture. */
static bool is_refused_by_runtime(const Request *request) {
    dim3 threads = request->launch.threads;
    bool is_possible =
        is_within(request->launch.blocks, DEVICE_GRID_X, DEVICE_GRID_YZ, DEVICE_GRID_YZ) &&
        is_within(threads, DEVICE_BLOCK_THREADS, DEVICE_BLOCK_THREADS, DEVICE_BLOCK_Z) &&
        dim3_volume(shape_of(threads)) <= DEVICE_BLOCK_THREADS;
    return CUDART_VERSION < 13000 && !is_possible;
}

cudaError_t serve_launch(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->gpu != device->gpu)
        return refuse_others_stream(device, stream);
    Work work;
    cudaError_t status = launch_describe(device, request, &work);
    if (status == cudaErrorInvalidValue && is_refused_by_runtime(request))
        return cudaErrorInvalidConfiguration;
    if (status != cudaSuccess) {
        capture_invalidate(stream);
        return status;
    }
    if (stream->capture) {
        capture_work(device, stream, work);
        return cudaSuccess;
    }
    device->timeline.host += profile.launch_call;
    printf_flush(device);
    note_needless_wait(device);
    host_timers_conclude(device);
    stream_enqueue(device, stream, work);
    launch_note_queued(device, &work.launch, stream);
    return cudaSuccess;
}

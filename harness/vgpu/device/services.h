/* The functions that the device's files share. A service is the function that answers one kind
 * of request, and serve.c has the table of them.
 *
 * The files call one another in every direction, because the API does: waiting for a stream runs
 * a host function, whose own requests are served meanwhile. So their declarations stand together
 * here, except those in link.h, streams.h, graphs.h and a few smaller headers. */
#ifndef VGPU_DEVICE_SERVICES_H
#define VGPU_DEVICE_SERVICES_H

#include "vgpu/device/state.h"
#include "vgpu/device/work.h"
#include "vgpu/model/profile.h"

/* ---- device.c */

/* Call it before allocating the memory that the options are to apply to. */
void device_configure(Device *device, const DeviceOptions *options);
/* Subscribes the observers that the options and the program now call for. */
void device_choose_listeners(Device *device);
/* Tells the grader how the program ended, and ends the process. */
_Noreturn void device_end(Device *device, WireEnding ending);

/* ---- serve.c: the way into and out of every request. */

/* Serves requests until the runner asks for its next call, and gives that request. */
Request serve_until_next_call(Device *device);
/* Serves one, and replies to it. */
void serve_request(Device *device, const Request *request);
HostThread *serve_thread(Device *device);
/* Charges host code for work that it gave the device, as if in warp instructions. Past the
 * limit, a part is stopped as an endless loop, and this does not return. */
void serve_charge_steps(Device *device, uint64_t steps);

/* Sets the answer to the request being served, and returns cudaSuccess. */
cudaError_t serve_answer(Device *device, const void *answer, size_t size);
#define ANSWER(device, Type, ...) serve_answer(device, (Type[]){__VA_ARGS__}, sizeof(Type))

/* ---- refusals.c */

/* Reports a misuse by the call being served, and returns `status`. `involved` and `help` may be
 * null. */
cudaError_t refuse(Device *device, cudaError_t status, FindingKind kind, const Allocation *involved,
                   const char *help, const char *format, ...) __attribute__((format(printf, 6, 7)));
/* Begins a finding that also shows where `involved`, which may be null, was freed or allocated.
 * Returns null if the finding has been reported before. */
Finding *refusal_begin(Device *device, FindingKind kind, Origin place, const Allocation *involved);
/* Reports that the call being served was made to fail, to test the part's error handling. */
void refusal_injected(Device *device);
/* The call being served has failed. Unless `is_explained` says that it has a finding already,
 * this gives it one, or remembers it in case its error is blamed on a later launch. */
void refusal_keep(Device *device, cudaError_t status, bool is_explained);

/* ---- The services. Each takes the request that its operation names, and gives the status. */

typedef cudaError_t Service(Device *device, const Request *request);

Service serve_reset, serve_finish;                                        /* device.c */
Service serve_fetch_error, serve_unsupported;                             /* refusals.c */
Service serve_load_module, serve_name_kernel, serve_name_variable;        /* modules.c */
Service serve_symbol_address, serve_symbol_size;                          /* modules.c */
Service serve_poll_memory, serve_read_poison;                             /* host_access.c */
Service serve_read_clock;                                                 /* host_timers.c */
Service serve_properties, serve_attribute, serve_priority_range;          /* properties.c */
Service serve_memory_info;                                                /* properties.c */
Service serve_set_limit, serve_get_limit;                                 /* limits.c */
Service serve_set_flags, serve_get_flags;                                 /* properties.c */
Service serve_set_cache_config, serve_get_cache_config;                   /* properties.c */
Service serve_allocate, serve_allocate_pinned, serve_allocate_managed;    /* allocation.c */
Service serve_allocate_rows, serve_free, serve_host_free;                 /* allocation.c */
Service serve_pointer_attributes, serve_device_pointer, serve_host_flags; /* allocation.c */
Service serve_register, serve_unregister;                                 /* registered.c */
Service serve_allocate_in_stream, serve_free_in_stream;                   /* pools.c */
Service serve_pool_create, serve_pool_destroy, serve_pool_default;        /* pools.c */
Service serve_pool_current, serve_pool_choose, serve_pool_trim;           /* pools.c */
Service serve_pool_set, serve_pool_get;                                   /* pools.c */
Service serve_copy;                                                       /* copy_requests.c */
Service serve_array_create, serve_array_free, serve_array_describe;       /* arrays.c */
Service serve_texture_create, serve_texture_destroy;                      /* textures.c */
Service serve_texture_describe;                                           /* textures.c */
Service serve_prefetch, serve_advise, serve_attach;                       /* managed.c */
Service serve_range_attribute;                                            /* managed_notes.c */
Service serve_count_gpus, serve_can_reach_peer;                           /* gpus.c */
Service serve_enable_peer, serve_disable_peer;                            /* gpus.c */
Service serve_stream_create, serve_stream_destroy;                        /* streams.c */
Service serve_stream_describe, serve_stream_set_hints;                    /* streams.c */
Service serve_synchronize, serve_stream_synchronize, serve_stream_query;  /* host_waits.c */
Service serve_graph_create, serve_graph_clone, serve_graph_destroy;       /* graphs.c */
Service serve_graph_list, serve_graph_set_edge;                           /* graphs.c */
Service serve_node_destroy, serve_node_find_in_clone;                     /* graphs.c */
Service serve_node_add, serve_node_set;                                   /* graph_nodes.c */
Service serve_node_enable, serve_node_describe;                           /* graph_nodes.c */
Service serve_graph_instantiate, serve_graph_upload, serve_graph_launch;  /* graph_executables.c */
Service serve_executable_flags, serve_executable_update;                  /* graph_executables.c */
Service serve_executable_destroy;                                         /* graph_executables.c */
Service serve_graph_memory;                                               /* graph_memory.c */
Service serve_capture_begin, serve_capture_end, serve_capture_describe;   /* capture.c */
Service serve_capture_depend, serve_capture_mode;                         /* capture.c */
Service serve_stream_wait, serve_host_function, serve_run_host_functions; /* events.c */
Service serve_event_create, serve_event_destroy, serve_event_record;      /* events.c */
Service serve_event_synchronize, serve_event_query, serve_event_elapsed;  /* events.c */
Service serve_launch;                                                     /* launch.c */
Service serve_shared_for_occupancy;                                       /* kernels.c */
Service serve_kernel_attributes, serve_kernel_set, serve_occupancy;       /* kernels.c */
Service serve_blas, serve_random, serve_close_library;                    /* see library.h */

/* ---- gpus.c */

/* Makes `gpu` the one that calls and new allocations are for. */
void gpus_select(Device *device, uint32_t gpu);
/* Queued work is about to start or resume on `gpu`. `peers` has a bit for each other GPU whose
 * memory it may use. */
void gpus_begin_work(Device *device, uint32_t gpu, uint32_t peers);
void gpus_end_work(Device *device);
/* All later work on a set of GPUs, with a bit for each, waits for the clock. */
void gpus_raise_fence(Device *device, uint32_t gpus, const StreamClock *clock);
/* A kernel that a host thread launched has run on the current GPU: see Tally.chain_instructions. */
void gpus_extend_chain(Device *device, const Task *kernel, uint32_t thread, uint64_t instructions);
void gpus_forget_chains(Device *device);
void gpus_free(Device *device);

/* ---- graphs.c and graph_memory.c: graphs.h has the rest. */

Graphs *graphs_create(void);
void graphs_free(Device *device);
/* A free of memory that a graph allocated has been issued. */
void graph_memory_note_free(Device *device, uint64_t address);
/* Whether a launch of a graph that is still queued will allocate that address again. */
bool graph_memory_is_wanted_again(const Device *device, uint64_t address);

/* ---- capture.c: graphs.h has the rest. */

/* Adds a node after the stream's last. It takes over what the work points to. */
void capture_work(Device *device, Stream *stream, Work work);
void capture_note_destroyed(Device *device, Stream *stream);

/* ---- events.c */

Events *events_create(void);
void events_free(Events *events);
/* Whether the host has yet to be ordered after some host function. */
bool events_have_host_functions(const Device *device);
/* The stream's latest work is a host function. */
void events_note_host_function(Device *device, const Stream *stream);
bool event_exists(const Device *device, uint64_t handle);
/* Records the event after the stream's latest work. Does nothing if the event was destroyed. */
void event_note_record(Device *device, uint64_t handle, const Stream *stream);
/* Makes the clock cover the event's latest record. Does nothing if the event was destroyed. */
void event_join_record(const Device *device, uint64_t handle, StreamClock *clock);

/* ---- event_spans.c */

/* The call being served has just queued a launch or a copy. */
void event_spans_note_work(Device *device);
EventMark event_spans_mark(Device *device, const StreamClock *clock);
void event_spans_check(Device *device, const EventMark *start, const EventMark *end);
void event_spans_free(EventSpans *spans);

/* ---- modules.c */

Modules *modules_create(void);
void modules_free(Modules *modules);
/* Each takes the address by which host code knows the kernel or variable, and returns null if
 * none was registered there. */
Function *module_kernel(Device *device, uint64_t host_function);
Allocation *module_variable(Device *device, uint64_t host_variable);
/* Parses PTX of our own the first time, and returns that same module ever after. */
Module *module_built_in(Device *device, const char *text);
/* Returns null, and sets `error`, if the file is not PTX that we can read. */
Module *module_parse_file(Device *device, const char *path, Error *error);
/* Loads another compilation of the program's one module, to use the same variables. Gives its
 * version of the kernel; null if it has none, or the program has several modules. */
Function *module_graft(Device *device, Module *other, const Function *kernel);

/* ---- allocation.c */

/* Makes a zeroed allocation of any kind that CUDA allocates. Returns null if there is no room. */
Allocation *allocation_reserve(Device *device, MemoryKind kind, uint64_t size);
/* The same, but filled with POISON, so that a read before any write can be found, and marked
 * with where it was made. */
Allocation *allocation_make(Device *device, MemoryKind kind, uint64_t size, Origin origin);
void allocation_free(Device *device, Allocation *allocation, Origin origin);
/* An allocation, freed or not, that shares a byte with the range; null if there is none. */
Allocation *allocation_overlapping(const Device *device, uint64_t address, uint64_t size,
                                   MemoryKind ignored);
/* Frees what the program allocated on the current GPU, as cudaDeviceReset does. */
void allocation_free_all(Device *device);
/* Adds the time that the call being served spends on making or releasing it. */
void allocation_charge(Device *device, const Allocation *allocation);
/* Allocates for the call being served, and answers it with the address. `made` is set to null if
 * `size` is 0, and on failure. */
cudaError_t allocation_serve(Device *device, MemoryKind kind, uint64_t size, Allocation **made);
/* Finds the allocation that the call being served wants to free, or refuses the call. */
cudaError_t allocation_releasable(Device *device, uint64_t address, bool wants_pinned,
                                  Allocation **found);

/* ---- registered.c: kernels use a copy, called a mirror, of memory that the program registers. */

Mirrors *mirrors_create(void);
void mirrors_free(Mirrors *mirrors);
/* Whether the bytes are only in the program's process: it is unknown memory, or it is mirrored. */
bool mirrors_is_remote(const Device *device, const Allocation *allocation);
/* Brings the mirrors up to date, before kernels run. */
void mirrors_load(Device *device);
/* Gives the program what kernels have changed, before it runs again or a copy uses its memory. */
void mirrors_store(Device *device);
void mirrors_drop(Device *device, const Allocation *allocation);

/* ---- pools.c */

Pools *pools_create(void);
void pools_free(Pools *pools);

/* ---- library.c */

Libraries *libraries_create(void);
void libraries_free(Libraries *libraries);

/* ---- managed.c: each moves the pages that are used, and does nothing for other memory. */

/* These give the seconds that the grid or the copy is held up. */
double managed_charge_grid(Device *device, Grid *grid);
double managed_charge_copy(Device *device, uint64_t address, uint64_t size, bool is_write,
                           bool on_host);
void managed_charge_host(Device *device, uint64_t address, uint64_t size, bool is_write,
                         Origin origin);

/* ---- managed_notes.c */

void managed_note(Device *device, ManagedNote note);

/* ---- properties.c */

/* An attribute that the virtual GPU does not know is reported as unsupported. */
int device_attribute(Device *device, enum cudaDeviceAttr attribute, Origin asked);

/* ---- limits.c */

void device_limits_reset(Device *device);

/* ---- launch.c */

/* Reports a launch that hardware would refuse; the finding is then the report's latest. */
cudaError_t launch_check(Device *device, const Grid *grid);
/* Checks the launch that a request describes, and on success gives its work. */
cudaError_t launch_describe(Device *device, const Request *request, Work *work);
/* The call being served has queued the launch, as the stream's last kernel. */
void launch_note_queued(Device *device, const LaunchWork *launch, const Stream *stream);

/* ---- perform.c, and the files of each kind of work */

/* Does the work. Takes the modelled time at which its stream is ready, and returns the time at
 * which the work ends; so do the functions below. After a fault, no kernel or copy changes
 * memory. */
double work_perform(Device *device, const Work *work, double ready);
double launch_perform(Device *device, const LaunchWork *launch, double ready);
double copy_perform(Device *device, const CopyWork *work, double ready);
double prefetch_perform(Device *device, const PrefetchWork *prefetch, double ready);
double blas_perform(Device *device, const LibraryWork *work, double ready);
double random_perform(Device *device, const LibraryWork *work, double ready);
void graph_memory_perform(Device *device, uint64_t address);

/* ---- copy.c */

/* Checks a copy that is not empty, and on success gives its work. For a graph, memory that a graph
 * allocates counts as being there. */
cudaError_t copy_describe(Device *device, const Copy *copy, bool is_for_graph, Work *work);
/* Counts, and charges the host for, a graph's copy that is being launched. */
void copy_charge_replay(Device *device, const CopyWork *work);
/* Checks a copy, queues it, and waits as far as cudart would. */
cudaError_t copy_issue(Device *device, Copy copy, uint64_t stream_handle, bool is_async);

/* ---- copy_requests.c */

/* Checks the copy or the fill that a request gives a graph's node, and on success gives its work.
 */
cudaError_t copy_describe_node(Device *device, const Request *request, Work *work);

/* ---- tally.c: call these once a grid's own blocks have run. */

void tally_grid(Device *device, Grid *grid);
void tally_report_grid(const Device *device, Grid *grid);

/* ---- device_calls.c. A native function is one that kernels call, and that we write in C. */

static inline Device *device_of(const NativeCall *call) {
    return executor_of(call->warp)->owner;
}

NativeFunction device_function_named(const char *name);
uint64_t native_argument(const NativeCall *call, size_t index, size_t size);
Origin native_origin(const NativeCall *call);
/* Records a failure as the thread's last error, and gives it. */
uint64_t native_status(const NativeCall *call, cudaError_t status);
/* Stores an answer through the call's first argument. */
uint64_t native_answer(const NativeCall *call, uint64_t value, size_t size);
/* Null if the address holds no complete string. */
const char *native_string(const NativeCall *call, uint64_t address);

/* ---- device_launch.c */

Children *children_create(void);
void children_free(Children *children);
/* Drops the launches that kernels prepared and never made, as when a thread faults in between. */
void children_reset(Device *device);
/* The grid's own blocks, and its children but for tail launches, have run. */
void children_note_finished(Device *device, const Grid *grid);
void children_forget_findings(Children *children);
uint64_t native_create_handle(const NativeCall *call);
uint64_t native_get_parameter_buffer(const NativeCall *call);
uint64_t native_launch(const NativeCall *call);
/* Takes over a grid that has its kernel, shape and parameters. */
uint64_t native_launch_grid(const NativeCall *call, Grid *child, uint64_t stream);
uint64_t native_get_last_error(const NativeCall *call);
uint64_t native_peek_last_error(const NativeCall *call);

/* ---- device_copy.c */

uint64_t native_copy(const NativeCall *call);
uint64_t native_fill(const NativeCall *call);

/* ---- device_heap.c */

/* Release the result with `free`. */
Heap *device_heap_create(void);
uint64_t native_malloc(const NativeCall *call);
uint64_t native_cuda_malloc(const NativeCall *call);
uint64_t native_free(const NativeCall *call);
void device_heap_reset(Device *device);
cudaError_t device_heap_set_limit(Device *device, size_t bytes);
/* The limit is fixed from the first launch of a kernel that may use the heap. */
void device_heap_note_launch(Device *device, const Grid *grid);
void device_heap_begin_grid(Device *device);
/* Completes the tally of a part's call, whose allocations are numbered from `first_number`. */
void device_heap_conclude(Device *device, uint64_t first_number);

/* ---- printf.c */

uint64_t native_printf(const NativeCall *call);
void printf_flush(Device *device);
/* Warns of output that was never flushed. */
void printf_check_lost(Device *device);

/* ---- host_access.c */

static inline Origin origin_of_place(CodePlace place) {
    Origin origin = {0};
    for (size_t i = 0; i < PLACE_HOST_FRAMES; i++)
        origin.host_frames[i] = place.frames[i];
    return origin;
}

/* Announces and charges what host code has done since the request before this one. */
void host_access_take(Device *device, const Request *request);
/* Announces that `who` uses these bytes now, if kernels can use them too. */
void host_access_announce(Device *device, const HostAccess *access, const char *who);

/* ---- host_timers.c */

/* `launched` is the stream's clock just after the launch. This takes ownership of it. */
void host_timers_note_launch(Device *device, const Grid *grid, StreamClock launched);
/* The program has gone on to other work, or has ended: reports a timer that was stopped early. */
void host_timers_conclude(Device *device);
/* The program knows that its kernel may be unfinished, so its timer is not to be reported. */
void host_timers_excuse(Device *device);

/* ---- host_faults.c */

/* Reports the crash, if any, that ended the program. */
void host_faults_explain(Device *device);

/* ---- part_calls.c */

/* Has the runner call parts as the judge asks, until the judge has gone. */
_Noreturn void part_calls_serve(Device *device);

#endif

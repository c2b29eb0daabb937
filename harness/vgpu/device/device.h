/* The device: memory, streams and time, and the services behind each call of the runtime API.
 *
 * It runs in a process of its own (main.c), between a CUDA program and the grader. The program
 * sends requests (protocol/request.h), and the grader gets findings, counts and outputs (wire/). So
 * what the program does to its own process can hide no finding, change no count and shorten no
 * time.
 *
 * Work is queued as plain data, and done only when the program waits for it. */
#ifndef VGPU_DEVICE_DEVICE_H
#define VGPU_DEVICE_DEVICE_H

#include "include/tally.h"
#include "vgpu/checkers/checkers.h"
#include "vgpu/device/link.h"
#include "vgpu/device/streams.h"
#include "vgpu/device/textures.h"
#include "vgpu/model/advice.h"
#include "vgpu/model/bottleneck.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/profile.h"

/* What stays the same for as long as the device runs. */
typedef struct {
    int channel;           /* to the grader */
    int link, arena;       /* to the program */
    const char *ptx;       /* a file to execute in place of the program's own code; may be null */
    const char *resources; /* a file of what ptxas measured; may be null */
    bool traces, reports_kernels;
    void (*exit)(int status); /* it does not return */
    bool records;             /* for the debugger: see wire/recording.h */
    const char *second_look;  /* a file of the same code, unoptimised; may be null */
} DeviceSetup;

/* How work is run from now on. */
typedef struct {
    RunMode mode;
    uint64_t step_limit;     /* warp instructions; 0 for a whole program, which has no such limit */
    uint32_t host_seconds;   /* the program's own limit on its processor time */
    uint64_t fail_call;      /* make the nth call that can fail do so; 0 for none */
    uint64_t seed;           /* chooses the sample */
    bool models_every_block; /* RUN_SAMPLED takes the whole grid as its sample */
    bool trace_values;       /* remember which values kernels load and store */
    bool find_writer;        /* remember which line wrote each element */
    bool contrary;           /* where CUDA promises nothing, choose the other way: see exec.h */
    uint32_t gpus;           /* how many the program sees; 0 stands for 1 */
} DeviceOptions;

/* The request that is being served. */
typedef struct {
    const Request *request;
    const char *name;
    Origin origin;
    size_t answer_size;
} Serving;

/* What the device knows of one of the program's threads. */
typedef struct {
    uint32_t own_streams[MOST_GPUS]; /* the indices of its cudaStreamPerThread; 0 until used */
    enum cudaStreamCaptureMode capture_mode;
    /* The call that set its last error, unless that has been fetched or explained. */
    char failed_call[sizeof((Request){0}.call)];
    Origin failed_at;
    bool has_launched_since;
} HostThread;

typedef struct {
    size_t heap, printf, pending_launches, fetch_granularity, persisting_cache;
} Limits;

/* When each is next free, in modelled time. */
typedef struct {
    double device_free, upload_free, download_free;
} GpuEngines;

/* A kernel that has run, and the instructions in the longest chain of kernels that ends with it. */
typedef struct {
    uint32_t stream, position, thread;
    uint64_t instructions;
} KernelChain;

typedef struct {
    uint32_t legacy_stream; /* its index; 0 until it is used */
    uint32_t peers;         /* a bit for each GPU whose memory its kernels may use */
    StreamClock fence;      /* all its new work waits for this, a copy to or from another GPU */
    GpuEngines engines;     /* while the timeline has another's */
    ARRAY_OF(KernelChain) chains; /* in this call of a part; each is longer than the last */
    unsigned flags;
    int cache_preference;
} VirtualGpu;

/* The value of a cudaMemRangeAttribute, for the addresses from `low` up to `high`. */
typedef struct {
    uint64_t low, high;
    int attribute;
    int about; /* the device that cudaMemRangeAttributeAccessedBy is true or false of */
    int value;
} ManagedNote;

typedef ARRAY_OF(ManagedNote) ManagedNotes;

typedef struct Listener Listener;
typedef struct Graphs Graphs;
typedef struct Events Events;
typedef struct Modules Modules;
typedef struct Pools Pools;
typedef struct Mirrors Mirrors;
typedef struct Heap Heap;
typedef struct Children Children;
typedef struct Libraries Libraries;
typedef struct SecondLooks SecondLooks;

/* Text from printf in kernels. */
typedef struct {
    Text waiting, watched;
    Origin first; /* where the oldest waiting text was printed */
} Printed;

typedef struct {
    bool is_started, is_suspect;
    uint32_t thread;        /* the one that launched; another's clock may be timing anything */
    const Function *kernel; /* launched since the last reading; null if none was */
    StreamClock launched;
    Origin launch, stop;
} HostTimer;

/* A stream's first launch or copy since an event was recorded. Records count from 1. */
typedef struct {
    uint64_t stream, after_record;
    StreamClock clock;
    Origin origin;
} WorkRun;

typedef struct {
    ARRAY_OF(WorkRun) runs;
    uint64_t records, forgotten; /* the second is the latest record that a dropped run came after */
} EventSpans;

/* One record of an event, and the latest records after which work was issued that it does and
 * does not wait for. */
typedef struct {
    uint64_t record, covered, missed;
    Origin missed_origin;
} EventMark;

struct Device {
    Report report; /* first, so that its `stop` can find the device */
    DeviceSetup setup;
    DeviceOptions options;
    Executor *executor;
    Link link;

    /* The observers, in the order in which they hear events; and those that are spoken to. */
    ARRAY_OF(Listener) listeners;
    Observer *fault_checker, *value_tracer, *writer_finder, *tracer, *uninitialized_checker;
    Observer *peer_checker;
    struct Inquiry *inquiry; /* null until the judge makes one */
    Migration *migration;
    Downloads downloads;
    SecondLooks *second_looks; /* null until the first */

    /* The model. */
    Timeline timeline;
    Ledger ledger;
    Overheads overheads;
    Cached cached;

    /* What the API keeps. */
    VirtualGpu gpus[MOST_GPUS];
    uint32_t gpu;          /* the calling thread's current one, or that of the work being done */
    uint32_t modelled_gpu; /* the one whose engines the timeline has */
    bool uses_several_gpus;
    Streams streams;
    WorkQueue *queue;
    HostState host;
    uint64_t kernels_ended;
    Graphs *graphs;
    ManagedNotes managed_notes;
    Events *events;
    Modules *modules;
    Pools *pools;
    Mirrors *mirrors;
    Heap *heap;
    Children *children;
    Libraries *libraries;
    TextureTables textures;
    Printed printed;
    HostTimer timer;
    EventSpans event_spans;
    Origin last_reset;
    Limits limits;
    Origin recently_freed[8]; /* where those allocations had been made */
    size_t frees;
    cudaError_t sticky; /* after a kernel's fault, every call fails with this */

    /* The program's calls. */
    Serving call;
    Operation calls_before[2]; /* the latest first; 0 where host code used shared memory */
    ARRAY_OF(HostThread) threads;
    Finding *awaiting_fetch;

    /* The part that is being called, if the judge calls parts. */
    Tally tally;
    WireHostWork host_work;
    uint64_t host_steps; /* what its requests and copies cost, as if they were instructions */
    cudaError_t injected;
    ARRAY_OF(ArenaBlock) caller_arrays; /* those in pageable memory */
    bool is_watching;                   /* the part is running */
};

/* ---- device.c */

/* It ends the process if the arena cannot be used. */
Device *device_create(const DeviceSetup *setup);
void device_destroy(Device *device);
/* Call it before allocating the memory that the options are to apply to. */
void device_configure(Device *device, const DeviceOptions *options);
/* Subscribes the observers that the options and the program now call for. */
void device_choose_listeners(Device *device);
/* Tells the grader how the program ended, and ends the process. */
_Noreturn void device_end(Device *device, WireEnding ending);

/* Whether a whole program runs, and not a lab's part. */
static inline bool device_is_unwatched(const Device *device) {
    return !device->options.step_limit;
}

static inline Allocation *device_find(const Device *device, uint64_t address) {
    return memory_find(&device->executor->memory, address);
}

/* ---- serve.c: the way into and out of every request. */

/* Serves requests until the runner asks for its next call, and gives that request. */
Request serve_until_next_call(Device *device);
/* Serves one, and replies to it. */
void serve_request(Device *device, const Request *request);
HostThread *serve_thread(Device *device);
/* Stops a part whose host code never stops calling CUDA. */
void serve_charge_steps(Device *device, uint64_t steps);

/* Gives the answer to the request being served, and success. */
cudaError_t serve_answer(Device *device, const void *answer, size_t size);
#define ANSWER(device, Type, ...) serve_answer(device, (Type[]){__VA_ARGS__}, sizeof(Type))

/* ---- refusals.c */

/* Reports a misuse by the call being served, and gives `status`. */
cudaError_t refuse(Device *device, cudaError_t status, FindingKind kind, const Allocation *involved,
                   const char *help, const char *format, ...) __attribute__((format(printf, 6, 7)));
/* Reports that the call being served was made to fail. */
void refusal_injected(Device *device);
/* The call being served has failed, with a finding of its own or without. */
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
Service serve_memory_info, serve_set_limit, serve_get_limit;              /* properties.c */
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

/* Makes it the one that calls and new allocations are for. */
void gpus_select(Device *device, uint32_t gpu);
/* Queued work is about to run there, or to go on; `peers` are those that it may reach. */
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
/* Whether a launch that is still queued allocates it. */
bool graph_memory_is_wanted_again(const Device *device, uint64_t address);

/* ---- events.c */

Events *events_create(void);
void events_free(Events *events);
/* Whether the host has yet to be ordered after some host function. */
bool events_have_host_functions(const Device *device);
/* The stream's latest work is one. */
void events_note_host_function(Device *device, const Stream *stream);
bool event_exists(const Device *device, uint64_t handle);
/* These two do nothing if the event has gone. It is recorded after the stream's latest work; its
 * latest record is added to the clock. */
void event_note_record(Device *device, uint64_t handle, const Stream *stream);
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
/* Each takes the program's own address for it, and gives null if that is nothing's. */
Function *module_kernel(Device *device, uint64_t host_function);
Allocation *module_variable(Device *device, uint64_t host_variable);
/* Device code of our own. It is parsed once. */
Module *module_built_in(Device *device, const char *text);
/* Null, with the cause, if it is not PTX that can be read. */
Module *module_parse_file(Device *device, const char *path, Error *error);
/* Loads another compilation of the program's one module, to use the same variables. Gives its
 * version of the kernel; null if it has none, or the program has several modules. */
Function *module_graft(Device *device, Module *other, const Function *kernel);

/* ---- allocation.c */

/* Zeroed, of any kind that CUDA allocates. Null if there is no room. */
Allocation *allocation_reserve(Device *device, MemoryKind kind, uint64_t size);
/* The same, but poisoned and marked with where it was made. */
Allocation *allocation_make(Device *device, MemoryKind kind, uint64_t size, Origin origin);
void allocation_free(Device *device, Allocation *allocation, Origin origin);
/* All of the current GPU's. */
void allocation_free_all(Device *device);
/* Adds the time that the call being served spends on making or releasing it. */
void allocation_charge(Device *device, const Allocation *allocation);
/* For the call being served. `made` is left null for no bytes, and on failure. */
cudaError_t allocation_serve(Device *device, MemoryKind kind, uint64_t size, Allocation **made);
/* Success, with the allocation, if the call being served may release the address. */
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

void device_limits_reset(Device *device);
/* One that the virtual GPU does not know is reported as unsupported. */
int device_attribute(Device *device, enum cudaDeviceAttr attribute, Origin asked);

/* ---- launch.c */

/* Reports a launch that hardware would refuse; the finding is then the report's latest. */
cudaError_t launch_check(Device *device, const Grid *grid);
/* Checks the launch that a request describes, and on success gives its work. */
cudaError_t launch_describe(Device *device, const Request *request, Work *work);
/* The call being served has queued it, as the stream's last kernel. */
void launch_note_queued(Device *device, const LaunchWork *launch, const Stream *stream);

/* ---- copy_requests.c */

/* Checks the copy or the fill that a request gives a graph's node, and on success gives its work.
 */
cudaError_t copy_describe_node(Device *device, const Request *request, Work *work);

/* ---- tally.c: call these once a grid's own blocks have run. */

void tally_grid(Device *device, Grid *grid);
void tally_report_grid(const Device *device, Grid *grid);

/* ---- device_*.c and printf.c: what kernels can call. */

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

Children *children_create(void);
void children_free(Children *children);
/* The grid's own blocks, and its children but for tail launches, have run. */
void children_note_finished(Device *device, const Grid *grid);
void children_forget_findings(Children *children);
uint64_t native_create_handle(const NativeCall *call);
uint64_t native_get_parameter_buffer(const NativeCall *call);
uint64_t native_launch(const NativeCall *call);
/* Takes over a grid that has its kernel, shape and parameters. */
uint64_t native_launch_grid(const NativeCall *call, Grid *child, uint64_t stream);
uint64_t native_copy(const NativeCall *call);
uint64_t native_fill(const NativeCall *call);
uint64_t native_get_last_error(const NativeCall *call);
uint64_t native_peek_last_error(const NativeCall *call);

/* Free it with free. */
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

/* `launched` is the launch's own place in its stream, and is taken over. */
void host_timers_note_launch(Device *device, const Grid *grid, StreamClock launched);
/* The program has gone on to other work, or has ended. */
void host_timers_conclude(Device *device);
void host_timers_excuse(Device *device);

/* ---- host_faults.c */

/* Reports the crash, if any, that ended the program. */
void host_faults_explain(Device *device);

/* ---- part_calls.c */

/* Has the runner call parts as the judge asks, until the judge has gone. */
_Noreturn void part_calls_serve(Device *device);

#endif

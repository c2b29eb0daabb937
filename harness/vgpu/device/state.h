/* Everything that a device holds. The files of this folder are the methods of one object, the
 * Device at the end of this file. A type that only one file needs is defined there, and is only
 * a pointer here.
 *
 * The "program" is the process that makes CUDA calls, and nothing that it sends is trusted. An
 * "address" is one that the program or its kernels see; "storage" is where the device itself
 * keeps those bytes. */
#ifndef VGPU_DEVICE_STATE_H
#define VGPU_DEVICE_STATE_H

#include "include/tally.h"
#include "vgpu/checkers/checkers.h"
#include "vgpu/exec/texture.h"
#include "vgpu/model/advice.h"
#include "vgpu/model/bottleneck.h"
#include "vgpu/model/counts.h"
#include "vgpu/model/timeline.h"
#include "vgpu/protocol/request.h"
#include "vgpu/provenance/tokens.h"

/* ---- Settings. */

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
    bool is_blind;           /* the host sees only tokens: see provenance/tokens.h */
    bool find_writer;        /* remember which line wrote each element */
    bool is_reversed;        /* run warps and blocks from last to first: see exec.h */
    uint32_t gpus;           /* how many the program sees; 0 stands for 1 */
} DeviceOptions;

/* ---- The link to the program (link.c and arena.c). */

/* A piece of the arena, the in-memory file that both processes map. */
typedef struct {
    uint64_t offset, size;
    uint64_t address; /* the program's; 0 for no block */
    uint8_t *storage; /* the device's */
} ArenaBlock;

typedef struct {
    Mailbox *mailbox;
    uint64_t arena_bytes;
    ARRAY_OF(ArenaBlock) blocks; /* those in use, by offset */
    bool has_greeted;
    double unreported_wait; /* seconds waited for the program since the judge was told */
} Link;

/* ---- Streams: streams.h explains their clocks. */

/* The handles of some nodes of a graph. */
typedef ARRAY_OF(uint64_t) Handles;

typedef enum {
    STREAM_HOST,       /* not a real stream: it stands for host code */
    STREAM_LEGACY,     /* a GPU's default stream */
    STREAM_PER_THREAD, /* cudaStreamPerThread, for one thread and one GPU */
    STREAM_CREATED,
    STREAM_BRANCH, /* it runs one branch of a graph */
} StreamKind;

typedef struct Capture Capture;

typedef struct {
    uint32_t index, gpu;
    StreamKind kind;
    bool is_blocking, is_destroyed;
    StreamHints hints;
    StreamClock clock;          /* its own work, and all that this waits for */
    ARRAY_OF(double) end_times; /* of the work that has been done, by position from 1 */
    Capture *capture;           /* null unless its work is going into a graph */
    Handles captured;           /* the nodes that its next work would then depend on */
} Stream;

/* By index. */
typedef ARRAY_OF(Stream *) Streams;

enum {
    HOST_STREAM = 0
};

/* What the host has been doing. */
typedef struct {
    const char *task; /* the host task that observers last heard of; null once it is over */
    bool has_polled;  /* a query has said "not ready" since work was last queued */
} HostState;

/* ---- Arrays and textures. */

typedef struct {
    ArrayShape shape;
    Texels texels;
    Allocation *allocation;
} CudaArray;

/* It is empty when zeroed. */
typedef struct {
    ARRAY_OF(CudaArray) arrays;
    ARRAY_OF(TextureSettings) settings; /* one for each of the executor's textures */
} TextureTables;

/* ---- The program's calls. */

/* The request that is being served. */
typedef struct {
    const Request *request;
    const char *name; /* of the API function, such as "cudaMalloc" */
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

/* ---- The GPUs. */

/* What cudaDeviceSetLimit sets. The stack's limit is in the Executor. */
typedef struct {
    size_t heap, printf, pending_launches, fetch_granularity, persisting_cache;
} Limits;

/* The modelled time at which each of a GPU's engines is next free. */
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
    StreamClock fence;      /* the latest copy to or from another GPU; new work waits for it */
    GpuEngines engines;     /* saved here while the timeline models another GPU */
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

/* ---- Output from kernels (printf.c). */

typedef struct {
    Text waiting;         /* not flushed yet */
    Text flushed_in_part; /* kept for the lab's rules */
    Origin first;         /* where the oldest waiting text was printed */
} Printed;

/* ---- Mistakes in timing (host_timers.c and event_spans.c). */

typedef struct {
    bool is_started;        /* the program has read a clock */
    bool is_suspect;        /* it read one again, at `stop`, before `kernel` had finished */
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
} FirstWork;

typedef struct {
    ARRAY_OF(FirstWork) firsts; /* the most recent, in the order of issue */
    uint64_t records;           /* how many times any event has been recorded */
    uint64_t forgotten; /* the `after_record` of the last entry that was dropped from `firsts` */
} EventSpans;

/* One record of an event. `covered` and `missed` are values of FirstWork.after_record. */
typedef struct {
    uint64_t record;
    uint64_t covered; /* of the latest work that the event waits for */
    uint64_t missed;  /* of the latest work that it does not wait for */
    Origin missed_origin;
} EventMark;

/* ---- The device. */

typedef struct Listener Listener;
typedef struct WorkQueue WorkQueue;
typedef struct Graphs Graphs;
typedef struct Events Events;
typedef struct Modules Modules;
typedef struct Pools Pools;
typedef struct Mirrors Mirrors;
typedef struct Heap Heap;
typedef struct Children Children;
typedef struct Libraries Libraries;
typedef struct SecondLooks SecondLooks;

typedef struct Device {
    Report report; /* first, so that its `stop` can find the device */
    DeviceSetup setup;
    DeviceOptions options;
    Executor *executor;
    Link link;

    /* All the observers, in the order in which they hear events, and then those among them that
     * the device also calls directly. */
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

    /* The objects and settings of the runtime API. */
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
    ARRAY_OF(Allocation *) error_strings; /* those that kernels have asked for */
    Printed printed;
    HostTimer timer;
    EventSpans event_spans;
    Origin last_reset;
    Limits limits;
    Origin recently_freed[8]; /* where the last few freed allocations had been made */
    size_t frees;
    cudaError_t sticky; /* after a kernel's fault, every call fails with this */

    /* The program's calls. */
    Serving call;
    Operation calls_before[2]; /* the latest first; 0 where host code used shared memory */
    ARRAY_OF(HostThread) threads;
    Finding *awaiting_fetch; /* a refused launch that cudaGetLastError has yet to return */

    /* The part that is being called, if the judge calls parts. */
    Tally tally;
    WireHostWork host_work;
    uint64_t host_steps;  /* what its requests and copies cost, as if they were instructions */
    cudaError_t injected; /* the error that `fail_call` caused, if any */
    ARRAY_OF(ArenaBlock) caller_arrays; /* the part's arrays that are in pageable memory */
    Tokens tokens;
    bool is_in_part; /* the part has been called, and has not returned */
} Device;

/* False if the judge is calling a lab's parts, which always have a limit on their steps. */
static inline bool device_runs_whole_program(const Device *device) {
    return !device->options.step_limit;
}

static inline Allocation *device_find(const Device *device, uint64_t address) {
    return memory_find(&device->executor->memory, address);
}

#endif

/* What the executor and the runtime announce. Checkers and counters subscribe; neither decodes an
 * instruction again, and nothing here knows what they do. */
#ifndef VGPU_EXEC_EVENTS_H
#define VGPU_EXEC_EVENTS_H

#include "vgpu/exec/machine.h"

typedef enum {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_ATOMIC,
} AccessKind;

/* Lanes of one instruction that have just used one allocation or one shared array. */
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    AccessKind kind;
    Space space;
    uint32_t size; /* bytes for each lane */
    uint32_t lanes;
    uint32_t unchanged;       /* lanes that wrote what was there already */
    const uint64_t *previous; /* what each lane of an atomic found */
    Allocation *allocation;
    const SharedPlacement *shared;
    uint8_t *storage; /* of the allocation, or of all the block's shared memory */
    bool is_dense;    /* every lane takes part, each just after the one before */
    /* If set, every lane takes part with one word, and in all rows of ROW_LANES lanes the words are
     * consecutive, or in all they are one word. */
    bool is_by_rows;
    uint64_t offsets[WARP_SIZE]; /* into `storage`; an idle lane repeats the first that is not */
} Access;

typedef enum {
    FAULT_NONE,
    FAULT_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_STACK_OVERFLOW,
    FAULT_BAD_CALL,
    FAULT_TRAP,
    FAULT_ASSERT,
    FAULT_BARRIER_MISMATCH,
    FAULT_DEADLOCK,
    FAULT_GRID_DEADLOCK, /* blocks wait at grid.sync() for others that have ended */
    FAULT_RUNAWAY,
    FAULT_UNSUPPORTED,
} FaultKind;

/* The coordinate that a surface does not have. */
typedef struct {
    unsigned axis;
    int64_t coordinate, end;
} SurfaceFault;

/* What ends a grid early. */
typedef struct {
    FaultKind kind;
    Warp *warp;
    const Instruction *instruction;
    unsigned lane;
    const char *text; /* what is unsupported, or the assertion that failed */
    const Barrier *barrier;
    /* For a bad access: */
    AccessKind access;
    Space space;
    uint64_t address; /* within the space */
    uint32_t size;
    const SharedPlacement *shared; /* the array whose slot it is in, if any */
    SurfaceFault surface;
} Fault;

typedef enum {
    MISUSE_FRAGMENT_START,  /* the number is how many bytes it is past a good one */
    MISUSE_FRAGMENT_STRIDE, /* the number is the stride */
    MISUSE_FRAGMENT_VARIES, /* the lane's start or stride is not that of lane 0 */
    MISUSE_TEXTURE_HANDLE,  /* for these two, the number is the handle */
    MISUSE_TEXTURE_KIND,
} MisuseKind;

/* Something that CUDA forbids, but that does not stop a kernel on an H100. */
typedef struct {
    MisuseKind kind;
    Warp *warp;
    const Instruction *instruction;
    unsigned lane;
    uint64_t number;
} Misuse;

/* Lanes that have just passed a shuffle, a vote or a __syncwarp, at one instruction with one mask.
 */
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    uint32_t lanes, mask;
    uint32_t met; /* the lanes of the mask that came, to any such instruction, or have exited */
} Collective;

/* A lane whose shuffle does not get what its source lane offered at the same instruction. */
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    unsigned lane, source;
    bool is_undefined; /* or else the source lane offered it at another shuffle */
} OddShuffle;

/* How much of each stream's work is known to be finished. Stream 0 is the host itself. */
typedef ARRAY_OF(uint32_t) StreamClock;

static inline uint32_t stream_clock_at(const StreamClock *clock, size_t stream) {
    return stream < clock->count ? clock->items[stream] : 0;
}

/* A launch, a copy or a stretch of host code, at its place in a stream. */
typedef struct {
    uint32_t stream, position;
    StreamClock after; /* what is ordered before it */
    const char *what;  /* "a copy", "the host"; null for a launch */
    Origin origin;
    bool is_harness; /* the runner issued it, around the watched code */
} Task;

/* Bytes that a copy, a fill or the host is about to use. */
typedef struct {
    Allocation *allocation;
    uint64_t offset, size;
    bool is_write;
    bool is_poll, is_seed; /* host code keeps reading it; or goes on to a compare-and-swap there */
    bool is_atomic;        /* host code writes it with an atomic operation */
    Allocation *source;    /* of a copy's write, if it is known memory */
    uint64_t source_offset;
    uint64_t destination; /* of a copy's read, if it goes to the host */
    uint8_t fill;         /* the byte that a fill writes */
    uint64_t host_code;   /* where in the executable the host does it; 0 if not known */
    const Origin *origin; /* of the copy or the fill; null for host code */
    /* If a routine of cuBLAS or cuRAND uses them: its name, and that of its argument. Such a write
     * is announced once it has been made. */
    const char *routine, *operand;
} Transfer;

/* One listener. Its own state follows it, in a struct that has it as the first member. */
typedef struct Observer Observer;
struct Observer {
    size_t slot;              /* its index into `states` and `shadows`; 0 until it first listens */
    bool listens_after_fault; /* to the turns that after_fault.c gives */
    void (*task_begins)(Observer *self, const Task *task);
    /* The times are in modelled seconds. */
    void (*task_ends)(Observer *self, const Task *task, double ready, double end);
    void (*transfer)(Observer *self, const Transfer *transfer);
    void (*grid_begins)(Observer *self, Grid *grid);
    /* The grid's own blocks have ended, and its children have not begun. */
    void (*grid_ends)(Observer *self, Grid *grid);
    void (*block_begins)(Observer *self, Block *block);
    void (*block_resumes)(Observer *self, Block *block);
    void (*block_ends)(Observer *self, Block *block);
    /* The running path is about to execute this. `lanes` are all of the path's, and `active` those
     * whose guard holds. Only one observer at a time may have this hook. */
    void (*instruction)(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes,
                        uint32_t active);
    void (*access)(Observer *self, const Access *access);
    void (*local_access)(Observer *self, const Access *access); /* of threads' stacks */
    /* The lanes take a branch, or make a call, that ptx/bypass.c has marked. */
    void (*marked_jump)(Observer *self, Warp *warp, const Instruction *jump, uint32_t lanes);
    void (*barrier_reached)(Observer *self, Warp *warp, const Path *path);
    /* All have come to the barrier with this number; those that wait there have not yet moved. */
    void (*barrier_opens)(Observer *self, Block *block, unsigned barrier);
    void (*barrier)(Observer *self, Block *block);
    void (*collective)(Observer *self, const Collective *collective);
    void (*lanes_meet)(Observer *self, Warp *warp, uint32_t lanes);
    void (*odd_shuffle)(Observer *self, const OddShuffle *shuffle);
    void (*fence)(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes);
    /* The lanes commit their asynchronous copies as a group, or wait for groups. */
    void (*copy_group)(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes);
    void (*child_launched)(Observer *self, Grid *child, Warp *warp, unsigned lane);
    void (*misuse)(Observer *self, const Misuse *misuse);
    void (*fault)(Observer *self, const Fault *fault);
    void (*release)(Observer *self); /* frees what its state points to */
};

typedef ARRAY_OF(Observer *) Observers;

/* Frees one that was allocated, with its state. */
void observer_free(Observer *observer);

#define ANNOUNCE(executor, event, ...)                                                             \
    do {                                                                                           \
        const Observers *listeners = &(executor)->observers;                                       \
        for (size_t listener = 0; listener < listeners->count; listener++)                         \
            if (listeners->items[listener]->event)                                                 \
                listeners->items[listener]->event(listeners->items[listener], __VA_ARGS__);        \
    } while (0)

#endif

/* The state of running device code: grids, blocks, warps and their call frames. */
#ifndef VGPU_EXEC_MACHINE_H
#define VGPU_EXEC_MACHINE_H

#include "vgpu/exec/device.h"
#include "vgpu/exec/memory.h"

#define ALL_LANES UINT32_MAX
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define FOR_ALL_LANES(lane) for (unsigned lane = 0; (lane) < WARP_SIZE; (lane)++)
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (uint32_t left_##lane = (lanes), lane;                                                     \
         left_##lane && ((lane) = first_lane(left_##lane), true); left_##lane &= left_##lane - 1)

/* For loops over lanes: the loader picks the copy that the processor can run. It does so
 * before TSan has started. */
#if defined(VGPU_HAS_AVX2) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* For the rarer part of a hot function, so that the common part need save no registers. */
#define OUT_OF_LINE __attribute__((noinline))

static inline uint32_t first_lane(uint32_t lanes) {
    return (uint32_t)__builtin_ctz(lanes);
}

static inline uint32_t count_lanes(uint32_t lanes) {
    return lanes == ALL_LANES ? WARP_SIZE : (uint32_t)__builtin_popcount(lanes);
}

typedef struct {
    uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

static inline Dim3 dim3_position(Dim3 size, uint64_t index) {
    return (Dim3){(uint32_t)(index % size.x), (uint32_t)(index / size.x % size.y),
                  (uint32_t)(index / size.x / size.y)};
}

typedef struct {
    const Variable *variable;
    uint32_t offset; /* in the block's shared memory */
} SharedPlacement;

/* What static analysis finds in a kernel and in every function that it may call. */
typedef struct Footprint {
    ARRAY_OF(Function *) functions;
    ARRAY_OF(SharedPlacement) shared;
    uint32_t static_shared_bytes; /* the dynamic array starts here */
    uint64_t packed_shared_bytes; /* what hardware takes for them */
    bool launches_children;
    bool draws_tickets, fences, has_atomics, has_locks;
    bool releases;          /* it has a fence, a release or an acquire, or a barrier with a count */
    bool listens;           /* it has a volatile or atomic load, or uses an atomic's result */
    bool has_block_scope;   /* it has a fence or an atomic that holds only within a block */
    bool waits_for_threads; /* it has a barrier, a shuffle or a vote */
    bool bypasses_barriers; /* it is unoptimised, and has a branch round a barrier */
    bool narrows_doubles;   /* it converts a double to a float */
    bool syncs_warps;       /* it calls __syncwarp */
    bool seeks_workspace;   /* it reads the address of a cooperative grid's barrier */
    bool signals;           /* it has an atomic or a volatile access */
    bool is_order_free;     /* unless it has a race, the order of its blocks changes nothing */
    /* Of its unchecked runs. */
    uint64_t steps_so_far;
    bool is_translation_tried;
} Footprint;

static inline size_t footprint_extern_arrays(const Footprint *footprint) {
    size_t count = 0;
    for (size_t i = 0; i < footprint->shared.count; i++)
        count += footprint->shared.items[i].variable->is_extern;
    return count;
}

/* What model/merging.c has learnt of one instruction. */
typedef struct {
    uint8_t neighbours;              /* 0 until it has looked for them */
    uint8_t first_offset, differing; /* the low bits of its addresses, and those that have varied */
} Merging;

enum {
    ROW_LANES = 8, /* see rows.h */
    MOST_WORKERS = 64,
};

/* What a function needs in order to run. */
typedef struct Prepared {
    uint8_t *constants;
    double *executions; /* of each instruction, in the latest grid, a sample's weights included */
    Merging *mergings;  /* one for each instruction */
    _Atomic(const struct Translated *) translated; /* null until it is */
    struct {
        char padding[ALLOC_APART_BYTES - sizeof(Frame *)]; /* from what other workers use */
        Frame *first;
    } spare_frames[MOST_WORKERS]; /* by a worker's number */
} Prepared;

typedef enum {
    CHILD_IN_STREAM,
    CHILD_FIRE_AND_FORGET,
    CHILD_TAIL,
} ChildKind;

/* What observers keep about one grid or block, by their slots. */
typedef ARRAY_OF(void *) ObserverStates;

typedef struct Executor Executor;
typedef struct Worker Worker;

/* How what observers have heard of a grid stands for all of it: see sample.c. */
typedef struct {
    bool is_taken;              /* or else they have heard everything, and the rest is zero */
    bool is_partial;            /* it leaves out blocks, or iterations of loops */
    double scale, memory_scale; /* whole grid over sample: in instructions, and global accesses */
    double longest_block_scale; /* the grid's longest block over the sample's */
    double weight;              /* of the block that is being rehearsed */
} Sample;

typedef struct Grid Grid;
struct Grid {
    Executor *executor; /* set once it runs */
    Function *kernel;
    Dim3 blocks, threads;
    uint64_t dynamic_shared;
    uint8_t *parameters;
    Origin origin;

    Grid *parent;
    uint32_t depth; /* 0 if the host launched it */
    ChildKind kind;
    uint64_t stream; /* a child's: those with the same parent and stream run in order */
    bool uses_events;
    ARRAY_OF(Grid *) children;

    bool is_cooperative;
    Allocation *workspace; /* of a cooperative grid, from when it runs: see cooperative.c */

    uint64_t only_block; /* unless 0, a checked run has just this block, counting from 1 */
    uint64_t blocks_run; /* for observers: fewer than all when sampled */
    Sample sample;
    struct Counters *counters; /* the model's */
    ObserverStates states;
};

/* What to multiply the observers' counts by, to get those of the whole grid. */
static inline double sample_scale(const Grid *grid) {
    if (grid->sample.is_taken)
        return grid->sample.scale;
    return (double)dim3_volume(grid->blocks) / (double)MAX_OF(grid->blocks_run, 1);
}

typedef struct LoopWatch LoopWatch;

struct Frame {
    Function *function;
    Frame *caller; /* while spare: the next spare frame */
    uint32_t call; /* the caller's instruction */
    uint32_t depth;
    uint32_t lanes; /* those that have not returned */
    uint32_t local_start, local_end;
    uint32_t recursion_bytes; /* of the hardware's stack, that calls in a cycle have taken */
    Location location;        /* of the nearest call that is in the user's source */
    LoopWatch *loops;
    uint8_t *registers;
    uint32_t allocated[WARP_SIZE]; /* by each lane's alloca, if the function has one */
};

typedef enum {
    PATH_READY,
    PATH_YIELDED, /* it seems to wait for another thread, so the others go first */
    PATH_AT_BARRIER,
    PATH_AT_COLLECTIVE,
} PathState;

/* Lanes of a warp that are at the same instruction. */
typedef struct {
    Frame *frame;
    uint32_t at;
    uint32_t lanes;
    PathState state;
    uint32_t barrier;
} Path;

typedef struct Block Block;

struct Warp {
    /* Of the running path: indexed by an operand's kind. */
    uint8_t *banks[OPERAND_CONSTANT + 1];
    Frame *frame;
    double weight; /* how many iterations of a sampled loop each one stands for */
    double work;   /* its instructions so far in this block, weighted */

    Worker *worker;
    Block *block;
    uint32_t first_thread;
    uint32_t live;
    uint32_t carry;
    uint32_t polls; /* reads that may be waiting for another thread's write */
    uint32_t swaps; /* that worked; counted only in the reversed schedule */
    bool gives_way; /* to the block's other warps, after this instruction */
    uint32_t path_count;
    Path paths[WARP_SIZE];

    uint8_t *stack; /* each lane's local memory, `stack_stride` apart */
    uint32_t stack_stride;
    uint64_t offered[WARP_SIZE];      /* each waiting lane's value for a collective */
    uint8_t shuffled_from[WARP_SIZE]; /* each lane's source in its latest shuffle */
    struct Observer *follower; /* unless null, it hears of this warp's instructions in this block */
    int32_t last_error[WARP_SIZE];
    uint32_t special[SPECIAL_COUNT][WARP_SIZE];
};

enum {
    BLOCK_BARRIERS = 16,
    BLOCK_WINDOWS = 64,
};

typedef struct {
    uint64_t instructions;    /* of warps, whether or not a guard holds */
    uint64_t global_accesses; /* of threads */
} BlockWork;

/* Caches the bounds of the allocation or array that an instruction used last: see windows.h. */
typedef struct {
    const Instruction *instruction;
    uint64_t start, size;
    uint8_t *bytes;
    uint64_t latest; /* the offset that its first lane used */
    Space space;
    Allocation *allocation;
    const SharedPlacement *shared;
} Window;

typedef struct {
    uint32_t arrived, expected, votes;
    const Instruction *first; /* where the first thread waits */
    Location first_location;
    uint64_t first_callers; /* a hash of the lines of the calls that led there */
    uint32_t first_thread;
} Barrier;

struct Block {
    Worker *worker;
    Grid *grid;
    uint64_t index;
    uint32_t live_threads;
    uint32_t warp_count;
    Warp *warps;
    uint8_t *shared;
    uint32_t shared_bytes;
    bool has_changed_memory, has_yielded; /* in this round of its warps */
    uint32_t barriers_in_use;             /* a bit for each that has threads waiting */
    BlockWork work;
    Barrier barriers[BLOCK_BARRIERS];
    Window windows[BLOCK_WINDOWS];
    ObserverStates states; /* kept when the block is reused for the grid's next one */
};

static inline void *operand_values(const Warp *warp, Operand operand) {
    return warp->banks[operand.kind] + operand.offset;
}

static inline uint32_t operand_predicate(const Warp *warp, Operand operand) {
    return *(const uint32_t *)operand_values(warp, operand) ^ (operand.negated ? ALL_LANES : 0);
}

/* Only the bits of those lanes change. */
static inline void predicate_set(const Warp *warp, Operand result, uint32_t lanes, uint32_t bits) {
    uint32_t *predicate = operand_values(warp, result);
    *predicate = (*predicate & ~lanes) | (bits & lanes);
}

static inline uint64_t lane_get(const Warp *warp, Operand operand, unsigned lane) {
    if (operand.width == WIDTH_32)
        return ((const uint32_t *)operand_values(warp, operand))[lane];
    if (operand.width == WIDTH_64)
        return ((const uint64_t *)operand_values(warp, operand))[lane];
    return operand_predicate(warp, operand) >> lane & 1;
}

static inline void lane_set(const Warp *warp, Operand operand, unsigned lane, uint64_t value) {
    uint32_t *words = operand_values(warp, operand);
    if (operand.width == WIDTH_32)
        words[lane] = (uint32_t)value;
    else if (operand.width == WIDTH_64)
        ((uint64_t *)operand_values(warp, operand))[lane] = value;
    else
        *words = (*words & ~(1U << lane)) | (uint32_t)(value & 1) << lane;
}

static inline uint8_t *lane_stack(const Warp *warp, unsigned lane) {
    return warp->stack + (size_t)lane * warp->stack_stride;
}

/* The line of the user's source that the running path has reached. */
static inline Location warp_location(const Warp *warp, const Instruction *instruction) {
    return instruction->location ? instruction->location : warp->frame->location;
}

/* An observer's own bytes for a block or a grid, zeroed when first asked for. */
static inline void *observer_state(ObserverStates *states, size_t slot, size_t size) {
    while (states->count <= slot)
        ARRAY_PUSH(*states, NULL);
    if (!states->items[slot])
        states->items[slot] = alloc_zeroed(1, size);
    return states->items[slot];
}

#endif

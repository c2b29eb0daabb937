/* The device at one moment of a run, as the debugger sees it: its memory, the launch that is
 * running, and where each thread is. Only the replay changes it. */
#ifndef DEBUG_WORLD_H
#define DEBUG_WORLD_H

#include "debug/info.h"

enum {
    LANES = RECORDING_LANES
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name. */
#define EACH_LANE(lane, lanes)                                                                     \
    for (unsigned lane = 0; (lane) < LANES; (lane)++)                                              \
        if ((lanes) >> (lane)&1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An allocation, a shared array, or a kernel's parameters. */
typedef struct MemoryRegion MemoryRegion;
struct MemoryRegion {
    MemoryRegion *next;
    RecordRegion extent;
    uint8_t bytes[];
};

/* A variable that lives in registers, for each lane. The halves are kept apart to save room in the
 * undo log, since most variables never change their upper halves. */
typedef struct {
    uint32_t set; /* the lanes that have given it a value */
    uint32_t low[LANES], high[LANES];
} Cell;

/* One call, by some lanes of a warp. */
typedef struct CallFrame CallFrame;
struct CallFrame {
    CallFrame *caller;
    const DebugFunction *function; /* null if it has no debug information */
    uint64_t serial;               /* no other frame of the run has it */
    RecordFrame layout;
    uint32_t lanes;          /* those that have not returned */
    uint32_t reached[LANES]; /* 1 + the number of the lane's latest ACTION_REACH; 0 before one */
    uint8_t *locals;         /* each lane's, one after another */
    Cell cells[];
};

typedef struct {
    CallFrame *frames[LANES]; /* null before a thread starts, and after it exits */
    uint32_t exited;
    uint8_t waits[LANES]; /* 1 + the barrier at which it waits; 0 if it does not */
} WarpState;

typedef struct BlockState BlockState;
struct BlockState {
    BlockState *next;
    uint64_t index;
    MemoryRegion *shared;
    WarpState warps[];
};

typedef struct {
    RecordGrid shape;
    uint64_t number;               /* from 1 */
    uint32_t threads;              /* in a block */
    uint64_t begun_from, begun_to; /* the blocks that have begun are always a range */
} Launch;

static inline uint32_t launch_warp_count(const Launch *launch) {
    return (launch->threads + LANES - 1) / LANES;
}

typedef struct {
    RecordStart device;
    MemoryRegion *regions;
    Launch *launch;       /* null between launches */
    BlockState *resident; /* the blocks that have begun and not ended */
    BlockState *running;
} World;

/* A thread of one launch. No thread has launch 0. */
typedef struct {
    uint64_t launch, block;
    uint32_t thread;
} ThreadId;

typedef enum {
    THREAD_UNKNOWN, /* its launch is not running */
    THREAD_NOT_STARTED,
    THREAD_LIVE,
    THREAD_EXITED,
} ThreadStage;

/* Null unless the thread's block is resident. */
const BlockState *world_block(const World *world, ThreadId id);
ThreadStage world_stage(const World *world, ThreadId id);
/* The thread's innermost call; null unless it is live. */
const CallFrame *world_frame(const World *world, ThreadId id);
/* A thread of the running block. A block must be running. */
ThreadId world_thread_of(const World *world, unsigned warp, unsigned lane);

/* The bytes at an address as that thread sees it, and how many follow in the same piece of memory.
 * Null if there are none. */
const uint8_t *world_memory(const World *world, ThreadId id, uint64_t address, uint64_t *available);
/* The region that holds the address. Null if none does, as for a thread's own variables. */
const MemoryRegion *world_region(const World *world, ThreadId id, uint64_t address);
bool world_address_is_local(const World *world, uint64_t address);

/* Fills new memory with the pattern that the device has in memory that was never written. */
void world_fill_with_poison(const World *world, uint8_t *bytes, size_t size);

MemoryRegion *regions_find(MemoryRegion *list, uint64_t address);
/* Null unless all of those bytes are in the region, which may itself be null. */
uint8_t *region_bytes(MemoryRegion *region, uint64_t address, uint64_t size);
/* Looks in the frame and its callers for that offset in the lane's stack. */
uint8_t *frames_find_local(const CallFrame *frame, unsigned lane, uint64_t offset,
                           uint64_t *available);
/* The latest place in the user's code that the lane has reached in this call; or null. */
const Action *frame_reached(const CallFrame *frame, unsigned lane);

/* x, y and z. */
typedef struct {
    uint32_t axis[3];
} Coordinates;

Coordinates coordinates_of(const uint32_t shape[3], uint64_t index);
uint64_t coordinates_index(const uint32_t shape[3], Coordinates position);

typedef struct {
    char text[48];
} CoordinatesText;

/* "(1,0,0)", as cuda-gdb writes them. */
CoordinatesText coordinates_text(const uint32_t shape[3], uint64_t index);

#endif

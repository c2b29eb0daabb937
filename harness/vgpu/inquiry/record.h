/* What an inquiry keeps of one call: its launches and copies, and a graph of how values were made.
 *
 * The graph is a dynamic dependence graph of data alone. A node is one thread's load of an input,
 * operation or store, and points to the nodes that it was made from, which are all older. Integers
 * that owe nothing to memory, as most indices do, get no nodes until they meet data. Registers and
 * memory have shadows that hold tags: a tag is a node's number, or names an element as the caller
 * left it, or is 0 for a value of which nothing is known. */
#ifndef VGPU_INQUIRY_RECORD_H
#define VGPU_INQUIRY_RECORD_H

#include "vgpu/checkers/describe.h"
#include "vgpu/checkers/report.h"
#include "vgpu/inquiry/host_copy.h"
#include "vgpu/inquiry/routine.h"
#include "wire/call.h"

typedef uint32_t Tag;

enum {
    TAG_ELEMENT = 1U << 30,       /* with the element's number among those of all the arrays */
    TAG_UNSET = TAG_ELEMENT - 1,  /* a variable that has not been assigned */
    TAG_FILLED = TAG_ELEMENT - 2, /* set by a fill, or copied from the host's own data */
    MOST_NODES = 1 << 20,
};

typedef enum {
    NODE_NUMBER,
    NODE_PARAMETER, /* a kernel's; `offset` is its number */
    NODE_ELEMENT,   /* a load; `offset` is the element's number among all */
    NODE_UNKNOWN,   /* a load of memory that nothing was seen to set */
    NODE_UNSET,     /* a variable that the thread has not set */
    NODE_OPERATION,
    NODE_STORE,
} NodeKind;

typedef struct {
    const Instruction *instruction;
    uint64_t bits; /* of a leaf or a store; of an operation, once its result has been used */
    Tag from[3];
    uint32_t inputs; /* a bit for each argument that went into it */
    Location location;
    uint32_t actor;          /* its warp's number times WARP_SIZE, plus its lane */
    uint32_t buffer, offset; /* of a load or a store. Buffers count from 1; 0 is shared memory */
    uint8_t kind, type;
    bool is_library; /* inside a function such as expf */
} Node;

/* An allocation that the call used. */
typedef struct {
    Allocation about;          /* without its storage and shadows */
    int argument;              /* -1 if it is not one of the part's arrays */
    Tag *tags;                 /* one for each byte */
    bool is_loaded, is_stored; /* by kernels */
    bool is_copied_from, is_copied_to;
    Location store;  /* where a kernel first stored to it */
    uint64_t stores; /* summed over threads */
} Buffer;

/* One of the part's arguments. */
typedef struct {
    const CallArgument *argument;
    uint64_t address;
    uint32_t first; /* the number of its element 0 among those of all the arrays */
    uint32_t buffer;
    bool is_loaded;
    Location load; /* where a kernel first loaded from it */
} PartArray;

typedef struct {
    Routine *kernel;
    Dim3 blocks, threads;
    Origin origin;
    uint8_t *parameters;
    bool is_child;
    bool has_barrier, has_stored;
} Launch;

typedef struct {
    uint32_t launch, first_thread;
    uint64_t block;
} WarpPlace;

typedef struct {
    HostCopy copy;
    uint32_t to, from; /* buffers; 0 for memory that is not known */
} RecordedCopy;

/* Two threads that stored to one element on one line, with nothing to order them. */
typedef struct {
    Tag earlier, later; /* 0 if there were none */
    Words element;
} Collision;

/* One thread filled a cell of an array on its stack, and after a barrier another read its own. */
typedef struct {
    Location store, load, function;
} PrivateArray;

/* A barrier that some threads went round, to read shared memory. */
typedef struct {
    Location location; /* 0 if there was none */
    uint32_t arrived, threads;
} SkippedBarrier;

/* The fault that ended the call, and if it was a bad address, how the source made that. */
typedef struct {
    uint64_t block;
    Location location; /* of the access; 0 for any other fault */
    Location test;     /* of the last comparison before the access; 0 if there is none */
    char seen[400];
    bool is_first_thread; /* of the whole grid */
    bool is_shared, is_named;
    uint64_t dynamic_bytes; /* of the launch, if the array is `extern`; else UINT64_MAX */
} StrayAccess;

typedef struct BlockShadow BlockShadow;

typedef struct {
    const CallRequest *request;
    Memory *memory;
    size_t slot;               /* the observer's, for its shadows of allocations */
    uint64_t first_allocation; /* the number of the first one that this call made */
    Listing listing;
    uint8_t *marks;   /* the judge's MARK_ bits, for each element of all the arrays */
    uint8_t *is_read; /* for each of those, whether a kernel loaded it */
    PartArray arrays[LAB_MAX_ARGUMENTS];
    uint32_t elements;

    ARRAY_OF(Routine *) routines;
    ARRAY_OF(Launch) launches;
    ARRAY_OF(RecordedCopy) copies;
    ARRAY_OF(Buffer) buffers;
    ARRAY_OF(WarpPlace) warps;
    ARRAY_OF(Node) nodes; /* the first is not used */
    bool is_cut_short;    /* by a fault, or for want of room: the graph is not whole */
    bool has_faulted, has_children;
    /* Data moved in a way that the record does not follow, as in a library's routine, a tensor
     * core or a graph's node. What the record lacks then proves nothing. */
    bool has_unseen_work;
    bool has_host_data; /* the device was sent bytes that are not known to be an input's */
    /* A bit for each argument that went into a test or an address. The graph has no edges for
     * those, so such an argument may affect a value without being in its slice. */
    uint32_t steering;
    Collision collision;
    PrivateArray private_array;
    SkippedBarrier skipped_barrier;
    StrayAccess stray;
    Location shared_store; /* where a kernel first stored to shared memory */

    ARRAY_OF(BlockShadow *) blocks;
    Routine *latest_routine;
    bool is_filling; /* the running task is a fill */
} Record;

void record_begin(Record *record, const uint64_t *addresses, const char *brief);
/* Call graph_free first. */
void record_free(Record *record);
Routine *record_routine(Record *record, Function *function);
/* The number of the allocation's buffer, from 1. The buffer is added if it is new. */
uint32_t record_buffer(Record *record, Allocation *allocation);
void record_copy(Record *record, const HostCopy *copy);
void record_transfer(Record *record, const Transfer *transfer);
void record_launch(Record *record, const Grid *grid);

static inline Buffer *buffer_at(const Record *record, uint32_t number) {
    return &record->buffers.items[number - 1];
}

static inline bool tag_is_node(Tag tag) {
    return tag > 0 && tag < TAG_FILLED;
}

static inline const Launch *launch_of(const Record *record, const Node *node) {
    return &record->launches.items[record->warps.items[node->actor / WARP_SIZE].launch];
}

/* Within its block. */
static inline uint32_t node_thread_number(const Record *record, const Node *node) {
    return record->warps.items[node->actor / WARP_SIZE].first_thread + node->actor % WARP_SIZE;
}

/* The array that has the element with this number. */
const PartArray *record_array_of(const Record *record, uint32_t element);
/* The buffer that holds the address; 0 if none does. */
uint32_t record_buffer_holding(const Record *record, uint64_t address);
uint64_t launch_argument(const Launch *launch, size_t parameter);
/* The listing must have the kernel's parameters. */
Number launch_argument_number(const Launch *launch, size_t parameter);
Dim3 record_thread_of(const Record *record, const Node *node);
Dim3 record_block_of(const Record *record, const Node *node);
/* Whether the failure that is to be explained is a race. */
bool record_is_of_race(const Record *record);

#endif

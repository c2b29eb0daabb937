/* What the executor's files share. */
#ifndef VGPU_EXEC_INTERNAL_H
#define VGPU_EXEC_INTERNAL_H

#include <math.h>
#include <string.h>

#include "vgpu/exec/exec.h"

#define SHARED(...) __VA_ARGS__
#include "vgpu/ptx/form_helpers.inc"
#undef SHARED

/* ---- The meaning of an opcode for one lane: integer.c, floating.c and convert.c. */

typedef struct {
    uint64_t a, b, c, d; /* a register may hold anything above its type's bits */
    bool carry;
} Inputs;

typedef uint64_t (*Semantics)(const Instruction *instruction, Inputs *in);

/* Null if the opcode has no meaning for that kind of type. */
Semantics integer_semantics(Opcode opcode);
Semantics floating_semantics(Opcode opcode);
Semantics any_type_semantics(Opcode opcode);

/* The low bits that the type has, extended by its sign or by zeros. */
static inline uint64_t extend(uint64_t value, PtxType type) {
    unsigned spare = 64 - type_bits(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(value << spare) >> spare)
                                : value << spare >> spare;
}

static const uint32_t FLOAT_NAN = 0x7fffffff;

/* These two apply the instruction's `.ftz`, and the second its `.sat`, `.relu` and `.satfinite`. */
double float_from_bits(uint64_t bits, PtxType type, uint32_t flags);
uint64_t float_to_bits(double value, PtxType type, uint32_t flags);

/* ---- half.c */

double narrow_from_bits(uint64_t bits, PtxType type);
/* In the current rounding mode. It applies FLAG_FINITE. */
uint32_t narrow_to_bits(double value, PtxType type, uint32_t flags);
/* Unlike a float's NaN, a double's keeps its sign and the top of its payload. */
uint32_t narrow_nan_of_double(uint64_t bits, PtxType type);
/* cvt to a pair, from a pair or from two values, of which the first gives the upper one. */
uint64_t convert_pair(const Instruction *instruction, Inputs *in);
/* For any other instruction on pairs. */
uint64_t on_both_halves(const Instruction *instruction, Inputs *in);

/* ---- handlers.c */

/* Null if the instruction has no meaning for its types. */
Semantics semantics_of(const Instruction *instruction);
/* Correct for any operands, a lane at a time. Null if the executor has none. */
Handler general_handler(const Instruction *instruction);

/* The host rounds as an instruction asks between these two. */
void rounding_begin(Rounding rounding);
void rounding_end(Rounding rounding);

/* ---- executor.c */

void observer_states_free(ObserverStates *states);
/* It must hold no blocks. */
void worker_release(Worker *worker);

/* ---- prepare.c */

void exec_prepare(Function *function);

/* ---- access.c */

/* With a constant size in each branch, so that no branch calls memcpy. */
static inline uint64_t read_element(const uint8_t *bytes, unsigned size) {
    uint32_t word = 0;
    uint64_t pair = 0;
    if (size == 4)
        memcpy(&word, bytes, 4);
    else if (size == 8)
        memcpy(&pair, bytes, 8);
    else
        word = size == 1 ? bytes[0] : (uint32_t)(bytes[0] | bytes[1] << 8);
    return word | pair;
}

/* False if the bytes held that value already. */
static inline bool write_element(uint8_t *bytes, unsigned size, uint64_t value) {
    uint64_t before = read_element(bytes, size);
    if (size == 4)
        memcpy(bytes, &value, 4);
    else if (size == 8)
        memcpy(bytes, &value, 8);
    else if (size == 2)
        memcpy(bytes, &value, 2);
    else
        bytes[0] = (uint8_t)value;
    return before != read_element(bytes, size);
}

/* Does one lane's atomic on these bytes, which other threads of the host may be updating if
 * `is_contended`. False if it leaves them as they were. */
bool atomic_update(Warp *warp, const Instruction *instruction, unsigned lane, uint8_t *bytes,
                   bool is_contended, uint64_t *old);
/* Counts and announces an access that has been made. */
void access_finish(const Access *access);
/* The piece of memory in which the instruction may use that address; empty if there is none. */
void exec_find_window(Window *window, Warp *warp, const Instruction *instruction, AccessKind kind,
                      uint64_t address);

void run_load(Warp *warp, const Instruction *instruction, uint32_t lanes);
void run_store(Warp *warp, const Instruction *instruction, uint32_t lanes);
void run_atomic(Warp *warp, const Instruction *instruction, uint32_t lanes);

/* An access whose addresses and size no operand gives. */
typedef struct {
    uint32_t lanes, size;
    uint64_t addresses[WARP_SIZE];
    uint8_t bytes[WARP_SIZE][LARGEST_TEXEL]; /* to be stored, or that were loaded */
} TexelAccess;

void access_texels(Warp *warp, const Instruction *instruction, AccessKind kind,
                   TexelAccess *texels);

/* ---- textures.c and surfaces.c */

/* The object whose handle the lane has in `object`; null if there is none. A bad or destroyed
 * handle is announced as a misuse, and is no fault, since hardware does not check it. */
const Texture *texture_of_lane(Warp *warp, const Instruction *instruction, Operand object,
                               unsigned lane);

void run_texture_fetch(Warp *warp, const Instruction *fetch, uint32_t lanes);
void run_texture_query(Warp *warp, const Instruction *query, uint32_t lanes);
void run_surface_access(Warp *warp, const Instruction *instruction, uint32_t lanes);

/* ---- locals.c */

void run_alloca(Warp *warp, const Instruction *instruction, uint32_t lanes);
/* stacksave and stackrestore. */
void run_stack_mark(Warp *warp, const Instruction *instruction, uint32_t lanes);
void run_local_address(Warp *warp, const Instruction *instruction, uint32_t lanes);

/* ---- warp.c */

static inline void warp_enter(Warp *warp, Frame *frame) {
    warp->frame = frame;
    warp->banks[OPERAND_REGISTER] = frame->registers;
    warp->banks[OPERAND_CONSTANT] = frame->function->prepared->constants;
}

static inline const Instruction *path_instruction(const Path *path) {
    return &path->frame->function->code.items[path->at];
}

/* Moves some of a path's lanes to a path of their own; all of them, and it is the same path. */
Path *path_split(Warp *warp, Path *path, uint32_t lanes);
void path_remove(Warp *warp, Path *path);
/* Runs until every lane has ended, waits or has yielded. False if none could run. */
bool warp_run(Warp *warp);
/* Once a fault has ended a checked grid, lets the other warps of its block show their races. */
void after_fault_run_others(Executor *executor);

/* ---- calls.c */

Frame *frame_create(Warp *warp, Function *function, Frame *caller, uint32_t lanes);
/* Makes each lane's stack reach at least to the frame's end. */
void frame_reserve_stack(Warp *warp, const Frame *frame);
void path_call(Warp *warp, Path *path);
void path_return(Warp *warp, Path *path);
void path_exit(Warp *warp, Path *path);
/* Gives back the frames of a warp that has not finished. */
void warp_abandon(Warp *warp);

/* ---- barriers.c and collectives.c */

void path_arrive_at_barrier(Warp *warp, Path *path);
void block_release_barriers(Block *block);
void path_arrive_at_collective(Warp *warp, Path *path);
void warp_release_collectives(Warp *warp);

/* The lane that a shuffle reads from; negative if it is out of range, and the lane keeps its own.
 */
static inline int shuffle_source(Mode mode, int lane, uint32_t distance, uint32_t limits) {
    int amount = (int)(distance & 31);
    int segment = (int)(limits >> 8 & 31);
    int bound = (lane & segment) | ((int)(limits & 31) & ~segment);
    if (mode == MODE_UP)
        return lane - amount >= bound ? lane - amount : -1;
    int from = (lane & segment) | (amount & ~segment);
    if (mode == MODE_DOWN)
        from = lane + amount;
    else if (mode == MODE_BFLY)
        from = lane ^ amount;
    return from <= bound ? from : -1;
}

static inline uint32_t vote_outcome(Mode mode, uint32_t votes, uint32_t members) {
    switch (mode) {
    case MODE_ALL:
        return votes == members;
    case MODE_ANY:
        return votes != 0;
    case MODE_UNI:
        return votes == members || votes == 0;
    default:
        return votes;
    }
}

/* What an atomic or a redux makes of `old`, which is extended already, and its operands. */
uint64_t atomic_result(const Instruction *instruction, uint64_t old, uint64_t b, uint64_t c);

/* ---- unchecked.c */

/* Called now and then on a worker of an unchecked run, which may be abandoned through `escape`. */
void unchecked_review(Warp *warp, const Instruction *instruction);
/* Returns once all earlier blocks have ended, so that what a kernel prints comes in their order. */
void unchecked_await_turn(Worker *worker);

/* ---- loops.c */

struct LoopWatch {
    uint32_t visits, weighted_left;
    double outer_weight, work_at_snapshot;
    uint8_t *snapshots;
};

/* Called after a counted loop's test, when sampling: may skip most of the iterations left. */
void loop_visit(Warp *warp, const Instruction *test, uint32_t lanes);

#endif

/* What the provenance tracer's files share. */
#ifndef VGPU_PROVENANCE_TRACER_H
#define VGPU_PROVENANCE_TRACER_H

#include <string.h>

#include "include/tally.h"
#include "vgpu/exec/exec.h"
#include "vgpu/provenance/label.h"
#include "vgpu/provenance/phrases.h"

/* ---- The state. */

/* A label for each lane of a warp. */
typedef struct {
    uint32_t live; /* the other lanes' labels are empty, whatever `lanes` holds */
    Label lanes[WARP_SIZE];
} Labels;

/* A word of global or shared memory. */
typedef struct {
    Label label;
    uint32_t value;    /* what the word held when labelled; shows if the host has changed it */
    uint32_t leftover; /* a mask of the bits that narrow stores have left as the host had them */
    uint32_t shown_at; /* the tracer's `moment` at which it last counted as fetched */
    bool is_settled;   /* it has a label; a word that is as the host left it has none yet */
    bool is_measured;  /* it has no label yet, but host_description.c has counted its `value` */
    bool was_loaded;
    bool is_updated; /* the last to write it was an atomic, or a thread that held a lock */
    bool is_crowded; /* more than one block has updated it in that way */
} Cell;

typedef ARRAY_OF(Label) LabelArray;
typedef ARRAY_OF(Labels *) RegisterFile; /* by a register's offset in words; null until needed */

/* The branches that a lane is inside: they steer all that it does until their paths rejoin. */
typedef struct {
    uint32_t depth, end; /* the frame, and the instruction at which they rejoin */
} Scope;

/* A lane that waits in a shuffle or its kin. */
typedef struct {
    const Instruction *instruction;
    uint32_t depth;
    uint32_t sources; /* the lanes whose values it will get */
} Exchange;

typedef struct {
    ARRAY_OF(RegisterFile) frames; /* by depth */
    LabelArray stack;              /* word w of lane l is at w * WARP_SIZE + l */
    Labels branches;
    Scope scopes[WARP_SIZE];

    uint32_t calling;    /* lanes whose last instruction was a call */
    uint32_t exchanging; /* lanes that have yet to get what a shuffle gave them */
    Exchange exchanges[WARP_SIZE];
    Labels offered;
    Labels steering; /* what steers the running instruction, its address included */

    uint32_t locking;           /* lanes that have used an atomic as a lock does */
    uint32_t has_stacked_data;  /* lanes that have put data from the inputs on their stack */
    LabelArray child_arguments; /* laid out as `stack` is */
} WarpTrace;

typedef struct {
    uint32_t number; /* among the call's blocks, from 1 */
    bool is_running;
    Cell *shared;
    Label votes; /* of all that threads have brought to a barrier that counts or votes */
    WarpTrace *warps[DEVICE_BLOCK_THREADS / WARP_SIZE];
} BlockTrace;

/* A grid's blocks have consecutive numbers, from `first_block`. */
typedef struct {
    uint32_t first_block;
    uint8_t depth, launch;
} GridRecord;

/* What is known of one instruction that tests a predicate. */
typedef struct {
    bool has_held, has_failed;
    uint32_t rejoins_at; /* for a branch; 0 until it is needed */
} TestSite;

typedef struct {
    const Function *function;
    TestSite *sites;
} FunctionSites;

typedef struct {
    uint64_t key; /* 0 for an empty entry */
    Label label;
    bool is_shown, was_loaded;
} HostEntry;

/* The values that the inputs hold, and those that the host has been shown. */
typedef struct {
    HostEntry *entries;
    size_t capacity, count;
    bool has_inputs;             /* an input array is in the host's memory */
    uint64_t device_input_bytes; /* of the others */
} HostKnowledge;

/* The start of an allocation from an earlier call, as this call found it. */
typedef struct {
    uint64_t number;
    uint8_t *bytes;
    size_t size;
} OldContents;

/* What host_description.c keeps. */
typedef struct {
    Dictionary shown;    /* the words that the host has been shown, in order */
    Dictionary narrowed; /* each pair of those, taken as a double and narrowed to a float */
    WordArray commands;
    ARRAY_OF(OldContents) old_contents;
    uint64_t data_words; /* the measure of the data so far */
} HostDescription;

typedef struct {
    Observer observer;
    uint32_t call; /* counts calls, so that labels left by an earlier one are known */
    uint32_t input_words, blocks, launches;
    /* A logical clock, which ticks at each launch and whenever a kernel finds that the host has
     * written. Between ticks the host cannot follow every change to a word of managed memory, so
     * that word counts as fetched only once. */
    uint32_t moment;
    Memory *memory;
    bool is_in_harness;
    ARRAY_OF(GridRecord) grids;
    ARRAY_OF(BlockTrace *) block_traces;
    ARRAY_OF(FunctionSites) functions;
    HostKnowledge host;
    HostDescription description;
    uint32_t first_updating_block;
    uint64_t library_loads, library_stores; /* in words */
    Label operands;                         /* of all that the running call of a library has read */
    TallyFlow flow;
} Tracer;

/* One warp, at the instruction that it is running. */
typedef struct {
    Tracer *tracer;
    Warp *warp;
    BlockTrace *block;
    WarpTrace *trace;
    Actor first; /* its lane 0 */
} Step;

static inline Actor step_actor(const Step *step, unsigned lane) {
    Actor actor = step->first;
    actor.number += lane;
    return actor;
}

static inline Label labels_get(const Labels *labels, unsigned lane) {
    if (labels && labels->live >> lane & 1)
        return labels->lanes[lane];
    return (Label){0};
}

static inline void labels_set(Labels *labels, unsigned lane, Label label) {
    labels->live &= ~(1U << lane);
    if (!label_is_live(label))
        return;
    labels->live |= 1U << lane;
    labels->lanes[lane] = label;
}

/* The word at `offset`, padded with zeros if it runs past `size`. */
static inline uint32_t word_at(const uint8_t *bytes, size_t offset, size_t size) {
    uint32_t word = 0;
    if (size - offset >= sizeof word)
        memcpy(&word, bytes + offset, sizeof word);
    else
        memcpy(&word, bytes + offset, size - offset);
    return word;
}

static inline size_t words_in(size_t bytes) {
    return (bytes + ORIGIN_WORD_BYTES - 1) / ORIGIN_WORD_BYTES;
}

/* ---- tracer.c */

Step step_of(Observer *self, Warp *warp);
/* The array grows, with empty labels, to hold the index. */
Label *label_array_at(LabelArray *array, size_t index);
/* A label for each word of the grid's parameters. */
Label *grid_labels(const Tracer *tracer, Grid *grid);

/* ---- registers.c */

/* Of an operand in the running frame. Null if it is no register, or has never been live. */
const Labels *register_labels(const Step *step, Operand operand);
/* The same, to be written, in the frame at `depth`. */
Labels *register_labels_at(const Step *step, uint32_t depth, Operand operand);
void provenance_on_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                               uint32_t lanes, uint32_t active);

/* How many of the instruction's operands are results; for arithmetic and collectives only. */
unsigned register_result_count(const Instruction *instruction);

/* ---- collectives.c */

/* When lanes arrive at a shuffle, a vote, a match or a redux. */
void collectives_begin(const Step *step, const Instruction *instruction, uint32_t active);
/* Labels the results of the lanes that the executor has let go on since. */
void collectives_finish(const Step *step);
/* For __syncthreads_count, _and and _or. */
void collectives_count_at_barrier(const Step *step, const Instruction *instruction,
                                  uint32_t active);

/* ---- calls.c */

void calls_begin(const Step *step, const Instruction *call, uint32_t active);
/* At the instruction after a call, which is the callee's first, when its frame exists. */
void calls_pass_arguments(const Step *step, const Instruction *instruction, uint32_t lanes);
void calls_pass_result(const Step *step, uint32_t active);

/* ---- matrices.c */

/* For an OP_MMA or an OP_REARRANGE. */
void matrices_label_results(const Step *step, const Instruction *instruction);

/* ---- branches.c */

/* Records how a test came out, and says whether it has now come out both ways. */
bool test_has_varied(const Step *step, const Instruction *instruction, uint32_t lanes,
                     uint32_t holding);
void branches_enter(const Step *step, const Instruction *branch, uint32_t lanes);
void branches_leave(const Step *step, const Instruction *instruction, uint32_t lanes);

/* ---- accesses.c */

/* Labels the accesses that the executor does not announce: those of a launch's parameters. */
void accesses_begin(const Step *step, const Instruction *instruction, uint32_t active);
/* Before a texture or a surface is used: its coordinates steer, and its results start empty. */
void accesses_begin_texels(const Step *step, const Instruction *instruction, uint32_t active);
void provenance_on_access(Observer *self, const Access *access);

/* ---- cells.c: the labels of global memory. */

Cell *cells_of(const Tracer *tracer, Allocation *allocation);
/* The label of a word that is about to be used, which holds `value`. */
Label cell_settle(Tracer *tracer, Allocation *allocation, Cell *cell, size_t word, uint32_t value);
/* The label of a settled word, with what is left of the host's in it. */
Label cell_label(const Tracer *tracer, const Cell *cell, uint32_t value);
/* After a kernel has written the word. */
void cell_written(Tracer *tracer, Allocation *allocation, Cell *cell, size_t word);
/* Before the host reads managed or pinned memory. The dictionary has a kernel's results there in
 * the order that they were written, which for a scatter is random. This adds them in the order of
 * their addresses too, so that copying them out has a short description. */
void cells_show_in_order(Tracer *tracer, Allocation *allocation);
void provenance_on_transfer(Observer *self, const Transfer *transfer);

/* ---- routines.c */

/* A transfer by a routine of cuBLAS or cuRAND. */
void routines_note_transfer(Tracer *tracer, const Transfer *transfer);

/* ---- host.c */

/* `size` bytes, of which the word at `offset` is meant. */
typedef struct {
    const uint8_t *bytes;
    size_t offset, size;
} WordIn;

void host_note_input(Tracer *tracer, uint32_t value, Label label, bool is_shown);
void host_note_loaded(Tracer *tracer, uint32_t value);
bool host_was_loaded(const Tracer *tracer, uint32_t value);
/* The host has been shown this much that depends on the inputs. */
void host_count_fetched(Tracer *tracer, size_t bytes);
/* The device lets the host see a word. The caller counts it, if it depends on the inputs. */
void host_show(Tracer *tracer, WordIn word, Label label);
/* The part of host_show that adds the word to the dictionary of host_description.c. */
void host_add_to_dictionary(Tracer *tracer, WordIn word, Label label);
/* The label of a word that the host sends to the device. */
Label host_label_sent(Tracer *tracer, WordIn word, uint32_t value);
/* Whether the bits under `mask`, which no kernel has written, could be a result of the host's. */
bool host_may_have_made(const Tracer *tracer, uint32_t value, uint32_t mask);
/* The label of a word that the host keeps. */
Label host_label_kept(const Tracer *tracer, uint32_t value);
void host_forget(HostKnowledge *host);

/* ---- host_description.c */

/* Before the host has any of the call's inputs. */
void description_save_old_contents(Tracer *tracer);
void description_note_shown(Tracer *tracer, uint32_t value);
void description_note_narrowed(Tracer *tracer, uint32_t value);
/* A kernel is loading a word that has no label yet. */
void description_note_loaded(Tracer *tracer, Allocation *allocation, size_t loaded);
/* An output in the host's memory, as the part has left it. `cells` is null if it is pageable. */
void description_note_output(Tracer *tracer, const Cell *cells, const uint8_t *bytes, size_t size);
void description_note_launch(Tracer *tracer, const Grid *grid);
void description_note_write(Tracer *tracer, const Transfer *write);
/* The length of the whole description, in words. */
uint64_t description_length(const HostDescription *description);
void description_forget(HostDescription *description);

#endif

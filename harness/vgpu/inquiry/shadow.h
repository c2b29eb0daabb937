/* The tags of registers, stacks and shared memory, which graph.c and graph_memory.c share. */
#ifndef VGPU_INQUIRY_SHADOW_H
#define VGPU_INQUIRY_SHADOW_H

#include "vgpu/inquiry/record.h"

typedef ARRAY_OF(Tag) Tags;

typedef struct {
    uint32_t number;
    ARRAY_OF(Tags) frames; /* the registers of each call, by its depth */
    Tags stack;            /* word w of lane l is at w * WARP_SIZE + l */
    uint32_t shuffling;    /* lanes that have yet to get what a shuffle gave them */
    Operand shuffle_result;
    uint32_t arrived, has_read_shared; /* lanes, since the last barrier */
    Tag offered[WARP_SIZE];            /* what each lane gave to that shuffle */
} WarpShadow;

/* The latest store to a word of any thread's stack whose place depended on the thread. */
typedef struct {
    uint32_t actor, barriers;
    Location location;
} StackStore;

struct BlockShadow {
    const Block *block;
    Tags shared;
    uint32_t barriers;
    size_t nodes_at_barrier;
    Location barrier; /* that threads are coming to */
    ARRAY_OF(StackStore) stack_stores;
    WarpShadow warps[DEVICE_BLOCK_THREADS / WARP_SIZE];
};

/* One warp, at the instruction that it is running. */
typedef struct {
    Record *record;
    Warp *warp;
    const Instruction *instruction;
    Routine *routine;
    BlockShadow *block;
    WarpShadow *shadow;
} Step;

/* The array grows to have that index, so earlier pointers into it may not last. */
Tag *tags_at(Tags *tags, size_t index);
BlockShadow *block_shadow_of(Record *record, const Block *block);
/* Whether the graph has no room for more nodes. If so, the record is marked as cut short. */
bool record_is_full(Record *record);
bool operand_has_tag(Operand operand);
/* A bit for each of the part's arguments that went into the value. */
uint32_t tag_inputs(const Record *record, Tag tag);

Step shadow_step_of(Record *record, Warp *warp, const Instruction *instruction);
/* Of the running call. A lane's tag is at its register's offset plus the lane. */
Tag *step_register_tags(const Step *step);
Tag step_tag(const Step *step, Operand operand, unsigned lane);
void step_set_tag(const Step *step, Operand operand, unsigned lane, Tag tag);
Tag *step_stack_tag(const Step *step, size_t offset, unsigned lane);
/* The instruction's line or, inside a helper that the lab gave, the student's call of that. */
Location step_learners_location(const Step *step);
/* Fills in who made the node, and where. */
Tag step_add_node(const Step *step, unsigned lane, Node node);
/* The node for one of the instruction's operands. A value that has none yet gets a leaf. */
Tag step_use(const Step *step, size_t operand_index, unsigned lane);

#endif

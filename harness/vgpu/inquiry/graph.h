/* Builds the dependence graph of record.h as kernels run, by shadow execution: beside every
 * register and every byte of memory lies a tag that says which node made its value (shadow.h). An
 * instruction reads its operands' tags, adds a node that points to them, and tags its result with
 * that node.
 *
 * An instruction is announced just before it runs, when its result is not yet known. So an
 * operation's node gets its value later, when another instruction first uses it.
 *
 * The graph stops growing at MOST_NODES, or at the first instruction that it cannot follow. The
 * record then has `is_cut_short` or `has_unseen_work`, and no slice is taken of it. */
#ifndef VGPU_INQUIRY_GRAPH_H
#define VGPU_INQUIRY_GRAPH_H

#include "vgpu/inquiry/record.h"

void graph_free(Record *record);

void graph_begin_block(Record *record, Block *block);
void graph_reach_barrier(Record *record, Warp *warp, const Path *path);
void graph_pass_barrier(Record *record, Block *block);
void graph_step(Record *record, Warp *warp, const Instruction *instruction, uint32_t active);
/* These two are in graph_memory.c. */
void graph_access(Record *record, const Access *access);
void graph_local_access(Record *record, const Access *access);

#endif

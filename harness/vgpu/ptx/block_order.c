/* Puts a function's basic blocks in the order that the executor needs.
 *
 * When a warp's lanes split at a branch, the executor runs those that are furthest behind in the
 * code. They reconverge where hardware would have them do so only if each block comes after all the
 * blocks that lead to it, back edges aside, and each loop is in one piece. nvcc's own order does
 * not promise that.
 *
 * So the blocks are ranked in reverse postorder, and the natural loops are found, innermost first.
 * The blocks are then laid out by rank, with each loop's straight after its header. A block that no
 * longer falls into its successor gets an OP_JUMP. Unreachable blocks are dropped. */
#include <stdlib.h>

#include "vgpu/ptx/bypass.h"
#include "vgpu/ptx/parser.h"

static const uint32_t NO_BLOCK = UINT32_MAX;

typedef struct {
    uint32_t first, end;
    uint32_t successors[2]; /* a branch's target, then the block that it falls into */
    ARRAY_OF(uint32_t) predecessors;
    unsigned successors_tried;
    bool is_reached, is_header;
    uint32_t rank; /* in reverse postorder */
    uint32_t loop; /* the header of the innermost loop around it, itself aside */
    uint32_t new_first, new_end, new_loop_end;
} Block;

typedef struct {
    Function *function;
    uint32_t *block_at; /* for each instruction that starts one */
    ARRAY_OF(Block) blocks;
    ARRAY_OF(uint32_t) ranked, placed, stack;
} Graph;

static bool leaves_block(const Instruction *instruction) {
    return instruction->opcode == OP_BRA || instruction->opcode == OP_RET ||
           instruction->opcode == OP_EXIT || instruction->opcode == OP_TRAP;
}

static void find_blocks(Graph *graph) {
    const Instruction *code = graph->function->code.items;
    uint32_t count = (uint32_t)graph->function->code.count;
    bool *starts = alloc_zeroed(count + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[i + 1] |= leaves_block(&code[i]);
        if (code[i].opcode == OP_BRA)
            starts[code[i].target] = true;
    }
    ARRAY_PUSH(graph->blocks, (Block){.loop = NO_BLOCK});
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && starts[i]) {
            graph->block_at[i] = (uint32_t)graph->blocks.count;
            ARRAY_PUSH(graph->blocks, (Block){.first = i, .loop = NO_BLOCK});
        }
        ARRAY_LAST(graph->blocks).end = i + 1;
    }
    free(starts);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        Block *block = &graph->blocks.items[i];
        const Instruction *last = &code[block->end - 1];
        block->successors[0] = last->opcode == OP_BRA ? graph->block_at[last->target] : NO_BLOCK;
        block->successors[1] = last->is_guarded || !leaves_block(last) ? i + 1 : NO_BLOCK;
    }
}

/* A depth-first search, with its own stack, since a function may have very many blocks. */
static void rank_blocks(Graph *graph) {
    Block *blocks = graph->blocks.items;
    blocks[0].is_reached = true;
    ARRAY_PUSH(graph->stack, 0);
    while (graph->stack.count > 0) {
        uint32_t at = ARRAY_LAST(graph->stack);
        if (blocks[at].successors_tried == 2) {
            ARRAY_PUSH(graph->ranked, at);
            graph->stack.count--;
            continue;
        }
        uint32_t next = blocks[at].successors[blocks[at].successors_tried++];
        if (next == NO_BLOCK)
            continue;
        ARRAY_PUSH(blocks[next].predecessors, at);
        if (!blocks[next].is_reached)
            ARRAY_PUSH(graph->stack, next);
        blocks[next].is_reached = true;
    }
    uint32_t *ranked = graph->ranked.items;
    uint32_t count = (uint32_t)graph->ranked.count;
    for (uint32_t i = 0; i < count; i++)
        blocks[ranked[i]].rank = count - 1 - i;
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        if (blocks[i].is_reached)
            ranked[blocks[i].rank] = i;
}

static void push_predecessors(Graph *graph, uint32_t of, uint32_t lowest_rank) {
    const Block *block = &graph->blocks.items[of];
    for (size_t i = 0; i < block->predecessors.count; i++)
        if (graph->blocks.items[block->predecessors.items[i]].rank >= lowest_rank)
            ARRAY_PUSH(graph->stack, block->predecessors.items[i]);
}

/* Walks back from the edges that return to `header`. Inner loops have been gathered already. */
static void gather_loop(Graph *graph, uint32_t header) {
    Block *blocks = graph->blocks.items;
    push_predecessors(graph, header, blocks[header].rank);
    blocks[header].is_header = graph->stack.count > 0;
    while (graph->stack.count > 0) {
        uint32_t at = graph->stack.items[--graph->stack.count];
        while (blocks[at].loop != NO_BLOCK)
            at = blocks[at].loop;
        if (at != header) {
            blocks[at].loop = header;
            push_predecessors(graph, at, blocks[header].rank);
        }
    }
}

static void place_blocks(Graph *graph, uint32_t loop, size_t first_rank) {
    for (size_t rank = first_rank; rank < graph->ranked.count; rank++) {
        uint32_t at = graph->ranked.items[rank];
        if (graph->blocks.items[at].loop != loop)
            continue;
        ARRAY_PUSH(graph->placed, at);
        if (graph->blocks.items[at].is_header)
            place_blocks(graph, at, rank + 1);
    }
}

static void rewrite_code(Graph *graph) {
    Function *function = graph->function;
    Block *blocks = graph->blocks.items;
    Instruction *old = function->code.items;
    /* Each block gains at most one jump. */
    function->code.capacity = function->code.count + graph->placed.count;
    function->code.items = alloc_zeroed(function->code.capacity, sizeof *old);
    function->code.count = 0;
    for (size_t i = 0; i < graph->placed.count; i++) {
        uint32_t at = graph->placed.items[i];
        Block *block = &blocks[at];
        block->new_first = (uint32_t)function->code.count;
        for (uint32_t j = block->first; j < block->end; j++)
            ARRAY_PUSH(function->code, old[j]);
        uint32_t next = block->successors[1];
        if (next != NO_BLOCK &&
            (i + 1 == graph->placed.count || graph->placed.items[i + 1] != next))
            ARRAY_PUSH(function->code, (Instruction){.opcode = OP_JUMP,
                                                     .target = blocks[next].first,
                                                     .location = old[block->end - 1].location});
        block->new_end = (uint32_t)function->code.count;
        for (uint32_t around = at; around != NO_BLOCK; around = blocks[around].loop)
            blocks[around].new_loop_end = block->new_end;
    }
    for (size_t i = 0; i < function->code.count; i++) {
        Instruction *instruction = &function->code.items[i];
        if (instruction->opcode == OP_BRA || instruction->opcode == OP_JUMP)
            instruction->target = blocks[graph->block_at[instruction->target]].new_first;
    }
    free(old);
}

static bool is_in_loop(const Block *block, const Block *header) {
    return block->new_first >= header->new_first && block->new_first < header->new_loop_end;
}

/* The block that has the loop's only way out. Null if there are several, or if it is in an inner
 * loop. */
static const Block *sole_exit(const Graph *graph, uint32_t header) {
    const Block *blocks = graph->blocks.items;
    uint32_t found = NO_BLOCK;
    for (size_t rank = blocks[header].rank; rank < graph->ranked.count; rank++) {
        uint32_t at = graph->ranked.items[rank];
        if (!is_in_loop(&blocks[at], &blocks[header]))
            continue;
        for (size_t i = 0; i < COUNT_OF(blocks[at].successors); i++) {
            uint32_t next = blocks[at].successors[i];
            if (next == NO_BLOCK || is_in_loop(&blocks[next], &blocks[header]))
                continue;
            if (found != NO_BLOCK)
                return NULL;
            found = at;
        }
    }
    if (found == NO_BLOCK)
        return NULL;
    bool is_own = found == header || (blocks[found].loop == header && !blocks[found].is_header);
    return is_own ? &blocks[found] : NULL;
}

static bool draws_tickets(const Function *function, const Block *header) {
    for (uint32_t at = header->new_first; at < header->new_loop_end; at++)
        if (function->code.items[at].flags & FLAG_TICKET)
            return true;
    return false;
}

static void mark_counted_loop(const Graph *graph, uint32_t header) {
    Function *function = graph->function;
    const Block *way_out = sole_exit(graph, header);
    if (!way_out || function->loops.count == UINT16_MAX)
        return;
    const Block *head = &graph->blocks.items[header];
    uint32_t branch = way_out->new_first + (way_out->end - way_out->first) - 1;
    Operand guard = function->code.items[branch].guard;
    for (uint32_t i = branch; function->code.items[branch].is_guarded && i > head->new_first; i--) {
        Instruction *test = &function->code.items[i - 1];
        if (test->operand_count == 0 || test->operands[0].kind != OPERAND_REGISTER ||
            test->operands[0].offset != guard.offset)
            continue;
        if (test->opcode == OP_SETP && test->operand_count == 3 && !test->is_guarded &&
            !type_is_float(test->type)) {
            uint32_t target = function->code.items[branch].target;
            bool branch_leaves = target < head->new_first || target >= head->new_loop_end;
            ARRAY_PUSH(function->loops, (CountedLoop){head->new_first, head->new_loop_end,
                                                      branch_leaves != guard.negated});
            test->loop = (uint16_t)function->loops.count;
        }
        return;
    }
}

void ptx_order_blocks(Function *function) {
    Graph graph = {.function = function,
                   .block_at = alloc_zeroed(function->code.count, sizeof(uint32_t))};
    ptx_mark_bypasses(function);
    find_blocks(&graph);
    rank_blocks(&graph);
    for (size_t rank = graph.ranked.count; rank > 0; rank--)
        gather_loop(&graph, graph.ranked.items[rank - 1]);
    place_blocks(&graph, NO_BLOCK, 0);
    rewrite_code(&graph);
    for (uint32_t i = 0; i < graph.blocks.count; i++) {
        const Block *block = &graph.blocks.items[i];
        if (block->is_header && draws_tickets(function, block))
            function->draws_tickets = true;
        else if (block->is_header)
            mark_counted_loop(&graph, i);
        free(graph.blocks.items[i].predecessors.items);
    }
    free(graph.block_at);
    free(graph.blocks.items);
    free(graph.ranked.items);
    free(graph.placed.items);
    free(graph.stack.items);
}

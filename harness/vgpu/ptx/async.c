/* Turns `cp.async` and `mbarrier` into loads, stores and atomics, so that the executor and
 * the translator need know neither. The pieces carry FLAG_ASYNC, for the race checker and the
 * model.
 *
 * An asynchronous copy is made at once. That it may be late on hardware is the checker's concern.
 * An mbarrier is one 64-bit word, laid out as opcodes.h says. */
#include "vgpu/ptx/lowering.h"

enum {
    WIDEST_COPY = 16,
    BARRIER_ACCESS = FLAG_RELAXED | FLAG_BLOCK_SCOPE,
};

static bool number_in(const Parser *parser, Operand operand, uint64_t *number) {
    if (operand.kind == OPERAND_IMMEDIATE)
        *number = parser->function->literals.items[operand.offset].bits;
    return operand.kind == OPERAND_IMMEDIATE;
}

/* ---- cp.async */

/* A copy whose source may be short: only `size` bytes are read, and the rest of the load's results
 * are zero. If `size` is a predicate, it chooses between all of the bytes and none. */
static void load_part(Parser *parser, Instruction load, Operand size) {
    for (size_t i = 0; i < load.vector; i++)
        emit(parser, (Instruction){.opcode = OP_MOV,
                                   .type = TYPE_U32,
                                   .operand_count = 2,
                                   .operands = {load.operands[i], parser_immediate(parser, 0)}});
    load.is_guarded = true;
    load.guard = size;
    if (size.kind == OPERAND_REGISTER && size.width == WIDTH_PREDICATE) {
        load.guard.negated = !size.negated; /* it says to ignore the source */
        emit(parser, load);
        return;
    }
    uint32_t whole = 4U * load.vector;
    load.guard = emit_scratch(parser, WIDTH_PREDICATE);
    emit_comparison(parser, load.guard, TYPE_U32, RELATION_EQUAL, size,
                    parser_immediate(parser, whole));
    emit(parser, load);
    size_t exits[WIDEST_COPY] = {emit_skip_if(parser, load.guard)};
    Operand byte = emit_scratch(parser, WIDTH_32);
    for (uint32_t i = 0; i + 1 < whole; i++) {
        emit_comparison(parser, load.guard, TYPE_U32, RELATION_EQUAL, size,
                        parser_immediate(parser, i));
        exits[i + 1] = emit_skip_if(parser, load.guard);
        emit(parser, (Instruction){.opcode = OP_LD,
                                   .type = TYPE_U8,
                                   .space = SPACE_GLOBAL,
                                   .flags = FLAG_ASYNC,
                                   .displacement = (int64_t)((uint64_t)load.displacement + i),
                                   .operand_count = 2,
                                   .operands = {byte, load.operands[load.vector]}});
        Operand word = load.operands[i / 4];
        emit(parser,
             (Instruction){.opcode = OP_BFI,
                           .type = TYPE_U32,
                           .operand_count = 5,
                           .operands = {word, byte, word, parser_immediate(parser, i % 4 * 8),
                                        parser_immediate(parser, 8)}});
    }
    for (uint32_t i = 0; i < whole; i++)
        emit_landing(parser, exits[i]);
}

/* cp.async [to], [from], size{, source size}; `target` has the first address's displacement. */
static bool lower_copy(Parser *parser, const Instruction *copy) {
    uint64_t size = 0;
    if (copy->operand_count < 3 || !number_in(parser, copy->operands[2], &size) ||
        (size != 4 && size != 8 && size != 16))
        return false;
    uint8_t words = (uint8_t)(size / 4);
    Instruction load = {.opcode = OP_LD,
                        .type = TYPE_U32,
                        .space = SPACE_GLOBAL,
                        .flags = FLAG_ASYNC,
                        .vector = words,
                        .operand_count = words + 1,
                        .displacement = copy->displacement};
    Instruction store = load;
    store.opcode = OP_ST;
    store.space = SPACE_SHARED;
    store.displacement = (int32_t)copy->target;
    store.operands[0] = copy->operands[0];
    for (size_t i = 0; i < words; i++)
        load.operands[i] = store.operands[i + 1] = emit_scratch(parser, WIDTH_32);
    load.operands[words] = copy->operands[1];
    uint64_t source_size = 0;
    if (copy->operand_count == 3 ||
        (number_in(parser, copy->operands[3], &source_size) && source_size == size))
        emit(parser, load);
    else
        load_part(parser, load, copy->operands[3]);
    emit(parser, store);
    return true;
}

static Instruction barrier_access(const Instruction *original, Opcode opcode, uint32_t flags) {
    return (Instruction){.opcode = (uint8_t)opcode,
                         .type = TYPE_U64,
                         .space = original->space,
                         .flags = flags | BARRIER_ACCESS,
                         .displacement = original->displacement};
}

static void emit_arrival(Parser *parser, const Instruction *original, Mode mode, uint32_t flags,
                         const Operand operands[3]) {
    Instruction arrival = barrier_access(original, OP_ATOM, flags | FLAG_RELEASE);
    arrival.mode = (uint8_t)mode;
    arrival.operand_count = 3;
    for (size_t i = 0; i < 3; i++)
        arrival.operands[i] = operands[i];
    emit(parser, arrival);
}

static void emit_group_step(Parser *parser, Mode mode, uint64_t groups_left) {
    emit(parser, (Instruction){.opcode = OP_COPY_GROUP,
                               .mode = (uint8_t)mode,
                               .target = (uint32_t)MIN_OF(groups_left, (uint64_t)INT32_MAX)});
}

static bool lower_copy_step(Parser *parser, const Instruction *copy) {
    uint64_t groups_left = 0;
    switch (copy->mode) {
    case MODE_NONE:
        return lower_copy(parser, copy);
    case MODE_COMMIT:
        emit_group_step(parser, MODE_COMMIT, 0);
        return true;
    case MODE_WAIT_ALL:
        emit_group_step(parser, MODE_COMMIT, 0);
        emit_group_step(parser, MODE_WAIT, 0);
        return true;
    case MODE_WAIT:
        if (copy->operand_count != 1 || !number_in(parser, copy->operands[0], &groups_left))
            return false;
        emit_group_step(parser, MODE_WAIT, groups_left);
        return true;
    case MODE_ARRIVE_LATER:
    case MODE_ARRIVE_LATER_COUNTED:
        if (copy->operand_count != 1)
            return false;
        emit_arrival(
            parser, copy, MODE_ARRIVE, FLAG_ASYNC,
            (Operand[]){emit_scratch(parser, WIDTH_64), copy->operands[0],
                        parser_immediate(parser, copy->mode == MODE_ARRIVE_LATER_COUNTED)});
        return true;
    default:
        return false;
    }
}

/* ---- mbarrier */

static void lower_init(Parser *parser, const Instruction *init) {
    Operand word = emit_scratch(parser, WIDTH_64);
    emit(parser,
         (Instruction){.opcode = OP_MUL,
                       .type = TYPE_U32,
                       .flags = FLAG_WIDE,
                       .operand_count = 3,
                       .operands = {word, init->operands[1],
                                    parser_immediate(parser, 1 + (1 << MBARRIER_COUNT_BITS))}});
    Instruction store = barrier_access(init, OP_ST, 0);
    store.flags = 0;
    store.operand_count = 2;
    store.operands[0] = init->operands[0];
    store.operands[1] = word;
    emit(parser, store);
}

/* done, [barrier], state or parity: whether the phase that these name is over. */
static void lower_test(Parser *parser, const Instruction *test) {
    Instruction load = barrier_access(test, OP_LD, FLAG_ACQUIRE | FLAG_ASYNC);
    Operand word = emit_scratch(parser, WIDTH_64);
    load.operand_count = 2;
    load.operands[0] = word;
    load.operands[1] = test->operands[1];
    emit(parser, load);
    Operand named = test->operands[2];
    if (test->mode == MODE_TEST)
        named = emit_binary(parser, OP_SHR, TYPE_U64, named, parser_immediate(parser, 63));
    Operand phase = emit_binary(parser, OP_SHR, TYPE_U64, word, parser_immediate(parser, 63));
    Operand both = emit_binary(parser, OP_XOR, TYPE_U32, phase, named);
    Operand differs = emit_binary(parser, OP_AND, TYPE_U32, both, parser_immediate(parser, 1));
    emit_comparison(parser, test->operands[0], TYPE_U32, RELATION_EQUAL, differs,
                    parser_immediate(parser, 1));
}

/* count, state */
static void lower_pending_count(Parser *parser, const Instruction *query) {
    Operand mask = parser_immediate(parser, (1 << MBARRIER_COUNT_BITS) - 1);
    emit_move(parser, query->operands[0],
              emit_binary(parser, OP_AND, TYPE_U32, query->operands[1], mask));
}

/* [barrier], bytes; or state, [barrier], bytes if the thread arrives too. */
static void lower_bytes(Parser *parser, const Instruction *barrier) {
    const Operand *operands = barrier->operands + barrier->operand_count - 2;
    emit_arrival(parser, barrier, barrier->mode, 0,
                 (Operand[]){emit_scratch(parser, WIDTH_64), operands[0], operands[1]});
    if (barrier->flags & FLAG_ARRIVE)
        emit_arrival(parser, barrier, MODE_ARRIVE, 0,
                     (Operand[]){barrier->operands[0], operands[0], parser_immediate(parser, 1)});
}

static bool lower_barrier(Parser *parser, const Instruction *barrier) {
    const Operand *operands = barrier->operands;
    if (barrier->mode == MODE_EXPECT_BYTES || barrier->mode == MODE_COMPLETE_BYTES) {
        if (barrier->operand_count != (barrier->flags & FLAG_ARRIVE ? 3 : 2))
            return false;
        lower_bytes(parser, barrier);
        return true;
    }
    Mode mode = barrier->flags & FLAG_ARRIVE ? MODE_ARRIVE : barrier->mode;
    if (mode == MODE_INIT && barrier->operand_count == 2)
        lower_init(parser, barrier);
    else if ((mode == MODE_ARRIVE || mode == MODE_ARRIVE_AND_DROP) && barrier->operand_count >= 2)
        emit_arrival(
            parser, barrier, mode, 0,
            (Operand[]){operands[0], operands[1],
                        barrier->operand_count > 2 ? operands[2] : parser_immediate(parser, 1)});
    else if ((mode == MODE_TEST || mode == MODE_TEST_PARITY) && barrier->operand_count >= 3)
        lower_test(parser, barrier);
    else if (mode == MODE_PENDING_COUNT && barrier->operand_count == 2)
        lower_pending_count(parser, barrier);
    else
        return mode == MODE_INVALIDATE;
    return true;
}

bool lower_async(Parser *parser, const Instruction *instruction) {
    if (instruction->opcode == OP_MBARRIER)
        return lower_barrier(parser, instruction);
    return (instruction->flags & FLAG_ASYNC) && lower_copy_step(parser, instruction);
}

/* cp.async.bulk [to], [from], size, [mbarrier], which is what cuda::memcpy_async becomes from
 * compute capability 9.0. The thread copies 16 bytes at a time, and then tells the barrier. */
bool lower_bulk_copy(Statement *statement) {
    static const char *const spaces[] = {"shared::cluster", "shared::cta", NULL};
    static const char *const words[] = {"async", "bulk", "global", "mbarrier::complete_tx::bytes"};
    Parser *parser = statement->parser;
    const Group *groups = statement->groups;
    statement_take_one_of(statement, spaces);
    statement_take(statement, "L2::cache_hint");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!statement_take(statement, words[i]) || groups[i].count != 1)
            return false;
    size_t start = parser->function->code.count;
    Operand to = emit_scratch(parser, WIDTH_32);
    Operand from = emit_scratch(parser, WIDTH_64);
    Operand size = groups[2].items[0];
    Operand test = emit_scratch(parser, WIDTH_PREDICATE);
    Operand piece = parser_immediate(parser, WIDEST_COPY);
    emit_move(parser, to, groups[0].items[0]);
    emit_move(parser, from, groups[1].items[0]);
    Operand end = emit_binary(parser, OP_ADD, TYPE_U32, to, size);
    emit_comparison(parser, test, TYPE_U32, RELATION_EQUAL, to, end);
    size_t is_empty = emit_skip_if(parser, test);
    uint32_t next_piece = emit_label(parser);
    lower_copy(parser, &(Instruction){.operand_count = 3,
                                      .operands = {to, from, piece},
                                      .target = (uint32_t)groups[0].displacement,
                                      .displacement = groups[1].displacement});
    emit_move(parser, to, emit_binary(parser, OP_ADD, TYPE_U32, to, piece));
    emit_move(parser, from, emit_binary(parser, OP_ADD, TYPE_U64, from, piece));
    emit_comparison(parser, test, TYPE_U32, RELATION_LESS, to, end);
    emit_repeat_if(parser, test, next_piece);
    emit_landing(parser, is_empty);
    for (size_t at = start; at < parser->function->code.count; at++)
        parser->function->code.items[at].is_implied = true;
    Instruction barrier = {.space = SPACE_SHARED, .displacement = groups[3].displacement};
    emit_arrival(parser, &barrier, MODE_COMPLETE_BYTES, FLAG_ASYNC,
                 (Operand[]){emit_scratch(parser, WIDTH_64), groups[3].items[0], size});
    return true;
}

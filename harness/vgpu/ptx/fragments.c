/* Lowers WMMA. CUDA does not say which lane holds which element of a fragment, but programs index
 * `fragment.x[]`, so this follows an H100: tests/programs/recorded/fragments.cu.
 *
 * A fragment is a run of tiles, laid out as products.c says: a group of four lanes holds a piece of
 * one *line* of the matrix, which is a row of A or C and a column of B. The shape 8 x 32 is held as
 * its transposition, 32 x 8, so there A and B change places, and C's lines are columns too.
 *
 * If lines are contiguous in memory, each lane loads its own piece. If not, the tile is *turned*:
 * one of 16-bit elements is loaded as it lies and then transposed, and any other is loaded an
 * element at a time. Hardware does the same, and so needs the same alignment. */
#include "vgpu/ptx/lowering.h"

enum {
    TILE = 8,
    LANES_IN_LINE = WARP_SIZE / TILE,
    HALF_FRAGMENT_REGISTERS = 8, /* whatever its shape: the elements are repeated to fill them */
    LDMATRIX_ALIGNMENT = 16,
    MOST_PLACES = 32,
};

typedef enum {
    MATRIX_A,
    MATRIX_B,
    MATRIX_C,
    MATRIX_D,
} Matrix;

/* A load or a store of a fragment. */
typedef struct {
    Parser *parser;
    Opcode opcode;
    Space space;
    PtxType type;
    bool is_sum;            /* it is C or D */
    bool is_left;           /* it is the left factor of the product, as that is held */
    bool is_turned;         /* its lines are not contiguous in memory */
    unsigned lines, length; /* of the matrix; the second in elements */
    unsigned piece;         /* the elements of a tile that one lane holds */
    Operand start, stride;
    struct {
        unsigned line;
        Operand address;
    } places[MOST_PLACES];
    size_t place_count;
} Transfer;

static bool is_transposed(MatrixShape shape) {
    return shape.n > shape.m;
}

static uint8_t width_of(PtxType type) {
    return type == TYPE_F64 ? WIDTH_64 : WIDTH_32;
}

/* Whether the tile must be moved one element at a time. */
static bool goes_by_elements(const Transfer *transfer) {
    return transfer->is_turned && type_bits(transfer->type) != 16;
}

/* The bytes that a lane moves at once. */
static unsigned access_bytes(const Transfer *transfer) {
    return (goes_by_elements(transfer) ? 1 : transfer->piece) * type_bits(transfer->type) / 8;
}

/* Hardware loads these with ldmatrix, four tiles at a time. */
static bool uses_ldmatrix(const Transfer *transfer) {
    return transfer->space == SPACE_SHARED && !transfer->is_sum && type_bits(transfer->type) == 16;
}

/* Each lane's address in the tiles that start at this line of memory. */
static Operand place_of(Transfer *transfer, unsigned line) {
    for (size_t i = 0; i < transfer->place_count; i++)
        if (transfer->places[i].line == line)
            return transfer->places[i].address;
    Operand address =
        emit_scratch(transfer->parser, transfer->start.width == WIDTH_32 ? WIDTH_32 : WIDTH_64);
    unsigned alignment = uses_ldmatrix(transfer) ? LDMATRIX_ALIGNMENT : access_bytes(transfer);
    emit_implied(transfer->parser,
                 (Instruction){.opcode = OP_FRAGMENT,
                               .type = TYPE_U64,
                               .source_type = (uint8_t)transfer->type,
                               .displacement = line,
                               .fragment = {(uint8_t)transfer->piece, (uint8_t)alignment,
                                            goes_by_elements(transfer), transfer->place_count == 0},
                               .operand_count = 3,
                               .operands = {address, transfer->start, transfer->stride}});
    transfer->places[transfer->place_count].line = line;
    transfer->places[transfer->place_count++].address = address;
    return address;
}

static PtxType unsigned_type(unsigned bits) {
    if (bits <= 8)
        return TYPE_U8;
    if (bits == 16)
        return TYPE_U16;
    return bits == 32 ? TYPE_U32 : TYPE_U64;
}

/* Moves the registers, from `column` elements into that line of memory. */
static void emit_access(Transfer *transfer, unsigned line, unsigned column,
                        const Operand *registers, unsigned count) {
    unsigned bits = type_bits(transfer->type);
    Instruction access = {.opcode = (uint8_t)transfer->opcode,
                          .type = (uint8_t)unsigned_type(access_bytes(transfer) * 8 / count),
                          .source_type = (uint8_t)unsigned_type(bits),
                          .space = (uint8_t)transfer->space,
                          .vector = (uint8_t)count,
                          .is_implied = uses_ldmatrix(transfer) && (column || line % (2 * TILE)),
                          .displacement = column * bits / 8,
                          .operand_count = (uint8_t)(count + 1)};
    bool loads = transfer->opcode == OP_LD;
    access.operands[loads ? count : 0] = place_of(transfer, line);
    for (unsigned i = 0; i < count; i++)
        access.operands[loads ? i : i + 1] = registers[i];
    emit(transfer->parser, access);
}

static void emit_turned_bytes(Transfer *transfer, unsigned line, unsigned column, Operand result) {
    Parser *parser = transfer->parser;
    Operand word = emit_scratch(parser, WIDTH_32);
    emit_access(transfer, column, line, &word, 1);
    for (unsigned i = 1; i < transfer->piece; i++) {
        Operand byte = emit_scratch(parser, WIDTH_32);
        emit_access(transfer, column + i, line, &byte, 1);
        byte = emit_binary(parser, OP_SHL, TYPE_U32, byte, parser_immediate(parser, 8ULL * i));
        word = emit_binary(parser, OP_OR, TYPE_U32, word, byte);
    }
    emit_move(parser, result, word);
}

/* The tile starts `column` elements along that line of the matrix. */
static void emit_tile(Transfer *transfer, unsigned line, unsigned column, const Operand *registers,
                      unsigned count) {
    Parser *parser = transfer->parser;
    unsigned bits = type_bits(transfer->type);
    if (!transfer->is_turned) {
        emit_access(transfer, line, column, registers, count);
    } else if (bits == 16) {
        Operand turned = emit_scratch(parser, WIDTH_32);
        if (transfer->opcode == OP_ST)
            emit_transposition(parser, turned, registers[0], false);
        emit_access(transfer, column, line, &turned, 1);
        if (transfer->opcode == OP_LD)
            emit_transposition(parser, registers[0], turned, uses_ldmatrix(transfer));
    } else if (bits == 8) {
        emit_turned_bytes(transfer, line, column, registers[0]);
    } else {
        for (unsigned i = 0; i < count; i++)
            emit_access(transfer, column + i, line, &registers[i], 1);
    }
}

static bool emit_fragment(Transfer *transfer, const Group *fragment) {
    uint8_t width = width_of(transfer->type);
    unsigned each = transfer->piece * type_bits(transfer->type) / (8U * width);
    unsigned tiles = transfer->lines / TILE;
    unsigned steps = transfer->length / (LANES_IN_LINE * transfer->piece);
    unsigned used = tiles * steps * each;
    bool repeats = transfer->type == TYPE_F16 && !transfer->is_sum;
    size_t count = repeats ? HALF_FRAGMENT_REGISTERS : used;
    bool (*fits)(const Group *, size_t, uint8_t) =
        transfer->opcode == OP_LD ? group_is_of_registers : group_is_of_values;
    if (used == 0 || used > count || !fits(fragment, count, width))
        return false;
    for (unsigned tile = 0; tile < tiles; tile++) {
        for (unsigned step = 0; step < steps; step++) {
            unsigned index = tile * steps + step;
            if (transfer->is_sum)
                index = (step * tiles + tile) * each;
            else if (transfer->is_left)
                index = product_a_register(tile, step, tiles, steps);
            emit_tile(transfer, tile * TILE, step * LANES_IN_LINE * transfer->piece,
                      &fragment->items[index], each);
        }
    }
    for (unsigned i = used; i < count; i++)
        emit_move(transfer->parser, fragment->items[i], fragment->items[i % used]);
    return true;
}

/* Fills in how the fragment lies, and gives the stride that a packed matrix has. */
static unsigned lay_out(Transfer *transfer, Matrix matrix, MatrixShape shape, bool is_row_major) {
    unsigned rows = matrix == MATRIX_B ? shape.k : shape.m;
    unsigned columns = matrix == MATRIX_A ? shape.k : shape.n;
    transfer->is_sum = matrix >= MATRIX_C;
    bool lines_are_rows = transfer->is_sum ? !is_transposed(shape) : matrix == MATRIX_A;
    transfer->is_left = matrix == (is_transposed(shape) ? MATRIX_B : MATRIX_A);
    transfer->is_turned = lines_are_rows != is_row_major;
    transfer->lines = lines_are_rows ? rows : columns;
    transfer->length = lines_are_rows ? columns : rows;
    transfer->piece =
        transfer->is_sum ? 2 : 8U * width_of(transfer->type) / type_bits(transfer->type);
    return is_row_major ? columns : rows;
}

/* wmma.load.a.layout.shape.type fragment, [start]{, stride}; a store has [start] first. */
static bool lower_transfer(Statement *statement, Opcode opcode, MatrixShape shape) {
    Parser *parser = statement->parser;
    const Group *fragment = &statement->groups[opcode == OP_LD ? 0 : 1];
    const Group *start = &statement->groups[opcode == OP_LD ? 1 : 0];
    int matrix = statement_take_one_of(statement, (const char *[]){"a", "b", "c", "d", NULL});
    int layout = statement_take_one_of(statement, (const char *[]){"row", "col", NULL});
    Transfer transfer = {parser, opcode, statement_take_space(statement),
                         statement_take_type(statement)};
    if (matrix < 0 || layout < 0 || transfer.type == TYPE_NONE || start->count != 1 ||
        (matrix == MATRIX_D) != (opcode == OP_ST) ||
        (type_bits(transfer.type) == 64 && transfer.type != TYPE_F64))
        return false;
    unsigned packed_stride = lay_out(&transfer, (Matrix)matrix, shape, layout == 0);
    if ((transfer.is_turned && type_bits(transfer.type) < 8) ||
        (transfer.is_sum && type_bits(transfer.type) < 16) ||
        (transfer.is_turned && transfer.length > MOST_PLACES))
        return false;
    transfer.stride = statement->groups[2].count ? statement->groups[2].items[0]
                                                 : parser_immediate(parser, packed_stride);
    /* A copy, since the fragment may overwrite either register. */
    transfer.stride =
        emit_binary(parser, OP_ADD, TYPE_U32, transfer.stride, parser_immediate(parser, 0));
    ARRAY_LAST(parser->function->code).is_implied = true;
    transfer.start =
        emit_binary(parser, OP_ADD, start->items[0].width == WIDTH_32 ? TYPE_U32 : TYPE_U64,
                    start->items[0], parser_immediate(parser, (uint64_t)start->displacement));
    ARRAY_LAST(parser->function->code).is_implied = true;
    emit_whole_warp(parser);
    if (!emit_fragment(&transfer, fragment))
        return false;
    if (opcode == OP_ST)
        emit_whole_warp(parser);
    return true;
}

/* ---- Products. */

static Group emit_as_floats(Parser *parser, const Group *pairs) {
    Group floats = {0};
    for (size_t i = 0; i < MIN_OF(2U * pairs->count, (size_t)MOST_IN_GROUP); i++) {
        Operand half = emit_binary(parser, OP_SHR, TYPE_U32, pairs->items[i / 2],
                                   parser_immediate(parser, i % 2 * 16));
        floats.items[floats.count++] = emit_scratch(parser, WIDTH_32);
        emit(parser, (Instruction){.opcode = OP_CVT,
                                   .type = TYPE_F32,
                                   .source_type = TYPE_F16,
                                   .operand_count = 2,
                                   .operands = {floats.items[i], half}});
    }
    return floats;
}

/* If only one of C and D is of halves, the product is made in floats. */
static bool emit_mixed_product(Parser *parser, Product product) {
    const Group *halves = product.d;
    Group floats = {0};
    if (product.c_type == TYPE_F16) {
        floats = emit_as_floats(parser, product.c);
        product.c = &floats;
        product.c_type = TYPE_F32;
        return emit_product(parser, &product);
    }
    while (floats.count < MOST_IN_GROUP)
        floats.items[floats.count++] = emit_scratch(parser, WIDTH_32);
    product.d = &floats;
    product.d_type = TYPE_F32;
    if (!group_is_of_registers(halves, MOST_IN_GROUP / 2, WIDTH_32) ||
        !emit_product(parser, &product))
        return false;
    for (size_t i = 0; i < halves->count; i++)
        emit(parser, (Instruction){.opcode = OP_CVT,
                                   .type = TYPE_F16X2,
                                   .source_type = TYPE_F32,
                                   .operand_count = 3,
                                   .operands = {halves->items[i], floats.items[2 * i + 1],
                                                floats.items[2 * i]}});
    return true;
}

/* wmma.mma.layout.layout.shape.d_type{.a_type.b_type}.c_type d, a, b, c. A fragment is the same
 * whatever layout it was loaded from. */
static bool lower_product(Statement *statement, MatrixShape shape) {
    Group *a = &statement->groups[is_transposed(shape) ? 2 : 1];
    Group *b = &statement->groups[is_transposed(shape) ? 1 : 2];
    Product product = {.d = &statement->groups[0], .a = a, .b = b, .c = &statement->groups[3]};
    product.shape = (MatrixShape){MAX_OF(shape.m, shape.n), MIN_OF(shape.m, shape.n), shape.k};
    for (int i = 0; i < 2; i++)
        statement_take_one_of(statement, (const char *[]){"row", "col", NULL});
    PtxType types[4];
    for (size_t i = 0; i < COUNT_OF(types); i++)
        types[i] = statement_take_type(statement);
    bool is_of_halves = types[2] == TYPE_NONE;
    product.d_type = types[0];
    product.a_type = is_of_halves ? TYPE_F16 : types[is_transposed(shape) ? 2 : 1];
    product.b_type = is_of_halves ? TYPE_F16 : types[is_transposed(shape) ? 1 : 2];
    product.c_type = types[is_of_halves ? 1 : 3];
    product.registers_per_step = product.a_type == TYPE_TF32 ? 1 : 2;
    statement_take_product_modifiers(statement, &product);
    if (!is_of_halves)
        return emit_product(statement->parser, &product);
    /* Only the first copy of their elements is used. */
    a->count = (uint8_t)MIN_OF(a->count, product.shape.m / TILE * 2);
    b->count = (uint8_t)MIN_OF(b->count, product.shape.n / TILE * 2);
    if (product.c_type != product.d_type)
        return emit_mixed_product(statement->parser, product);
    return emit_product(statement->parser, &product);
}

bool lower_wmma(Statement *statement) {
    MatrixShape shape;
    statement_take(statement, "aligned");
    if (!statement_take(statement, "sync") || !statement_take_shape(statement, &shape))
        return false;
    if (statement_take(statement, "mma"))
        return lower_product(statement, shape);
    if (statement_take(statement, "load"))
        return lower_transfer(statement, OP_LD, shape);
    return statement_take(statement, "store") && lower_transfer(statement, OP_ST, shape);
}

#include "vgpu/inquiry/operand_edits.h"

#include <limits.h>
#include <string.h>

enum {
    LONGEST_CHAIN = 4 /* of copies and conversions */
};

/* The operand or the result that is to be edited. */
typedef struct {
    uint32_t at, operand;
    PtxType type;
    bool is_address;
    const Site *named; /* the variable, parameter or symbol that it is; or null */
    bool is_special, is_constant;
    Operand source; /* what it is, behind any conversions */
} Spot;

/* Follows the operand back through copies and conversions, to what the source has there. */
static void find_source(const Routine *routine, Spot *spot) {
    uint32_t at = 0;
    for (int links = 0; links < LONGEST_CHAIN && routine_definition(routine, spot->source, &at);
         links++) {
        const Instruction *instruction = routine_code(routine, at);
        spot->is_address |= routine_is_address(routine, at);
        if (*routine->sites[at].name.text) {
            spot->named = &routine->sites[at];
            return;
        }
        if (instruction->opcode != OP_MOV && instruction->opcode != OP_CVT)
            return;
        spot->source = instruction->operands[1];
    }
    spot->is_special = spot->source.kind == OPERAND_SPECIAL;
    spot->is_constant = spot->source.kind == OPERAND_CONSTANT;
}

static void add_at(const Lister *lister, unsigned rank, const Spot *spot, EditKind kind,
                   Opcode operation, Term term) {
    lister_add(lister, rank,
               (Edit){kind, .at = spot->at, .operand = spot->operand, .operation = operation,
                      .term = term});
}

/* One named constant for another, such as a block's side for a tile's. */
static void list_other_sizes(const Lister *lister, const Spot *spot, Number old) {
    enum {
        LARGEST_SIZE = 1024
    };
    const Routine *routine = lister->routine;
    bool is_listed[LARGEST_SIZE + 1] = {0};
    for (size_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *other = routine_code(routine, at);
        if ((other->opcode != OP_SETP && other->opcode != OP_MUL && other->opcode != OP_ADD) ||
            other->operands[2].kind != OPERAND_CONSTANT || routine_is_scaling(routine, at))
            continue;
        uint64_t size = routine_constant(routine, other->operands[2]);
        if (size <= 2 || size > LARGEST_SIZE || size == old || is_listed[size])
            continue;
        is_listed[size] = true;
        add_at(lister, RANK_SLIGHT, spot, EDIT_REPLACE, OP_MOV, term_of_constant(size, spot->type));
    }
}

static void list_constants(const Lister *lister, const Spot *spot) {
    Opcode user = routine_code(lister->routine, spot->at)->opcode;
    bool is_initial_value = user == OP_ST || user == OP_MOV;
    Number old = number_from(routine_constant(lister->routine, spot->source), spot->type);
    bool is_real = type_is_float(spot->type);
    Number half = number_apply(OP_DIV, spot->type, old, 2);
    /* Each starts with the four likeliest. */
    const Number reals[] = {0, 1,    old + 1, old - 1, old * 2, half,   -old,
                            2, 0.5L, 0.25L,   3,       old + 2, old - 2};
    const Number integers[COUNT_OF(reals)] = {0, 1,  old + 1, old - 1,       old * 2, half, -old,
                                              2, -1, INT_MAX, WARP_SIZE - 1, 32,      16};
    const Number *numbers = is_real ? reals : integers;
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        bool is_new = numbers[i] != old;
        for (size_t j = 0; j < i; j++)
            is_new &= numbers[j] != numbers[i];
        unsigned rank = i < 4 ? RANK_SLIGHT : RANK_SUBSTITUTION;
        /* The identity of a sum, a product, an `and` or a minimum. */
        bool is_identity =
            numbers[i] == 0 || numbers[i] == 1 || numbers[i] == -1 || numbers[i] == INT_MAX;
        if (is_initial_value && is_identity)
            rank = RANK_EVIDENT;
        if (is_new)
            add_at(lister, rank, spot, EDIT_REPLACE, OP_MOV,
                   term_of_constant(numbers[i], spot->type));
    }
    if (!is_real && old > 2)
        list_other_sizes(lister, spot, old);
}

static bool is_itself(const Term *term, const Spot *spot) {
    if (spot->is_special)
        return term_is_special(term) && operands_equal(term->operand, spot->source);
    return spot->named && strcmp(spot->named->name.text, term->name.text) == 0;
}

static bool suits(const Term *term, const Spot *spot) {
    if (term->is_address != spot->is_address)
        return false;
    if (spot->is_address) /* a symbol's address is not generic, so only a symbol can replace it */
        return (term->kind == TERM_CONSTANT) == (spot->named && spot->named->is_symbol);
    return type_is_float(spot->type) || !type_is_float(term->type);
}

static unsigned axis_of(Operand special) {
    return special_of(special) % AXES;
}

/* Whether the term has an axis that the rest of the line uses, as `threadIdx.z` has in
 * `blockIdx.z * blockDim.z + threadIdx.y`. That edit must come early, since making the opposite
 * slip on another line may pass too. */
static bool restores_axis(const Lister *lister, const Spot *spot, const Term *term) {
    if (!spot->is_special || !term_is_special(term) ||
        axis_of(term->operand) == axis_of(spot->source))
        return false;
    Location line = routine_code(lister->routine, spot->at)->location;
    for (unsigned special = axis_of(term->operand); special <= SPECIAL_NCTAID_Z; special += AXES)
        if (routine_count_uses(lister->routine, line, term_of_special(special).operand) > 0)
            return true;
    return false;
}

static unsigned rank_of_replacing(const Lister *lister, const Spot *spot, const Term *term) {
    if (restores_axis(lister, spot, term))
        return RANK_EVIDENT;
    if (type_is_float(term->type) != type_is_float(spot->type))
        return RANK_OMISSION;
    if (term->is_unused || (spot->is_special && term_is_special(term)))
        return RANK_SLIGHT;
    if (!spot->is_constant && spot->is_special != term_is_special(term))
        return RANK_OMISSION;
    return RANK_SUBSTITUTION;
}

static unsigned rank_of_combining(const Spot *spot, const Term *term) {
    if (term->is_unused)
        return RANK_SLIGHT;
    if (spot->is_special && term_is_special(term))
        return RANK_EXCHANGE;
    if (type_is_float(term->type) != type_is_float(spot->type) || term_is_special(term))
        return RANK_REMOTE;
    return RANK_OMISSION;
}

static void list_with_term(const Lister *lister, const Spot *spot, const Term *term) {
    const Routine *routine = lister->routine;
    bool is_leaf = spot->named || spot->is_special || spot->is_constant;
    bool is_index = routine_is_scaling(routine, spot->at);
    if (term_is_special(term) && type_is_float(spot->type))
        return;
    if (is_itself(term, spot)) { /* a length where its square is meant */
        if (term->kind == TERM_PARAMETER && !spot->is_address)
            add_at(lister, RANK_EXCHANGE, spot, EDIT_COMBINE, OP_MUL, *term);
        return;
    }
    if (is_leaf && spot->operand != EDIT_RESULT)
        add_at(lister, rank_of_replacing(lister, spot, term), spot, EDIT_REPLACE, OP_MOV, *term);
    if (spot->is_constant || spot->is_address)
        return;
    unsigned rank = rank_of_combining(spot, term);
    /* `sum = x` for `sum += x` */
    bool accumulates = spot->operand == EDIT_RESULT &&
                       strcmp(routine->sites[spot->at].name.text, term->name.text) == 0;
    add_at(lister, accumulates ? RANK_EVIDENT : rank, spot, EDIT_COMBINE, OP_ADD, *term);
    add_at(lister, rank, spot, EDIT_COMBINE, OP_MUL, *term);
    add_at(lister, term->is_unused ? rank : RANK_REMOTE, spot, EDIT_COMBINE, OP_SUB, *term);
    if (type_is_float(spot->type))
        add_at(lister, rank, spot, EDIT_COMBINE, OP_DIV, *term);
    else if (term->kind == TERM_PARAMETER && is_index && !is_leaf)
        add_at(lister, RANK_OMISSION, spot, EDIT_COMBINE, OP_REM, *term);
}

static void list_adjustments(const Lister *lister, const Spot *spot) {
    Term one = term_of_constant(1, spot->type), two = term_of_constant(2, spot->type);
    bool is_real = type_is_float(spot->type);
    Opcode user = routine_code(lister->routine, spot->at)->opcode;
    bool is_unlikely = is_real || (spot->is_special && (user == OP_REM || user == OP_MUL));
    add_at(lister, is_unlikely ? RANK_REMOTE : RANK_SLIGHT, spot, EDIT_COMBINE, OP_SUB, one);
    add_at(lister, is_unlikely ? RANK_REMOTE : RANK_SLIGHT, spot, EDIT_COMBINE, OP_ADD, one);
    add_at(lister, RANK_EXCHANGE, spot, EDIT_COMBINE, OP_MUL, two);
    add_at(lister, RANK_EXCHANGE, spot, EDIT_COMBINE, OP_DIV, two);
    if (is_real) {
        add_at(lister, RANK_EXCHANGE, spot, EDIT_COMBINE, OP_MUL, term_of_constant(-1, spot->type));
        return;
    }
    add_at(lister, RANK_OMISSION, spot, EDIT_COMBINE, OP_ADD, two);
    add_at(lister, RANK_OMISSION, spot, EDIT_COMBINE, OP_SUB, two);
    add_at(lister, RANK_OMISSION, spot, EDIT_COMBINE, OP_REM,
           term_of_constant(WARP_SIZE, spot->type));
    for (unsigned axis = 0; axis < AXES; axis++) {
        Term start = {TERM_BLOCK_START, TYPE_U32, .bits = axis};
        SET_FIELD(start.name.text, "blockIdx.%c * blockDim.%c", "xyz"[axis], "xyz"[axis]);
        if (lister->has_axis[axis])
            add_at(lister, spot->is_special ? RANK_HOST : RANK_OMISSION, spot, EDIT_COMBINE, OP_ADD,
                   start);
    }
}

static void list_at_spot(const Lister *lister, const Spot *spot) {
    if (spot->is_address && !spot->named)
        return;
    if (spot->is_constant)
        list_constants(lister, spot);
    else if (!spot->is_address)
        list_adjustments(lister, spot);
    if (!spot->is_address && !spot->is_constant && spot->operand != EDIT_RESULT) {
        add_at(lister, RANK_OMISSION, spot, EDIT_REPLACE, OP_MOV, term_of_constant(0, spot->type));
        add_at(lister, RANK_OMISSION, spot, EDIT_REPLACE, OP_MOV, term_of_constant(1, spot->type));
    }
    for (size_t i = 0; i < lister->candidates.count; i++) {
        const Term *term = &lister->candidates.items[i].term;
        if (suits(term, spot) && lister_is_in_scope(lister, i, spot->at))
            list_with_term(lister, spot, term);
    }
}

void operand_edits_list(const Lister *lister, uint32_t at, uint32_t operand) {
    const Instruction *instruction = routine_code(lister->routine, at);
    Spot spot = {at, operand, routine_operand_type(instruction, operand),
                 lister->routine->sites[at].addresses >> operand & 1,
                 .source = instruction->operands[operand]};
    if (spot.source.width == WIDTH_PREDICATE || spot.type == TYPE_F16 || spot.type == TYPE_F16X2)
        return;
    find_source(lister->routine, &spot);
    if (lister->routine->sites[at].is_symbol) {
        spot.is_address = true;
        spot.is_constant = false;
        spot.named = &lister->routine->sites[at];
    }
    list_at_spot(lister, &spot);
}

void operand_edits_list_of_result(const Lister *lister, uint32_t at) {
    list_at_spot(lister,
                 &(Spot){at, EDIT_RESULT, routine_result_type(routine_code(lister->routine, at))});
}

void operand_edits_list_subscripts(const Lister *lister, uint32_t at) {
    const Instruction *instruction = routine_code(lister->routine, at);
    if (instruction->space != SPACE_GENERIC || instruction->vector != 1 ||
        instruction->displacement != 0)
        return;
    uint32_t operand = instruction_result_count(instruction);
    Spot spot = {at, operand, .source = instruction->operands[operand]};
    find_source(lister->routine, &spot);
    for (size_t i = 0; spot.named && i < lister->candidates.count; i++) {
        const Term *term = &lister->candidates.items[i].term;
        if (!term->is_address && !type_is_float(term->type) && lister_is_in_scope(lister, i, at))
            lister_add(lister, RANK_SLIGHT,
                       (Edit){EDIT_SUBSCRIPT, .at = at, .operand = operand, .term = *term,
                              .amount = type_bits(instruction->type) / 8});
    }
}

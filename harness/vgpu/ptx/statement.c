/* Finds the instructions that are lowered, and reads each as a Statement. */
#include <string.h>

#include "vgpu/ptx/lowering.h"

/* ---- Words. */

static void remove_word(Statement *statement, size_t index) {
    statement->word_count--;
    memmove(&statement->words[index], &statement->words[index + 1],
            (statement->word_count - index) * sizeof(Token));
}

int statement_take_one_of(Statement *statement, const char *const *choices) {
    for (size_t i = 0; i < statement->word_count; i++) {
        for (int choice = 0; choices[choice]; choice++) {
            if (token_is(statement->words[i], choices[choice])) {
                remove_word(statement, i);
                return choice;
            }
        }
    }
    return -1;
}

bool statement_take(Statement *statement, const char *word) {
    return statement_take_one_of(statement, (const char *[]){word, NULL}) == 0;
}

PtxType statement_take_type(Statement *statement) {
    for (size_t i = 0; i < statement->word_count; i++) {
        PtxType type = ptx_type_named(statement->words[i]);
        if (type != TYPE_NONE) {
            remove_word(statement, i);
            return type;
        }
    }
    return TYPE_NONE;
}

Space statement_take_space(Statement *statement) {
    if (statement_take(statement, "global"))
        return SPACE_GLOBAL;
    if (statement_take(statement, "shared") || statement_take(statement, "shared::cta"))
        return SPACE_SHARED;
    return SPACE_GENERIC;
}

bool statement_take_modifiers(Statement *statement, Instruction *instruction) {
    for (size_t i = 0; i < statement->word_count; i++)
        if (!ptx_apply_modifier(statement->words[i], instruction))
            return false;
    statement->word_count = 0;
    return true;
}

/* ---- Operands. */

bool group_is_of_values(const Group *group, size_t count, uint8_t width) {
    for (size_t i = 0; i < group->count; i++)
        if (group->items[i].kind < OPERAND_IMMEDIATE && group->items[i].width != width)
            return false;
    return group->count == count;
}

bool group_is_of_registers(const Group *group, size_t count, uint8_t width) {
    for (size_t i = 0; i < group->count; i++)
        if (group->items[i].kind != OPERAND_REGISTER)
            return false;
    return group_is_of_values(group, count, width);
}

static bool read_item(Parser *parser, Group *group, bool is_address) {
    uint32_t index = 0;
    const Name *name = parser_find_name(parser, parser->token, &index);
    bool is_two_halves = name && name->kind == NAME_REGISTER && name->is_128_bits;
    Instruction holder = {.opcode = OP_UNSUPPORTED};
    if (group->count + is_two_halves >= MOST_IN_GROUP ||
        !parser_read_value(parser, &holder, is_address))
        return false;
    Operand item = holder.operands[0];
    group->items[group->count++] = item;
    if (is_two_halves) {
        item.offset += WIDTH_64 * WARP_SIZE;
        group->items[group->count++] = item;
    }
    if (is_address)
        group->displacement = (int64_t)((uint64_t)holder.displacement + parser_addend(parser));
    return true;
}

static bool read_list(Parser *parser, Group *group) {
    bool has_braces = parser_accept(parser, "{");
    do {
        if (!read_item(parser, group, false))
            return false;
    } while (parser_accept(parser, has_braces ? "," : "|"));
    return !has_braces || parser_accept(parser, "}");
}

static bool read_group(Parser *parser, Group *group) {
    if (!parser_accept(parser, "["))
        return read_list(parser, group);
    if (!read_item(parser, group, true))
        return false;
    if (parser_accept(parser, ",") && !read_list(parser, group))
        return false;
    return parser_accept(parser, "]");
}

static bool read_statement(Statement *statement, Token mnemonic) {
    Parser *parser = statement->parser;
    ptx_next_word(&mnemonic); /* the opcode */
    while (mnemonic.length > 0 && statement->word_count < MOST_WORDS)
        statement->words[statement->word_count++] = ptx_next_word(&mnemonic);
    while (!token_is(parser->token, ";")) {
        if (statement->group_count == MOST_GROUPS ||
            !read_group(parser, &statement->groups[statement->group_count++]))
            return false;
        parser_accept(parser, ",");
    }
    return mnemonic.length == 0;
}

/* ---- The shortest lowerings. */

/* Hints change nothing when kernels run one after another, on one kind of memory with no cache. */
static bool lower_hint(Statement *statement) {
    statement->word_count = 0;
    return true;
}

static bool lower_cache_policy(Statement *statement) {
    if (!group_is_of_registers(&statement->groups[0], 1, WIDTH_64))
        return false;
    emit_move(statement->parser, statement->groups[0].items[0],
              parser_immediate(statement->parser, 0));
    return lower_hint(statement);
}

/* elect.sync leader|is_leader, members. An H100 elects the first. */
static bool lower_elect(Statement *statement) {
    Parser *parser = statement->parser;
    const Group *results = &statement->groups[0];
    if (!statement_take(statement, "sync") || results->count != 2 ||
        statement->groups[1].count != 1)
        return false;
    Operand present = emit_scratch(parser, WIDTH_32);
    emit(parser, (Instruction){.opcode = OP_VOTE,
                               .type = TYPE_U32,
                               .mode = MODE_BALLOT,
                               .operand_count = 3,
                               .operands = {present, parser_immediate(parser, 1),
                                            statement->groups[1].items[0]}});
    Operand leader = emit_scratch(parser, WIDTH_32);
    emit_implied(parser, (Instruction){.opcode = OP_FNS,
                                       .type = TYPE_U32,
                                       .operand_count = 4,
                                       .operands = {leader, present, parser_immediate(parser, 0),
                                                    parser_immediate(parser, 1)}});
    emit_move(parser, results->items[0], leader);
    emit_comparison(parser, results->items[1], TYPE_U32, RELATION_EQUAL, leader,
                    emit_special(SPECIAL_LANEID));
    return true;
}

/* ---- Choosing a lowering. The first row that fits is used. */

static const struct {
    const char *start, *within; /* of its spelling */
    Lowering *lower;
} lowerings[] = {
    {"mma.", "", lower_mma},
    {"wmma.", "", lower_wmma},
    {"ldmatrix.", "", lower_ldmatrix},
    {"stmatrix.", "", lower_stmatrix},
    {"movmatrix.", "", lower_movmatrix},
    {"tex.", "", lower_tex},
    {"tld4.", "", lower_tld4},
    {"suld.", "", lower_suld},
    {"sust.", "", lower_sust},
    {"txq.", "", lower_query},
    {"suq.", "", lower_query},
    {"mov.", ".b128", lower_wide_move},
    {"ld.", ".b128", lower_wide_load},
    {"st.", ".b128", lower_wide_store},
    {"atom.", ".b128", lower_wide_atomic},
    {"atom.", ".v", lower_vector_atom},
    {"red.", ".v", lower_vector_red},
    {"elect.", "", lower_elect},
    {"createpolicy.", "", lower_cache_policy},
    {"applypriority.", "", lower_hint},
    {"discard.", "", lower_hint},
    {"prefetchu.", "", lower_hint},
    {"griddepcontrol.", "", lower_hint},
    {"setmaxnreg.", "", lower_hint},
    {"pmevent", "", lower_hint},
    {"fence.proxy.", "", lower_hint},
    {"membar.proxy.", "", lower_hint},
    {"fence.mbarrier_init.", "", lower_hint},
    {"cp.async.bulk.prefetch.L2", "", lower_hint},
    {"cp.async.bulk.shared::", ".global.mbarrier::", lower_bulk_copy},
};

static Lowering *lowering_of(Token mnemonic) {
    for (size_t i = 0; i < COUNT_OF(lowerings); i++)
        if (token_starts_with(mnemonic, lowerings[i].start) &&
            token_contains(mnemonic, lowerings[i].within))
            return lowerings[i].lower;
    return NULL;
}

bool parser_lowers(Token mnemonic) {
    return lowering_of(mnemonic) || token_starts_with(mnemonic, "cp.") ||
           token_starts_with(mnemonic, "mbarrier.");
}

static bool read_and_lower(Parser *parser, Token mnemonic) {
    Lowering *lower = lowering_of(mnemonic);
    if (lower) {
        Statement statement = {.parser = parser};
        return read_statement(&statement, mnemonic) && lower(&statement) &&
               statement.word_count == 0;
    }
    Instruction instruction = {0};
    return ptx_decode_mnemonic(mnemonic, &instruction) &&
           parser_read_operands(parser, &instruction) && token_is(parser->token, ";") &&
           lower_async(parser, &instruction);
}

bool parser_lower(Parser *parser, Token mnemonic, const Instruction *guarded) {
    size_t start = parser->function->code.count;
    Operand guard = guarded->guard;
    guard.negated = !guard.negated;
    if (guarded->is_guarded)
        emit_skip_if(parser, guard);
    if (!read_and_lower(parser, mnemonic)) {
        parser->function->code.count = start;
        return false;
    }
    if (guarded->is_guarded)
        emit_landing(parser, start);
    return true;
}

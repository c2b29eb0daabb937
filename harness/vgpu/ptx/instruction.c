/* One instruction and its operands. Whatever is not understood becomes OP_UNSUPPORTED. */
#include "vgpu/ptx/lowering.h"

static const char *const special_names[] = {
#define X(id, spelling) spelling,
    SPECIAL_REGISTERS(X)
#undef X
};

static const Operand FRAME_POINTER = {OPERAND_REGISTER, WIDTH_64, false, REGISTER_FRAME_POINTER};
static const Operand SINK = {OPERAND_REGISTER, WIDTH_64, false, REGISTER_SINK};
static const Operand TEST = {OPERAND_REGISTER, WIDTH_PREDICATE, false, REGISTER_TEST};

static Operand literal_operand(Parser *parser, Literal literal) {
    ARRAY_PUSH(parser->function->literals, literal);
    bool is_symbol = literal.symbol.variable || literal.symbol.function;
    return (Operand){.kind = is_symbol ? OPERAND_SYMBOL : OPERAND_IMMEDIATE,
                     .offset = (uint32_t)parser->function->literals.count - 1};
}

Operand parser_immediate(Parser *parser, uint64_t bits) {
    return literal_operand(parser, (Literal){.bits = bits});
}

static bool add_operand(Instruction *instruction, Operand operand) {
    if (instruction->operand_count == MAX_OPERANDS)
        return false;
    instruction->operands[instruction->operand_count++] = operand;
    return true;
}

static Operand register_operand(const Name *name, uint32_t index) {
    return (Operand){OPERAND_REGISTER, name->width, false,
                     name->slot.offset + index * name->slot.size};
}

/* The address of something in the frame is the frame pointer plus a constant. */
static bool add_local(Parser *parser, Instruction *instruction, const Name *name, bool is_address) {
    if (is_address) {
        instruction->displacement += name->slot.offset;
        if (instruction->space == SPACE_PARAM)
            instruction->space = SPACE_LOCAL;
        return add_operand(instruction, FRAME_POINTER);
    }
    if (instruction->opcode != OP_MOV)
        return false;
    instruction->opcode = OP_ADD;
    return add_operand(instruction, FRAME_POINTER) &&
           add_operand(instruction,
                       parser_immediate(parser, name->slot.offset + parser_addend(parser)));
}

/* The optimiser inlines the toolkit's functions, so a module that still has one is unoptimised. */
static bool is_unoptimised(const Module *module) {
    for (size_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->is_from_header && !module->functions.items[i]->is_kernel)
            return true;
    return false;
}

/* If no kernel asks for clusters, each block is a cluster by itself. So a cluster's special
 * register is replaced by the block's, or by a constant. */
static bool add_cluster_register(Parser *parser, Instruction *instruction, Token word) {
    unsigned axis = (unsigned char)(word.start[word.length - 1] - 'x');
    bool is_index = token_starts_with(word, "%clusterid.");
    if (parser->has_clusters)
        return false;
    if ((is_index || token_starts_with(word, "%nclusterid.")) && axis < 3)
        return add_operand(instruction,
                           emit_special((is_index ? SPECIAL_CTAID_X : SPECIAL_NCTAID_X) + axis));
    if (token_starts_with(word, "%cluster_ncta"))
        return add_operand(instruction, parser_immediate(parser, 1));
    return (token_starts_with(word, "%cluster_cta") || token_is(word, "%is_explicit_cluster")) &&
           add_operand(instruction, parser_immediate(parser, 0));
}

static bool add_built_in(Parser *parser, Instruction *instruction, Token word) {
    if (token_is(word, "_"))
        return add_operand(instruction, SINK);
    if (token_is(word, "WARP_SZ"))
        return add_operand(instruction, parser_immediate(parser, WARP_SIZE));
    if (token_contains(word, "cluster"))
        return add_cluster_register(parser, instruction, word);
    /* Unoptimised, every cooperative group reads this register, though few go on to use it. */
    if (token_is(word, "%reserved_smem_offset_1") && is_unoptimised(parser->module))
        return add_operand(instruction, parser_immediate(parser, 0));
    for (uint32_t i = 0; i < SPECIAL_COUNT; i++)
        if (token_is(word, special_names[i]))
            return add_operand(instruction, emit_special(i));
    if (token_starts_with(word, "%envreg"))
        return add_operand(instruction, parser_immediate(parser, 0));
    if (instruction->opcode != OP_MOV ||
        !(token_is(word, "%clock") || token_is(word, "%clock64") ||
          token_is(word, "%globaltimer") || token_is(word, "%globaltimer_lo")))
        return false;
    instruction->opcode = OP_CLOCK;
    return true;
}

bool parser_read_value(Parser *parser, Instruction *instruction, bool is_address) {
    bool is_negated = parser_accept(parser, "!");
    if (parser->token.kind == TOKEN_NUMBER || token_is(parser->token, "-")) {
        bool is_converted = instruction->opcode == OP_CVT || instruction->opcode == OP_SET;
        PtxType type = is_converted ? instruction->source_type : instruction->type;
        return add_operand(instruction, parser_immediate(parser, parser_number(parser, type)));
    }
    if (parser->token.kind != TOKEN_WORD)
        return false;
    Token word = parser_advance(parser);
    uint32_t index = 0;
    const Name *name = parser_find_name(parser, word, &index);
    if (name && name->kind == NAME_REGISTER) {
        /* nvcc names a local variable as `add.u64 d, %SP, start`, and indexes it with `.s64`. */
        if (instruction->opcode == OP_ADD && instruction->type == TYPE_U64 &&
            instruction->operand_count == 1 && (token_is(word, "%SP") || token_is(word, "%SPL")))
            instruction->opcode = OP_LOCAL;
        Operand operand = register_operand(name, index);
        operand.negated = is_negated;
        return add_operand(instruction, operand);
    }
    if (name && name->kind == NAME_LOCAL)
        return add_local(parser, instruction, name, is_address);
    if (name && name->kind == NAME_KERNEL_PARAMETER)
        return add_operand(instruction,
                           parser_immediate(parser, name->slot.offset + parser_addend(parser)));
    const Symbol *symbol =
        name ? &(Symbol){.variable = name->variable} : parser_find_symbol(parser, word);
    if (!symbol && add_built_in(parser, instruction, word))
        return true;
    if (!symbol) {
        parser->unknown = word;
        return false;
    }
    Literal address = {.symbol = *symbol, .bits = parser_addend(parser)};
    return add_operand(instruction, literal_operand(parser, address));
}

static bool read_vector(Parser *parser, Instruction *instruction) {
    uint8_t first = instruction->operand_count;
    do {
        if (!parser_read_value(parser, instruction, false))
            return false;
    } while (parser_accept(parser, ","));
    uint8_t count = (uint8_t)(instruction->operand_count - first);
    if (instruction->opcode == OP_MOV && count > 1) {
        instruction->opcode = first == 0 ? OP_UNPACK : OP_PACK;
        instruction->vector = count;
    }
    return count == instruction->vector && parser_accept(parser, "}");
}

static bool read_operand(Parser *parser, Instruction *instruction) {
    if (parser_accept(parser, "{"))
        return read_vector(parser, instruction);
    if (parser_accept(parser, "[")) {
        /* A copy has two addresses. */
        if (instruction->opcode == OP_CP) {
            instruction->target = (uint32_t)instruction->displacement;
            instruction->displacement = 0;
        }
        if (!parser_read_value(parser, instruction, true))
            return false;
        instruction->displacement =
            (int64_t)((uint64_t)instruction->displacement + parser_addend(parser));
        /* Outside a kernel, a parameter's address in a register points into the frame. */
        if (instruction->space == SPACE_PARAM && !parser->function->is_kernel)
            instruction->space = SPACE_LOCAL;
        return parser_accept(parser, "]");
    }
    if (!parser_read_value(parser, instruction, false))
        return false;
    if (!parser_accept(parser, "|"))
        return true;
    instruction->flags |= FLAG_PAIR;
    return parser_read_value(parser, instruction, false);
}

bool parser_read_operands(Parser *parser, Instruction *instruction) {
    if (!token_is(parser->token, ";")) {
        do {
            if (!read_operand(parser, instruction))
                return false;
        } while (parser_accept(parser, ","));
    }
    if (token_contains(parser->mnemonic, "::cache_hint") && instruction->operand_count > 0)
        instruction->operand_count--;
    if (instruction->opcode == OP_LDU)
        instruction->opcode = OP_LD;
    bool moves_vector = instruction->opcode == OP_LD || instruction->opcode == OP_ST ||
                        instruction->opcode == OP_PACK || instruction->opcode == OP_UNPACK;
    if (moves_vector)
        return instruction->operand_count == instruction->vector + 1;
    if (instruction->opcode == OP_REDUX && instruction->type != TYPE_U32 &&
        instruction->type != TYPE_S32)
        return false;
    unsigned paired = instruction->flags & FLAG_PAIR ? 1 : 0;
    return instruction->vector == 1 &&
           instruction->operand_count >= ptx_fewest_operands(instruction->opcode) + paired;
}

static bool read_slot(Parser *parser, Slot *slot) {
    uint32_t index = 0;
    const Name *name = parser_find_name(parser, parser->token, &index);
    if (!name || name->kind != NAME_LOCAL)
        return false;
    parser_advance(parser);
    *slot = name->slot;
    return true;
}

/* call (result), function, (arguments), prototype; only the function is always there. */
static bool read_call(Parser *parser, Instruction *instruction) {
    Function *function = parser->function;
    instruction->target = (uint32_t)function->calls.count;
    ARRAY_PUSH(function->calls, (CallSite){0});
    CallSite *site = &ARRAY_LAST(function->calls);
    if (parser_accept(parser, "(") && !(read_slot(parser, &site->result) &&
                                        parser_accept(parser, ")") && parser_accept(parser, ",")))
        return false;
    if (!parser_read_value(parser, instruction, false) || instruction->operand_count != 1)
        return false;
    if (instruction->operands[0].kind == OPERAND_SYMBOL)
        site->callee = function->literals.items[instruction->operands[0].offset].symbol.function;
    if (parser_accept(parser, ",") && parser_accept(parser, "(")) {
        while (!parser_accept(parser, ")")) {
            Slot argument;
            if (!read_slot(parser, &argument))
                return false;
            ARRAY_PUSH(site->arguments, argument);
            parser_accept(parser, ",");
        }
        parser_accept(parser, ",");
    }
    if (parser->token.kind == TOKEN_WORD)
        parser_advance(parser);
    return true;
}

static void emit_branch(Parser *parser, Instruction branch, Token label) {
    ARRAY_PUSH(parser->branches, (Label){label, (uint32_t)parser->function->code.count});
    ARRAY_PUSH(parser->function->code, branch);
}

/* A jump table becomes a test and a branch for each entry, and then a trap. */
static bool read_jump_table(Parser *parser, Instruction *instruction) {
    uint32_t index = 0;
    if (instruction->is_guarded || !parser_read_value(parser, instruction, false) ||
        !parser_accept(parser, ","))
        return false;
    const Name *table = parser_find_name(parser, parser_expect_word(parser), &index);
    if (!table || table->kind != NAME_JUMP_TABLE)
        return false;
    for (uint32_t i = 0; i < table->slot.size; i++) {
        Instruction test = {
            .opcode = OP_SETP,
            .type = TYPE_U32,
            .relations = RELATION_EQUAL,
            .vector = 1,
            .operand_count = 3,
            .operands = {TEST, instruction->operands[0], parser_immediate(parser, i)},
            .location = parser->location};
        ARRAY_PUSH(parser->function->code, test);
        Instruction branch = {
            .opcode = OP_BRA, .is_guarded = true, .guard = TEST, .location = parser->location};
        emit_branch(parser, branch, parser->table_entries.items[table->slot.offset + i]);
    }
    *instruction = (Instruction){.opcode = OP_TRAP, .location = parser->location};
    return true;
}

static void read_guard(Parser *parser, Instruction *instruction) {
    bool is_negated = parser_accept(parser, "!");
    Token word = parser_expect_word(parser);
    uint32_t index = 0;
    const Name *name = parser_find_name(parser, word, &index);
    if (!name || name->kind != NAME_REGISTER || name->width != WIDTH_PREDICATE)
        parser_fail(parser, "`%.*s` is not a predicate", TOKEN_TEXT(word));
    instruction->is_guarded = true;
    instruction->guard = register_operand(name, index);
    instruction->guard.negated = is_negated;
}

static bool read_rest(Parser *parser, Instruction *instruction) {
    if (instruction->opcode == OP_CALL)
        return read_call(parser, instruction);
    if (instruction->opcode == OP_BRX)
        return read_jump_table(parser, instruction);
    return parser_read_operands(parser, instruction);
}

void parser_instruction(Parser *parser) {
    Function *function = parser->function;
    Instruction instruction = {.location = parser->location};
    if (parser_accept(parser, "@"))
        read_guard(parser, &instruction);
    Token mnemonic = parser_expect_word(parser);
    parser->unknown = parser->mnemonic = mnemonic;
    bool is_known = !parser->has_clusters || !token_contains(mnemonic, "cluster");
    if (is_known && parser_lowers(mnemonic)) {
        if (parser_lower(parser, mnemonic, &instruction)) {
            parser_advance(parser);
            return;
        }
        is_known = false;
    }
    is_known = is_known && ptx_decode_mnemonic(mnemonic, &instruction);
    if (is_known && instruction.opcode == OP_BRA) {
        emit_branch(parser, instruction, parser_expect_word(parser));
        parser_expect(parser, ";");
        return;
    }
    is_known = is_known && read_rest(parser, &instruction);
    function->has_alloca |= instruction.opcode == OP_ALLOCA;
    if (instruction.opcode == OP_TRAP)
        instruction.is_in_groups_header = parser_is_in_groups_header(parser);
    if (instruction.opcode == OP_BAR || instruction.opcode == OP_BARRIER)
        instruction.target = parser->call_site;
    if (parser->has_no_line && (instruction.opcode == OP_ST || instruction.opcode == OP_ATOM))
        instruction.flags |= FLAG_NO_LINE;
    if (!is_known || !token_is(parser->token, ";")) {
        instruction.opcode = OP_UNSUPPORTED;
        instruction.operand_count = 0;
        instruction.target = (uint32_t)function->unsupported.count;
        ARRAY_PUSH(function->unsupported,
                   alloc_substring(parser->unknown.start, parser->unknown.length));
    }
    parser_skip_past(parser, ";");
    ARRAY_PUSH(function->code, instruction);
}

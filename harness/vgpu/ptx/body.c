/* A function's body: scopes, the names declared in them, and labels. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/ptx/lowering.h"

enum {
    MAX_REGISTER_BYTES = 64 << 20,
    MAX_LOCAL_BYTES = 1 << 20,
    MAX_SCOPE_DEPTH = 64,
};

Slot parser_declare_slot(Parser *parser, NameKind kind) {
    Declaration declaration = parser_declaration(parser);
    uint64_t offset = round_up(parser->local_top, declaration.alignment);
    if (offset + declaration.size > MAX_LOCAL_BYTES)
        parser_fail(parser, "`%.*s` is too large", TOKEN_TEXT(declaration.name));
    Slot slot = {(uint32_t)offset, (uint32_t)declaration.size};
    parser->local_top = slot.offset + slot.size;
    ARRAY_PUSH(parser->names, (Name){.name = declaration.name, .kind = kind, .slot = slot});
    return slot;
}

static bool is_in_range(const Name *range, Token token, uint32_t *index) {
    size_t prefix = range->name.length;
    if (token.length <= prefix || token.length > prefix + 9 ||
        memcmp(token.start, range->name.start, prefix) != 0)
        return false;
    *index = 0;
    for (size_t i = prefix; i < token.length; i++) {
        if (token.start[i] < '0' || token.start[i] > '9')
            return false;
        *index = *index * 10 + (uint32_t)(token.start[i] - '0');
    }
    return *index < range->count;
}

const Name *parser_find_name(const Parser *parser, Token token, uint32_t *index) {
    for (size_t i = parser->names.count; i > 0; i--) {
        const Name *name = &parser->names.items[i - 1];
        *index = 0;
        if (name->count ? is_in_range(name, token, index) : tokens_equal(name->name, token))
            return name;
    }
    return NULL;
}

static void declare_registers(Parser *parser) {
    Function *function = parser->function;
    Declaration declaration = parser_declaration(parser);
    Name name = {.name = declaration.name, .kind = NAME_REGISTER};
    if (declaration.type == TYPE_PRED) {
        name.width = WIDTH_PREDICATE;
        name.slot.size = sizeof(uint32_t); /* a bit for each lane */
    } else {
        name.width = declaration.size > WIDTH_32 ? WIDTH_64 : WIDTH_32;
        name.is_128_bits = declaration.size == 2ULL * WIDTH_64;
        name.slot.size = (uint32_t)name.width * WARP_SIZE * (name.is_128_bits ? 2 : 1);
    }
    for (;;) {
        uint64_t count = 0;
        if (parser_accept(parser, "<")) {
            count = parser_number(parser, TYPE_U32);
            parser_expect(parser, ">");
        }
        uint64_t bytes =
            round_up(MAX_OF((uint32_t)count, 1U) * (uint64_t)name.slot.size, WARP_SIZE);
        if (bytes > MAX_REGISTER_BYTES - function->register_bytes)
            parser_fail(parser, "`%s` has too many registers", function->name);
        name.count = (uint32_t)count;
        name.slot.offset = function->register_bytes;
        function->register_bytes += (uint32_t)bytes;
        ARRAY_PUSH(parser->names, name);
        if (!parser_accept(parser, ","))
            break;
        name.name = parser_expect_word(parser);
    }
    parser_expect(parser, ";");
}

static void declare_variable(Parser *parser, Space space) {
    Name name = {.kind = NAME_VARIABLE};
    name.variable = parser_variable(parser, space, false, &name.name);
    ARRAY_PUSH(parser->names, name);
}

static void read_labelled(Parser *parser) {
    Token label = parser_advance(parser);
    parser_expect(parser, ":");
    if (parser_accept(parser, ".branchtargets")) {
        Name table = {.name = label, .kind = NAME_JUMP_TABLE};
        table.slot.offset = (uint32_t)parser->table_entries.count;
        do {
            Token entry = parser_expect_word(parser);
            ARRAY_PUSH(parser->table_entries, entry);
            table.slot.size++;
        } while (parser_accept(parser, ","));
        parser_expect(parser, ";");
        ARRAY_PUSH(parser->names, table);
    } else if (parser_accept(parser, ".callprototype") || parser_accept(parser, ".calltargets")) {
        parser_skip_past(parser, ";");
    } else {
        ARRAY_PUSH(parser->labels, (Label){label, emit_label(parser)});
    }
}

/* One statement may become several instructions. */
static void read_instruction(Parser *parser) {
    Function *function = parser->function;
    size_t first = function->code.count;
    uint32_t line = parser->lexer.line;
    parser_instruction(parser);
    for (size_t i = first; i < function->code.count; i++)
        function->code.items[i].text_line = line;
}

static void read_statement(Parser *parser) {
    Lexer ahead = parser->lexer;
    if (parser_accept(parser, ".loc")) {
        parser_read_loc(parser);
    } else if (parser_accept(parser, ".reg")) {
        declare_registers(parser);
    } else if (parser->token.length > 5 && memcmp(parser->token.start, ".reg.", 5) == 0) {
        /* Inline assembly in NVIDIA's headers leaves out the space. */
        parser->token.start += 4;
        parser->token.length -= 4;
        declare_registers(parser);
    } else if (token_is(parser->token, ".local") || token_is(parser->token, ".param")) {
        bool is_variable = token_is(parser_advance(parser), ".local");
        Slot slot = parser_declare_slot(parser, NAME_LOCAL);
        parser->function->variable_bytes += is_variable ? slot.size : 0;
        parser_expect(parser, ";");
        parser->function->local_bytes = MAX_OF(parser->function->local_bytes, parser->local_top);
    } else if (parser_accept(parser, ".shared")) {
        declare_variable(parser, SPACE_SHARED);
    } else if (parser_accept(parser, ".pragma")) {
        parser_skip_past(parser, ";");
    } else if (parser->token.kind == TOKEN_WORD && token_is(lexer_next(&ahead), ":")) {
        read_labelled(parser);
    } else if (!parser_accept(parser, ";")) {
        read_instruction(parser);
    }
}

/* Branches that this scope's labels do not satisfy are left for the scope around it. */
static void resolve_branches(Parser *parser, size_t first_label, size_t first_branch) {
    size_t waiting = first_branch;
    for (size_t i = first_branch; i < parser->branches.count; i++) {
        Label branch = parser->branches.items[i];
        size_t at = first_label;
        while (at < parser->labels.count &&
               !tokens_equal(parser->labels.items[at].name, branch.name))
            at++;
        if (at < parser->labels.count)
            parser->function->code.items[branch.instruction].target =
                parser->labels.items[at].instruction;
        else
            parser->branches.items[waiting++] = branch;
    }
    parser->branches.count = waiting;
    parser->labels.count = first_label;
}

/* The debugger finds variables by these names. */
static void keep_names(Parser *parser) {
    parser->function->module = parser->module;
    for (size_t i = 0; i < parser->names.count; i++) {
        const Name *name = &parser->names.items[i];
        Declared kept = {NULL, DECLARED_REGISTER, name->slot, name->width, name->count};
        if (name->kind == NAME_LOCAL)
            kept.kind = DECLARED_LOCAL;
        else if (name->kind == NAME_KERNEL_PARAMETER)
            kept.kind = DECLARED_KERNEL_PARAMETER;
        else if (name->kind != NAME_REGISTER)
            continue;
        kept.name = alloc_substring(name->name.start, name->name.length);
        ARRAY_PUSH(parser->function->declared, kept);
    }
}

static void read_scope(Parser *parser, unsigned depth) {
    if (depth > MAX_SCOPE_DEPTH)
        parser_fail(parser, "braces are nested too deeply");
    size_t names = parser->names.count;
    size_t labels = parser->labels.count;
    size_t branches = parser->branches.count;
    uint32_t local_top = parser->local_top;
    parser_expect(parser, "{");
    while (!parser_accept(parser, "}")) {
        if (token_is(parser->token, "{"))
            read_scope(parser, depth + 1);
        else
            read_statement(parser);
    }
    resolve_branches(parser, labels, branches);
    if (depth == 0 && parser->is_for_debugging)
        keep_names(parser);
    parser->names.count = names;
    parser->local_top = local_top;
}

/* nvcc puts all of a function's local variables in one array, and gives no sizes. So each is taken
 * to end where the next starts, and each OP_LOCAL gets that size as its `target`. */
static void measure_variables(Function *function) {
    ARRAY_OF(Instruction *) uses = {0};
    for (size_t i = 0; i < function->code.count; i++) {
        Instruction *use = &function->code.items[i];
        if (use->opcode == OP_LOCAL && use->operands[2].kind != OPERAND_IMMEDIATE)
            use->opcode = OP_ADD;
        if (use->opcode == OP_LOCAL)
            ARRAY_PUSH(uses, use);
    }
    for (size_t i = 0; i < uses.count; i++) {
        uint64_t start = function->literals.items[uses.items[i]->operands[2].offset].bits;
        uint64_t end = function->variable_bytes;
        for (size_t j = 0; j < uses.count; j++) {
            uint64_t other = function->literals.items[uses.items[j]->operands[2].offset].bits;
            if (other > start)
                end = MIN_OF(end, other);
        }
        uses.items[i]->target = (uint32_t)(end - MIN_OF(start, end));
    }
    free(uses.items);
}

void parser_body(Parser *parser) {
    Function *function = parser->function;
    function->register_bytes = RESERVED_REGISTER_BYTES;
    parser->location = 0;
    parser->latest_label = 0;
    read_scope(parser, 0);
    if (parser->branches.count > 0)
        parser_fail(parser, "there is no label `%.*s`", TOKEN_TEXT(parser->branches.items[0].name));
    /* So that no path can run off the end. */
    ARRAY_PUSH(function->code, (Instruction){.opcode = OP_RET, .location = parser->location});
    function->is_defined = true;
    measure_variables(function);
    ptx_mark_result_flags(function);
    ptx_order_blocks(function);
}

/* The top level of a PTX module: its variables, and the heads of its functions. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/ptx/parser.h"

static const uint64_t MAX_VARIABLE_BYTES = (uint64_t)1 << 36;

typedef struct {
    Token name;
    Symbol symbol;
} SymbolEntry;

static int compare_entries(const void *left, const void *right) {
    Token a = ((const SymbolEntry *)left)->name;
    Token b = ((const SymbolEntry *)right)->name;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.start, b.start, a.length);
}

const Symbol *parser_find_symbol(Parser *parser, Token name) {
    SymbolEntry *const *found =
        tfind(&(SymbolEntry){.name = name}, &parser->symbols, compare_entries);
    return found ? &(*found)->symbol : NULL;
}

static void add_symbol(Parser *parser, Token name, Symbol symbol) {
    if (parser_find_symbol(parser, name))
        parser_fail(parser, "`%.*s` is declared twice", TOKEN_TEXT(name));
    SymbolEntry entry = {name, symbol};
    if (!tsearch(alloc_copy(&entry, sizeof entry), &parser->symbols, compare_entries))
        parser_fail(parser, "out of memory");
}

static bool is_directive(Token token) {
    return token.kind == TOKEN_WORD && token.start[0] == '.';
}

static void read_attribute(Parser *parser, Declaration *declaration, uint32_t *vector) {
    Token word = parser_advance(parser);
    PtxType type = ptx_type_named((Token){TOKEN_WORD, word.start + 1, word.length - 1});
    if (type != TYPE_NONE) {
        declaration->type = type;
    } else if (token_is(word, ".b128")) {
        declaration->type = TYPE_U64;
        *vector = 2;
    } else if (token_is(word, ".v2") || token_is(word, ".v4")) {
        *vector = token_is(word, ".v2") ? 2 : 4;
    } else if (token_is(word, ".attribute")) {
        parser_expect(parser, "(");
        declaration->is_managed = token_is(parser->token, ".managed");
        parser_skip_past(parser, ")");
    } else if (parser->token.kind == TOKEN_NUMBER) {
        /* After the type, `.align` describes what a pointer points to. */
        uint64_t alignment = parser_number(parser, TYPE_U32);
        if (declaration->type == TYPE_NONE)
            declaration->alignment = (uint32_t)MIN_OF(alignment, 1024U);
    }
}

Declaration parser_declaration(Parser *parser) {
    Declaration declaration = {0};
    uint32_t vector = 1;
    while (is_directive(parser->token))
        read_attribute(parser, &declaration, &vector);
    /* Anything of no known type is a handle, such as a texture's. */
    declaration.element_size = declaration.type ? (type_bits(declaration.type) + 7) / 8 : 8;
    declaration.size = (uint64_t)declaration.element_size * vector;
    declaration.alignment = MAX_OF(declaration.alignment, (uint32_t)declaration.size);
    declaration.name = parser_expect_word(parser);
    while (parser_accept(parser, "[")) {
        uint64_t count = token_is(parser->token, "]") ? 0 : parser_number(parser, TYPE_U64);
        if (__builtin_mul_overflow(declaration.size, count, &declaration.size) ||
            declaration.size > MAX_VARIABLE_BYTES)
            parser_fail(parser, "`%.*s` is too large", TOKEN_TEXT(declaration.name));
        parser_expect(parser, "]");
    }
    return declaration;
}

static Literal read_address(Parser *parser) {
    bool is_wrapped = parser_accept(parser, "generic");
    if (is_wrapped)
        parser_expect(parser, "(");
    Token name = parser_expect_word(parser);
    const Symbol *symbol = parser_find_symbol(parser, name);
    if (!symbol)
        parser_fail(parser, "`%.*s` is not declared", TOKEN_TEXT(name));
    if (is_wrapped)
        parser_expect(parser, ")");
    return (Literal){.symbol = *symbol, .bits = parser_addend(parser)};
}

/* A number, an address, or one byte of an address, which is written 0xff00(address). */
static void read_initial_value(Parser *parser, Variable *variable, PtxType type) {
    Relocation relocation = {.offset = variable->initial.length,
                             .size = (uint8_t)variable->element_size};
    uint64_t bits = 0;
    if (parser->token.kind == TOKEN_WORD) {
        relocation.value = read_address(parser);
        ARRAY_PUSH(variable->relocations, relocation);
    } else {
        bits = parser_number(parser, type);
        if (bits && parser_accept(parser, "(")) {
            relocation.shift = (uint8_t)__builtin_ctzll(bits);
            relocation.value = read_address(parser);
            parser_expect(parser, ")");
            ARRAY_PUSH(variable->relocations, relocation);
        }
    }
    text_append(&variable->initial, (const char *)&bits, variable->element_size);
}

Variable *parser_variable(Parser *parser, Space space, bool is_extern, Token *name) {
    Declaration declaration = parser_declaration(parser);
    Variable *variable = alloc_zeroed(1, sizeof *variable);
    ARRAY_PUSH(parser->module->variables, variable);
    *variable = (Variable){.name = alloc_substring(declaration.name.start, declaration.name.length),
                           .space = space,
                           .is_managed = declaration.is_managed,
                           .is_extern = is_extern,
                           .size = declaration.size,
                           .element_size = declaration.element_size,
                           .alignment = declaration.alignment};
    /* The name is declared before the initial value is read, since that may point to
     * the variable. */
    if (name)
        *name = declaration.name;
    else
        add_symbol(parser, declaration.name, (Symbol){.variable = variable});
    bool has_value = parser_accept(parser, "=");
    while (has_value && !token_is(parser->token, ";"))
        if (!parser_accept(parser, "{") && !parser_accept(parser, "}") &&
            !parser_accept(parser, ","))
            read_initial_value(parser, variable, declaration.type);
    parser_expect(parser, ";");
    variable->size = MAX_OF(variable->size, variable->initial.length);
    return variable;
}

static Function *function_named(Parser *parser, Token name) {
    const Symbol *known = parser_find_symbol(parser, name);
    if (known && known->function && !known->function->is_defined)
        return known->function;
    Function *function = alloc_zeroed(1, sizeof *function);
    function->name = alloc_substring(name.start, name.length);
    ARRAY_PUSH(parser->module->functions, function);
    add_symbol(parser, name, (Symbol){.function = function});
    return function;
}

static void read_tuning_directives(Parser *parser, Function *function) {
    while (is_directive(parser->token)) {
        Token directive = parser_advance(parser);
        if (token_is(directive, ".pragma"))
            parser_skip_past(parser, ";");
        uint64_t product = 1;
        while (parser->token.kind == TOKEN_NUMBER) {
            product *= parser_number(parser, TYPE_U32);
            parser_accept(parser, ",");
        }
        if (token_is(directive, ".maxntid") || token_is(directive, ".reqntid"))
            function->max_threads = (uint32_t)product;
    }
}

static void read_function(Parser *parser, bool is_kernel) {
    parser->names.count = 0;
    parser->local_top = 0;
    Slot result = {0};
    if (parser_accept(parser, "(")) {
        parser_expect(parser, ".param");
        result = parser_declare_slot(parser, NAME_LOCAL);
        parser_expect(parser, ")");
    }
    Function *function = function_named(parser, parser_expect_word(parser));
    function->is_kernel = is_kernel;
    function->result = result;
    function->parameters.count = 0;
    if (parser_accept(parser, "(")) {
        while (!parser_accept(parser, ")")) {
            parser_expect(parser, ".param");
            Slot slot = parser_declare_slot(parser, is_kernel ? NAME_KERNEL_PARAMETER : NAME_LOCAL);
            ARRAY_PUSH(function->parameters, slot);
            parser_accept(parser, ",");
        }
    }
    if (is_kernel) {
        function->parameter_bytes = parser->local_top;
        parser->local_top = 0;
    }
    function->local_bytes = parser->local_top;
    read_tuning_directives(parser, function);
    if (parser_accept(parser, ";"))
        return;
    parser->function = function;
    parser_body(parser);
}

static void skip_line(Parser *parser) {
    unsigned line = parser->lexer.line;
    while (parser->token.kind != TOKEN_END && parser->lexer.line == line)
        parser->is_for_debugging |= token_is(parser_advance(parser), "debug");
}

static void read_item(Parser *parser) {
    Token first = parser->token;
    if (token_is(first, ".version") || token_is(first, ".target") ||
        token_is(first, ".address_size") || token_is(first, ".file")) {
        skip_line(parser);
        return;
    }
    if (token_is(first, ".section") || token_is(first, ".pragma")) {
        parser_skip_past(parser, token_is(first, ".section") ? "}" : ";");
        return;
    }
    bool is_extern = parser_accept(parser, ".extern");
    bool is_weak = false;
    while (token_is(parser->token, ".visible") || token_is(parser->token, ".weak") ||
           token_is(parser->token, ".common"))
        is_weak |= !token_is(parser_advance(parser), ".visible");
    Token kind = parser_advance(parser);
    if (token_is(kind, ".entry") || token_is(kind, ".func"))
        read_function(parser, token_is(kind, ".entry"));
    else if (token_is(kind, ".global"))
        parser_variable(parser, SPACE_GLOBAL, is_extern, NULL)->is_weak = is_weak;
    else if (token_is(kind, ".const"))
        parser_variable(parser, SPACE_CONST, is_extern, NULL)->is_weak = is_weak;
    else if (token_is(kind, ".shared"))
        parser_variable(parser, SPACE_SHARED, is_extern, NULL);
    else
        parser_fail(parser, "`%.*s` is not understood here", TOKEN_TEXT(kind));
}

static bool read_module(Parser *parser) {
    if (setjmp(parser->escape) != 0)
        return false;
    parser->token = lexer_next(&parser->lexer);
    parser_read_file_table(parser);
    while (parser->token.kind != TOKEN_END)
        read_item(parser);
    ptx_mark_usage(parser->module);
    return true;
}

Module *ptx_parse(const char *text, size_t length, SourceMap *source_map, Error *error) {
    Parser parser = {.lexer = {text, text + length, 1},
                     .error = error,
                     .module = alloc_zeroed(1, sizeof(Module)),
                     .source_map = source_map};
    parser.has_clusters = token_contains((Token){TOKEN_WORD, text, length}, ".reqnctapercluster");
    bool is_read = read_module(&parser);
    tdestroy(parser.symbols, free);
    free(parser.files.items);
    free(parser.names.items);
    free(parser.labels.items);
    free(parser.branches.items);
    free(parser.table_entries.items);
    if (is_read)
        return parser.module;
    ptx_free(parser.module);
    return NULL;
}

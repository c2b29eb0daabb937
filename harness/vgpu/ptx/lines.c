/* Turns `.file` and `.loc` into lines of the user's own source. */
#include <stdlib.h>
#include <string.h>

#include "support/headers.h"
#include "vgpu/ptx/parser.h"
#include "wire/message.h"

/* A user's own folder may be named `include` too, so the path alone is not enough. */
static bool is_system_header(Token path) {
    char *name = alloc_substring(path.start, path.length);
    bool is_systems = !token_contains(path, WIRE_USER_FOLDER "/") && header_is_systems(name);
    free(name);
    return is_systems;
}

/* The table comes last in the text, and is needed first. */
void parser_read_file_table(Parser *parser) {
    Lexer start = parser->lexer;
    Token first = parser->token;
    while (parser->token.kind != TOKEN_END) {
        if (!token_is(parser_advance(parser), ".file"))
            continue;
        SourceFile file = {.number = parser_number(parser, TYPE_U64)};
        if (parser->token.kind != TOKEN_STRING)
            parser_fail(parser, "`.file` has no path");
        file.path = (Token){TOKEN_STRING, parser->token.start + 1, parser->token.length - 2};
        file.is_users = !is_system_header(file.path);
        ARRAY_PUSH(parser->files, file);
    }
    parser->lexer = start;
    parser->token = first;
}

static Location intern(SourceMap *map, Token path, uint32_t line) {
    for (size_t i = map->count; i > 0; i--)
        if (map->items[i - 1].line == line && token_is(path, map->items[i - 1].file))
            return (Location)i;
    ARRAY_PUSH(*map, (SourceLine){alloc_substring(path.start, path.length), line});
    return (Location)map->count;
}

static SourcePosition read_position(Parser *parser) {
    SourcePosition position = {0};
    position.file = parser_number(parser, TYPE_U64);
    position.line = parser_number(parser, TYPE_U64);
    position.column = parser_number(parser, TYPE_U64);
    for (size_t i = 0; i < parser->files.count && position.line > 0; i++) {
        const SourceFile *file = &parser->files.items[i];
        if (file->number == position.file && !file->is_users)
            position.is_in_groups_header = token_contains(file->path, "cooperative_groups");
        if (file->number == position.file && file->is_users)
            position.resolved = intern(parser->source_map, file->path, (uint32_t)position.line);
    }
    return position;
}

/* A call site that is itself in a header was named by a `.loc` shortly before. */
static Location resolve_call_site(const Parser *parser, SourcePosition site) {
    size_t known = MIN_OF(parser->position_count, (size_t)RECENT_POSITIONS);
    for (size_t back = 1; !site.resolved && back <= known; back++) {
        const SourcePosition *earlier =
            &parser->recent[(parser->position_count - back) % RECENT_POSITIONS];
        if (earlier->file == site.file && earlier->line == site.line &&
            earlier->column == site.column)
            return earlier->resolved;
    }
    return site.resolved;
}

static uint32_t hash_position(uint32_t hash, SourcePosition position) {
    uint64_t mixed = ((hash * 31 + position.file) * 8191 + position.line) * 1021 + position.column;
    return (uint32_t)mixed | 1U << 31; /* never 0, which stands for none */
}

bool parser_is_in_groups_header(const Parser *parser) {
    return parser->recent[(parser->position_count - 1) % RECENT_POSITIONS].is_in_groups_header;
}

void parser_read_loc(Parser *parser) {
    SourcePosition position = read_position(parser);
    if (!parser->function->has_line)
        parser->function->is_from_header = position.line > 0 && !position.resolved;
    parser->function->has_line = true;
    parser->has_no_line = position.line == 0;
    parser->call_site = hash_position(0, position);
    while (parser_accept(parser, ",")) {
        if (parser_accept(parser, "inlined_at")) {
            SourcePosition site = read_position(parser);
            Location caller = resolve_call_site(parser, site);
            parser->call_site = hash_position(parser->call_site, site);
            position.is_in_groups_header |= site.is_in_groups_header;
            if (!position.resolved)
                position.resolved = caller;
        } else {
            parser_expect(parser, "function_name");
            parser_expect_word(parser);
            parser_addend(parser);
        }
    }
    if (parser->has_no_line)
        parser->call_site = 0;
    parser->recent[parser->position_count++ % RECENT_POSITIONS] = position;
    /* Code with no line of its own is nearest to the line before it. */
    if (position.resolved)
        parser->location = position.resolved;
}

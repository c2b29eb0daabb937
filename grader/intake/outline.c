#include "intake/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "intake/lexing.h"
#include "intake/source.h"
#include "system/string_list.h"

enum {
    CONTEXT = 32 /* characters of code on each side of a TODO, by which its place is found again */
};

typedef struct {
    Outline outline;
    unsigned line, braces;
    char word[64];            /* the latest name */
    OutlineFunction function; /* being read, once it has a name */
} Parser;

static void read_comment(Parser *parser, const char *text, size_t length) {
    char *comment = alloc_substring(text, length);
    unsigned id = string_number_after(comment, "TODO ");
    OutlineTodo todo = {id, parser->line, parser->outline.code.length};
    SET_FIELD(todo.words, "%s", comment);
    if (id > 0)
        ARRAY_PUSH(parser->outline.todos, todo);
    free(comment);
}

static void read_mark(Parser *parser, char mark) {
    OutlineFunction *function = &parser->function;
    if (mark == '(' && parser->braces == 0 && !*function->name &&
        !text_starts_with(parser->word, "__")) {
        SET_FIELD(function->name, "%s", parser->word);
        function->first_line = parser->line;
        function->start = parser->outline.code.length;
    }
    bool closes_top_level = mark == '}' && parser->braces == 1;
    if (mark == '{')
        parser->braces++;
    else if (mark == '}' && parser->braces > 0)
        parser->braces--;
    if (closes_top_level && *function->name) {
        function->last_line = parser->line;
        function->end = parser->outline.code.length + 1;
        ARRAY_PUSH(parser->outline.functions, *function);
    }
    if (parser->braces == 0 && (mark == '}' || mark == ';'))
        *function = (OutlineFunction){0};
}

/* Returns the length of the token. */
static size_t read_token(Parser *parser, const char *text) {
    TokenKind kind;
    size_t length = lexing_next(text, &kind);
    if (kind == TOKEN_COMMENT)
        read_comment(parser, text, length);
    if (kind == TOKEN_WORD)
        SET_FIELD(parser->word, "%.*s", (int)length, text);
    if (kind == TOKEN_MARK)
        read_mark(parser, *text);
    if (kind == TOKEN_WORD || kind == TOKEN_NUMBER || kind == TOKEN_MARK)
        text_append(&parser->outline.code, text, length);
    return length;
}

Outline outline_of(const char *source) {
    Parser parser = {.line = 1};
    while (*source) {
        const char *end = source + read_token(&parser, source);
        for (; source < end; source++)
            parser.line += *source == '\n';
    }
    return parser.outline;
}

Outline outline_of_file(const char *path) {
    Source source;
    Error ignored;
    if (!source_load(&source, path, path_name(path), &ignored))
        return (Outline){0};
    Outline outline = outline_of(source.files.items[0].text);
    source_free(&source);
    return outline;
}

void outline_free(Outline *outline) {
    text_free(&outline->code);
    free(outline->functions.items);
    free(outline->todos.items);
}

const char *outline_function_at(const Outline *outline, unsigned line) {
    for (size_t i = 0; i < outline->functions.count; i++) {
        const OutlineFunction *function = &outline->functions.items[i];
        if (function->first_line <= line && line <= function->last_line)
            return function->name;
    }
    return "";
}

const OutlineFunction *outline_function(const Outline *outline, const char *name) {
    for (size_t i = 0; i < outline->functions.count; i++)
        if (strcmp(outline->functions.items[i].name, name) == 0)
            return &outline->functions.items[i];
    return NULL;
}

/* The code has no spaces, so a name may follow `return` or `else` directly. */
static bool calls(const Outline *outline, const OutlineFunction *caller, const char *callee) {
    const char *code = outline->code.data, *end = code + caller->end;
    size_t length = strlen(callee);
    for (const char *at = code + caller->start; length > 0; at++) {
        at = memmem(at, (size_t)(end - at), callee, length);
        if (!at)
            break;
        bool is_whole = at == code || !(isalnum((unsigned char)at[-1]) || at[-1] == '_') ||
                        (at - code >= 6 && text_starts_with(at - 6, "return")) ||
                        (at - code >= 4 && text_starts_with(at - 4, "else"));
        if (is_whole && (at[length] == '(' || at[length] == '<'))
            return true;
    }
    return false;
}

bool outline_reaches(const Outline *outline, const char *caller, const char *callee) {
    const OutlineFunction *functions = outline->functions.items,
                          *first = outline_function(outline, caller);
    if (!first)
        return false;
    /* Breadth first. */
    size_t *queue = alloc_zeroed(outline->functions.count, sizeof *queue), queued = 1;
    bool *is_queued = alloc_zeroed(outline->functions.count, sizeof *is_queued), is_reached = false;
    queue[0] = (size_t)(first - functions);
    is_queued[queue[0]] = true;
    for (size_t next = 0; next < queued && !is_reached; next++) {
        is_reached = strcmp(functions[queue[next]].name, callee) == 0;
        for (size_t i = 0; i < outline->functions.count; i++) {
            if (is_queued[i] || !calls(outline, &functions[queue[next]], functions[i].name))
                continue;
            is_queued[i] = true;
            queue[queued++] = i;
        }
    }
    free(queue);
    free(is_queued);
    return is_reached;
}

const OutlineTodo *outline_todo(const Outline *outline, unsigned id) {
    for (size_t i = 0; i < outline->todos.count; i++)
        if (outline->todos.items[i].id == id)
            return &outline->todos.items[i];
    return NULL;
}

/* Whether that stretch of the skeleton's code is in the answer's function of that name. Two empty
 * kernels may look alike, so no other function counts. With no name, the whole answer does. */
static bool keeps_code(const Outline *skeleton, size_t start, size_t end, const Outline *answer,
                       const char *name) {
    const char *wanted = text_string(&skeleton->code) + start, *code = text_string(&answer->code);
    if (!*name)
        return memmem(code, answer->code.length, wanted, end - start) != NULL;
    for (size_t i = 0; i < answer->functions.count; i++) {
        const OutlineFunction *function = &answer->functions.items[i];
        if (strcmp(function->name, name) == 0 &&
            memmem(code + function->start, function->end - function->start, wanted, end - start))
            return true;
    }
    return false;
}

bool outline_is_untouched(const Outline *skeleton, unsigned id, const Outline *answer) {
    const OutlineTodo *todo = outline_todo(skeleton, id);
    if (!todo)
        return false;
    size_t start = todo->at - MIN_OF(todo->at, (size_t)CONTEXT);
    size_t end = MIN_OF(todo->at + CONTEXT, skeleton->code.length);
    for (size_t i = 0; i < skeleton->todos.count; i++) {
        size_t other = skeleton->todos.items[i].at;
        if (other < todo->at)
            start = MAX_OF(start, other);
        else if (other > todo->at)
            end = MIN_OF(end, other);
    }
    for (size_t i = 0; i < skeleton->functions.count; i++) {
        const OutlineFunction *function = &skeleton->functions.items[i];
        if (function->start <= todo->at && todo->at < function->end)
            return keeps_code(skeleton, MAX_OF(start, function->start), MIN_OF(end, function->end),
                              answer, function->name);
    }
    return keeps_code(skeleton, start, end, answer, "");
}

bool outline_keeps_function(const Outline *skeleton, const char *name, const Outline *answer) {
    for (size_t i = 0; i < skeleton->functions.count; i++) {
        const OutlineFunction *function = &skeleton->functions.items[i];
        if (strcmp(function->name, name) == 0 &&
            !keeps_code(skeleton, function->start, function->end, answer, name))
            return false;
    }
    return true;
}

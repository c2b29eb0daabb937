#include "vgpu/inquiry/listing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "wire/inquiry.h"
#include "wire/message.h"

enum {
    LONGEST_SIGNATURE = 8 /* lines */
};

void listing_open(Listing *listing, const SourceMap *source_map, const char *text) {
    Listing opened = {.source_map = source_map, .text = alloc_string(text)};
    char *rest = opened.text;
    for (char *line = strsep(&rest, "\n"); line && *line; line = strsep(&rest, "\n"))
        ARRAY_PUSH(opened.lines, line);
    listing_close(listing);
    *listing = opened;
}

void listing_close(Listing *listing) {
    free(listing->text);
    free((void *)listing->lines.items);
    *listing = (Listing){0};
}

unsigned listing_number(const Listing *listing, Location location) {
    if (!listing->source_map || location == 0 || location > listing->source_map->count)
        return 0;
    return listing->source_map->items[location - 1].line;
}

/* From 1; 0 if the listing does not have it. */
static size_t row_of(const Listing *listing, Location location) {
    unsigned number = listing_number(listing, location);
    if (number == 0 || number > listing->lines.count)
        return 0;
    const char *file = listing->source_map->items[location - 1].file;
    return strstr(file, WIRE_USER_FOLDER "/submission.cu") ? number : 0;
}

const char *listing_line(const Listing *listing, Location location) {
    size_t row = row_of(listing, location);
    return row ? listing->lines.items[row - 1] + 1 : "";
}

bool listing_is_given(const Listing *listing, Location location) {
    size_t row = row_of(listing, location);
    return row && listing->lines.items[row - 1][0] == LISTING_GIVEN;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* What follows the word's first use in the text, past any spaces; null if it is not there. */
static const char *after_word(const char *text, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(text, word); at && length > 0; at = strstr(at + 1, word))
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[length]))
            return at + length + strspn(at + length, " \t");
    return NULL;
}

bool listing_launch_is_given(const Listing *listing, const char *kernel) {
    bool is_launched = false;
    for (size_t i = 0; i < listing->lines.count; i++) {
        const char *after = after_word(listing->lines.items[i], kernel);
        if (!after || *after != '<')
            continue;
        if (listing->lines.items[i][0] != LISTING_GIVEN)
            return false;
        is_launched = true;
    }
    return is_launched;
}

unsigned listing_first_use(const Listing *listing, Location start, Location end, const char *word) {
    for (size_t row = row_of(listing, start); row > 0 && row <= row_of(listing, end); row++)
        if (after_word(listing->lines.items[row - 1], word))
            return (unsigned)row;
    return 0;
}

unsigned listing_latest_setting(const Listing *listing, Location start, Location end,
                                const char *variable) {
    for (size_t row = row_of(listing, end); row > 0 && row >= row_of(listing, start); row--) {
        const char *after = after_word(listing->lines.items[row - 1], variable);
        if (after && after[0] == '=' && after[1] != '=')
            return (unsigned)row;
    }
    return 0;
}

/* The word that ends just before `end`, spaces apart. */
static Name word_before(const char *text, const char *end, const char **start) {
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    *start = end;
    while (*start > text && is_in_word((*start)[-1]))
        --*start;
    Name name;
    SET_FIELD(name.text, "%.*s", (int)(end - *start), *start);
    return name;
}

static Parameter read_parameter(const char *declaration) {
    static const char *const whole[] = {"int",   "unsigned", "size_t",   "long",
                                        "short", "uint32_t", "uint64_t", "int64_t"};
    const char *start = NULL;
    Parameter parameter = {
        .name = word_before(declaration, declaration + strcspn(declaration, "[="), &start),
        .is_pointer = strpbrk(declaration, "*[&") != NULL};
    if (parameter.is_pointer)
        return parameter;
    parameter.is_real = after_word(declaration, "float") || after_word(declaration, "double");
    parameter.is_number = parameter.is_real;
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        parameter.is_number |= after_word(declaration, whole[i]) != NULL;
    return parameter;
}

Parameters listing_parameters(const Listing *listing, Location start, const char *function) {
    Parameters parameters = {0};
    size_t first = row_of(listing, start);
    Text signature = {0};
    for (size_t i = 0; first > 0 && i < LONGEST_SIGNATURE && first + i <= listing->lines.count; i++)
        text_format(&signature, "%s ", listing->lines.items[first + i - 1] + 1);
    const char *next = after_word(text_string(&signature), function);
    while (next && (*next == '(' || *next == ',')) {
        size_t length = strcspn(next + 1, ",)");
        char *declaration = alloc_substring(next + 1, length);
        ARRAY_PUSH(parameters, read_parameter(declaration));
        free(declaration);
        next += 1 + length;
    }
    text_free(&signature);
    return parameters;
}

/* Where the operator starts, if an assignment or an increment is at `at`; or null. */
static const char *assignment_at(const char *line, const char *at) {
    if ((*at == '+' || *at == '-') && at[1] == *at)
        return at;
    if (*at != '=' || at[1] == '=' || at == line || strchr("=!", at[-1]))
        return NULL;
    if (strchr("<>", at[-1]))
        return at - line >= 2 && at[-2] == at[-1] ? at - 2 : NULL;
    return strchr("+-*/%&|^", at[-1]) ? at - 1 : at;
}

/* As in `table.length = 1` or `*total = 0`, which set no variable. */
static bool is_indirect(const char *line, const char *word) {
    if (word == line)
        return false;
    return word[-1] == '.' || word[-1] == '>' ||
           (word[-1] == '*' && word - 1 == line + strspn(line, " \t"));
}

size_t listing_assigned(const char *line, Name *names, size_t room) {
    size_t count = 0;
    for (const char *at = line; *at && count < room; at++) {
        const char *sign = assignment_at(line, at), *start = NULL;
        if (!sign)
            continue;
        Name name = word_before(line, sign, &start);
        bool is_new = *name.text && !is_indirect(line, start);
        for (size_t i = 0; i < count; i++)
            is_new &= strcmp(names[i].text, name.text) != 0;
        if (is_new)
            names[count++] = name;
    }
    return count;
}

Name listing_assigned_array(const char *line) {
    const char *start = NULL;
    for (const char *at = line; *at; at++) {
        const char *end = assignment_at(line, at);
        while (end && end > line && end[-1] == ' ')
            end--;
        if (!end || end == line || end[-1] != ']')
            continue;
        for (int depth = 0; end > line && (depth > 0 || end[-1] == ']'); end--)
            depth += (end[-1] == ']') - (end[-1] == '[');
        return word_before(line, end, &start);
    }
    return (Name){0};
}

const char *listing_empty_statement(const char *line) {
    static const char *const keywords[] = {"if", "for"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        const char *at = after_word(line, keywords[i]);
        if (!at || *at != '(')
            continue;
        int depth = 1;
        for (at++; *at && depth > 0; at++)
            depth += (*at == '(') - (*at == ')');
        if (at[strspn(at, " ")] == ';')
            return keywords[i];
    }
    return NULL;
}

/* A program's text: making it, and comparing it.
 *
 * Text is compared word by word, so that spacing and line ends do not matter. A word is a number,
 * a run of letters, or one other character. Two numbers match if they are within the tolerance,
 * however they are written: "x=1.50" matches "x = 1.5e0". */
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/comparers.h"

enum {
    QUOTED_CHARACTERS = 60
};

static size_t find_text(const LabCall *call, const char *name) {
    size_t index = call_find_array(call, name);
    if (call->request.arguments[index].type != LAB_TEXT)
        call_misused(call, "`%s` is not a LAB_TEXT", name);
    return index;
}

void lab_print(LabCall *call, const char *name, const char *format, ...) {
    size_t index = find_text(call, name);
    if (call->is_prepared && call->request.arguments[index].direction == LAB_IN)
        call_misused(call, "`%s` is an input, so only `prepare` can print to it", name);
    char *piece;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (length < 0)
        call_misused(call, "there is not enough memory for `%s`", name);
    text_append(&call->data[index].text, piece, (size_t)length);
    free(piece);
}

void lab_ignore_lines(LabCall *call, const char *name, const char *words) {
    CallData *data = &call->data[find_text(call, name)];
    if (!*words)
        call_misused(call,
                     "lab_ignore_lines needs some words to look for; to ignore all of `%s`, leave "
                     "it out of the arguments",
                     name);
    ARRAY_PUSH(data->ignored_lines, alloc_string(words));
}

/* ---- Reading words. */

typedef struct {
    const CallData *data;
    const char *word; /* at the text's null when there are no more */
    size_t length;
    bool is_number;
    const char *line; /* the start of the word's */
    unsigned line_number;
} Reader;

static bool is_ignored(const CallData *data, const char *line) {
    for (size_t i = 0; i < data->ignored_lines.count; i++) {
        const char *words = data->ignored_lines.items[i];
        if (memmem(line, strcspn(line, "\n"), words, strlen(words)))
            return true;
    }
    return false;
}

static void measure_word(Reader *reader) {
    const char *word = reader->word;
    const char *digits = word;
    if (*digits == '-' || *digits == '+')
        digits++;
    if (*digits == '.')
        digits++;
    reader->is_number = isdigit((unsigned char)*digits);
    reader->length = *word != '\0';
    if (reader->is_number) {
        char *end;
        strtold(word, &end);
        reader->length = (size_t)(end - word);
    }
    while (isalpha((unsigned char)*word) && isalpha((unsigned char)word[reader->length]))
        reader->length++;
}

static void advance(Reader *reader) {
    const char *at = reader->word + reader->length;
    for (;;) {
        if (at == reader->line && is_ignored(reader->data, at))
            at += strcspn(at, "\n");
        if (!isspace((unsigned char)*at))
            break;
        if (*at == '\n') {
            reader->line = at + 1;
            reader->line_number++;
        }
        at++;
    }
    reader->word = at;
    measure_word(reader);
}

static Reader start_reading(const CallData *data, const char *text) {
    Reader reader = {.data = data, .word = text, .line = text, .line_number = 1};
    advance(&reader);
    return reader;
}

/* ---- Comparing them. */

static bool words_match(const Reader *actual, const Reader *expected) {
    if (actual->length == expected->length &&
        memcmp(actual->word, expected->word, actual->length) == 0)
        return true;
    if (!actual->is_number || !expected->is_number)
        return false;
    /* A long double holds every 64-bit integer. */
    long double right = strtold(expected->word, NULL);
    const CallData *data = expected->data;
    return fabsl(strtold(actual->word, NULL) - right) <=
           data->absolute_tolerance + data->relative_tolerance * fabsl(right);
}

static int quoted_length(const char *text, size_t length) {
    return (int)MIN_OF(MIN_OF(length, strcspn(text, "\r\n")), (size_t)QUOTED_CHARACTERS);
}

static void describe(const char *name, const Reader *actual, const Reader *expected, size_t matched,
                     Finding *finding) {
    int due = quoted_length(expected->word, expected->length),
        found = quoted_length(actual->word, actual->length);
    if (!*actual->word && matched == 0)
        SET_FIELD(finding->message, "`%s` is empty", name);
    else if (!*actual->word)
        SET_FIELD(finding->message, "`%s` is right as far as it goes, but ends before `%.*s`", name,
                  quoted_length(expected->word, SIZE_MAX), expected->word);
    else if (!*expected->word)
        SET_FIELD(finding->message, "`%s` should have ended, but goes on at line %u with `%.*s`",
                  name, actual->line_number, quoted_length(actual->word, SIZE_MAX), actual->word);
    else
        SET_FIELD(finding->message, "line %u of `%s` has `%.*s` where `%.*s` is expected",
                  actual->line_number, name, found, actual->word, due, expected->word);
    if (*expected->word)
        SET_FIELD(finding->note, "line %u of the right output starts `%.*s`", expected->line_number,
                  quoted_length(expected->line, SIZE_MAX), expected->line);
}

bool comparers_text(LabCall *call, size_t argument) {
    const CallData *data = &call->data[argument];
    Reader actual = start_reading(data, data->actual),
           expected = start_reading(data, text_string(&data->text));
    size_t matched = 0;
    for (; *expected.word && words_match(&actual, &expected); matched++) {
        advance(&actual);
        advance(&expected);
    }
    if (!*actual.word && !*expected.word)
        return true;
    describe(call->request.arguments[argument].name, &actual, &expected, matched,
             call_add_finding(call, FINDING_WRONG_OUTPUT));
    return false;
}

/* Views write plain text, with one line for each message. Folding and colour are added here,
 * from the look of each line: a label such as "error" or "help:" at its start, a gutter such as
 * "12 |", or a table's cells with two spaces between them. */
#include "report/terminal.h"

#include <ctype.h>
#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "system/string_list.h"
#include "system/utf8.h"

enum {
    NARROWEST = 40,
    WIDEST = 100
};

typedef struct {
    const char *words, *colour;
} Style;

static const Style labels[] = {
    {"error", "1;31"}, {"warning", "1;33"}, {"advice", "1;34"}, {"note:", "1"},
    {"help:", "1;36"}, {"hint ", "1;36"},   {"next:", "1;32"},  {"rerun:", "1"},
};

/* Cells of a table, so each has a gap before it. */
static const Style cells[] = {
    {"  passed", "32"}, {"  done", "32"}, {"  failed", "31"}, {"  build-failed", "31"}};

/* The length of the next piece that must stay on one line: a word, or a short `quotation`. */
static size_t word_length(const char *words) {
    size_t length = strcspn(words, " "), ticks = 0;
    for (size_t i = 0; i < length; i++)
        ticks += words[i] == '`';
    const char *close = ticks % 2 ? strchr(words + length, '`') : NULL;
    if (close && close - words < NARROWEST)
        return (size_t)(close - words) + strcspn(close, " ");
    return length;
}

static void fold(Text *text, const char *words, size_t column, size_t indent, size_t columns) {
    for (bool is_first = true; *words; is_first = false) {
        size_t gap = strspn(words, " ");
        char *word = alloc_substring(words + gap, word_length(words + gap));
        words += gap + strlen(word);
        if (!is_first && *word && column + gap + utf8_width(word) > columns) {
            text_format(text, "\n");
            column = 0;
            gap = indent;
        }
        text_format(text, "%*s%s", (int)gap, "", word);
        column += gap + utf8_width(word);
        free(word);
    }
    text_format(text, "\n");
}

void terminal_append_folded(Text *text, const char *lead, const char *words, size_t columns) {
    text_format(text, "%s", lead);
    fold(text, words, utf8_width(lead), utf8_width(lead), columns);
}

/* Source, a program's output and commands lose their meaning if they are folded. */
static bool is_verbatim(const char *line) {
    const char *after_gutter = line + strspn(line, " 0123456789");
    return (*after_gutter == '|' && isdigit((unsigned char)line[strspn(line, " ")])) ||
           *after_gutter == '>' || text_starts_with(line, "rerun:") ||
           text_starts_with(line, "    ");
}

/* Where the later lines of a folded line start: under a table's last cell, or after a label. */
static size_t hanging_indent(const char *line, size_t columns) {
    enum {
        SMALL_INDENT = 2
    };
    size_t indent = 0;
    if (text_starts_with(line, "note: ") || text_starts_with(line, "help: ") ||
        text_starts_with(line, "next: "))
        indent = strlen("note: ");
    const char *last_gap = g_strrstr(line, "  ");
    if (last_gap)
        indent = (size_t)(last_gap - line) + strlen("  ");
    bool is_headline = indent == 0 && strstr(line, "]: "); /* as in "error[kind]: " */
    return is_headline || indent > columns * 2 / 3 ? SMALL_INDENT : indent;
}

static void append_painted(Text *text, const char *line, size_t start, size_t length,
                           const char *colour) {
    text_format(text, "%.*s\033[%sm%.*s\033[0m%s", (int)start, line, colour, (int)length,
                line + start, line + start + length);
}

static void append_coloured(Text *text, const char *line) {
    size_t label = strcspn(line, ":\n");
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (line[label] == ':' && text_starts_with(line, labels[i].words)) {
            append_painted(text, line, 0, label + 1, labels[i].colour);
            return;
        }
    size_t gutter = strspn(line, " 0123456789");
    if (line[gutter] == '|' || text_starts_with(line + gutter, "-->")) {
        append_painted(text, line, 0, gutter + strspn(line + gutter, "|->"), "34");
        return;
    }
    if (text_starts_with(line, "  - ") || text_starts_with(line, "  + ")) {
        append_painted(text, line, 0, strcspn(line, "\n"), line[2] == '-' ? "31" : "32");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        const char *cell = strstr(line, cells[i].words);
        if (cell && !is_verbatim(line)) {
            append_painted(text, line, (size_t)(cell - line), strlen(cells[i].words),
                           cells[i].colour);
            return;
        }
    }
    text_format(text, "%s", line);
}

void terminal_append_styled(Text *text, const char *plain, size_t columns, bool in_colour) {
    Strings lines = strings_split(plain, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Text folded = {0};
        fold(&folded, line, 0, hanging_indent(line, columns),
             is_verbatim(line) ? SIZE_MAX : columns);
        if (in_colour)
            append_coloured(text, text_string(&folded));
        else
            text_append(text, folded.data, folded.length);
        text_free(&folded);
    }
    strings_free(&lines);
}

static bool wants_colour(void) {
    const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
    return !(refusal && *refusal) && kind && *kind && strcmp(kind, "dumb") != 0;
}

void terminal_print(FILE *stream, const char *plain) {
    if (!isatty(fileno(stream))) {
        fputs(plain, stream);
        return;
    }
    struct winsize size = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &size);
    size_t columns = size.ws_col ? size.ws_col : TERMINAL_COLUMNS;
    Text styled = {0};
    terminal_append_styled(&styled, plain, MAX_OF(MIN_OF(columns, WIDEST), NARROWEST),
                           wants_colour());
    fputs(text_string(&styled), stream);
    text_free(&styled);
}

void terminal_finish(FILE *stream, Text *plain) {
    terminal_print(stream, text_string(plain));
    text_free(plain);
}

void terminal_append_quoted(Text *text, const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:+";
    if (*word && word[strspn(word, plain)] == '\0') {
        text_format(text, "%s", word);
        return;
    }
    g_autofree char *quoted = g_shell_quote(word);
    utf8_append_inert(text, quoted);
}

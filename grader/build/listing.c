#include "build/listing.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "build/symbols.h"
#include "sandbox/task.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_INSTRUCTIONS = 20000,
    LARGEST_LISTING = 64 << 20
};

typedef struct {
    json_t *functions;
    char *symbol; /* of the function that is being read; null between functions */
    json_t *code;
    unsigned line;
    bool has_own_line; /* false for a function of a header or a library, which is left out */
    size_t kept;
} ListingReader;

static void end_function(ListingReader *listing) {
    if (listing->symbol && listing->has_own_line && listing->kept < MOST_INSTRUCTIONS) {
        listing->kept += json_array_size(listing->code);
        json_array_append_new(
            listing->functions,
            json_pack("{so sO}", "symbol", utf8_json(listing->symbol), "code", listing->code));
    }
    free(listing->symbol);
    json_decref(listing->code);
    *listing = (ListingReader){.functions = listing->functions, .kept = listing->kept};
}

static void begin_function(ListingReader *listing, const char *symbol, size_t length) {
    end_function(listing);
    listing->symbol = alloc_substring(symbol, length);
    listing->code = json_array();
}

static void set_line(ListingReader *listing, unsigned long line) {
    listing->line = line > 0 ? (unsigned)line : listing->line;
    listing->has_own_line = true;
}

static void add_instruction(ListingReader *listing, char *text) {
    if (listing->symbol && json_array_size(listing->code) < MOST_INSTRUCTIONS)
        json_array_append_new(listing->code, json_pack("[Io]", (json_int_t)listing->line,
                                                       utf8_json(g_strdelimit(text, "\t", ' '))));
}

/* ---- PTX. */

/* From `.file NUMBER "PATH"`; 0 if there is none. */
static unsigned long file_number(const Strings *lines, const char *path) {
    char *quoted = alloc_format("\"%s\"", path);
    unsigned long number = 0;
    for (size_t i = 0; i < lines->count && number == 0; i++)
        if (text_starts_with(lines->items[i], ".file") && strstr(lines->items[i], quoted))
            number = strtoul(lines->items[i] + strlen(".file"), NULL, 10);
    free(quoted);
    return number;
}

/* ".visible .entry NAME(" or ".func (RESULT) NAME(". */
static void take_heading(ListingReader *listing, const char *line) {
    const char *end = string_has_suffix(line, "()") || string_has_suffix(line, "(")
                          ? strrchr(line, '(')
                          : line + strlen(line);
    const char *start = end;
    while (start > line && !g_ascii_isspace(start[-1]))
        start--;
    begin_function(listing, start, (size_t)(end - start));
}

/* `.loc FILE LINE COLUMN`. Those of inlined code follow their callers', so the last one that names
 * the user's file is the innermost line in it. */
static void take_location(ListingReader *listing, const char *line, unsigned long own_file) {
    char *rest;
    if (strtoul(line + strlen(".loc"), &rest, 10) == own_file)
        set_line(listing, strtoul(rest, NULL, 10));
}

json_t *listing_of_ptx(const char *ptx, const char *path) {
    Strings lines = strings_split(ptx, '\n');
    for (size_t i = 0; i < lines.count; i++)
        g_strstrip(lines.items[i]);
    unsigned long own_file = file_number(&lines, path);
    ListingReader listing = {.functions = json_array()};
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i];
        bool is_directive = line[0] == '.';
        if (is_directive && (strstr(line, ".entry ") || strstr(line, ".func ")))
            take_heading(&listing, line);
        else if (text_starts_with(line, ".loc\t") || text_starts_with(line, ".loc "))
            take_location(&listing, line, own_file);
        else if (text_starts_with(line, ".section"))
            end_function(&listing);
        else if (!is_directive && listing.has_own_line && !strchr("{}/", line[0]))
            add_instruction(&listing, line);
    }
    end_function(&listing);
    strings_free(&lines);
    return listing.functions;
}

/* ---- Machine code. */

json_t *listing_of_machine_code(const char *disassembly, const char *path) {
    Strings lines = strings_split(disassembly, '\n');
    char *own_place = alloc_format("//## File \"%s\", line ", path);
    ListingReader listing = {.functions = json_array()};
    /* Places come before an instruction with the innermost first, the other way round from PTX. */
    bool has_place = false;
    for (size_t i = 0; i < lines.count; i++) {
        char *line = g_strstrip(lines.items[i]);
        char *after_address = text_starts_with(line, "/*") ? strstr(line, "*/") : NULL;
        if (text_starts_with(line, ".text.")) {
            const char *symbol = line + strlen(".text.");
            begin_function(&listing, symbol, strcspn(symbol, ":"));
        } else if (text_starts_with(line, own_place) && !has_place) {
            set_line(&listing, strtoul(line + strlen(own_place), NULL, 10));
            has_place = true;
        } else if (text_starts_with(line, ".L_") && string_has_suffix(line, ":")) {
            add_instruction(&listing, line);
        } else if (after_address) {
            char *instruction = g_strstrip(after_address + strlen("*/"));
            if (strcmp(instruction, "NOP;") != 0) /* padding */
                add_instruction(&listing, instruction);
            has_place = false;
        }
    }
    end_function(&listing);
    free(own_place);
    strings_free(&lines);
    return listing.functions;
}

/* ---- A build's. */

static json_t *read_listing(const Build *build, const char *file,
                            json_t *(*parse)(const char *text, const char *path)) {
    Text text = {0};
    Error ignored;
    file_read(path_join(build->folder.text, file).text, LARGEST_LISTING, &text, &ignored);
    json_t *functions =
        parse(text_string(&text), build->request.source->files.items[0].sandbox_path);
    EACH_JSON(function, functions) {
        char *name = symbols_demangle(build, field_text(function, "symbol"));
        field_set_text(function, "name", name);
        free(name);
    }
    text_free(&text);
    return functions;
}

json_t *listing_of_build(const Build *build) {
    static const char disassemble[] =
        "command -v nvdisasm && nvcc \"$1\" -rdc=\"$2\" -lineinfo -cubin " BUILD_PTX
        " -o listing.cubin && nvdisasm -c -gi listing.cubin >listing.sass";
    json_t *listing = json_pack("{so}", "ptx", read_listing(build, BUILD_PTX, listing_of_ptx));
    const char *argv[] = {"sh",
                          "-c",
                          disassemble,
                          "sh",
                          build_virtual_card(build),
                          build_is_relocatable(build) ? "true" : "false",
                          NULL};
    Error ignored;
    if (task_run_tool(&build->machine->sandbox, build->folder.text, argv, NULL, &ignored))
        json_object_set_new(listing, "sass",
                            read_listing(build, "listing.sass", listing_of_machine_code));
    return listing;
}

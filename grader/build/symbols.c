#include "build/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "build/help.h"
#include "sandbox/task.h"

/* The lines that a tool prints; none if it fails. */
static Strings ask(const Build *build, const char *const *argv) {
    Text output = {0};
    Error ignored;
    task_run_tool(&build->machine->sandbox, build->folder.text, argv, &output, &ignored);
    Strings lines = strings_split(text_string(&output), '\n');
    text_free(&output);
    return lines;
}

char *symbols_demangle(const Build *build, const char *symbol) {
    Strings lines = ask(build, (const char *[]){"c++filt", "--", symbol, NULL});
    char *name = alloc_string(lines.count > 0 ? lines.items[0] : symbol);
    strings_free(&lines);
    return name;
}

/* Takes "file:12" as the place, if that file is the student's. */
static bool take_place(const Build *build, const char *location, Place *place) {
    Path file = path_format("%.*s", (int)strcspn(location, ":"), location);
    unsigned line = string_number_after(location, ":");
    if (line == 0 || !source_find(build->request.source, file.text))
        return false;
    SET_FIELD(place->file, "%s", file.text);
    place->line = line;
    return true;
}

Place symbols_caller_of(const Build *build, const Place *place, unsigned first_line,
                        unsigned last_line) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "addr2line", "--inlines", "-e", BUILD_VIRTUAL_PROGRAM);
    for (size_t i = 0; i < PLACE_HOST_FRAMES && place->host_frames[i]; i++)
        strings_take(&argv, alloc_format("0x%" PRIx64, place->host_frames[i]));
    Strings lines = place->host_frames[0] ? ask(build, strings_list(&argv)) : (Strings){0};
    Place caller = {0};
    for (size_t i = 0; i < lines.count && caller.line == 0; i++)
        if (take_place(build, lines.items[i], &caller) && first_line <= caller.line &&
            caller.line <= last_line)
            caller = (Place){0};
    strings_free(&lines);
    strings_free(&argv);
    return caller;
}

static void resolve_place(const Build *build, Place *place) {
    if (place->line != 0 || place->host_frames[0] == 0)
        return;
    Place resolved = symbols_caller_of(build, place, 0, 0);
    SET_FIELD(place->file, "%s", resolved.file);
    place->line = resolved.line;
}

void symbols_resolve_places(const Build *build, Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        resolve_place(build, &findings->items[i].place);
        resolve_place(build, &findings->items[i].other);
    }
}

/* In nm's "ADDRESS T name(parameters)\tfile:line", the name, if it is `part` in any namespace. */
static const char *overload_in(const char *line, const char *part) {
    const char *type = strchr(line, ' ');
    if (!type || strlen(type) < strlen(" T "))
        return NULL;
    const char *name = type + strlen(" T ");
    for (const char *found = strstr(name, part); found; found = strstr(found + 1, part))
        if (found[strlen(part)] == '(' && (found == name || found[-1] == ':'))
            return name;
    return NULL;
}

static const char *overload_among(const Strings *lines, const char *part) {
    const char *name = NULL;
    for (size_t i = 0; i < lines->count && !name; i++)
        name = overload_in(lines->items[i], part);
    return name;
}

void symbols_explain_missing(const Build *build, const char *part, Findings *findings) {
    Strings lines = ask(build, (const char *[]){SYMBOLS_QUICK_NM, "--demangle", "--defined-only",
                                                BUILD_VIRTUAL_OBJECT, NULL});
    if (overload_among(&lines, part)) {
        strings_free(&lines);
        lines = ask(build, (const char *[]){"nm", "--demangle", "--defined-only", "--line-numbers",
                                            BUILD_VIRTUAL_OBJECT, NULL});
    }
    const char *name = overload_among(&lines, part);
    if (name) {
        Finding finding = {.kind = FINDING_COMPILE_ERROR, .count = 1};
        int length = (int)strcspn(name, "\t");
        SET_FIELD(finding.message,
                  "`%s` is defined, but not with the signature that the lab gives it", part);
        SET_FIELD(finding.note, "to C++, `%.*s` is another function of the same name", length,
                  name);
        help_add_prototype(&finding, part, build->request.checks->prototypes);
        if (name[length])
            take_place(build, name + length + 1, &finding.place);
        ARRAY_PUSH(*findings, finding);
    }
    strings_free(&lines);
}

static bool belongs_to_harness(const char *name, bool is_defined) {
    static const char *const own[] = {"wire_send", "wire_write", "runner_parts", "__real_"};
    static const char *const relied_on[] = {"clock_gettime",         "cudaDeviceSynchronize",
                                            "cudaStreamSynchronize", "cudaMemcpy",
                                            "cudaMemcpyAsync",       "cudaMemset",
                                            "cudaGetLastError",      "send"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        found |= text_starts_with(name, own[i]);
    for (size_t i = 0; is_defined && i < COUNT_OF(relied_on); i++)
        found |= strcmp(name, relied_on[i]) == 0;
    return found;
}

bool symbols_find_tampering(const Build *build, Finding *finding) {
    Strings lines = ask(build, (const char *[]){SYMBOLS_QUICK_NM, "--extern-only", "-P",
                                                BUILD_VIRTUAL_OBJECT, NULL});
    bool found = false;
    for (size_t i = 0; i < lines.count && !found; i++) {
        char *name = lines.items[i], *type = strchr(name, ' ');
        if (!type)
            continue;
        *type++ = '\0';
        found = belongs_to_harness(name, *type != 'U');
        if (found) {
            *finding = (Finding){.kind = FINDING_UNSUPPORTED, .count = 1};
            SET_FIELD(finding->message, "the file %s `%s`, which the grader's measurements rely on",
                      *type == 'U' ? "uses" : "replaces", name);
        }
    }
    strings_free(&lines);
    return found;
}

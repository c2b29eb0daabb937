#include "build/compiler_log.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_GROUPS = 8
};

/* The groups of one match; those that took no part are empty. */
typedef struct {
    char group[MAX_GROUPS][400];
} Match;

static bool matches(const char *line, const char *pattern, Match *match) {
    regex_t compiled;
    regmatch_t spans[MAX_GROUPS];
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return false;
    bool found = regexec(&compiled, line, MAX_GROUPS, spans, 0) == 0;
    regfree(&compiled);
    for (size_t i = 0; found && i < MAX_GROUPS; i++)
        SET_FIELD(match->group[i], "%.*s", (int)(spans[i].rm_eo - spans[i].rm_so),
                  line + MAX_OF(spans[i].rm_so, 0));
    return found;
}

static Place place_at(const char *file, const char *line) {
    Place place = {.line = string_number_after(line, "")};
    SET_FIELD(place.file, "%s", file);
    return place;
}

bool log_quotes_source(const char *line) {
    static const char *const signs[] = {"#error",  "#pragma",      "static assertion",
                                        "warning", "reference to", NULL};
    bool is_excerpt = line[0] == ' ' && !text_starts_with(line, "  what()");
    bool has_quoted_name = strstr(line, ": error") && strpbrk(line, "\"'");
    return is_excerpt || has_quoted_name || string_has_any(line, signs);
}

/* "file(12): error: text" from nvcc's front end, or "file:12:5: error: text" from gcc. */
static bool parse_error(const char *line, LogError *error) {
    static const char pattern[] = "^([^ :(][^:(]*)[:(]([0-9]+)(:[0-9]+|\\))?: "
                                  "(fatal |catastrophic )?[Ee]rror( #[0-9]+(-D)?)?: (.*)";
    Match match;
    if (!strstr(line, "rror") || !matches(line, pattern, &match))
        return false;
    *error = (LogError){.place = place_at(match.group[1], match.group[2])};
    SET_FIELD(error->message, "%s", match.group[7]);
    return true;
}

/* Errors that name no line: the optimiser's, and the front end's at the end of the file. */
static bool parse_unplaced_error(const char *line, LogError *error) {
    Match match;
    if (!strstr(line, "rror") || !matches(line, "^(At end of source: error|Error): (.*)", &match))
        return false;
    *error = (LogError){0};
    SET_FIELD(error->message, "%s", match.group[2]);
    return true;
}

/* "... at line 12 of file" from the front end, or "... file:12" from gcc. */
static bool mentions_source(const char *line, Place *place) {
    Match match;
    if (!strstr(line, SOURCE_ROOT) || strstr(line, "warning"))
        return false;
    if (matches(line, "at line ([0-9]+) of (" SOURCE_ROOT "[^ ]*)", &match))
        *place = place_at(match.group[2], match.group[1]);
    else if (matches(line, "(" SOURCE_ROOT "[^:(]*)[:(]([0-9]+)", &match))
        *place = place_at(match.group[1], match.group[2]);
    else
        return false;
    return true;
}

/* gcc says how it reached a header just before the error, and the front end after it. */
static void move_out_of_header(const Strings *lines, size_t index, LogError *error) {
    SET_FIELD(error->note, "reported in %s, line %u", path_name(error->place.file),
              error->place.line);
    error->place = (Place){0};
    for (size_t i = index; i-- > 0 && *lines->items[i];)
        if (mentions_source(lines->items[i], &error->place))
            return;
    for (size_t i = index + 1; i < lines->count; i++)
        if (mentions_source(lines->items[i], &error->place))
            return;
}

static Place last_line(const SourceFile *file) {
    Strings lines = strings_split(file->text, '\n');
    Place place = {.line = (uint32_t)lines.count};
    SET_FIELD(place.file, "%s", file->sandbox_path);
    strings_free(&lines);
    return place;
}

bool log_find_compiler_error(const char *log, const Source *source, LogError *error) {
    Strings lines = strings_split(log, '\n');
    size_t i = 0;
    while (i < lines.count && !parse_error(lines.items[i], error) &&
           !parse_unplaced_error(lines.items[i], error))
        i++;
    bool found = i < lines.count;
    if (found && *error->place.file && !source_find(source, error->place.file))
        move_out_of_header(&lines, i, error);
    else if (found && text_starts_with(lines.items[i], "At end of source"))
        error->place = last_line(&source->files.items[0]);
    strings_free(&lines);
    return found;
}

bool log_find_host_call(const char *log, const Source *source, LogError *error) {
    static const char pattern[] = "^([^ (]+)\\(([0-9]+)\\): warning #2001[14]-D: (.*)";
    Strings lines = strings_split(log, '\n');
    Match match;
    bool found = false;
    for (size_t i = 0; i < lines.count && !found; i++)
        found = matches(lines.items[i], pattern, &match) && source_find(source, match.group[1]);
    if (found) {
        *error = (LogError){.place = place_at(match.group[1], match.group[2])};
        SET_FIELD(error->message, "%s", match.group[3]);
    }
    strings_free(&lines);
    return found;
}

/* The numbers are those of nvcc's front end: 174, a statement with no effect; 177, never used; 181,
 * 224 and 225, a printf format; 187, = for ==; 549, used before it is set; 550, set but never used;
 * 940, no return; 20091 and 20092, the host's use of a device variable. */
LogErrors log_find_telling_warnings(const char *log, const Source *source) {
    static const char pattern[] = "^([^ (]+)\\(([0-9]+)\\): warning "
                                  "#(174|177|181|187|224|225|549|550|940|2009[12])-D: (.*)";
    LogErrors warnings = {0};
    Strings lines = strings_split(log, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        Match match;
        if (!strstr(lines.items[i], "warning #") || !matches(lines.items[i], pattern, &match) ||
            !source_find(source, match.group[1]))
            continue;
        LogError warning = {.place = place_at(match.group[1], match.group[2])};
        SET_FIELD(warning.message, "%s", match.group[4]);
        ARRAY_PUSH(warnings, warning);
    }
    strings_free(&lines);
    return warnings;
}

bool log_find_assembler_error(const char *log, LogError *error) {
    /* Without a line or a function, the tool is failing at something other than the code. */
    static const char pattern[] = "^(ptxas|nvlink) (.*, line ([0-9]+); )?(error|fatal) *: (.*)";
    Strings lines = strings_split(log, '\n');
    bool found = false;
    for (size_t i = 0; i < lines.count && !found; i++) {
        Match match, function;
        if (!matches(lines.items[i], pattern, &match))
            continue;
        *error = (LogError){.place = place_at("", match.group[3])};
        SET_FIELD(error->message, "%s", match.group[5]);
        if (matches(error->message, "(function|reference to) '([^']+)'", &function))
            SET_FIELD(error->symbol, "%s", function.group[2]);
        error->is_undefined =
            *error->symbol &&
            string_has_any(error->message, (const char *[]){"Unresolved", "Undefined", NULL});
        found = error->place.line > 0 || *error->symbol || strstr(error->message, "too much");
    }
    strings_free(&lines);
    return found;
}

LogErrors log_find_undefined(const char *log) {
    static const char *const harness_files[] = {SANDBOX_KIT "/", "/harness/", "stubs.", NULL};
    LogErrors errors = {0};
    Strings lines = strings_split(log, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        Match match;
        if (!matches(lines.items[i], "undefined reference to `(.*)'$", &match))
            continue;
        LogError error = {.is_undefined = true};
        error.in_harness = !mentions_source(lines.items[i], &error.place) &&
                           string_has_any(lines.items[i], harness_files);
        SET_FIELD(error.symbol, "%s", match.group[1]);
        SET_FIELD(error.message, "`%s` is used but never defined", error.symbol);
        ARRAY_PUSH(errors, error);
    }
    strings_free(&lines);
    return errors;
}

#include "intake/identify.h"

#include <ctype.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "intake/cleaning.h"
#include "intake/lexing.h"
#include "intake/links.h"

static char *letters_and_digits(const char *name) {
    char *kept = alloc_string(name), *end = kept;
    for (; *name; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    *end = '\0';
    return kept;
}

/* The lab with the highest measure above 0; null if there is none, or a tie. */
static const Lab *best_lab(const Course *course, size_t (*measure)(const Lab *, const char *),
                           const char *subject) {
    const Lab *best = NULL;
    size_t highest = 0;
    for (size_t i = 0; i < course->labs.count; i++) {
        size_t value = measure(&course->labs.items[i], subject);
        if (value > highest) {
            best = &course->labs.items[i];
            highest = value;
        } else if (value == highest) {
            best = NULL;
        }
    }
    return best;
}

static size_t matched_id_length(const Lab *lab, const char *name) {
    char *id = letters_and_digits(lab->id);
    size_t length = strstr(name, id) ? strlen(id) : 0;
    free(id);
    return length;
}

/* 1 for "Lab 2" or "lab_02", but not for "slab2". */
static size_t names_number(const Lab *lab, const char *name) {
    for (const char *found = strcasestr(name, "lab"); found; found = strcasestr(found + 1, "lab")) {
        const char *number = found + strlen("lab") + strspn(found + strlen("lab"), " -_#");
        if ((found == name || !isalpha((unsigned char)found[-1])) &&
            isdigit((unsigned char)*number) && strtol(number, NULL, 10) == lab_number(lab))
            return 1;
    }
    return 0;
}

const Lab *identify_by_title(const Course *course, const char *title) {
    char *name = letters_and_digits(title);
    const Lab *lab = best_lab(course, matched_id_length, name);
    free(name);
    return lab ? lab : best_lab(course, names_number, title);
}

const Lab *identify_by_name(const Course *course, const char *file_name) {
    return identify_by_title(course, path_name(file_name));
}

bool identify_is_like_an_id(const char *file_name) {
    const char *name = path_name(file_name), *rest = name + strspn(name, "0123456789");
    return rest > name && *rest == '-' && isalpha((unsigned char)rest[1]);
}

char *identify_code(const char *text) {
    char *code = alloc_zeroed(strlen(text) + 1, 1), *end = code;
    while (*text) {
        /* A macro may define a part, so a directive is split into tokens like other code. */
        TokenKind kind;
        size_t length = lexing_next_within(text, &kind);
        if (kind == TOKEN_COMMENT || kind == TOKEN_LITERAL)
            *end++ = ' ';
        else
            end = mempcpy(end, text, length);
        text += length;
    }
    return code;
}

static bool returns_error(const char *code, const char *name) {
    static const char type[] = "cudaError_t";
    while (name > code && isspace((unsigned char)name[-1]))
        name--;
    return (size_t)(name - code) >= strlen(type) && text_starts_with(name - strlen(type), type);
}

/* Where the code has `name(...) {`; or null. */
static const char *definition_of(const char *code, const char *name, bool with_type) {
    for (const char *found = strstr(code, name); found; found = strstr(found + 1, name)) {
        const char *next = found + strlen(name);
        next += strspn(next, " \t\n");
        bool starts_word =
            found == code || !(isalnum((unsigned char)found[-1]) || found[-1] == '_');
        if (!starts_word || *next != '(' || (with_type && !returns_error(code, found)))
            continue;
        next += strcspn(next + 1, "();") + 1;
        if (*next == ')')
            next += 1 + strspn(next + 1, " \t\n");
        if (*next == '{' || text_starts_with(next, "noexcept"))
            return found;
    }
    return NULL;
}

/* ---- A part that is several calls, or a program, has a name that no function has. An answer to it
 * is known by the skeleton's functions instead. */

typedef struct {
    char *code;
    Strings functions;
} Skeleton;

static bool is_device_code(const char *code, const char *definition) {
    const char *start = definition;
    while (start > code && !strchr(";}", start[-1]))
        start--;
    gssize length = definition - start;
    return g_strstr_len(start, length, "__global__") || g_strstr_len(start, length, "__device__");
}

static Strings functions_of(const char *text, const char *code, bool with_device_code) {
    Links links = links_of(text);
    Strings names = {0};
    for (size_t i = 0; i < links.exported.count; i++) {
        char *name = g_strdelimit(links.exported.items[i], "/", '\0');
        const char *definition = definition_of(code, name, false);
        if (definition && strcmp(name, "main") != 0 &&
            (with_device_code || !is_device_code(code, definition)))
            STRINGS_ADD(&names, name);
    }
    links_free(&links);
    return names;
}

/* Students may rename kernels, so a skeleton's kernels are used only if it has no host
 * functions. */
static Skeleton read_skeleton(const Lab *lab) {
    Text saved = {0};
    Error ignored;
    file_read(lab->skeleton.text, SIZE_MAX, &saved, &ignored);
    g_autofree char *clean = source_clean(&saved);
    const char *text = clean ? clean : "";
    Skeleton skeleton = {identify_code(text)};
    skeleton.functions = functions_of(text, skeleton.code, false);
    if (skeleton.functions.count == 0)
        skeleton.functions = functions_of(text, skeleton.code, true);
    if (skeleton.functions.count > 0 && definition_of(skeleton.code, "main", false))
        STRINGS_ADD(&skeleton.functions, "main");
    text_free(&saved);
    return skeleton;
}

/* It lasts as long as the process. */
static const Skeleton *skeleton_of(const Lab *lab) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, lab->skeleton.text)) {
        Skeleton skeleton = read_skeleton(lab);
        g_hash_table_insert(known, alloc_string(lab->skeleton.text),
                            g_memdup2(&skeleton, sizeof skeleton));
    }
    return g_hash_table_lookup(known, lab->skeleton.text);
}

static bool fills_in_skeleton(const Lab *lab, const Part *part, const char *code) {
    const Skeleton *skeleton = skeleton_of(lab);
    for (size_t i = 0; i < skeleton->functions.count; i++)
        if (!definition_of(code, skeleton->functions.items[i], false))
            return false;
    return skeleton->functions.count > 0 && !definition_of(skeleton->code, part->name, false);
}

/* ---- Parts. */

PartSet identify_parts(const Lab *lab, const char *code, bool with_type) {
    PartSet parts = 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        if (definition_of(code, lab->parts.items[i].name, with_type) ||
            (!with_type && fills_in_skeleton(lab, &lab->parts.items[i], code)))
            parts |= (PartSet)1 << i % 64;
    return parts;
}

static size_t parts_defined(const Lab *lab, const char *code) {
    return (size_t)__builtin_popcountll(identify_parts(lab, code, false));
}

const Lab *identify_by_parts(const Course *course, const char *source_text) {
    char *code = identify_code(source_text);
    const Lab *lab = best_lab(course, parts_defined, code);
    free(code);
    return lab;
}

const Lab *identify_in_code(const Course *course, const Lab *named, const char *code) {
    if (named && parts_defined(named, code) > 0)
        return named;
    const Lab *answered = best_lab(course, parts_defined, code);
    return answered ? answered : named;
}

const Lab *identify(const Course *course, const char *file_name, const char *source_text) {
    char *code = identify_code(source_text);
    const Lab *lab = identify_in_code(course, identify_by_name(course, file_name), code);
    free(code);
    return lab;
}

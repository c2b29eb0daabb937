/* It works as a linker does with a library. Starting from the main file, each part and each name
 * that is still undefined pulls in the file that defines it, and that file's needs are then met
 * in turn. Files that nothing needs, such as drafts and tests, are left out. The names come from
 * links.h, which only reads the text roughly. */
#include "intake/companions.h"

#include <stdlib.h>
#include <string.h>

#include "intake/identify.h"
#include "intake/kinds.h"
#include "intake/links.h"

enum {
    MOST_FILES = 32,   /* in one answer, apart from headers */
    MOST_OTHERS = 200, /* that are looked at in a folder */
};

/* A file with its headers. */
typedef struct {
    const Source *source;
    Links links;
    PartSet parts;
    Digest content;
    bool is_taken;
} Unit;

static Unit unit_of(const Source *source, const Lab *lab) {
    Text whole = {0};
    /* Headers first, as the compiler meets them. */
    for (size_t i = source->files.count; i-- > 0;)
        text_format(&whole, "%s\n", source->files.items[i].text);
    char *code = identify_code(text_string(&whole));
    Unit unit = {source, links_of(text_string(&whole)), identify_parts(lab, code, false),
                 digest_of(text_string(&whole), whole.length)};
    free(code);
    text_free(&whole);
    return unit;
}

static PartSet parts_of(const Source *source, const Lab *lab) {
    Unit unit = unit_of(source, lab);
    links_free(&unit.links);
    return unit.parts;
}

static const char *name_of(const Unit *unit) {
    return unit->source->files.items[0].name;
}

/* The suffix that tells nvcc its language; null if it has none. */
static const char *language_of(const char *name) {
    if (kind_of(name) == KIND_CUDA)
        return ".cu";
    if (string_has_any_suffix(name, (const char *[]){".cpp", ".cc", ".cxx", NULL}))
        return ".cpp";
    return string_has_suffix(name, ".c") ? ".c" : NULL;
}

bool companions_may_include(const char *name) {
    return language_of(name) != NULL;
}

bool companions_are_wanted(const Source *source, const Lab *lab) {
    Unit unit = unit_of(source, lab);
    size_t parts = (size_t)__builtin_popcountll(unit.parts);
    bool wants = unit.links.needed.count > 0 || (parts > 0 && parts < lab->parts.count);
    links_free(&unit.links);
    return wants;
}

typedef struct {
    Source *whole;
    ARRAY_OF(Unit) units; /* the first is the answer's own */
    ARRAY_OF(const Unit *) taken;
    PartSet parts;
    Error *doubt;
} Assembly;

/* Adds a file and its headers to the answer, at the same paths relative to each other. Files
 * from the main file's folder share that folder, and so share headers; any other gets a folder
 * of its own. */
static void append_unit(Assembly *assembly, const Unit *unit) {
    Source *whole = assembly->whole;
    size_t number = assembly->taken.count;
    Path folder = path_format(SOURCE_FOLDER);
    if (strcmp(path_parent(name_of(unit)).text, path_parent(whole->files.items[0].name).text) != 0)
        folder = path_format("%s-%zu", SOURCE_FOLDER, number);
    for (size_t i = 0; i < unit->source->files.count; i++) {
        const SourceFile *file = &unit->source->files.items[i];
        Path path = path_format("%s", file->sandbox_path);
        if (i == 0)
            path = path_format("%s/submission-%zu%s", folder.text, number, language_of(file->name));
        else if (path_is_within(path.text, SOURCE_FOLDER))
            path = path_format("%s%s", folder.text, file->sandbox_path + strlen(SOURCE_FOLDER));
        const SourceFile *there = source_find(whole, path.text);
        if (!there)
            ARRAY_PUSH(whole->files, (SourceFile){alloc_string(file->name), alloc_string(path.text),
                                                  alloc_string(file->text), file->digest, i == 0});
        else if (strcmp(there->text, file->text) != 0)
            SET_FIELD(assembly->doubt->message, "%s and %s are included under one name",
                      there->name, file->name);
    }
}

static void take(Assembly *assembly, Unit *unit) {
    if (assembly->taken.count > 0)
        append_unit(assembly, unit);
    unit->is_taken = true;
    assembly->parts |= unit->parts;
    ARRAY_PUSH(assembly->taken, unit);
}

static bool is_included(const Source *source, const char *name) {
    for (size_t i = 0; i < source->files.count; i++)
        if (strcmp(source->files.items[i].name, name) == 0)
            return true;
    return false;
}

/* What is wanted: a part, or else the name with that key in Links. */
typedef struct {
    PartSet part;
    const char *key;
    const char *name; /* for a message */
} Need;

static bool defines(const Unit *unit, const Need *need) {
    if (need->key)
        return strings_contain(&unit->links.exported, need->key);
    return (unit->parts & need->part) != 0;
}

static bool may_be_taken(const Assembly *assembly, const Unit *unit) {
    bool repeats_a_part = (unit->parts & assembly->parts) != 0;
    /* A main file that has no part, and calls one, is only a test of the real answer. */
    bool is_the_real_answer = unit->parts != 0 && assembly->parts == 0;
    return !unit->is_taken && !repeats_a_part && !is_the_real_answer &&
           !is_included(assembly->whole, name_of(unit));
}

/* Takes the file that meets a need. Copies count once, and a file that includes another stands for
 * both. Two different files are a doubt. */
static void supply(Assembly *assembly, const Need *need) {
    for (size_t i = 0; i < assembly->taken.count; i++)
        if (defines(assembly->taken.items[i], need))
            return;
    Unit *found = NULL;
    for (size_t i = 0; i < assembly->units.count; i++) {
        Unit *unit = &assembly->units.items[i];
        if (!defines(unit, need) || !may_be_taken(assembly, unit))
            continue;
        if (found && is_included(found->source, name_of(unit)))
            continue;
        if (!found || is_included(unit->source, name_of(found)))
            found = unit;
        else if (strcmp(found->content.hex, unit->content.hex) != 0)
            SET_FIELD(assembly->doubt->message, "%s needs `%s`, which both %s and %s define",
                      name_of(&assembly->units.items[0]), need->name, name_of(found),
                      name_of(unit));
    }
    if (found && assembly->taken.count == MOST_FILES)
        SET_FIELD(assembly->doubt->message, "the answer is spread over more than %d files",
                  MOST_FILES);
    else if (found)
        take(assembly, found);
}

void companions_add(Source *source, const Lab *lab, const Source *others, size_t count,
                    Error *doubt) {
    Assembly assembly = {source, .doubt = doubt};
    ARRAY_PUSH(assembly.units, unit_of(source, lab));
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(assembly.units, unit_of(&others[i], lab));
    take(&assembly, &assembly.units.items[0]);
    for (size_t i = 0; i < lab->parts.count; i++)
        supply(&assembly, &(Need){.part = (PartSet)1 << i % 64, .name = lab->parts.items[i].name});
    for (size_t i = 0; i < assembly.taken.count; i++) {
        const Strings *needed = &assembly.taken.items[i]->links.needed;
        for (size_t j = 0; j < needed->count; j++) {
            char *name = alloc_substring(needed->items[j], strcspn(needed->items[j], "/"));
            supply(&assembly, &(Need){.key = needed->items[j], .name = name});
            free(name);
        }
    }
    for (size_t i = 0; i < assembly.units.count; i++)
        links_free(&assembly.units.items[i].links);
    free(assembly.units.items);
    free(assembly.taken.items);
}

typedef ARRAY_OF(Source) Sources;

static Sources load_siblings(const char *path) {
    Path folder = path_parent(path);
    Strings names = {0};
    Sources siblings = {0};
    Error ignored;
    folder_list(folder.text, &names, &ignored);
    for (size_t i = 0; i < names.count && siblings.count < MOST_OTHERS; i++) {
        Path other = path_join(folder.text, names.items[i]);
        Source sibling;
        if (strcmp(names.items[i], path_name(path)) == 0 || !companions_may_include(other.text) ||
            !source_load(&sibling, other.text, names.items[i], &ignored))
            continue;
        source_add_own_headers(&sibling, other.text);
        ARRAY_PUSH(siblings, sibling);
    }
    strings_free(&names);
    return siblings;
}

/* A folder in which any part is defined twice holds drafts, or several people's answers. Only files
 * with no part in them can then be taken for companions. */
static void drop_other_answers(Sources *siblings, const Source *source, const Lab *lab) {
    PartSet seen = parts_of(source, lab);
    PartSet *parts = alloc_zeroed(siblings->count + 1, sizeof *parts);
    bool has_repeats = false;
    for (size_t i = 0; i < siblings->count; i++) {
        if (is_included(source, siblings->items[i].files.items[0].name))
            continue;
        parts[i] = parts_of(&siblings->items[i], lab);
        has_repeats |= (parts[i] & seen) != 0;
        seen |= parts[i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < siblings->count; i++)
        if (has_repeats && parts[i] != 0)
            source_free(&siblings->items[i]);
        else
            siblings->items[kept++] = siblings->items[i];
    siblings->count = kept;
    free(parts);
}

void companions_add_from_disk(Source *source, const Lab *lab, const char *path) {
    source_add_own_headers(source, path);
    if (!companions_are_wanted(source, lab))
        return;
    Sources siblings = load_siblings(path);
    drop_other_answers(&siblings, source, lab);
    /* If two files would do, none is added, and the build then says what is missing. */
    size_t alone = source->files.count;
    Error doubt = {0};
    companions_add(source, lab, siblings.items, siblings.count, &doubt);
    if (*doubt.message)
        source_cut(source, alone);
    for (size_t i = 0; i < siblings.count; i++)
        source_free(&siblings.items[i]);
    free(siblings.items);
}

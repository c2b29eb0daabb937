#include "debug/info.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "debug/dwarf_locations.h"
#include "debug/dwarf_types.h"
#include "debug/ptx_text.h"

enum {
    MOST_SCOPE_DEPTH = 200
};

typedef struct {
    DebugInfo *info;
    DebugModule *module;
    const PtxText *ptx;
    const SourceFile **files; /* for each of the PTX's; null for one that is not the user's */
    TypeReader types;
} Reader;

static SourcePlace place_of(const Reader *reader, uint64_t file, uint64_t line) {
    for (size_t i = 0; line > 0 && i < reader->ptx->files.count; i++)
        if (reader->ptx->files.items[i].number == file)
            return (SourcePlace){reader->files[i], (unsigned)line};
    return (SourcePlace){0};
}

/* ---- Variables and scopes. */

/* nvcc names a variable in a namespace by its mangled name, such as _ZN2ns5countE. */
static const char *unqualified(const Reader *reader, const char *name) {
    if (!text_starts_with(name, "_Z"))
        return name;
    const char *last = name;
    size_t last_length = strlen(name);
    for (const char *at = name + strcspn(name, "123456789"); g_ascii_isdigit(*at);) {
        char *start;
        size_t length = strtoul(at, &start, 10);
        if (length > strlen(start))
            break;
        last = start;
        last_length = length;
        at = start + length + (start[length] == 'L');
    }
    return g_string_chunk_insert_len(reader->module->names, last, (gssize)last_length);
}

/* `function` is null for a global. */
static void read_variable(Reader *reader, Dwarf_Die *entry, DebugFunction *function,
                          DebugVariables *variables) {
    const char *name = dwarf_diename(entry);
    if (!name)
        return;
    DebugVariable variable = {unqualified(reader, name), type_reader_type_of(&reader->types, entry),
                              dwarf_tag(entry) == DW_TAG_formal_parameter};
    dwarf_location_read(&variable, entry, reader->module, function);
    ARRAY_PUSH(*variables, variable);
}

static Scope *begin_scope(const Reader *reader, Dwarf_Die *entry, const Scope *parent) {
    Scope *scope = alloc_zeroed(1, sizeof *scope);
    scope->parent = parent;
    scope->routine = scope;
    if (parent && dwarf_tag(entry) == DW_TAG_lexical_block)
        scope->routine = parent->routine;
    else
        scope->name = dwarf_diename(entry) ? dwarf_diename(entry) : "??";
    scope->call = place_of(reader, entry_number(entry, DW_AT_call_file),
                           entry_number(entry, DW_AT_call_line));
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &low, &high)) > 0;)
        ARRAY_PUSH(scope->ranges, (CodeRange){low, high});
    return scope;
}

static void fill_scope(Reader *reader, Dwarf_Die *entry, DebugFunction *function, Scope *scope,
                       unsigned depth) {
    EACH_CHILD(child, entry) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            read_variable(reader, &child, function, &scope->variables);
        } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
                   depth < MOST_SCOPE_DEPTH) {
            Scope *inner = begin_scope(reader, &child, scope);
            ARRAY_PUSH(scope->children, inner);
            fill_scope(reader, &child, function, inner, depth + 1);
        }
    }
}

static bool covers(const Scope *scope, uint64_t address) {
    for (size_t i = 0; i < scope->ranges.count; i++)
        if (address >= scope->ranges.items[i].low && address < scope->ranges.items[i].high)
            return true;
    return false;
}

static const Scope *innermost(const Scope *scope, uint64_t address) {
    for (size_t i = 0; i < scope->children.count; i++)
        if (covers(scope->children.items[i], address))
            return innermost(scope->children.items[i], address);
    return scope;
}

static void free_scope(Scope *scope) {
    for (size_t i = 0; i < scope->children.count; i++)
        free_scope(scope->children.items[i]);
    free(scope->children.items);
    free(scope->variables.items);
    free(scope->ranges.items);
    free(scope);
}

/* ---- Lines. */

static size_t first_run_from(const PtxText *ptx, uint64_t address) {
    size_t low = 0;
    size_t high = ptx->runs.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ptx->runs.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Compares the place with the earlier ones in the same function or inlined call. */
static void mark_starts(const DebugFunction *function, Action *reach) {
    reach->starts_line = reach->starts_routine = true;
    for (size_t i = function->actions.count; i > 0 && reach->starts_line; i--) {
        const Action *earlier = &function->actions.items[i - 1];
        if (earlier->kind != ACTION_REACH || earlier->scope->routine != reach->scope->routine)
            continue;
        reach->starts_routine = false;
        reach->starts_line = !source_places_equal(earlier->place, reach->place);
    }
}

/* A probe goes wherever lanes can come from another line or scope. These come after the probes for
 * variables, so that an assignment is seen before the next line begins. */
static void add_line_probes(const Reader *reader, DebugFunction *function, size_t first,
                            size_t end) {
    Action previous = {0};
    for (size_t i = first; i < end; i++) {
        const CodeRun *run = &reader->ptx->runs.items[i];
        Action reach = {ACTION_REACH, place_of(reader, run->file, run->line),
                        innermost(function->scope, run->address)};
        bool is_new = run->is_branch_target || reach.scope != previous.scope ||
                      !source_places_equal(reach.place, previous.place);
        previous = reach;
        if (!reach.place.file || !reach.scope || !is_new)
            continue;
        mark_starts(function, &reach);
        ARRAY_PUSH(function->probes, (Probe){run->address, UINT32_MAX});
        ARRAY_PUSH(function->actions, reach);
    }
}

/* ---- Functions and modules. */

static const char *linkage_name_of(Dwarf_Die *entry, const char *otherwise) {
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_MIPS_linkage_name, &attribute));
    if (!name)
        name = dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_linkage_name, &attribute));
    return name ? name : otherwise;
}

static void read_function(Reader *reader, Dwarf_Die *entry) {
    Scope *scope = begin_scope(reader, entry, NULL);
    if (scope->ranges.count == 0) {
        free_scope(scope);
        return;
    }
    DebugFunction *function = alloc_zeroed(1, sizeof *function);
    *function =
        (DebugFunction){linkage_name_of(entry, scope->name), reader->module, scope, &ctype_void};
    ARRAY_PUSH(reader->info->functions, function);

    /* Most functions are NVIDIA's, and nobody stops in those. */
    size_t first = first_run_from(reader->ptx, scope->ranges.items[0].low);
    size_t end = first_run_from(reader->ptx, scope->ranges.items[0].high);
    bool has_users_lines = false;
    for (size_t i = first; i < end && !has_users_lines; i++) {
        const CodeRun *run = &reader->ptx->runs.items[i];
        has_users_lines = place_of(reader, run->file, run->line).file != NULL;
    }
    if (!has_users_lines)
        return;
    function->result = type_reader_type_of(&reader->types, entry);
    fill_scope(reader, entry, function, scope, 0);
    add_line_probes(reader, function, first, end);
}

/* A lambda's function lies within its class, which lies within another function. */
static void read_declarations(Reader *reader, Dwarf_Die *entry, bool is_global, unsigned depth) {
    EACH_CHILD(child, entry) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram)
            read_function(reader, &child);
        else if (tag == DW_TAG_variable && is_global)
            read_variable(reader, &child, NULL, &reader->module->globals);
        if (depth < MOST_SCOPE_DEPTH)
            read_declarations(reader, &child, is_global && tag == DW_TAG_namespace, depth + 1);
    }
}

static DebugModule *open_module(PtxText *ptx) {
    DebugModule *module = alloc_zeroed(1, sizeof *module);
    module->names = g_string_chunk_new(1024);
    for (size_t i = 0; i < ptx->symbols.count; i++)
        ARRAY_PUSH(module->symbols,
                   (DebugSymbol){g_string_chunk_insert(module->names, ptx->symbols.items[i])});
    module->symbols_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < module->symbols.count; i++)
        g_hash_table_insert(module->symbols_by_name, module->symbols.items[i].name,
                            &module->symbols.items[i]);
    module->image = ptx->elf;
    ptx->elf = (Text){0};
    elf_version(EV_CURRENT);
    module->elf = elf_memory(module->image.data, module->image.length);
    if (module->elf)
        module->dwarf = dwarf_begin_elf(module->elf, DWARF_C_READ, NULL);
    return module;
}

void debug_info_add(DebugInfo *info, const char *text) {
    PtxText ptx = ptx_text_read(text);
    DebugModule *module = open_module(&ptx);
    ARRAY_PUSH(info->modules, module);
    Reader reader = {info, module, &ptx, alloc_zeroed(ptx.files.count + 1, sizeof(SourceFile *)),
                     .types = {&info->types, g_hash_table_new(NULL, NULL)}};
    for (size_t i = 0; i < ptx.files.count; i++)
        reader.files[i] = source_find(info->source, ptx.files.items[i].path);
    Dwarf_CU *unit = NULL;
    Dwarf_Die root;
    while (module->dwarf &&
           dwarf_get_units(module->dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0)
        if (root.addr)
            read_declarations(&reader, &root, true, 0);
    g_hash_table_destroy(reader.types.known);
    free((void *)reader.files);
    ptx_text_free(&ptx);
}

static void free_module(DebugModule *module) {
    dwarf_end(module->dwarf);
    elf_end(module->elf);
    text_free(&module->image);
    g_hash_table_destroy(module->symbols_by_name);
    g_string_chunk_free(module->names);
    free(module->symbols.items);
    free(module->globals.items);
    free(module);
}

void debug_info_free(DebugInfo *info) {
    for (size_t i = 0; i < info->functions.count; i++) {
        DebugFunction *function = info->functions.items[i];
        free_scope(function->scope);
        free(function->probes.items);
        free(function->actions.items);
        free(function);
    }
    for (size_t i = 0; i < info->modules.count; i++)
        free_module(info->modules.items[i]);
    free(info->functions.items);
    free(info->modules.items);
    ctypes_free(&info->types);
    if (info->constants)
        g_hash_table_destroy(info->constants);
}

/* ---- Looking things up. */

const DebugFunction *debug_info_function(const DebugInfo *info, const char *linkage_name,
                                         uint64_t address) {
    for (size_t i = 0; i < info->functions.count; i++) {
        const DebugFunction *function = info->functions.items[i];
        if (covers(function->scope, address) &&
            (info->modules.count == 1 || strcmp(function->linkage_name, linkage_name) == 0))
            return function;
    }
    return NULL;
}

static const DebugVariable *find_among(const DebugVariables *variables, const char *name) {
    for (size_t i = 0; i < variables->count; i++)
        if (strcmp(variables->items[i].name, name) == 0)
            return &variables->items[i];
    return NULL;
}

static const DebugModule *module_of(const DebugInfo *info, const Scope *scope) {
    while (scope && scope->parent)
        scope = scope->parent;
    for (size_t i = 0; scope && i < info->functions.count; i++)
        if (info->functions.items[i]->scope == scope)
            return info->functions.items[i]->module;
    return NULL;
}

const DebugVariable *debug_info_variable(const DebugInfo *info, const Scope *scope,
                                         const char *name) {
    const DebugVariable *found = NULL;
    for (const Scope *around = scope; around && !found; around = around->parent) {
        found = find_among(&around->variables, name);
        if (around == around->routine)
            break;
    }
    /* Two files may each have a static variable of one name. */
    const DebugModule *own = !found && info->modules.count > 1 ? module_of(info, scope) : NULL;
    if (own)
        found = find_among(&own->globals, name);
    for (size_t i = 0; i < info->modules.count && !found; i++)
        found = find_among(&info->modules.items[i]->globals, name);
    return found;
}

static bool ends_with_path(const char *path, const char *tail) {
    size_t length = strlen(path);
    size_t tail_length = strlen(tail);
    return length > tail_length && path[length - tail_length - 1] == '/' &&
           strcmp(path + length - tail_length, tail) == 0;
}

static const SourceFile *find_file(const DebugInfo *info, const char *name) {
    const SourceFile *similar = NULL;
    for (size_t i = 0; i < info->source->files.count; i++) {
        const SourceFile *file = &info->source->files.items[i];
        if (strcmp(file->name, name) == 0)
            return file;
        if (!similar && (ends_with_path(file->name, name) || ends_with_path(name, file->name)))
            similar = file;
    }
    return similar;
}

const SourceFile *debug_info_file(const DebugInfo *info, const char *text, size_t length,
                                  Error *error) {
    char *name = alloc_substring(text, length);
    const SourceFile *file = find_file(info, name);
    if (!file)
        SET_FIELD(error->message, "the program has no file `%s`", name);
    free(name);
    return file;
}

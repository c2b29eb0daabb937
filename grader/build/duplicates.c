#include "build/duplicates.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "build/symbols.h"

/* A lab's own sources have their own names, and nothing of a student's may stand in for them. */
static bool is_students(const Unit *unit) {
    return text_starts_with(path_name(unit->file->sandbox_path), "submission");
}

/* Adds the names of those of the object's symbols that have one of nm's `types`. */
static void add_symbols(GHashTable *names, const Build *build, const char *object,
                        const char *types) {
    Text output = {0};
    Error ignored; /* the link then says what is wrong */
    task_run_tool(&build->machine->sandbox, build->folder.text,
                  (const char *[]){SYMBOLS_QUICK_NM, "--extern-only", "-P", object, NULL}, &output,
                  &ignored);
    Strings lines = strings_split(text_string(&output), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *gap = strchr(line, ' ');
        if (gap && gap[1] && strchr(types, gap[1]))
            g_hash_table_add(names, alloc_substring(line, (size_t)(gap - line)));
    }
    strings_free(&lines);
    text_free(&output);
}

static GHashTable *new_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
}

Strings duplicates_in(const Build *build, const Unit *unit, bool for_gpu) {
    Strings shared = {0};
    if (!is_students(unit))
        return shared;
    g_autoptr(GHashTable) own = new_set();
    g_autoptr(GHashTable) earlier = new_set();
    g_autoptr(GHashTable) used = new_set();
    for (size_t i = 0; i < build->units.count; i++) {
        const Unit *other = &build->units.items[i];
        const char *object = for_gpu ? other->gpu_object : other->virtual_object;
        if (other != unit)
            add_symbols(used, build, object, "U");
        if (other <= unit && is_students(other))
            add_symbols(other == unit ? own : earlier, build, object, "TDBR");
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, own);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        if (g_hash_table_contains(earlier, name) && !g_hash_table_contains(used, name) &&
            strcmp(name, "main") != 0)
            STRINGS_ADD(&shared, name);
    return shared;
}

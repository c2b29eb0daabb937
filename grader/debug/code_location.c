#include "debug/code_location.h"

#include <stdlib.h>
#include <string.h>

#include "system/spelling.h"

static void collect(CodeLocation *location, const DebugInfo *info,
                    bool (*matches)(const Action *, const void *), const void *wanted) {
    *location = (CodeLocation){0};
    for (size_t i = 0; i < info->functions.count; i++) {
        const DebugFunction *function = info->functions.items[i];
        for (size_t j = 0; j < function->actions.count; j++) {
            const Action *action = &function->actions.items[j];
            if (action->kind == ACTION_REACH && action->starts_line && matches(action, wanted))
                ARRAY_PUSH(location->starts, action);
        }
    }
    if (location->starts.count > 0)
        location->place = location->starts.items[0]->place;
}

static bool is_in_file(const Action *action, const void *file) {
    return !file || action->place.file == file;
}

static bool is_at_place(const Action *action, const void *place) {
    return source_places_equal(action->place, *(const SourcePlace *)place);
}

/* `reduce` names every instance of a template, such as reduce<float>. */
static bool starts_function(const Action *action, const void *wanted) {
    const char *name = action->scope->routine->name;
    size_t length = strlen(wanted);
    return action->starts_routine && strncmp(name, wanted, length) == 0 &&
           (name[length] == '\0' || name[length] == '<');
}

/* A line before a function's first statement belongs to it unless another function ends between. */
static bool ends_function_between(SourcePlace from, unsigned to) {
    bool has_end = false;
    for (unsigned number = from.line; number < to && !has_end; number++) {
        char *line = source_line(from.file, number);
        has_end = line && line[0] == '}';
        free(line);
    }
    return has_end;
}

bool location_of_line(CodeLocation *location, const DebugInfo *info, SourcePlace place,
                      Error *error) {
    CodeLocation in_file;
    collect(&in_file, info, is_in_file, place.file);
    SourcePlace nearest = {place.file, UINT_MAX};
    for (size_t i = 0; i < in_file.starts.count; i++)
        if (in_file.starts.items[i]->place.line >= place.line)
            nearest.line = MIN_OF(nearest.line, in_file.starts.items[i]->place.line);
    free((void *)in_file.starts.items);
    *location = (CodeLocation){0};
    if (place.line == 0 || nearest.line == UINT_MAX || ends_function_between(place, nearest.line))
        return error_set(error,
                         "no kernel runs line %u of %s; the debugger stops only in device code",
                         place.line, place.file->name);
    collect(location, info, is_at_place, &nearest);
    return true;
}

bool location_of_function(CodeLocation *location, const DebugInfo *info, const char *name,
                          Error *error) {
    const char *qualifier = g_strrstr_len(name, (gssize)strcspn(name, "<"), "::");
    collect(location, info, starts_function, qualifier ? qualifier + strlen("::") : name);
    if (location->starts.count > 0)
        return true;
    CodeLocation all;
    collect(&all, info, is_in_file, NULL);
    Strings names = {0};
    for (size_t i = 0; i < all.starts.count; i++)
        if (all.starts.items[i]->starts_routine)
            STRINGS_ADD(&names, all.starts.items[i]->scope->routine->name);
    const char *nearest = names.count > 0 ? spelling_nearest(name, strings_list(&names)) : NULL;
    if (nearest)
        SET_FIELD(error->message, "there is no device function `%s`; did you mean `%s`?", name,
                  nearest);
    else
        SET_FIELD(error->message,
                  "there is no kernel or device function `%s`; the debugger stops only in those",
                  name);
    strings_free(&names);
    free((void *)all.starts.items);
    return false;
}

bool location_parse(CodeLocation *location, const DebugInfo *info, const SourceFile *file,
                    const char *text, Error *error) {
    const char *colon = strchr(text, ':');
    if (colon && colon[1] != ':') {
        file = debug_info_file(info, text, (size_t)(colon - text), error);
        if (!file)
            return false;
        text = colon + 1;
    }
    if (!string_is_number(text))
        return location_of_function(location, info, text, error);
    unsigned line = (unsigned)MIN_OF(strtoul(text, NULL, 10), (unsigned long)INT_MAX);
    return location_of_line(location, info, (SourcePlace){file, line}, error);
}

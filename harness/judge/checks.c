/* Loads a lab's compiled check.c, and adds its hidden cases to its parts. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "judge/judge.h"
#include "judge/parts.h"
#include "judge/validation.h"

static bool add_hidden(LabPart *parts, size_t part_count, const LabHidden *hidden, Error *error) {
    LabPart *part = parts;
    while (part < parts + part_count && (!hidden->part || strcmp(part->name, hidden->part) != 0))
        part++;
    if (part == parts + part_count)
        return error_set(error, "hidden/cases.c has cases for `%s`, which is not a part",
                         hidden->part ? hidden->part : "");
    size_t count = parts_count_cases(part), more = parts_count_listed(hidden->cases, LAB_MAX_CASES);
    if (count + more > LAB_MAX_CASES)
        return error_set(error, "with hidden/cases.c, `%s` has more than %d cases", part->name,
                         LAB_MAX_CASES);
    size_t before = judge_count_hidden_cases(part);
    for (size_t i = 0; i < more; i++) {
        part->cases[count + i] = hidden->cases[i];
        part->cases[count + i].hidden = (unsigned)(before + i + 1);
    }
    return validate_list(part->name, hidden->cases, LAB_MAX_CASES, error);
}

static const LabDefinition *complete(void *library, const LabDefinition *written,
                                     const LabHome *home, Error *error) {
    LabPart *parts = alloc_copy(written->parts, written->part_count * sizeof *parts);
    for (size_t i = 0; i < written->part_count; i++) {
        parts[i].home = home;
        if (judge_count_timed_cases(&parts[i]) > 0)
            parts[i].timed = parts[i].timed_cases[0];
    }
    LabDefinition *lab = alloc_copy(written, sizeof *lab);
    lab->parts = parts;
    const LabHidden *const *hidden = (const LabHidden *const *)dlsym(library, "lab_hidden");
    const size_t *count = dlsym(library, "lab_hidden_count");
    for (size_t i = 0; hidden && count && i < *count; i++) {
        if (!add_hidden(parts, lab->part_count, &(*hidden)[i], error)) {
            judge_free_checks(lab);
            return NULL;
        }
    }
    return lab;
}

const LabDefinition *judge_load_checks(const char *shared_object, const LabHome *home,
                                       char **culprit, Error *error) {
    *culprit = NULL;
    void *library = dlopen(shared_object, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        SET_FIELD(error->message, "cannot load the checks: %s", dlerror());
        return NULL;
    }
    const LabDefinition *written = dlsym(library, "lab_definition"), *lab = NULL;
    size_t part = SIZE_MAX;
    if (validate_definition(written, &part, error))
        lab = complete(library, written, home, error);
    else if (part != SIZE_MAX && written->parts[part].name)
        *culprit = alloc_string(written->parts[part].name);
    if (!lab)
        dlclose(library);
    return lab;
}

void judge_free_checks(const LabDefinition *lab) {
    if (lab)
        free((void *)lab->parts);
    free((void *)lab);
}

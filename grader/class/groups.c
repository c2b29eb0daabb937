#include "class/groups.h"

#include <ctype.h>
#include <stdlib.h>

#include "system/fields.h"
#include "system/utf8.h"

/* The name without case, spaces or punctuation, which learning systems drop. A space is kept
 * between two numbers, so that "Team 1.1" is not "Team 11". */
static char *plain_form(const char *name) {
    Strings words = utf8_words(name);
    Text form = {0};
    for (size_t i = 0; i < words.count; i++) {
        bool joins_numbers = form.length > 0 &&
                             isdigit((unsigned char)form.data[form.length - 1]) &&
                             isdigit((unsigned char)*words.items[i]);
        text_format(&form, "%s%s", joins_numbers ? " " : "", words.items[i]);
    }
    strings_free(&words);
    return text_take(&form);
}

static void add_name(Groups *groups, const char *name) {
    char *form = plain_form(name);
    if (*form)
        field_set_text(groups->names, form, name);
    free(form);
}

Groups groups_of(const Roster *sheet) {
    Groups groups = {json_object(), json_object()};
    for (size_t i = 0; i < sheet->people.count; i++) {
        const Person *person = &sheet->people.items[i];
        add_name(&groups, person->group);
        for (size_t j = 0; j < person->maybe_groups.count; j++)
            add_name(&groups, person->maybe_groups.items[j]);
    }
    return groups;
}

void groups_free(Groups *groups) {
    json_decref(groups->names);
    json_decref(groups->named);
}

const char *groups_find(const Groups *groups, const char *name) {
    if (json_object_size(groups->names) == 0)
        return NULL;
    char *form = plain_form(name);
    const char *group = json_string_value(json_object_get(groups->names, form));
    free(form);
    return group;
}

const char *groups_of_person(const Groups *groups, const Person *row, bool only_if_named) {
    const char *group = groups_find(groups, row->group);
    if (group && (!only_if_named || json_object_get(groups->named, group)))
        return group;
    for (size_t i = 0; i < row->maybe_groups.count; i++) {
        group = groups_find(groups, row->maybe_groups.items[i]);
        if (group && json_object_get(groups->named, group))
            return group;
    }
    return NULL;
}

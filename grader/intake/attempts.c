/* A download does not say which system made it, so each layout is tried in turn. A layout claims
 * the files whose names it can read, and is accepted if it claims at least half of the top
 * level. If none is, and one folder holds everything, the search is repeated inside that folder.
 * Whatever is left unclaimed is read as a plain folder for each student. */
#include "intake/attempts.h"

#include <stdlib.h>
#include <string.h>

#include "system/fields.h"

typedef struct {
    const char *name;
    void (*read)(Attempts *attempts);
} DownloadLayout;

/* The more particular its names, the earlier a layout is tried. */
static const DownloadLayout layouts[] = {
    {"gradescope", layout_read_gradescope}, {LAYOUT_MOODLE, layout_read_moodle},
    {"blackboard", layout_read_blackboard}, {LAYOUT_BRIGHTSPACE, layout_read_brightspace},
    {LAYOUT_CANVAS, layout_read_canvas},
};

const char *attempts_name(const Attempts *attempts, size_t index) {
    const char *name = attempts->listing->members.items[index].name;
    return name + strnlen(name, attempts->skip);
}

void attempt_add_submitter(Attempt *attempt, const char *id, const char *name, const char *email) {
    json_t *submitter = json_object();
    field_set_text(submitter, "id", id);
    field_set_text(submitter, "name", name);
    field_set_text(submitter, "email", email);
    json_array_append_new(field_array(attempt->facts, "submitters"), submitter);
}

Attempt *attempts_get(Attempts *attempts, const char *key, const char *id, const char *name) {
    const json_t *place = json_object_get(attempts->index, key);
    if (place)
        return &attempts->list.items[json_integer_value(place)];
    json_object_set_new_nocheck(attempts->index, key,
                                json_integer((json_int_t)attempts->list.count));
    ARRAY_PUSH(attempts->list, (Attempt){.facts = json_object()});
    if (id)
        attempt_add_submitter(&ARRAY_LAST(attempts->list), id, name, NULL);
    return &ARRAY_LAST(attempts->list);
}

void attempts_claim(Attempts *attempts, size_t index, Attempt *attempt, const char *name) {
    const Member *member = &attempts->listing->members.items[index];
    attempts->claimed[index] = true;
    if (!*name)
        name = member->name;
    if (attempt && (member->problem || !string_has_suffix(member->name, "/")))
        ARRAY_PUSH(attempt->files, (AttemptFile){member, alloc_string(name), alloc_string(name)});
}

static void start(Attempts *attempts, const Listing *listing, const char *layout) {
    *attempts = (Attempts){.layout = layout,
                           .listing = listing,
                           .claimed = alloc_zeroed(listing->members.count + 1, sizeof(bool)),
                           .index = json_object()};
}

/* Whether the layout accounts for at least half of what is at the top of the download. */
static bool fits(const Attempts *attempts) {
    size_t claimed = 0, unclaimed = 0;
    const char *previous = "";
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        /* The names are sorted, so each top-level folder is counted at its first member. */
        bool starts_new_entry = *name && strncmp(name, previous, strcspn(name, "/") + 1) != 0;
        if (starts_new_entry && attempts->claimed[i])
            claimed++;
        else if (starts_new_entry)
            unclaimed++;
        previous = name;
    }
    return *attempts->fault.message || (attempts->list.count > 0 && claimed >= unclaimed);
}

/* The length of the one folder that holds everything after `skip`; 0 if there is none. */
static size_t wrapper_length(const Listing *listing, size_t skip) {
    const char *last = ARRAY_LAST(listing->members).name;
    size_t length = strcspn(last + skip, "/") + 1;
    if (last[skip + length - 1] != '/')
        return 0;
    for (size_t i = 0; i < listing->members.count; i++) {
        const char *name = listing->members.items[i].name;
        if (strlen(name) > skip && strncmp(name + skip, last + skip, length) != 0)
            return 0;
    }
    return length;
}

static bool find_system(Attempts *attempts, const Listing *listing) {
    for (size_t skip = 0, step = 1; step > 0; skip += step) {
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            start(attempts, listing, layouts[i].name);
            attempts->skip = skip;
            layouts[i].read(attempts);
            if (fits(attempts))
                return true;
            attempts_free(attempts);
        }
        step = wrapper_length(listing, skip);
    }
    return false;
}

bool attempts_find(Attempts *attempts, const Listing *listing, const Course *course, Error *error) {
    if (listing->members.count == 0 || !find_system(attempts, listing)) {
        start(attempts, listing, LAYOUT_PLAIN);
        attempts->skip = listing->members.count > 0 ? wrapper_length(listing, 0) : 0;
    }
    /* What a system's layout leaves over may be work that an instructor added or renamed. */
    attempts->course = course;
    json_object_clear(attempts->index);
    layout_read_plain(attempts);
    for (size_t i = 0; i < listing->members.count; i++)
        if (!attempts->claimed[i] && !string_has_suffix(listing->members.items[i].name, "/"))
            STRINGS_ADD(&attempts->unclaimed, listing->members.items[i].name);
    *error = attempts->fault;
    return !*error->message;
}

void attempts_of_one(Attempts *attempts, const Listing *listing) {
    start(attempts, listing, LAYOUT_PLAIN);
    Attempt *attempt = attempts_get(attempts, "", "student", NULL);
    for (size_t i = 0; i < listing->members.count; i++)
        attempts_claim(attempts, i, attempt, attempts_name(attempts, i));
}

void attempts_free(Attempts *attempts) {
    for (size_t i = 0; i < attempts->list.count; i++) {
        Attempt *attempt = &attempts->list.items[i];
        for (size_t j = 0; j < attempt->files.count; j++) {
            free(attempt->files.items[j].name);
            free(attempt->files.items[j].own_name);
            free(attempt->files.items[j].typed);
        }
        free(attempt->files.items);
        json_decref(attempt->facts);
    }
    free(attempts->list.items);
    strings_free(&attempts->unclaimed);
    free(attempts->claimed);
    json_decref(attempts->index);
    *attempts = (Attempts){0};
}

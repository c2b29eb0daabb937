/* A folder, a clone, an archive or a loose file for each student, who is known by its name. */
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"
#include "intake/identify.h"
#include "intake/kinds.h"
#include "intake/unpacker.h"

/* Whether an archive's one top folder holds the class, and is not one student's own. A student's
 * folder would have a file that is named for a lab directly in it. */
static bool is_wrapped(const Attempts *attempts) {
    const Listing *listing = attempts->listing;
    if (!listing->spool || attempts->skip == 0)
        return false;
    size_t children = 0;
    const char *previous = "";
    for (size_t i = 0; i < listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        int length = (int)strcspn(name, "/");
        if (!*name || strncmp(name, previous, (size_t)length + 1) == 0)
            continue;
        previous = name;
        children++;
        Path child = path_format("%.*s", length, name);
        const Lab *lab = identify_by_name(attempts->course, child.text);
        if (lab && (text_starts_with(name, lab->id) || strncasecmp(name, "lab", 3) == 0) &&
            !name[length])
            return false;
    }
    const char *archive = path_name(listing->origin.text);
    return children > 1 ||
           (unpacker_stem_length(archive) == attempts->skip - 1 &&
            strncmp(archive, listing->members.items[0].name, attempts->skip - 1) == 0);
}

static size_t stem_length(const char *name) {
    if (unpacker_knows(name))
        return unpacker_stem_length(name);
    if (string_has_suffix(name, ".cu.txt"))
        return strlen(name) - strlen(".cu.txt");
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

void layout_read_plain(Attempts *attempts) {
    bool is_stray = strcmp(attempts->layout, LAYOUT_PLAIN) != 0;
    if (!is_stray && !is_wrapped(attempts))
        attempts->skip = 0;
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i), *slash = strchr(name, '/');
        if (attempts->claimed[i] || !*name || text_starts_with(name, "../"))
            continue;
        char *student = alloc_substring(name, slash ? (size_t)(slash - name) : stem_length(name));
        size_t before = attempts->list.count;
        Attempt *attempt = attempts_get(attempts, student, student, student);
        bool is_loose = is_stray || (!slash && kind_of(name) != KIND_CUDA);
        bool is_new = attempts->list.count > before;
        attempt->is_stray = is_stray;
        /* An attempt is loose only if all its files are. */
        attempt->is_loose = is_loose && (is_new || attempt->is_loose);
        attempts_claim(attempts, i, attempt, slash ? slash + 1 : name);
        free(student);
    }
}

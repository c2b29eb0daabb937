#include "intake/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "intake/identify.h"

typedef struct {
    const Items *items;
    Candidate *candidate;
} Search;

/* How well a file fits an #include; 0 if not at all. Students' systems ignore case, and an upload
 * loses its folders. */
static int fit_of(const Item *item, const char *wanted) {
    if (!item->text)
        return 0;
    if (strcmp(item->name, wanted) == 0 && item->upload == 0)
        return 3;
    if (strcasecmp(item->name, wanted) == 0 || strcasecmp(item->own_name, wanted) == 0)
        return 2;
    return strcasecmp(path_name(item->name), path_name(wanted)) == 0 ||
           strcasecmp(path_name(item->own_name), path_name(wanted)) == 0;
}

static void find_header(void *context, Source *source, size_t index, const char *header,
                        const char *sandbox_path) {
    const Search *search = context;
    Candidate *candidate = search->candidate;
    const Item *includer = candidate->files.items[index], *best = NULL, *rival = NULL;
    Path wanted = path_join(path_parent(includer->name).text, header);
    for (char *slash = strchr(wanted.text, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    wanted = path_normalise(wanted.text);
    int best_fit = 0;
    for (size_t i = 0; i < search->items->count; i++) {
        const Item *item = &search->items->items[i];
        int fit = item == includer ? 0 : fit_of(item, wanted.text + 1);
        if (fit > best_fit || (best && fit == best_fit && item->upload > best->upload)) {
            best = item;
            best_fit = fit;
            rival = NULL;
        } else if (best && fit == best_fit && item->upload == best->upload &&
                   strcmp(item->text, best->text) != 0) {
            rival = item;
        }
    }
    if (rival)
        SET_FIELD(candidate->doubt.message, "%s includes \"%s\", which could be %s or %s",
                  includer->name, header, best->name, rival->name);
    if (best && source_add(source, &best->saved, best->name, sandbox_path))
        ARRAY_PUSH(candidate->files, best);
}

static Candidate candidate_of(const Items *items, const Item *item, const Course *course) {
    Candidate candidate = {.item = item, .named = identify_by_name(course, item->name)};
    source_add(&candidate.source, &item->saved, item->name, SOURCE_PATH);
    ARRAY_PUSH(candidate.files, item);
    source_find_headers(&candidate.source, find_header, &(Search){items, &candidate});
    Text whole = {0};
    for (size_t i = 0; i < candidate.files.count; i++) {
        text_format(&whole, "%s\n", candidate.files.items[i]->text);
        digest_add_string(&candidate.content, candidate.files.items[i]->text);
    }
    candidate.code = identify_code(text_string(&whole));
    candidate.likeliest = identify(course, item->name, candidate.code);
    text_free(&whole);
    return candidate;
}

static bool names_a_part(const char *text, const Course *course) {
    for (size_t i = 0; i < course->labs.count; i++)
        for (size_t j = 0; j < course->labs.items[i].parts.count; j++)
            if (strstr(text, course->labs.items[i].parts.items[j].name))
                return true;
    return false;
}

Candidates candidates_find(const Items *items, const Course *course) {
    Candidates candidates = {0};
    for (size_t i = 0; i < items->count && !candidates.too_many; i++) {
        const Item *item = &items->items[i];
        if (!item->text || (item->kind != KIND_CUDA &&
                            (item->kind != KIND_CODE || !names_a_part(item->text, course))))
            continue;
        Candidate candidate = candidate_of(items, item, course);
        candidate.is_foreign = !candidate.likeliest && identify_is_like_an_id(item->name) &&
                               strstr(candidate.code, "cudaError_t");
        ARRAY_PUSH(candidates.list, candidate);
        candidates.too_many = candidates.list.count > CANDIDATES_MOST;
    }
    return candidates;
}

void candidates_free(Candidates *candidates) {
    for (size_t i = 0; i < candidates->list.count; i++) {
        Candidate *candidate = &candidates->list.items[i];
        source_free(&candidate->source);
        free(candidate->files.items);
        free(candidate->code);
    }
    free(candidates->list.items);
}

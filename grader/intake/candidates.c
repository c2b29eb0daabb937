#include "intake/candidates.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "intake/companions.h"
#include "intake/identify.h"

typedef struct {
    const Items *items;
    Candidate *candidate;
} Search;

/* How well a file fits an #include. Students' systems may ignore case, and an upload loses its
 * folders. */
typedef enum {
    FIT_NONE,
    FIT_BASE_NAME,
    FIT_IGNORING_CASE,
    FIT_EXACT,
} Fit;

static Fit fit_of(const Item *item, const char *wanted) {
    if (!item->text)
        return FIT_NONE;
    if (strcmp(item->name, wanted) == 0 && item->upload == 0)
        return FIT_EXACT;
    if (strcasecmp(item->name, wanted) == 0 || strcasecmp(item->own_name, wanted) == 0)
        return FIT_IGNORING_CASE;
    if (strcasecmp(path_name(item->name), path_name(wanted)) == 0 ||
        strcasecmp(path_name(item->own_name), path_name(wanted)) == 0)
        return FIT_BASE_NAME;
    return FIT_NONE;
}

/* Takes the file that fits best and, of those, the latest upload. Two different files that tie
 * are a doubt for a person to settle. */
static void find_header(void *context, Source *source, size_t index, const char *header,
                        const char *sandbox_path) {
    const Search *search = context;
    Candidate *candidate = search->candidate;
    const Item *includer = candidate->files.items[index], *best = NULL, *rival = NULL;
    Path wanted = path_join(path_parent(includer->name).text, header);
    g_strdelimit(wanted.text, "\\", '/');
    wanted = path_normalise(wanted.text);
    Fit best_fit = FIT_NONE;
    for (size_t i = 0; i < search->items->count; i++) {
        const Item *item = &search->items->items[i];
        Fit fit = item == includer ? FIT_NONE : fit_of(item, wanted.text + 1);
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

static Candidate with_headers(const Items *items, const Item *item) {
    Candidate candidate = {.item = item};
    source_add(&candidate.source, &item->saved, item->name, SOURCE_PATH);
    ARRAY_PUSH(candidate.files, item);
    source_find_headers(&candidate.source, find_header, &(Search){items, &candidate});
    return candidate;
}

/* Sets `code` and `content`. The content is the same whichever of the files comes first, and for a
 * single file it is that file's own digest. */
static void read_code(Candidate *candidate) {
    Text whole = {0};
    Strings digests = {0};
    for (size_t i = 0; i < candidate->files.count; i++) {
        Digest digest = {0};
        text_format(&whole, "%s\n", candidate->files.items[i]->text);
        digest_add_string(&digest, candidate->files.items[i]->text);
        if (!strings_contain(&digests, digest.hex))
            STRINGS_ADD(&digests, digest.hex);
    }
    strings_sort(&digests);
    candidate->content = (Digest){0};
    if (digests.count == 1)
        SET_FIELD(candidate->content.hex, "%s", digests.items[0]);
    else
        for (size_t i = 0; i < digests.count; i++)
            digest_add_string(&candidate->content, digests.items[i]);
    free(candidate->code);
    candidate->code = identify_code(text_string(&whole));
    strings_free(&digests);
    text_free(&whole);
}

static Candidate candidate_of(const Items *items, const Item *item, const Course *course) {
    Candidate candidate = with_headers(items, item);
    read_code(&candidate);
    candidate.named = identify_by_name(course, item->name);
    candidate.likeliest = identify_in_code(course, candidate.named, candidate.code);
    return candidate;
}

static bool is_compiled(const Item *item) {
    return item->text && companions_may_include(item->name);
}

/* Every file that could be compiled beside an answer. */
static Candidates possible_companions(const Items *items) {
    Candidates all = {0};
    for (size_t i = 0; i < items->count && all.list.count < CANDIDATES_MOST; i++)
        if (is_compiled(&items->items[i]))
            ARRAY_PUSH(all.list, with_headers(items, &items->items[i]));
    return all;
}

static const Item *item_named(const Items *items, const char *name) {
    size_t i = 0;
    while (!items->items[i].text || strcmp(items->items[i].name, name) != 0)
        i++;
    return &items->items[i];
}

static void add_companions(Candidate *candidate, const Items *items, const Candidates *others) {
    Source *sources = alloc_zeroed(others->list.count + 1, sizeof *sources);
    for (size_t i = 0; i < others->list.count; i++)
        sources[i] = others->list.items[i].source;
    companions_add(&candidate->source, candidate->likeliest, sources, others->list.count,
                   &candidate->doubt);
    free(sources);
    for (size_t i = candidate->files.count; i < candidate->source.files.count; i++) {
        const Item *item = item_named(items, candidate->source.files.items[i].name);
        ARRAY_PUSH(candidate->files, item);
        for (size_t j = 0; j < others->list.count; j++)
            if (others->list.items[j].item == item && *others->list.items[j].doubt.message)
                candidate->doubt = others->list.items[j].doubt;
    }
    read_code(candidate);
}

static void complete_all(Candidates *candidates, const Items *items) {
    size_t compiled = 0;
    for (size_t i = 0; i < items->count; i++)
        compiled += is_compiled(&items->items[i]);
    Candidates others = {0};
    for (size_t i = 0; i < candidates->list.count; i++) {
        Candidate *candidate = &candidates->list.items[i];
        bool has_other_files = compiled > (is_compiled(candidate->item) ? 1 : 0);
        if (!has_other_files || !candidate->likeliest ||
            !companions_are_wanted(&candidate->source, candidate->likeliest))
            continue;
        if (others.list.count == 0)
            others = possible_companions(items);
        add_companions(candidate, items, &others);
    }
    candidates_free(&others);
}

static bool names_a_part(const char *text, const Course *course) {
    for (size_t i = 0; i < course->labs.count; i++)
        for (size_t j = 0; j < course->labs.items[i].parts.count; j++)
            if (strstr(text, course->labs.items[i].parts.items[j].name))
                return true;
    return false;
}

/* Any .cu file may be an answer, and so may other code that mentions a part of some lab. */
static bool may_be_answer(const Item *item, const Course *course) {
    if (!item->text)
        return false;
    return item->kind == KIND_CUDA || (item->kind == KIND_CODE && names_a_part(item->text, course));
}

Candidates candidates_find(const Items *items, const Course *course) {
    Candidates candidates = {0};
    for (size_t i = 0; i < items->count && !candidates.too_many; i++) {
        const Item *item = &items->items[i];
        if (!may_be_answer(item, course))
            continue;
        Candidate candidate = candidate_of(items, item, course);
        candidate.is_foreign = !candidate.likeliest && identify_is_like_an_id(item->name) &&
                               strstr(candidate.code, "cudaError_t");
        ARRAY_PUSH(candidates.list, candidate);
        candidates.too_many = candidates.list.count > CANDIDATES_MOST;
    }
    if (!candidates.too_many)
        complete_all(&candidates, items);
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

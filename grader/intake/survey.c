#include "intake/survey.h"

#include <stdlib.h>
#include <string.h>

#include "intake/choice.h"
#include "system/blobs.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_LISTED = 50
};

/* The `content` that a Candidate of that one file would have. */
static Digest content_of(const char *path) {
    Digest content = {0};
    Source source;
    Error ignored;
    if (source_load(&source, path, "", &ignored))
        digest_add_string(&content, source.files.items[0].text);
    source_free(&source);
    return content;
}

Surveyor surveyor_open(const Course *course, const char *blobs) {
    Surveyor surveyor = {course, blobs, alloc_zeroed(course->labs.count, sizeof(Digest)),
                         alloc_zeroed(course->labs.count, sizeof(Digest))};
    for (size_t i = 0; i < course->labs.count; i++) {
        surveyor.skeletons[i] = content_of(course->labs.items[i].skeleton.text);
        surveyor.solutions[i] = content_of(course->labs.items[i].solution.text);
    }
    return surveyor;
}

void surveyor_close(Surveyor *surveyor) {
    free(surveyor->skeletons);
    free(surveyor->solutions);
}

typedef struct {
    const Surveyor *surveyor;
    Items items;
    Error fault;
} Survey;

static json_t *keep(Survey *survey, const Item *item) {
    Digest digest;
    blobs_put(survey->surveyor->blobs, &item->saved, &digest, &survey->fault);
    return json_pack("{so ss}", "name", utf8_json(item->name), "sha256", digest.hex);
}

static json_t *keep_candidate(Survey *survey, const Candidate *candidate) {
    json_t *files = json_array();
    for (size_t i = 0; i < candidate->files.count; i++) {
        json_t *file = keep(survey, candidate->files.items[i]);
        field_set_text(file, "path",
                       candidate->source.files.items[i].sandbox_path + strlen(SOURCE_ROOT "/"));
        if (candidate->source.files.items[i].is_unit)
            json_object_set_new(file, "unit", json_true());
        json_array_append_new(files, file);
    }
    return files;
}

static bool is_written_answer(const Item *item) {
    static const char *const prose[] = {".md", ".txt", ".rtf", "text.html", "link.html", NULL};
    static const char *const others[] = {"CMakeLists.txt", "CMakeCache.txt", NULL};
    if (item->problem || kind_is_handed_out(item->name) || string_has_any(item->name, others))
        return false;
    if (item->kind == KIND_DOCUMENT)
        return true;
    if (!item->text || !*item->text)
        return false;
    bool is_code = item->kind == KIND_CUDA || strstr(item->text, "extern \"C\" cudaError_t");
    return !is_code && string_has_any_suffix(item->name, prose);
}

static bool is_among(const Choice *choice, const Item *item) {
    for (size_t i = 0; i < choice->rivals.count; i++)
        for (size_t j = 0; j < choice->rivals.items[i]->files.count; j++)
            if (choice->rivals.items[i]->files.items[j] == item)
                return true;
    return false;
}

static void list_the_rest(json_t *found, const Items *items, const Choice *choice) {
    size_t unused = 0;
    for (size_t i = 0; i < items->count; i++) {
        const Item *item = &items->items[i];
        bool is_unpacked = item->kind == KIND_ARCHIVE && !item->problem;
        if (is_unpacked || is_among(choice, item))
            continue;
        unused++;
        if (unused > MOST_LISTED)
            continue;
        field_add_text(found, "unused", item->name);
        if (item->problem && strcmp(item->problem, choice->problem.message) != 0)
            field_add_note(found, "unread", "%s", item->problem);
    }
    if (unused > MOST_LISTED)
        field_add_text(found, "unused", path_format("(%zu more)", unused - MOST_LISTED).text);
}

static json_t *describe(Survey *survey, const Choice *choice, const Digest *solution) {
    static const char *const claims[] = {
        [CLAIM_NONE] = "none",         [CLAIM_UNKNOWN] = "unknown",   [CLAIM_SKELETON] = "skeleton",
        [CLAIM_LEFTOVER] = "leftover", [CLAIM_MISNAMED] = "misnamed", [CLAIM_ANSWER] = "answer"};
    json_t *found = json_pack("{ss}", "claim", claims[choice->claim]);
    for (size_t i = 0; i < choice->rivals.count && i < MOST_LISTED; i++)
        json_array_append_new(field_array(found, "candidates"),
                              keep_candidate(survey, choice->rivals.items[i]));
    field_set_text(found, "problem", choice->problem.message);
    if (json_array_size(choice->set_aside) > 0 && choice->rivals.count == 1) {
        char *names = fields_join(choice->set_aside);
        field_add_note(found, "set-aside", "%s was graded, and not %s",
                       choice->rivals.items[0]->item->name, names);
        free(names);
    }
    if (choice->rivals.count == 1 &&
        strcmp(choice->rivals.items[0]->content.hex, solution->hex) == 0)
        field_add_note(found, "stock-solution", "%s is the course's own solution",
                       choice->rivals.items[0]->item->name);
    list_the_rest(found, &survey->items, choice);
    return found;
}

json_t *survey_attempt(const Surveyor *surveyor, const Listing *listing, const Attempt *attempt) {
    const Course *course = surveyor->course;
    Survey survey = {surveyor, items_read(listing, attempt)};
    Candidates candidates = candidates_find(&survey.items, course);
    json_t *result = json_object();
    for (size_t i = 0; i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        Choice choice = choice_make(&survey.items, &candidates, lab, &surveyor->skeletons[i]);
        json_object_set_new(field_object(result, "labs"), lab->id,
                            describe(&survey, &choice, &surveyor->solutions[i]));
        choice_free(&choice);
    }
    for (size_t i = 0; i < candidates.list.count && !json_object_get(result, "foreign"); i++)
        if (candidates.list.items[i].is_foreign)
            field_set_text(result, "foreign", path_name(candidates.list.items[i].item->name));
    uint64_t upload = 0;
    for (size_t i = 0; i < survey.items.count; i++) {
        const Item *item = &survey.items.items[i];
        upload = MAX_OF(upload, item->upload);
        if (!attempt->is_loose && is_written_answer(item) &&
            field_length(result, "written") < MOST_LISTED)
            json_array_append_new(field_array(result, "written"), keep(&survey, item));
    }
    if (upload > 0)
        json_object_set_new(result, "upload", json_integer((json_int_t)upload));
    field_set_text(result, "fault", survey.fault.message);
    candidates_free(&candidates);
    items_free(&survey.items);
    return result;
}

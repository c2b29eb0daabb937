/* Each best names its files by their SHA-256, and their bytes are kept under those names. So parts
 * that one save earned share one copy, which is deleted when the last of them is beaten. */
#include "study/bests.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "report/phrases.h"
#include "report/table.h"
#include "score/record.h"
#include "system/fields.h"

#define SECTION "best"

/* A time must differ by this share to count as different, since measured ones vary a little. */
static const double NOTICEABLE_SHARE = 0.02;

const json_t *bests_of_part(const Workspace *workspace, const Lab *lab, const char *part) {
    return json_object_get(workspace_recall(workspace, SECTION, lab->id), part);
}

static Path copies_folder(const Workspace *workspace) {
    return workspace_path(workspace, WORKSPACE_STATE "/best");
}

static Path copy_path(const Workspace *workspace, const json_t *digest) {
    const char *hex = json_string_value(digest);
    return path_join(copies_folder(workspace).text, path_step(hex ? hex : "none").text);
}

/* ---- Comparing. A result is a part of a record, or a best, which has the same fields. */

typedef enum {
    WORSE,
    THE_SAME,
    BETTER
} Change;

static double share_of_points(const json_t *result) {
    double most = field_number(result, "max_score");
    return most > 0 ? field_number(result, "score") / most : 0;
}

/* Points decide, and then time. A measured time is not compared with a modelled one. If two
 * measured times are about the same, a difference in their points is only noise. */
static Change change_from(const json_t *earlier, const json_t *result) {
    const json_t *before = json_object_get(earlier, "timing");
    const json_t *now = json_object_get(result, "timing");
    double old_ratio = field_number(before, "ratio"), ratio = field_number(now, "ratio");
    bool are_comparable =
        old_ratio > 0 && ratio > 0 && field_equals(now, "source", field_text(before, "source"));
    bool time_differs = are_comparable && fabs(ratio / old_ratio - 1) > NOTICEABLE_SHARE;
    bool is_measured = are_comparable && field_equals(now, "source", "measured");
    double gain = share_of_points(result) - share_of_points(earlier);
    if (gain != 0 && (time_differs || !is_measured))
        return gain > 0 ? BETTER : WORSE;
    if (!time_differs)
        return THE_SAME;
    return ratio < old_ratio ? BETTER : WORSE;
}

static json_t *result_of(const json_t *part) {
    json_t *result = json_pack("{sO sO}", "score", json_object_get(part, "score"), "max_score",
                               json_object_get(part, "max_score"));
    const json_t *timing = json_object_get(part, "timing");
    if (field_number(timing, "ratio") > 0)
        json_object_set_new(result, "timing",
                            json_pack("{ss sf sf}", "source", field_text(timing, "source"),
                                      "seconds", field_number(timing, "seconds"), "ratio",
                                      field_number(timing, "ratio")));
    return result;
}

/* ---- Keeping. */

/* Its bytes as they were saved; or, if it has been saved again since, the text that was graded. */
static Text graded_bytes(const Workspace *workspace, const SourceFile *file) {
    Text bytes = {0};
    Error ignored;
    file_read(workspace_path(workspace, file->name).text, SOURCE_MAX_BYTES, &bytes, &ignored);
    if (strcmp(digest_of(text_string(&bytes), bytes.length).hex, file->digest.hex) != 0) {
        text_free(&bytes);
        text_append(&bytes, file->text, strlen(file->text));
    }
    return bytes;
}

/* Gives each file's digest by its name; null if they cannot be written. */
static json_t *keep_files(const Workspace *workspace, const Source *source, Error *error) {
    json_t *files = json_object();
    bool ok = folder_make(copies_folder(workspace).text, error);
    for (size_t i = 0; ok && i < source->files.count; i++) {
        Text bytes = graded_bytes(workspace, &source->files.items[i]);
        json_t *digest = json_string(digest_of(text_string(&bytes), bytes.length).hex);
        ok = file_replace(copy_path(workspace, digest).text, text_string(&bytes), bytes.length,
                          error);
        json_object_set_new(files, source->files.items[i].name, digest);
        text_free(&bytes);
    }
    if (ok)
        return files;
    json_decref(files);
    return NULL;
}

/* Adds, as keys of `digests`, those that one lab's bests name. */
static void collect_digests(json_t *digests, json_t *bests) {
    const char *part, *name;
    json_t *best, *digest;
    json_object_foreach(bests, part, best)
        json_object_foreach(json_object_get(best, "files"), name, digest)
            if (json_is_string(digest))
                json_object_set(digests, json_string_value(digest), digest);
}

/* Only copies that `replaced` named are looked at, so another command's new copy is safe. */
static void delete_unused_copies(const Workspace *workspace, json_t *replaced) {
    json_t *candidates = json_object(), *used = json_object(), *value;
    const char *key;
    collect_digests(candidates, replaced);
    json_object_foreach(json_object_get(workspace->progress, SECTION), key, value)
        collect_digests(used, value);
    json_object_foreach(candidates, key, value)
        if (!json_object_get(used, key))
            unlink(copy_path(workspace, value).text);
    json_decref(candidates);
    json_decref(used);
}

/* Gives the results that are new bests, by part. */
static json_t *compare_parts(json_t *record, const json_t *bests) {
    json_t *improved = json_object();
    EACH_JSON(part, json_object_get(record, "parts")) {
        if (!json_is_number(json_object_get(part, "score")))
            continue;
        const json_t *best = json_object_get(bests, field_text(part, "name"));
        bool has_best = json_is_number(json_object_get(best, "score")) &&
                        json_is_number(json_object_get(best, "max_score"));
        Change change = has_best ? change_from(best, part) : BETTER;
        if (has_best && change != THE_SAME)
            json_object_set_new(part, "earlier_best", result_of(best));
        if (change == BETTER)
            json_object_set_new(improved, field_text(part, "name"), result_of(part));
    }
    return improved;
}

static bool store(Workspace *workspace, const Lab *lab, const Source *source, json_t *improved,
                  Error *error) {
    json_t *files = keep_files(workspace, source, error);
    if (!files)
        return false;
    json_t *old = json_incref(workspace_recall(workspace, SECTION, lab->id));
    json_t *bests = json_is_object(old) ? json_copy(old) : json_object(), *result;
    const char *part;
    json_object_foreach(improved, part, result) {
        json_object_set(result, "files", files);
        json_object_set(bests, part, result);
    }
    bool ok = workspace_remember(workspace, SECTION, lab->id, bests, error);
    if (ok)
        delete_unused_copies(workspace, old);
    json_decref(old);
    json_decref(files);
    return ok;
}

bool bests_update(Workspace *workspace, const Lab *lab, const Source *source, json_t *record,
                  Error *error) {
    if (record_has_status(record, "build-failed"))
        return true;
    workspace_reload(workspace);
    json_t *improved = compare_parts(record, workspace_recall(workspace, SECTION, lab->id));
    bool ok = json_object_size(improved) == 0 || store(workspace, lab, source, improved, error);
    json_decref(improved);
    return ok;
}

/* ---- Restoring. */

static bool read_copy(const Workspace *workspace, const char *name, const json_t *digest,
                      Text *bytes, Error *error) {
    Error ignored;
    file_read(copy_path(workspace, digest).text, SIZE_MAX, bytes, &ignored);
    Digest found = digest_of(text_string(bytes), bytes->length);
    return (json_is_string(digest) && strcmp(found.hex, json_string_value(digest)) == 0) ||
           error_set(error, "the kept copy of %s is missing or damaged, so nothing was restored",
                     name);
}

/* A header from outside the workspace may serve other work too, and is left as it is. */
static bool put_back(const Workspace *workspace, const char *name, const Text *bytes,
                     Strings *backups, Error *error) {
    Path path = path_normalise(workspace_path(workspace, name).text), backup;
    if (!path_is_within(path.text, workspace->folder.text) ||
        file_holds(path.text, text_string(bytes), bytes->length))
        return true;
    if (path_exists(path.text)) {
        if (!workspace_back_up(workspace, path.text, &backup, error))
            return false;
        STRINGS_ADD(backups, backup.text);
    }
    return folder_make(path_parent(path.text).text, error) &&
           file_replace(path.text, text_string(bytes), bytes->length, error);
}

static bool restore_file(const Workspace *workspace, const char *name, const json_t *digest,
                         Strings *backups, Error *error) {
    Text bytes = {0};
    bool ok = read_copy(workspace, name, digest, &bytes, error) &&
              put_back(workspace, name, &bytes, backups, error);
    text_free(&bytes);
    return ok;
}

bool bests_restore(const Workspace *workspace, const json_t *best, Strings *backups, Error *error) {
    json_t *files = json_object_get(best, "files"), *digest;
    const char *name;
    if (json_object_size(files) == 0)
        return error_set(error, "no file was kept with that result");
    /* Every copy is checked before any file is replaced. */
    json_object_foreach(files, name, digest) {
        Text bytes = {0};
        bool is_sound = read_copy(workspace, name, digest, &bytes, error);
        text_free(&bytes);
        if (!is_sound)
            return false;
    }
    json_object_foreach(files, name, digest)
        if (!restore_file(workspace, name, digest, backups, error))
            return false;
    return true;
}

/* ---- Showing. */

/* "40 / 40 in 158 us" */
static void append_result(Text *text, const json_t *result) {
    const json_t *timing = json_object_get(result, "timing");
    text_format(text, "%s", phrase_score(result).text);
    if (field_number(timing, "seconds") > 0)
        text_format(text, " in %s", phrase_duration(timing, "seconds").text);
}

static void append_change(Text *text, const json_t *record, Change wanted) {
    const json_t *first = NULL;
    size_t count = 0;
    EACH_JSON(part, json_object_get(record, "parts")) {
        const json_t *earlier = json_object_get(part, "earlier_best");
        if (!earlier || change_from(earlier, part) != wanted)
            continue;
        if (!first)
            first = part;
        count++;
    }
    if (!first)
        return;
    const char *name = field_text(first, "name");
    text_format(text, "%s: `%s` has ", wanted == BETTER ? "better" : "worse", name);
    append_result(text, first);
    text_format(text, "; your best %s ", wanted == BETTER ? "was" : "is");
    append_result(text, json_object_get(first, "earlier_best"));
    if (count > 1)
        text_format(text, " (and %zu more)", count - 1);
    text_format(text, "\n");
    if (wanted == WORSE)
        text_format(text, "       `grader restore %s` brings that file back\n", name);
}

void bests_append_news(Text *text, const json_t *record) {
    append_change(text, record, BETTER);
    append_change(text, record, WORSE);
}

static bool is_as_now(const Workspace *workspace, const json_t *best) {
    const char *name;
    json_t *digest;
    json_object_foreach(json_object_get(best, "files"), name, digest) {
        Digest now = workspace_digest(workspace_path(workspace, name).text);
        if (!json_is_string(digest) || strcmp(now.hex, json_string_value(digest)) != 0)
            return false;
    }
    return true;
}

void bests_append_table(Text *text, const Workspace *workspace, const Lab *lab) {
    Table table = {0};
    TABLE_ROW(&table, "part", "best", "time", "earned by");
    for (size_t i = 0; i < lab->parts.count; i++) {
        const char *name = lab->parts.items[i].name;
        const json_t *best = bests_of_part(workspace, lab, name);
        if (field_number(best, "score") <= 0) {
            TABLE_ROW(&table, name, "none yet", "", "");
            continue;
        }
        const json_t *timing = json_object_get(best, "timing");
        Phrase time = {""};
        if (timing)
            SET_FIELD(time.text, "%.20s, %.2f times par (%.20s)",
                      phrase_duration(timing, "seconds").text, field_number(timing, "ratio"),
                      field_text(timing, "source"));
        TABLE_ROW(&table, name, phrase_score(best).text, time.text,
                  is_as_now(workspace, best) ? "this file" : "an earlier save");
    }
    table_finish(&table, text);
}

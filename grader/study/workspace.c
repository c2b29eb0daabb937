#include "study/workspace.h"

#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "intake/companions.h"
#include "report/json_text.h"
#include "report/view.h"
#include "score/record.h"
#include "study/triage.h"
#include "system/fields.h"

enum {
    PROGRESS_FORMAT = 1,
    LARGEST_FILE = 64 << 20
};

bool workspace_find(const char *start, Path *folder) {
    for (*folder = path_resolve(start);; *folder = path_parent(folder->text)) {
        if (path_is_folder(path_join(folder->text, WORKSPACE_STATE).text))
            return true;
        if (strlen(folder->text) <= 1)
            return false;
    }
}

Path workspace_path(const Workspace *workspace, const char *name) {
    return path_join(workspace->folder.text, name);
}

Path workspace_lab_file(const Workspace *workspace, const Lab *lab) {
    return workspace_path(workspace, path_name(lab->skeleton.text));
}

Path workspace_shown(const char *path) {
    Path here = path_resolve("."), shown = {0};
    for (int up = 0; up <= 2 && strlen(here.text) > 1; up++, here = path_parent(here.text)) {
        if (strcmp(path, here.text) == 0)
            return up ? shown : path_format(".");
        if (path_is_within(path, here.text))
            return path_format("%s%s", shown.text, path + strlen(here.text) + 1);
        shown = path_format("%s../", shown.text);
    }
    return path_format("%s", path);
}

/* Null unless it is an object with a format. An editor may have added a byte order mark. */
static json_t *load(const char *path) {
    Text bytes = {0};
    Error ignored;
    file_read(path, LARGEST_FILE, &bytes, &ignored);
    const char *text = text_string(&bytes);
    if (text_starts_with(text, "\ufeff"))
        text += strlen("\ufeff");
    json_t *value = json_loads(text, 0, NULL);
    text_free(&bytes);
    if (field_number(value, "format") >= 1)
        return value;
    json_decref(value);
    return NULL;
}

static Path record_path(const Workspace *workspace, const Lab *lab) {
    return path_format("%s/" WORKSPACE_STATE "/%s.json", workspace->folder.text, lab->id);
}

bool workspace_open(Workspace *workspace, const char *folder, const Course *course, Error *error) {
    *workspace = (Workspace){.folder = path_resolve(folder), .course = course};
    Path path = workspace_path(workspace, WORKSPACE_PROGRESS);
    workspace->progress = load(path.text);
    if (!workspace->progress)
        return error_set(error,
                         "%s is missing or damaged; `grader init` mends it, and keeps your work",
                         workspace_shown(path.text).text);
    if (field_number(workspace->progress, "format") != PROGRESS_FORMAT)
        return error_set(error, "%s is from a newer grader; update this one",
                         workspace_shown(path.text).text);
    for (size_t i = 0; i < course->labs.count; i++) {
        Path record = workspace_shown(record_path(workspace, &course->labs.items[i]).text);
        if (!fields_refuse_newer(record.text, RECORD_FORMAT, error))
            return false;
    }
    return true;
}

bool workspace_create(Workspace *workspace, const char *folder, const Course *course,
                      Error *error) {
    *workspace = (Workspace){0};
    if (!folder_make(folder, error) || !folder_make(path_join(folder, WORKSPACE_STATE).text, error))
        return false;
    bool is_open = workspace_open(workspace, folder, course, error);
    if (workspace->progress)
        return is_open;
    Path path = workspace_path(workspace, WORKSPACE_PROGRESS), backup;
    workspace->progress = json_pack("{si}", "format", PROGRESS_FORMAT);
    return (!path_exists(path.text) || workspace_back_up(workspace, path.text, &backup, error)) &&
           view_write(path.text, json_text_append, workspace->progress, error);
}

void workspace_close(Workspace *workspace) {
    json_decref(workspace->progress);
    workspace->progress = NULL;
}

void workspace_reload(Workspace *workspace) {
    json_t *saved = load(workspace_path(workspace, WORKSPACE_PROGRESS).text);
    if (saved) {
        json_decref(workspace->progress);
        workspace->progress = saved;
    }
}

json_t *workspace_recall(const Workspace *workspace, const char *section, const char *name) {
    return json_object_get(json_object_get(workspace->progress, section), name);
}

/* `watch` and another command may save at once. Where there are no locks, the later one wins. */
bool workspace_remember_all(Workspace *workspace, const char *section, json_t *values,
                            Error *error) {
    int lock = file_lock(workspace_path(workspace, WORKSPACE_STATE "/lock").text, LOCK_EX);
    workspace_reload(workspace);
    json_t *kept = field_object(workspace->progress, section), *value;
    const char *name;
    json_object_foreach(values, name, value)
        if (json_is_null(value))
            json_object_del(kept, name);
        else
            json_object_set(kept, name, value);
    json_decref(values);
    bool ok = view_write(workspace_path(workspace, WORKSPACE_PROGRESS).text, json_text_append,
                         workspace->progress, error);
    if (lock >= 0)
        close(lock);
    return ok;
}

bool workspace_remember(Workspace *workspace, const char *section, const char *name, json_t *value,
                        Error *error) {
    return workspace_remember_all(workspace, section, json_pack("{so?}", name, value), error);
}

Digest workspace_digest(const char *path) {
    Text bytes = {0};
    Error ignored;
    Digest digest = {0};
    if (file_read(path, LARGEST_FILE, &bytes, &ignored))
        digest = digest_of(text_string(&bytes), bytes.length);
    text_free(&bytes);
    return digest;
}

/* The number comes last, so that a backup is never taken for an answer. */
bool workspace_back_up(const Workspace *workspace, const char *path, Path *backup, Error *error) {
    Path folder = workspace_path(workspace, "backups");
    *backup = path_unused(path_join(folder.text, path_name(path)).text);
    Text bytes = {0};
    bool ok = file_read(path, LARGEST_FILE, &bytes, error) && folder_make(folder.text, error) &&
              file_replace(backup->text, text_string(&bytes), bytes.length, error);
    text_free(&bytes);
    return ok;
}

static bool recalls(const Workspace *workspace, const char *section, const char *name,
                    const char *text) {
    const char *recalled = json_string_value(workspace_recall(workspace, section, name));
    return recalled && strcmp(recalled, text) == 0;
}

bool workspace_is_started(const Workspace *workspace, const Lab *lab) {
    Digest digest = workspace_digest(workspace_lab_file(workspace, lab).text);
    if (!*digest.hex)
        return false;
    /* The course's skeleton may have changed since this one was handed out. Neither is work. */
    bool is_as_given = recalls(workspace, "given", path_name(lab->skeleton.text), digest.hex);
    return !is_as_given && strcmp(digest.hex, workspace_digest(lab->skeleton.text).hex) != 0;
}

/* A workspace that an older course made may lack the labs that now come first. */
static const Lab *first_present(const Workspace *workspace) {
    const Course *course = workspace->course;
    for (size_t i = 0; i < course->labs.count; i++)
        if (path_exists(workspace_lab_file(workspace, &course->labs.items[i]).text))
            return &course->labs.items[i];
    return &course->labs.items[0];
}

const Lab *workspace_current(const Workspace *workspace) {
    const Course *course = workspace->course;
    const Lab *chosen = first_present(workspace), *edited = NULL;
    double latest = 0;
    for (const Lab *lab = course->labs.items; lab < course->labs.items + course->labs.count;
         lab++) {
        if (recalls(workspace, "current", "lab", lab->id))
            chosen = lab;
        Path file = workspace_lab_file(workspace, lab);
        struct stat status;
        if (!workspace_is_started(workspace, lab) || stat(file.text, &status) != 0 ||
            recalls(workspace, "seen", lab->id, workspace_digest(file.text).hex))
            continue;
        double saved = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        if (!edited || saved > latest) {
            edited = lab;
            latest = saved;
        }
    }
    return edited ? edited : chosen;
}

bool workspace_choose(Workspace *workspace, const Lab *lab, Error *error) {
    json_t *seen = json_object();
    for (size_t i = 0; i < workspace->course->labs.count; i++) {
        const Lab *each = &workspace->course->labs.items[i];
        json_object_set_new(
            seen, each->id,
            json_string(workspace_digest(workspace_lab_file(workspace, each).text).hex));
    }
    return workspace_remember_all(workspace, "seen", seen, error) &&
           workspace_remember(workspace, "current", "lab", json_string(lab->id), error);
}

json_t *workspace_record(const Workspace *workspace, const Lab *lab) {
    return load(record_path(workspace, lab).text);
}

bool workspace_load_answer(const Workspace *workspace, const Lab *lab, Source *source,
                           Error *error) {
    Path file = workspace_lab_file(workspace, lab);
    if (!source_load(source, file.text, path_name(file.text), error))
        return false;
    companions_add_from_disk(source, lab, file.text);
    return true;
}

Digest workspace_answer_digest(const Workspace *workspace, const Lab *lab) {
    Digest digest = workspace_digest(workspace_lab_file(workspace, lab).text);
    Source source;
    Error ignored;
    workspace_load_answer(workspace, lab, &source, &ignored);
    for (size_t i = 1; i < source.files.count; i++)
        digest_add_string(&digest, source.files.items[i].digest.hex);
    source_free(&source);
    return digest;
}

bool workspace_is_fresh(const Workspace *workspace, const Lab *lab, const json_t *record) {
    Digest checked = {0};
    SET_FIELD(checked.hex, "%s", field_text(record, "sha256"));
    EACH_JSON(header, json_object_get(record, "headers"))
        digest_add_string(&checked, field_text(header, "sha256"));
    return *checked.hex && strcmp(checked.hex, workspace_answer_digest(workspace, lab).hex) == 0;
}

bool workspace_keep_record(Workspace *workspace, const Lab *lab, const json_t *record,
                           Error *error) {
    return view_write(record_path(workspace, lab).text, json_text_append, record, error) &&
           (!triage_is_passed(record) ||
            workspace_remember(workspace, "passed", lab->id, json_true(), error));
}

bool workspace_forget(Workspace *workspace, const Lab *lab, Error *error) {
    unlink(record_path(workspace, lab).text);
    return workspace_remember(workspace, "hints", lab->id, NULL, error);
}

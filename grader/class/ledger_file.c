#include "class/ledger_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/fields.h"
#include "system/layout.h"

#define BACKUP_HEAD "{\"format\": 1, \"sha256\": \"%s\", \"ledger\":\n"
#define BACKUP_TAIL "}"

static Path ledger_path(const char *root) {
    return path_join(root, LAYOUT_LEDGER);
}

static Path backup_path(const char *root) {
    return path_join(root, LAYOUT_STORE "/ledger-backup.json");
}

bool ledger_file_exists(const char *root) {
    return path_exists(ledger_path(root).text) || path_exists(backup_path(root).text);
}

/* The copy of the ledger that a backup holds; empty if the backup's checksum does not match it. */
static Text unwrap(const Text *backup) {
    const char *all = text_string(backup), *line_end = strchr(all, '\n');
    size_t head = line_end ? (size_t)(line_end + 1 - all) : 0, tail = strlen(BACKUP_TAIL);
    Text inner = {0};
    if (!line_end || backup->length < head + tail)
        return inner;
    size_t size = backup->length - head - tail;
    if (text_starts_with(all, path_format(BACKUP_HEAD, digest_of(all + head, size).hex).text))
        text_append(&inner, all + head, size);
    return inner;
}

static bool holds_fields_of(const json_t *now, json_t *then) {
    const char *field;
    json_t *value;
    json_object_foreach(then, field, value)
        if (!json_equal(json_object_get(now, field), value))
            return false;
    return true;
}

/* Whether the ledger's list starts with all the decisions in the backup's. They may have gained
 * fields. */
static bool extends(const json_t *ledger, const json_t *backup, const char *list) {
    const json_t *decisions = json_object_get(ledger, list);
    EACH_JSON(decision, json_object_get(backup, list))
        if (!holds_fields_of(json_array_get(decisions, decision_index), decision))
            return false;
    return true;
}

/* Whether `ledger` can be the backup, or a later version of it. `backup` may be null. */
static bool is_sound(const json_t *ledger, const json_t *backup) {
    if (field_number(ledger, "format") != LEDGER_FORMAT ||
        field_whole(ledger, "sequence") < field_whole(backup, "sequence"))
        return false;
    for (const char *const *field = (const char *[]){"hand_ins", "downloads", "labs", NULL}; *field;
         field++) {
        const json_t *now = json_object_get(ledger, *field),
                     *then = json_object_get(backup, *field);
        if (then && (!now || json_typeof(now) != json_typeof(then)))
            return false;
    }
    return extends(ledger, backup, "overrides") && extends(ledger, backup, "marks") &&
           extends(ledger, backup, "matches");
}

static json_t *parse(const Text *text) {
    return json_loadb(text_string(text), text->length, 0, NULL);
}

static json_t *choose(const char *path, const Text *ledger_text, const Text *backup_text,
                      bool *is_recovered, Error *error) {
    bool are_same =
        ledger_text->length == backup_text->length &&
        !memcmp(text_string(ledger_text), text_string(backup_text), ledger_text->length);
    json_t *ledger = parse(ledger_text), *backup = are_same ? NULL : parse(backup_text),
           *chosen = NULL;
    if (MAX_OF(field_number(ledger, "format"), field_number(backup, "format")) > LEDGER_FORMAT)
        SET_FIELD(error->message, "%s is from a newer grader; update this one", path);
    else if (is_sound(ledger, backup))
        chosen = json_incref(ledger);
    else if (is_sound(backup, NULL))
        chosen = json_incref(backup);
    else
        SET_FIELD(
            error->message,
            "%s is damaged or gone, and there is no sound backup beside it; restore it from a copy "
            "of your own, or grade into a new folder: the records under students/ show "
            "each override and mark. Nothing was changed",
            path);
    *is_recovered = chosen && chosen == backup;
    json_decref(ledger);
    json_decref(backup);
    return chosen;
}

json_t *ledger_file_load(const char *root, bool *is_recovered, Error *error) {
    Path path = ledger_path(root);
    Text backup_file = {0}, ledger_text = {0};
    Error ignored;
    /* The backup is read first. If another grader saves between the two reads, the ledger is then
     * the newer of the two, as it must be to count as sound. */
    file_read(backup_path(root).text, SIZE_MAX, &backup_file, &ignored);
    Text backup_text = unwrap(&backup_file);
    json_t *ledger = NULL;
    /* A ledger that this user is not allowed to read is not damaged, and must not be replaced. */
    bool is_read = file_read(path.text, SIZE_MAX, &ledger_text, error);
    bool is_forbidden = !is_read && access(path.text, R_OK) != 0 && errno != ENOENT;
    if (!is_forbidden)
        ledger = choose(path.text, &ledger_text, &backup_text, is_recovered, error);
    text_free(&backup_file);
    text_free(&backup_text);
    text_free(&ledger_text);
    return ledger;
}

static bool put(const char *path, const char *text, Error *error) {
    return file_holds(path, text, strlen(text)) || file_replace(path, text, strlen(text), error);
}

bool ledger_file_save(const char *root, const json_t *ledger, Error *error) {
    char *text = alloc_required(json_dumps(ledger, JSON_INDENT(1) | JSON_ENSURE_ASCII));
    char *backup =
        alloc_format(BACKUP_HEAD "%s" BACKUP_TAIL, digest_of(text, strlen(text)).hex, text);
    bool ok =
        put(ledger_path(root).text, text, error) && put(backup_path(root).text, backup, error);
    free(text);
    free(backup);
    return ok;
}

bool ledger_file_mend(const char *root, const json_t *ledger, Error *error) {
    Path path = ledger_path(root), aside = path_unused(path_format("%s.damaged", path.text).text);
    if (rename(path.text, aside.text) != 0 && errno != ENOENT)
        return error_set(error, "cannot move %s aside: %s", path.text, strerror(errno));
    return ledger_file_save(root, ledger, error);
}

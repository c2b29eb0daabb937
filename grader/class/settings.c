#include "class/settings.h"

#include <string.h>
#include <unistd.h>

#include "intake/roster_file.h"
#include "system/blobs.h"
#include "system/fields.h"
#include "system/utf8.h"

static bool is_given(const char *path) {
    return path && strcmp(path, SETTINGS_NONE) != 0;
}

static bool has_column(const Roster *sheet, ColumnRole role) {
    return columns_have(&sheet->columns, role) ||
           (role == COLUMN_GROUP && columns_have(&sheet->columns, COLUMN_MAYBE_GROUP));
}

static bool check_columns(const Roster *sheet, const char *path, ColumnRole needed,
                          const char *zone, Error *error) {
    if (!has_column(sheet, needed))
        return error_set(error, "%s has no column `%s`", path,
                         needed == COLUMN_TIME ? "submitted" : "group");
    return needed != COLUMN_TIME || roster_check_times(sheet, path, zone, error);
}

/* Checks a list of times or of groups. If it has a `lab` column, each lab's rows are checked, and
 * the labs that have any are added to `labs`, unless that is null. */
static bool check_sheet(const char *path, ColumnRole needed, const Course *course, const char *zone,
                        json_t *labs, Error *error) {
    if (!is_given(path))
        return true;
    bool ok = true, is_by_lab = true;
    for (size_t i = 0; ok && is_by_lab && i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        Roster sheet;
        ok = roster_load(&sheet, path, path, course, lab, error) &&
             check_columns(&sheet, path, needed, zone, error);
        is_by_lab = columns_have(&sheet.columns, COLUMN_LAB);
        if (ok && is_by_lab && labs && sheet.people.count > 0)
            json_array_append_new(labs, json_string(lab->id));
        roster_free(&sheet);
    }
    return ok;
}

bool settings_check(const SettingFiles *files, const Course *course, Error *error) {
    Policy policy = {0};
    Roster roster = {0};
    bool ok = (!is_given(files->course_file) ||
               policy_load(&policy, files->course_file, course, error)) &&
              (!is_given(files->roster) ||
               roster_load(&roster, files->roster, files->roster, course, NULL, error)) &&
              check_sheet(files->times, COLUMN_TIME, course, MOMENT_ANY_ZONE, NULL, error) &&
              check_sheet(files->groups, COLUMN_GROUP, course, NULL, NULL, error);
    policy_free(&policy);
    roster_free(&roster);
    return ok;
}

/* Copies a file into the store. Returns {path, sha256} for the ledger; or null, with the cause. */
static json_t *keep(const Class *class, const char *path, Error *error) {
    Text contents = {0};
    Digest digest;
    bool ok = file_read(path, SHEET_MAX_BYTES, &contents, error) &&
              blobs_put(class->store.blobs.text, &contents, &digest, error);
    text_free(&contents);
    if (!ok)
        return NULL;
    return json_pack("{so ss}", "path", utf8_json(path_resolve(path).text), "sha256", digest.hex);
}

static bool take(Class *class, const char *field, const char *path, Error *error) {
    if (!path)
        return true;
    if (!is_given(path)) {
        json_object_del(class->store.ledger, field);
        return true;
    }
    json_t *kept = keep(class, path, error);
    if (kept)
        json_object_set_new(class->store.ledger, field, kept);
    return kept != NULL;
}

/* The file that was given before is read again if it is still there, so that edits to it count. */
static const char *given_or_remembered(const Class *class, const char *field, const char *given) {
    if (given)
        return given;
    const char *before = field_text(json_object_get(class->store.ledger, field), "path");
    return access(before, R_OK) == 0 ? before : NULL;
}

/* Moodle gives everyone a new participant id for each assignment. When the next worksheet
 * becomes the roster, the ids in this one are still needed for this lab's hand-ins. */
static void remember_participants(Class *class) {
    for (size_t i = 0; i < class->roster.people.count; i++) {
        const Person *person = &class->roster.people.items[i];
        if (*person->participant && person->aliases.count > 0)
            field_set_text(field_object(class->store.ledger, "participants"), person->participant,
                           person->id);
    }
}

bool settings_take_policy(Class *class, const SettingFiles *files, Error *error) {
    SettingFiles latest = {given_or_remembered(class, "course_file", files->course_file),
                           given_or_remembered(class, "roster", files->roster)};
    if (!settings_check(&latest, class->course, error) ||
        !take(class, "course_file", latest.course_file, error) ||
        !take(class, "roster", latest.roster, error) || !class_reload(class, error))
        return false;
    remember_participants(class);
    return true;
}

/* A list of times applies to the hand-ins that were in the ledger when it was given, and to no
 * later one, so it is stored with the ledger's sequence. */
static void add_times(json_t *lab, const json_t *kept, json_t *sequence) {
    json_t *lists = field_array(lab, "times"), *list = json_copy((json_t *)kept);
    for (size_t i = json_array_size(lists); i-- > 0;)
        if (field_equals(json_array_get(lists, i), "sha256", field_text(kept, "sha256")))
            json_array_remove(lists, i);
    json_object_set(list, "sequence", sequence);
    json_array_append_new(lists, list);
}

/* With a null `kept`, the lab's sheets of that kind are forgotten. */
static void set_sheet(json_t *ledger, const char *id, const char *field, json_t *kept) {
    json_t *lab = field_object(field_object(ledger, "labs"), id);
    if (!kept)
        json_object_del(lab, field);
    else if (strcmp(field, "times") == 0)
        add_times(lab, kept, json_object_get(ledger, "sequence"));
    else
        json_object_set(lab, field, kept);
}

static bool take_sheet(Class *class, const char *path, ColumnRole role, const json_t *labs,
                       Error *error) {
    if (!path)
        return true;
    const char *field = role == COLUMN_TIME ? "times" : "groups";
    json_t *named = json_array(), *kept = NULL;
    bool ok = check_sheet(path, role, class->course, class->policy.zone, named, error);
    if (ok && is_given(path)) {
        kept = keep(class, path, error);
        ok = kept != NULL;
    }
    const json_t *wanted = json_array_size(named) > 0 ? named : labs;
    if (ok && json_array_size(wanted) == 0)
        ok = error_set(error, "say which lab the %s are for, with --lab or a `lab` column", field);
    if (ok)
        EACH_JSON(id, wanted)
            set_sheet(class->store.ledger, json_string_value(id), field, kept);
    json_decref(named);
    json_decref(kept);
    return ok;
}

bool settings_take_sheets(Class *class, const SettingFiles *files, const json_t *labs,
                          Error *error) {
    return take_sheet(class, files->times, COLUMN_TIME, labs, error) &&
           take_sheet(class, files->groups, COLUMN_GROUP, labs, error);
}

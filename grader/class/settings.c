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
    return columns_index(&sheet->columns, role) != SIZE_MAX ||
           (role == COLUMN_GROUP && columns_index(&sheet->columns, COLUMN_MAYBE_GROUP) != SIZE_MAX);
}

/* Adds to `labs`, unless it is null, those that the sheet's own column names. */
static bool check_sheet(const char *path, ColumnRole needed, const Course *course, const char *zone,
                        json_t *labs, Error *error) {
    bool ok = true, is_by_lab = true;
    for (size_t i = 0; is_given(path) && ok && is_by_lab && i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        Roster sheet;
        ok = roster_load(&sheet, path, path, course, lab, error) &&
             (has_column(&sheet, needed) ||
              error_set(error, "%s has no column `%s`", path,
                        needed == COLUMN_TIME ? "submitted" : "group")) &&
             (needed != COLUMN_TIME || roster_check_times(&sheet, path, zone, error));
        is_by_lab = columns_index(&sheet.columns, COLUMN_LAB) != SIZE_MAX;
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

static json_t *keep(const Class *class, const char *path, Error *error) {
    Text contents = {0};
    Digest digest;
    bool ok = file_read(path, SHEET_MAX_BYTES, &contents, error) &&
              blobs_put(class->store.blobs.text, &contents, &digest, error);
    text_free(&contents);
    return ok ? json_pack("{so ss}", "path", utf8_json(path_resolve(path).text), "sha256",
                          digest.hex)
              : NULL;
}

static bool take(Class *class, const char *field, const char *path, Error *error) {
    if (path && !is_given(path))
        json_object_del(class->store.ledger, field);
    return !is_given(path) ||
           json_object_set_new(class->store.ledger, field, keep(class, path, error)) == 0;
}

static const char *given_or_remembered(const Class *class, const char *field, const char *given) {
    const char *before = field_text(json_object_get(class->store.ledger, field), "path");
    return given || access(before, R_OK) != 0 ? given : before;
}

/* Next week's worksheet numbers everyone anew, and this week's numbers must still be known. */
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

/* A list of times speaks of the hand-ins that were there when it came, and of no later one. */
static void add_times(json_t *lab, const json_t *kept, json_t *sequence) {
    json_t *lists = field_array(lab, "times"), *list = json_copy((json_t *)kept);
    for (size_t i = json_array_size(lists); i-- > 0;)
        if (field_equals(json_array_get(lists, i), "sha256", field_text(kept, "sha256")))
            json_array_remove(lists, i);
    json_object_set(list, "sequence", sequence);
    json_array_append_new(lists, list);
}

static bool take_sheet(Class *class, const char *path, ColumnRole role, const json_t *labs,
                       Error *error) {
    if (!path)
        return true;
    const char *field = role == COLUMN_TIME ? "times" : "groups";
    json_t *named = json_array(), *kept = NULL, *ledger = class->store.ledger;
    bool ok = check_sheet(path, role, class->course, class->policy.zone, named, error) &&
              (!is_given(path) || (kept = keep(class, path, error)) != NULL);
    const json_t *wanted = json_array_size(named) > 0 ? named : labs;
    if (ok && json_array_size(wanted) == 0)
        ok = error_set(error, "say which lab the %s are for, with --lab or a `lab` column", field);
    EACH_JSON(id, ok ? wanted : NULL) {
        json_t *lab = field_object(field_object(ledger, "labs"), json_string_value(id));
        if (!kept)
            json_object_del(lab, field);
        else if (role == COLUMN_TIME)
            add_times(lab, kept, json_object_get(ledger, "sequence"));
        else
            json_object_set(lab, field, kept);
    }
    json_decref(named);
    json_decref(kept);
    return ok;
}

bool settings_take_sheets(Class *class, const SettingFiles *files, const json_t *labs,
                          Error *error) {
    return take_sheet(class, files->times, COLUMN_TIME, labs, error) &&
           take_sheet(class, files->groups, COLUMN_GROUP, labs, error);
}

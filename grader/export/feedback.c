/* Every student's page in one zip, named so that the system that the work came from takes it back.
 *
 * Canvas reads a user id and an attachment id from each file's base name, and Moodle reads a
 * participant's or a group's id from a folder's. Both hand a group's file to every member, so it is
 * a page with nothing personal on it. Both ignore a file of any other name. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "class/publish.h"
#include "export/export.h"
#include "export/zip.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "intake/matching.h"
#include "score/record.h"
#include "system/fields.h"
#include "system/utf8.h"

/* Moodle takes the id from after the first underscore. */
static Path moodle_name(const char *name, const char *id, const char *lab) {
    if (!string_is_number(id))
        return (Path){0};
    Path step = path_step(name);
    g_strdelimit(step.text, "_", ' ');
    return path_format("%s_%s_assignsubmission_file_/%s-feedback.html", step.text, id, lab);
}

/* Canvas takes the first two pieces that are numbers, so the name must hold none. */
static Path canvas_name(const char *name, const char *id, uint64_t upload, const char *lab) {
    char *squashed = utf8_squash(name);
    const char *start = !*squashed || string_is_number(squashed) ? "student" : squashed;
    Path path = path_format("%s_%s_%llu_%s-feedback.html", path_step(start).text,
                            path_step(id).text, (unsigned long long)upload, lab);
    free(squashed);
    return path;
}

/* Empty if the system could not tell whose a file is. */
static Path name_for_system(const json_t *hand_in, const char *lab) {
    const json_t *submitter = json_array_get(json_object_get(hand_in, "submitters"), 0);
    const char *name = field_text(submitter, "name"), *id = field_text(submitter, "id");
    if (field_equals(hand_in, "layout", LAYOUT_MOODLE))
        return moodle_name(name, id, lab);
    if (field_equals(hand_in, "layout", LAYOUT_CANVAS))
        return canvas_name(name, id, field_whole(hand_in, "upload"), lab);
    return (Path){0};
}

typedef struct {
    const Export *export;
    json_t *readers;    /* from a name in the zip to the places of the results that it is for */
    json_t *lms_labs;   /* the set of labs that came from Canvas or Moodle */
    json_t *sheet_labs; /* the set of labs whose participant ids are the roster's */
    json_t *by_hand;    /* the names of those whom the system's upload will not reach */
    Zip zip;
    size_t pages;
    Error *error;
} Archive;

static const Person *person_of(const Archive *archive, const json_t *record) {
    return roster_person(&archive->export->class->roster, field_text(record, "person"));
}

static void survey_labs(Archive *archive) {
    EACH_JSON(entry, archive->export->entries) {
        const Person *person = person_of(archive, entry);
        if (json_object_get(entry, "reply_to"))
            json_object_set_new(archive->lms_labs, field_text(entry, "lab"), json_true());
        if (person && field_equals(entry, "layout", LAYOUT_MOODLE) &&
            field_equals(entry, "student", person->participant))
            json_object_set_new(archive->sheet_labs, field_text(entry, "lab"), json_true());
    }
}

static Path name_of(const Archive *archive, const json_t *entry) {
    const char *lab = field_text(entry, "lab");
    const Person *person = person_of(archive, entry);
    if (json_object_get(entry, "reply_to"))
        return name_for_system(json_object_get(entry, "reply_to"), lab);
    /* Their work came another way, such as by e-mail, but Moodle's worksheet has their id. */
    if (person && json_object_get(archive->sheet_labs, lab) &&
        !hand_in_is_empty(json_object_get(entry, "hand_in")))
        return moodle_name(person->name, person->participant, lab);
    return (Path){0};
}

static bool add_page(Archive *archive, const char *name, size_t place, const json_t *record) {
    const Export *export = archive->export;
    Text page = {0};
    bool ok = publish_page(&page, &export->class->store, json_array_get(export->entries, place),
                           record, archive->error);
    zip_add(&archive->zip, name, &page, false);
    text_free(&page);
    archive->pages++;
    return ok;
}

static bool add_own_page(Archive *archive, size_t place) {
    const json_t *record = json_array_get(archive->export->records, place);
    const char *lab = field_text(record, "lab");
    if (json_object_get(archive->lms_labs, lab))
        json_array_append(archive->by_hand, json_object_get(record, "name"));
    Path name = path_format("%s/%s-feedback.html", path_name(field_text(record, "folder")), lab);
    return add_page(archive, name.text, place, record);
}

/* The record as a whole group may see it, for the caller to release. */
static json_t *without_names(const json_t *record) {
    json_t *shared = json_copy((json_t *)record);
    for (const char *const *field = (const char *[]){"student", "name", "person", "email", "layout",
                                                     "folder", "other_ids", NULL};
         *field; field++)
        json_object_del(shared, *field);
    const char *group = *field_text(record, "group") ? field_text(record, "group") : "Your group";
    field_set_text(shared, "student", group);
    field_set_text(shared, "name", group);
    return shared;
}

static bool is_personal(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (json_object_get(part, "override"))
            return true;
    return json_object_get(record, "override") || field_is_true(record, "extended");
}

/* The page is that of the first member for whom nothing was decided personally. A member whose
 * result differs from it also has a page of their own. */
static bool add_group(Archive *archive, const char *name, const json_t *places) {
    json_t *shared = NULL;
    bool ok = true;
    EACH_JSON(item, places) {
        size_t place = (size_t)json_integer_value(item);
        const json_t *record = json_array_get(archive->export->records, place);
        json_t *own = without_names(record);
        if (!shared && !is_personal(record)) {
            shared = json_incref(own);
            ok = ok && add_page(archive, name, place, shared);
        } else if (!json_equal(own, shared)) {
            ok = ok && add_own_page(archive, place);
        }
        json_decref(own);
    }
    json_decref(shared);
    return ok;
}

static bool add_addressed(Archive *archive) {
    const char *name;
    json_t *places;
    json_object_foreach(archive->readers, name, places) {
        size_t first = (size_t)json_integer_value(json_array_get(places, 0));
        const json_t *record = json_array_get(archive->export->records, first);
        const json_t *entry = json_array_get(archive->export->entries, first);
        /* Older Moodle gives each member a folder of their own. */
        const json_t *submitters =
            json_object_get(json_object_get(entry, "reply_to"), "submitters");
        bool is_own =
            field_equals(entry, "layout", LAYOUT_MOODLE) &&
            field_equals(json_array_get(submitters, 0), "id", field_text(entry, "student"));
        bool is_shared = json_array_size(places) > 1 || (*field_text(record, "group") && !is_own);
        bool ok =
            is_shared ? add_group(archive, name, places) : add_page(archive, name, first, record);
        if (!ok)
            return false;
    }
    return true;
}

static void summarise(const Archive *archive, size_t withheld, Text *summary) {
    text_format(summary, "%zu pages; %zu left out because they have no score yet\n", archive->pages,
                withheld);
    char *names = fields_join(archive->by_hand);
    if (*names) {
        text_format(summary, "  the upload will not reach these, so hand theirs back yourself: ");
        utf8_append_inert(summary, names);
        text_format(summary, "\n");
    }
    free(names);
}

bool export_feedback(const Export *export, Text *summary, Error *error) {
    Archive archive = {export,        json_object(), json_object(),
                       json_object(), json_array(),  .error = error};
    zip_open(&archive.zip);
    survey_labs(&archive);
    json_t *unaddressed = json_array();
    size_t withheld = 0;
    EACH_JSON(record, export->records) {
        if (export->lab && !field_equals(record, "lab", export->lab->id))
            continue;
        if (!record_has_score(record)) {
            withheld++;
            continue;
        }
        Path name = name_of(&archive, json_array_get(export->entries, record_index));
        json_t *places = *name.text ? field_array(archive.readers, name.text) : unaddressed;
        json_array_append_new(places, json_integer((json_int_t)record_index));
    }
    bool ok = add_addressed(&archive);
    EACH_JSON(place, unaddressed)
        ok = ok && add_own_page(&archive, (size_t)json_integer_value(place));
    summarise(&archive, withheld, summary);
    json_decref(unaddressed);
    json_decref(archive.readers);
    json_decref(archive.lms_labs);
    json_decref(archive.sheet_labs);
    json_decref(archive.by_hand);
    return zip_close(&archive.zip, ok ? export->out : NULL, error);
}

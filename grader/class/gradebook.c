#include "class/gradebook.h"

#include <stdlib.h>
#include <string.h>

#include "class/evidence.h"
#include "class/marks.h"
#include "class/overrides.h"
#include "class/written_lateness.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "score/rescore.h"
#include "system/fields.h"

json_t *gradebook_unrun(const Lab *lab, const json_t *hand_in, uint64_t seed) {
    json_t *record = record_start(NULL, lab, NULL, seed);
    char *unused = fields_join(json_object_get(hand_in, "unused"));
    if (hand_in_files(hand_in))
        record_end_unjudged(record, lab, RECORD_ERROR,
                            "it has not been graded yet; run `grader grade` again");
    else if (!hand_in_is_empty(hand_in))
        record_end_unjudged(record, lab, RECORD_NEEDS_REVIEW, field_text(hand_in, "problem"));
    else
        record_end_unjudged(record, lab, RECORD_MISSING, "no file was found for this lab");
    if (*unused && hand_in_is_empty(hand_in) && !field_is_true(hand_in, "incidental"))
        field_add_note(record, "no-answer", "handed in only %s", unused);
    free(unused);
    return record;
}

static void copy_fields(json_t *record, const json_t *from, const char *const *fields) {
    for (; *fields; fields++)
        json_object_set(record, *fields, json_object_get(from, *fields));
}

static void copy_notes(json_t *to, const json_t *from) {
    if (field_length(from, "notes") > 0)
        json_array_extend(field_array(to, "notes"), json_object_get(from, "notes"));
}

/* A run counts only if it was made with the back end and the toolkit that the course file names. */
static void check_machine(json_t *record, const Policy *policy) {
    unsigned toolkit = string_number_after(field_text(record, "toolchain"), "nvcc ");
    if (toolkit == 0)
        return;
    if (policy->backend != BACKEND_AUTO &&
        !field_equals(record, "backend", backend_name(policy->backend)))
        rescore_withhold(record,
                         "it was not timed the way that the course file asks; grade it again");
    else if (policy->toolkit && toolkit != policy->toolkit)
        rescore_withhold(record, "it was not built with the course file's toolkit; grade it again");
}

static void add_lateness(json_t *record, const json_t *entry, const LabPolicy *lab) {
    const json_t *hand_in = json_object_get(entry, "hand_in");
    bool is_counted = json_object_get(entry, "late_days") != NULL;
    if (!is_counted && field_is_true(hand_in, "marked_late")) {
        json_object_set_new(field_object(record, "late"), "marked", json_true());
        field_add_note(record, "late", "Canvas marks it late; any penalty is left to Canvas");
    } else if (!is_counted && lab->due && !hand_in_is_empty(hand_in) &&
               !*field_text(entry, "submitted") &&
               !field_equals(hand_in, "layout", LAYOUT_CANVAS)) {
        field_add_note(record, "no-time",
                       "no time is known, so it counts as on time; give --times");
    }
    written_lateness_apply(entry, lab, record);
    rescore_late(record, &lab->late, (unsigned)field_whole(entry, "late_days"));
}

/* While it is in doubt whose file was graded, the record must show nothing from that file. */
static void remove_quotations(json_t *record) {
    json_array_clear(json_object_get(record, "findings"));
    EACH_JSON(part, json_object_get(record, "parts"))
        json_object_del(part, "output");
    json_object_del(record, "unused");
}

/* The stored run, with everything applied that can change its score. The order matters: marks
 * complete the parts, overrides replace scores, a 0 is then checked, and lateness comes off
 * last. */
static json_t *record_of(const Class *class, const json_t *entry, const json_t *marks,
                         const json_t *overrides) {
    const LabPolicy *lab = policy_for(&class->policy, field_text(entry, "lab"));
    const json_t *hand_in = json_object_get(entry, "hand_in");
    const json_t *lab_settings =
        json_object_get(json_object_get(class->store.ledger, "labs"), lab->lab->id);
    json_t *record =
        hand_in_files(hand_in) ? store_run(&class->store, field_text(hand_in, "run")) : NULL;
    if (!record)
        record = gradebook_unrun(lab->lab, hand_in, field_whole(lab_settings, "seed"));
    copy_fields(record, entry,
                (const char *[]){"student", "name", "person", "email", "layout", "group",
                                 "submitted", "due", "extended", "written", "other_ids",
                                 "owner_in_doubt", NULL});
    copy_fields(record, hand_in, (const char *[]){"unused", NULL});
    copy_notes(record, hand_in);
    copy_notes(record, entry);
    if (record_has_status(record, record_status_name(RECORD_BUILD_FAILED)) &&
        (field_equals(hand_in, "claim", "misnamed") || field_equals(hand_in, "claim", "unknown")))
        field_add_note(record, "doubtful-file", "%s was taken for the answer, and does not compile",
                       field_text(record, "file"));
    if (field_is_true(entry, "owner_in_doubt"))
        remove_quotations(record);
    rescore_points(record, lab);
    marks_apply(class, marks, entry, record);
    overrides_apply(overrides, entry, record);
    evidence_apply(&class->store, entry, record);
    if (!json_object_get(record, "override"))
        check_machine(record, &class->policy);
    add_lateness(record, entry, lab);
    return record;
}

/* Also gives the records that never ran their lab's back end. */
static void note_mixed_machines(json_t *gradebook, const char *lab) {
    json_t *seen = json_object(), *names = json_array(), *backend = NULL;
    EACH_JSON(record, json_object_get(gradebook, "records")) {
        if (!field_equals(record, "lab", lab) || !*field_text(record, "device"))
            continue;
        Path machine = path_format("%s with %s", field_text(record, "device"),
                                   field_text(record, "toolchain"));
        if (!json_object_get(seen, machine.text))
            json_array_append_new(names, json_string(machine.text));
        json_object_set_new(seen, machine.text, json_true());
        backend = json_object_get(record, "backend");
    }
    EACH_JSON(record, json_object_get(gradebook, "records"))
        if (field_equals(record, "lab", lab) && !*field_text(record, "device"))
            json_object_set(record, "backend", backend);
    char *list = fields_join(names);
    if (json_array_size(names) > 1)
        field_add_note(
            gradebook, "mixed-machines",
            "%s was graded on different machines (%s); `grade --again` grades it all on one", lab,
            list);
    free(list);
    json_decref(names);
    json_decref(seen);
}

/* `owners` has, for each folder that is taken, the person whose it is. */
static void name_folder(json_t *owners, json_t *record) {
    Path step = path_step(field_text(record, "student")), folder = step;
    /* The sign keeps the value from being empty for a student who is not in the roster. */
    Path owner = path_format("=%s", field_text(record, "person"));
    int number = 1;
    while (json_object_get(owners, folder.text) && !field_equals(owners, folder.text, owner.text))
        folder = path_format("%s~%d", step.text, ++number);
    field_set_text(owners, folder.text, owner.text);
    field_set_text(record, "folder", path_join("students", folder.text).text);
}

/* A folder is named for the student's id. Someone who handed in nothing has only their id in the
 * roster, which may be another student's id in a download. They then get "ID~2". */
static void name_folders(json_t *records) {
    json_t *owners = json_object();
    EACH_JSON(record, records)
        if (*field_text(record, "layout"))
            name_folder(owners, record);
    EACH_JSON(record, records)
        if (!*field_text(record, "layout"))
            name_folder(owners, record);
    json_decref(owners);
}

json_t *gradebook_make(const Class *class, const json_t *entries) {
    json_t *gradebook = json_pack("{s[] s[] s[]}", "labs", "records", "notes"),
           *present = json_object();
    json_t *marks = decisions_index(class->store.ledger, "marks");
    json_t *overrides = decisions_index(class->store.ledger, "overrides");
    field_set_text(gradebook, "title", class->policy.title);
    EACH_JSON(entry, json_object_get(entries, "entries")) {
        json_array_append_new(field_array(gradebook, "records"),
                              record_of(class, entry, marks, overrides));
        json_object_set_new(present, field_text(entry, "lab"), json_true());
    }
    name_folders(field_array(gradebook, "records"));
    copy_notes(gradebook, entries);
    copy_fields(gradebook, entries, (const char *[]){"unmatched", NULL});
    EACH_JSON(download, json_object_get(class->store.ledger, "downloads"))
        EACH_JSON(note, json_object_get(download, "notes"))
            field_add_note(gradebook, field_text(note, "kind"), "%s: %s",
                           path_name(field_text(download, "path")), field_text(note, "message"));
    for (size_t i = 0; i < class->policy.labs.count; i++) {
        const LabPolicy *lab = &class->policy.labs.items[i];
        if (!json_object_get(present, lab->lab->id))
            continue;
        json_t *summary = json_pack("{so}", "weight", record_points(lab->weight));
        field_set_text(summary, "id", lab->lab->id);
        field_set_text(summary, "title", lab->lab->title);
        json_array_append_new(field_array(gradebook, "labs"), summary);
        note_mixed_machines(gradebook, lab->lab->id);
    }
    json_decref(present);
    json_decref(marks);
    json_decref(overrides);
    return gradebook;
}

/* How many records of that lab have `who` in that field, and the place of the last. */
static size_t count_named(const json_t *gradebook, const char *field, const char *who,
                          const Lab *lab, int (*compare)(const char *, const char *),
                          ssize_t *place) {
    size_t count = 0;
    EACH_JSON(record, json_object_get(gradebook, "records"))
        if (compare(field_text(record, field), who) == 0 &&
            (!lab || field_equals(record, "lab", lab->id))) {
            *place = (ssize_t)record_index;
            count++;
        }
    return count;
}

ssize_t gradebook_find(const json_t *gradebook, const char *who, const Lab *lab, Error *error) {
    for (const char *const *field = (const char *[]){"student", "person", "email", "name", NULL};
         *field; field++) {
        ssize_t place = -1;
        size_t count = count_named(gradebook, *field, who, lab, strcasecmp, &place);
        /* Two ids may differ in case alone, as folders can. For a name, case decides nothing. */
        if (count > 1 && strcmp(*field, "student") == 0 &&
            count_named(gradebook, *field, who, lab, strcmp, &place) == 1)
            count = 1;
        if (count == 1)
            return place;
        if (count > 1) {
            SET_FIELD(error->message, "`%s` fits more than one result; give %s", who,
                      lab ? "their e-mail address, or another id from grades.csv" : "--lab");
            return -1;
        }
    }
    SET_FIELD(error->message,
              "there is no result for `%s`; use a `student` or `person` from grades.csv", who);
    return -1;
}

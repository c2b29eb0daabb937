#include "class/overrides.h"

#include <stdlib.h>
#include <string.h>

#include "intake/hand_in.h"
#include "report/changes_text.h"
#include "report/phrases.h"
#include "score/rescore.h"
#include "system/fields.h"

static bool choose_file(json_t *entry, const char *name, Error *error) {
    json_t *hand_in = json_object_get(entry, "hand_in"), *names = json_array();
    size_t count = 0, place = 0;
    EACH_JSON(files, json_object_get(hand_in, "candidates")) {
        const json_t *file = json_array_get(files, 0);
        json_array_append(names, json_object_get(file, "name"));
        if (field_equals(file, "name", name)) {
            place = files_index;
            count++;
        }
    }
    if (count == 1) {
        json_object_set_new(hand_in, "chosen", json_integer((json_int_t)place));
        json_object_del(hand_in, "run"); /* of an earlier choice */
    } else {
        char *list = fields_join(names);
        SET_FIELD(error->message, "`%s` is not %s of the files that could be the answer: %s", name,
                  count > 0 ? "just one" : "one", *list ? list : "there are none");
        free(list);
    }
    json_decref(names);
    return count == 1;
}

static bool has_override_of(const Class *class, const char *lab, const char *part) {
    EACH_JSON(override, json_object_get(class->store.ledger, "overrides"))
        if (field_equals(override, "part", part) && field_equals(override, "lab", lab))
            return true;
    return false;
}

static bool set_points(const Class *class, json_t *override, const json_t *record,
                       const Decision *decision, Error *error) {
    const char *lab = field_text(record, "lab"), *part = decision->part;
    const json_t *target = part ? rescore_part(record, part) : record;
    /* A part may have left the lab since, and its override must still be removable. */
    if (part && !target && !(decision->remove && has_override_of(class, lab, part)))
        return error_set(error, "%s has no part `%s`", lab, part);
    field_set_text(override, "part", part);
    if (decision->remove) {
        json_object_set_new(override, "removed", json_true());
        return true;
    }
    double most = field_number(target, "max_score");
    json_object_set_new(override, "points", record_points(decision->points));
    json_object_set_new(override, "out_of", record_points(most));
    return decision->points <= most ||
           error_set(error, "%s is worth at most %g points", part ? part : lab, most);
}

bool overrides_add(Class *class, json_t *entry, const json_t *record, const Decision *decision,
                   Error *error) {
    json_t *override = decisions_start(class, entry, decision);
    field_set_text(override, "file", decision->file);
    bool ok = decision->file ? choose_file(entry, decision->file, error)
                             : set_points(class, override, record, decision, error);
    field_set_text(override, "lab_version", field_text(record, "lab_version"));
    if (ok)
        json_array_append(field_array(class->store.ledger, "overrides"), override);
    json_decref(override);
    return ok;
}

void overrides_add_lab_versions(Store *store) {
    json_t *lacking = json_object(); /* by the digest of the code that they were made for */
    EACH_JSON(override, json_object_get(store->ledger, "overrides"))
        if (!json_object_get(override, "lab_version") && json_object_get(override, "content"))
            json_array_append(field_array(lacking, field_text(override, "content")), override);
    EACH_JSON(hand_in, json_object_get(store->ledger, "hand_ins")) {
        if (json_object_size(lacking) == 0)
            break;
        EACH_JSON(override, json_object_get(lacking, hand_in_content(hand_in).hex)) {
            json_t *run = store_run(store, field_text(hand_in, "run"));
            if (field_equals(run, "lab", field_text(override, "lab")))
                field_set_text(override, "lab_version", field_text(run, "lab_version"));
            json_decref(run);
        }
    }
    json_decref(lacking);
}

static void note_stale(json_t *record, const json_t *override, const char *kind,
                       const char *since) {
    const char *part = field_text(override, "part");
    field_add_note(record, kind, "%s gave %g points for %s (%s), and %s",
                   field_text(override, "author"), field_number(override, "points"),
                   *part ? part : "the lab", field_text(override, "reason"), since);
}

static void note_changed_lab(json_t *record, const json_t *override) {
    const char *part = field_text(override, "part"), *version = field_text(override, "lab_version");
    if (!*version || !*field_text(record, "lab_version") ||
        field_equals(record, "lab_version", version) || strcmp(part, RESCORE_WRITTEN_PART) == 0)
        return;
    const json_t *target = *part ? rescore_part(record, part) : record;
    note_stale(record, override, NOTE_LAB_CHANGED,
               path_format("the lab has changed since; that stands, in place of %s",
                           phrase_score(target).text)
                   .text);
}

static void note_changed_answers(json_t *record, const json_t *override, const json_t *entry) {
    const char *part = field_text(override, "part");
    bool covers_them = (!*part || strcmp(part, RESCORE_WRITTEN_PART) == 0) &&
                       rescore_part(record, RESCORE_WRITTEN_PART);
    if (covers_them && json_object_get(override, "written") &&
        !field_equals(override, "written", decisions_written_digest(entry).hex))
        note_stale(record, override, NOTE_RESUBMITTED,
                   "the written answers have changed since; that stands");
}

/* `override` may be null. False if it was made for an earlier submission, and so was not
 * applied. */
static bool apply(const json_t *override, const json_t *entry, json_t *record) {
    if (!override || field_is_true(override, "removed"))
        return true;
    if (!field_equals(override, "content", decisions_code_digest(entry).hex)) {
        note_stale(record, override, NOTE_RESUBMITTED, "the student has resubmitted since");
        return false;
    }
    note_changed_lab(record, override);
    note_changed_answers(record, override, entry);
    rescore_override(record, override);
    return true;
}

static void note_lost_parts(json_t *in_force, json_t *record) {
    const char *part;
    json_t *override;
    json_object_foreach(in_force, part, override) {
        if (*part && !rescore_part(record, part) && !field_is_true(override, "removed"))
            note_stale(record, override, NOTE_LAB_CHANGED, "the lab no longer has that part");
    }
}

void overrides_apply(const json_t *index, const json_t *entry, json_t *record) {
    json_t *in_force = decisions_in_force(index, entry, "part"); /* "" is the whole lab */
    bool are_current = true;
    EACH_JSON(part, json_object_get(record, "parts"))
        are_current &= apply(json_object_get(in_force, field_text(part, "name")), entry, record);
    /* Only an override of the whole lab settles a doubt about which work is the student's. */
    if (*field_text(entry, "doubt"))
        rescore_withhold(record, field_text(entry, "doubt"));
    are_current &= apply(json_object_get(in_force, ""), entry, record);
    if (!are_current && !json_object_get(record, "override"))
        rescore_withhold(record,
                         "an override was made for an earlier submission; repeat it or remove it");
    note_lost_parts(in_force, record);
    json_decref(in_force);
}

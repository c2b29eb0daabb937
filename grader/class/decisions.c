#include "class/decisions.h"

#include <time.h>

#include "intake/hand_in.h"
#include "system/fields.h"
#include "system/moment.h"

Digest decisions_code_digest(const json_t *entry) {
    return hand_in_content(json_object_get(entry, "hand_in"));
}

Digest decisions_written_digest(const json_t *entry) {
    Digest digest = digest_of("", 0);
    EACH_JSON(file, json_object_get(entry, "written"))
        digest_add_string(&digest, field_text(file, "sha256"));
    return digest;
}

json_t *decisions_start(const Class *class, const json_t *entry, const Decision *decision) {
    json_t *made = json_object();
    for (const char *const *field = (const char *[]){"lab", "student", "person", NULL}; *field;
         field++)
        field_set_text(made, *field, field_text(entry, *field));
    field_set_text(made, "reason", decision->reason);
    field_set_text(made, "author", decision->author);
    field_set_text(made, "at", moment_format(time(NULL), class->policy.zone).text);
    field_set_text(made, "content", decisions_code_digest(entry).hex);
    field_set_text(made, "written", decisions_written_digest(entry).hex);
    return made;
}

static Path key_of(const json_t *object, const char *field) {
    return path_format("%s %s %s", field_text(object, "lab"), field, field_text(object, field));
}

/* Each item is [place in the ledger's list, decision]. */
json_t *decisions_index(const json_t *ledger, const char *list) {
    json_t *index = json_object();
    EACH_JSON(decision, json_object_get(ledger, list)) {
        json_t *item = json_pack("[I O]", (json_int_t)decision_index, decision);
        json_array_append(field_array(index, key_of(decision, "student").text), item);
        if (*field_text(decision, "person"))
            json_array_append(field_array(index, key_of(decision, "person").text), item);
        json_decref(item);
    }
    return index;
}

/* A roster may have been added or removed since a decision was made, so a decision is found by
 * the download's id as well as the roster's. Two people can share a download's id, though. The
 * decision is then someone else's if it names another person and was made for other code. */
static bool is_for_someone_else(const json_t *decision, const json_t *entry) {
    return *field_text(decision, "person") && *field_text(entry, "person") &&
           !field_equals(entry, "person", field_text(decision, "person")) &&
           !field_equals(decision, "content", decisions_code_digest(entry).hex);
}

json_t *decisions_in_force(const json_t *index, const json_t *entry, const char *field) {
    json_t *in_force = json_object(), *places = json_object();
    Strings keys = {0};
    STRINGS_ADD(&keys, key_of(entry, "student").text, key_of(entry, "person").text);
    EACH_JSON(id, json_object_get(entry, "other_ids"))
        strings_take(
            &keys, alloc_format("%s student %s", field_text(entry, "lab"), json_string_value(id)));
    for (size_t i = 0; i < keys.count; i++)
        EACH_JSON(item, json_object_get(index, keys.items[i])) {
            json_t *place = json_array_get(item, 0), *decision = json_array_get(item, 1);
            const char *subject = field_text(decision, field);
            if (is_for_someone_else(decision, entry) || *field_text(decision, "file") ||
                json_number_value(place) < field_number(places, subject))
                continue;
            json_object_set(in_force, subject, decision);
            json_object_set(places, subject, place);
        }
    strings_free(&keys);
    json_decref(places);
    return in_force;
}

#include "class/ledger.h"

#include <string.h>

#include "intake/attempts.h"
#include "intake/download.h"
#include "system/fields.h"

static Digest digest_of_fields(const json_t *hand_in, const char *const *fields) {
    Digest digest = {0};
    for (; *fields; fields++)
        fields_digest(&digest, json_object_get(hand_in, *fields));
    return digest;
}

/* What the student did. A hand-in keeps its place in time while this stays the same. */
static Digest identity_of(const json_t *hand_in) {
    return digest_of_fields(
        hand_in, (const char *[]){"lab", "layout", "submitters", "time", "candidates", NULL});
}

/* A plain folder is known by its path, since people keep adding to it. Any other download is known
 * by what it holds for a lab, since every week's has the same name. */
static bool is_kept_up(const json_t *download) {
    return field_is_true(download, "is_folder") && field_equals(download, "layout", LAYOUT_PLAIN);
}

static json_t *origins_of(const json_t *download) {
    json_t *origins = json_object();
    EACH_JSON(id, json_object_get(download, "labs")) {
        Digest origin = {0};
        digest_add_string(&origin, is_kept_up(download) ? field_text(download, "path") : "");
        EACH_JSON(hand_in, is_kept_up(download) ? NULL : json_object_get(download, "hand_ins"))
            if (field_equals(hand_in, "lab", json_string_value(id)))
                digest_add_string(&origin, identity_of(hand_in).hex);
        field_set_text(origins, json_string_value(id), origin.hex);
    }
    return origins;
}

static const char *first_submitter(const json_t *hand_in) {
    return field_text(json_array_get(json_object_get(hand_in, "submitters"), 0), "id");
}

/* Takes out what those origins gave before, and returns it by identity. */
static json_t *take_earlier(json_t *ledger, const json_t *origins) {
    json_t *earlier = json_object(), *kept = json_array();
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        if (field_equals(hand_in, "origin", field_text(origins, field_text(hand_in, "lab"))))
            json_object_set(earlier, identity_of(hand_in).hex, hand_in);
        else
            json_array_append(kept, hand_in);
    json_object_set_new(ledger, "hand_ins", kept);
    return earlier;
}

static Path series_of(const json_t *hand_in) {
    return path_format("%d %s %s %s %s", field_is_true(hand_in, "incidental"),
                       field_text(hand_in, "lab"), field_text(hand_in, "layout"),
                       field_text(hand_in, "time"), first_submitter(hand_in));
}

/* Each student's last hand-in through each system. A fresh download repeats most of them. */
static json_t *latest_of(const json_t *ledger) {
    json_t *latest = json_object();
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        Path series = series_of(hand_in);
        if (field_number(hand_in, "sequence") >=
            field_number(json_object_get(latest, series.text), "sequence"))
            json_object_set_nocheck(latest, series.text, hand_in);
    }
    return latest;
}

static const json_t *same_as(const json_t *hand_in, const json_t *earlier, const json_t *latest) {
    Digest identity = identity_of(hand_in);
    const json_t *same = json_object_get(earlier, identity.hex);
    const json_t *last = json_object_get(latest, series_of(hand_in).text);
    return !same && last && strcmp(identity_of(last).hex, identity.hex) == 0 ? last : same;
}

static bool is_an_answer(const json_t *hand_in) {
    return !hand_in_is_empty(hand_in) && !field_is_true(hand_in, "incidental");
}

static Path seat_of(const json_t *hand_in) {
    return path_format("%s %s", field_text(hand_in, "lab"), first_submitter(hand_in));
}

/* A folder that was emptied for the next lab must not take a student's earlier answer with it. */
static void restore_answers(json_t *ledger, json_t *earlier, const json_t *download) {
    json_t *is_answered = json_object(), *hand_in;
    EACH_JSON(now, json_object_get(download, "hand_ins"))
        if (!field_is_true(is_answered, seat_of(now).text))
            json_object_set_new(is_answered, seat_of(now).text, json_boolean(is_an_answer(now)));
    const char *identity;
    json_object_foreach(earlier, identity, hand_in)
        if (is_an_answer(hand_in) &&
            json_is_false(json_object_get(is_answered, seat_of(hand_in).text)))
            json_array_append(field_array(ledger, "hand_ins"), hand_in);
    json_decref(is_answered);
}

static json_t *who_left(json_t *earlier, const json_t *download) {
    json_t *present = json_object(), *left = json_array(), *hand_in;
    EACH_JSON(now, json_object_get(download, "hand_ins"))
        json_object_set_new(present, first_submitter(now), json_true());
    const char *identity;
    json_object_foreach(earlier, identity, hand_in)
        if (!json_object_get(present, first_submitter(hand_in))) {
            json_object_set_new(present, first_submitter(hand_in), json_true());
            json_array_append_new(left, json_string(first_submitter(hand_in)));
        }
    json_decref(present);
    return left;
}

/* Its notes replace those of the last download that had that path and those labs. */
static void note_download(json_t *ledger, const json_t *download) {
    json_t *summary = json_copy((json_t *)download), *kept = json_array();
    json_object_del(summary, "hand_ins");
    EACH_JSON(other, json_object_get(ledger, "downloads")) {
        bool is_replaced = field_equals(other, "path", field_text(download, "path"));
        EACH_JSON(id, json_object_get(other, "labs"))
            is_replaced &= fields_contain(json_object_get(download, "labs"), json_string_value(id));
        if (!is_replaced)
            json_array_append(kept, other);
    }
    json_array_append_new(kept, summary);
    json_object_set_new(ledger, "downloads", kept);
}

json_t *ledger_add(json_t *ledger, const json_t *download) {
    json_t *latest = latest_of(ledger);
    json_t *origins = origins_of(download), *earlier = take_earlier(ledger, origins);
    if (is_kept_up(download))
        restore_answers(ledger, earlier, download);
    json_int_t next = (json_int_t)field_whole(ledger, "sequence") + 1;
    EACH_JSON(found, json_object_get(download, "hand_ins")) {
        json_t *hand_in = json_copy(found);
        const json_t *before = same_as(hand_in, earlier, latest);
        field_set_text(hand_in, "origin", field_text(origins, field_text(hand_in, "lab")));
        json_object_set_new(hand_in, "sequence", json_integer(next));
        for (const char *const *field = (const char *[]){"sequence", "chosen", "run", NULL}; *field;
             field++)
            json_object_set(hand_in, *field, json_object_get(before, *field));
        if (!before)
            json_object_set_new(ledger, "sequence", json_integer(next));
        json_array_append_new(field_array(ledger, "hand_ins"), hand_in);
    }
    EACH_JSON(id, json_object_get(download, "labs"))
        field_object(field_object(ledger, "labs"), json_string_value(id));
    note_download(ledger, download);
    json_t *left = who_left(earlier, download);
    json_decref(earlier);
    json_decref(latest);
    json_decref(origins);
    return left;
}

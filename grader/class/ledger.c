#include "class/ledger.h"

#include <string.h>

#include "intake/attempts.h"
#include "intake/hand_in.h"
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

static bool is_an_answer(const json_t *hand_in) {
    return !hand_in_is_empty(hand_in) && !field_is_true(hand_in, "incidental");
}

/* What one origin has given a student for a lab. */
static Path seat_of(const json_t *hand_in) {
    return path_format("%s %s %s", field_text(hand_in, "origin"), field_text(hand_in, "lab"),
                       first_submitter(hand_in));
}

static Path place_of(const json_t *hand_in) {
    return path_format("%s %s", field_text(hand_in, "origin"), identity_of(hand_in).hex);
}

/* What the ledger held before a download. */
typedef struct {
    json_t *by_place, *latest;
    json_t *last_answers; /* by seat, the sequence of the last answer */
} Earlier;

static Earlier earlier_in(const json_t *ledger) {
    Earlier earlier = {json_object(), latest_of(ledger), json_object()};
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        Path seat = seat_of(hand_in);
        json_object_set_nocheck(earlier.by_place, place_of(hand_in).text, hand_in);
        if (is_an_answer(hand_in) &&
            field_number(hand_in, "sequence") > field_number(earlier.last_answers, seat.text))
            json_object_set_nocheck(earlier.last_answers, seat.text,
                                    json_object_get(hand_in, "sequence"));
    }
    return earlier;
}

/* A hand-in that is there already is brought up to date in its place. Returns whether this one is
 * news, and so has taken the sequence `next`. */
static bool add_hand_in(json_t *ledger, json_t *hand_in, const Earlier *earlier, json_int_t next) {
    json_t *stored = json_object_get(earlier->by_place, place_of(hand_in).text);
    const json_t *before = stored,
                 *last = json_object_get(earlier->latest, series_of(hand_in).text);
    if (!before && last && strcmp(identity_of(last).hex, identity_of(hand_in).hex) == 0)
        before = last;
    for (const char *const *field = (const char *[]){"sequence", "chosen", "run", NULL}; *field;
         field++)
        json_object_set(hand_in, *field, json_object_get(before, *field));
    if (field_length(hand_in, "written") == 0)
        json_object_set(hand_in, "written", json_object_get(stored, "written"));
    /* A student who goes back to an earlier answer has handed it in anew. */
    bool is_news = !before || (stored && is_an_answer(hand_in) &&
                               field_number(stored, "sequence") <
                                   field_number(earlier->last_answers, seat_of(hand_in).text));
    if (is_news)
        json_object_set_new(hand_in, "sequence", json_integer(next));
    if (stored) {
        json_object_clear(stored);
        json_object_update(stored, hand_in);
    } else {
        json_array_append(field_array(ledger, "hand_ins"), hand_in);
    }
    return is_news;
}

/* Work that was passed over stays on record, since it is a reason not to give anyone a 0. */
static void keep_passed_over(json_t *summary, const json_t *replaced) {
    if (field_length(replaced, "passed_over") == 0)
        return;
    json_t *all = json_array(), *seen = json_object();
    for (const json_t *const *from = (const json_t *[]){replaced, summary, NULL}; *from; from++)
        EACH_JSON(item, json_object_get(*from, "passed_over")) {
            Digest digest = {0};
            fields_digest(&digest, item);
            if (!json_object_get(seen, digest.hex))
                json_array_append(all, item);
            json_object_set_new(seen, digest.hex, json_true());
        }
    json_object_set_new(summary, "passed_over", all);
    json_decref(seen);
}

/* Its notes replace those of the last download that had that path and those labs. */
static void note_download(json_t *ledger, const json_t *download) {
    json_t *summary = json_copy((json_t *)download), *kept = json_array();
    json_object_del(summary, "hand_ins");
    EACH_JSON(other, json_object_get(ledger, "downloads")) {
        bool is_replaced = field_equals(other, "path", field_text(download, "path"));
        EACH_JSON(id, json_object_get(other, "labs"))
            is_replaced &= fields_contain(json_object_get(download, "labs"), json_string_value(id));
        if (is_replaced)
            keep_passed_over(summary, other);
        else
            json_array_append(kept, other);
    }
    json_array_append_new(kept, summary);
    json_object_set_new(ledger, "downloads", kept);
}

void ledger_add(json_t *ledger, const json_t *download) {
    Earlier earlier = earlier_in(ledger);
    json_t *origins = origins_of(download);
    json_int_t next = (json_int_t)field_whole(ledger, "sequence") + 1;
    EACH_JSON(found, json_object_get(download, "hand_ins")) {
        json_t *hand_in = json_copy(found);
        field_set_text(hand_in, "origin", field_text(origins, field_text(hand_in, "lab")));
        if (add_hand_in(ledger, hand_in, &earlier, next))
            json_object_set_new(ledger, "sequence", json_integer(next));
        json_decref(hand_in);
    }
    EACH_JSON(id, json_object_get(download, "labs"))
        field_object(field_object(ledger, "labs"), json_string_value(id));
    note_download(ledger, download);
    json_decref(earlier.by_place);
    json_decref(earlier.latest);
    json_decref(earlier.last_answers);
    json_decref(origins);
}

static bool drop_submitter(json_t *hand_in, const char *id) {
    json_t *others = json_array();
    EACH_JSON(submitter, json_object_get(hand_in, "submitters"))
        if (!field_equals(submitter, "id", id))
            json_array_append(others, submitter);
    bool was_there = json_array_size(others) < field_length(hand_in, "submitters");
    json_object_set_new(hand_in, "submitters", others);
    return was_there;
}

size_t ledger_remove(json_t *ledger, const char *id, const char *lab) {
    json_t *kept = json_array();
    size_t count = 0;
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        bool was_theirs =
            (!lab || field_equals(hand_in, "lab", lab)) && drop_submitter(hand_in, id);
        count += was_theirs;
        if (!was_theirs || field_length(hand_in, "submitters") > 0)
            json_array_append(kept, hand_in);
    }
    json_object_set_new(ledger, "hand_ins", kept);
    return count;
}

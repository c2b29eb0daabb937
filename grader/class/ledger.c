/* Instructors grade the same download twice, grade a fresh one that repeats most of the last,
 * and add files to a folder that they graded before. None of that may make old work look new, or
 * lose any.
 *
 * So each hand-in has two fields. Its `origin` identifies the download that it came in. Its
 * `sequence` is a logical clock, which ticks once for each download that brings something new.
 * Where hand-ins have no times, the sequence says which is the later.
 *
 * A hand-in that repeats an earlier one keeps that one's sequence, its chosen file and its run.
 * Nor may new work look old: if it repeats the code with other written answers, those get a
 * `written_sequence` of their own, and the ones that they replace are kept.
 * Only ledger_remove ever takes a hand-in out. */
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

/* Two hand-ins with the same digest are the same act of handing in, seen in two downloads. */
static Digest fingerprint_of(const json_t *hand_in) {
    return digest_of_fields(
        hand_in, (const char *[]){"lab", "layout", "submitters", "time", "candidates", NULL});
}

/* A plain folder's origin is its path, since people keep adding to it. Any other download's
 * origin is a digest of its hand-ins for the lab, since every week's download has the same name. */
static bool is_plain_folder(const json_t *download) {
    return field_is_true(download, "is_folder") && field_equals(download, "layout", LAYOUT_PLAIN);
}

static Digest origin_of(const json_t *download, const char *lab) {
    Digest origin = {0};
    if (is_plain_folder(download)) {
        digest_add_string(&origin, field_text(download, "path"));
        return origin;
    }
    digest_add_string(&origin, "");
    EACH_JSON(hand_in, json_object_get(download, "hand_ins"))
        if (field_equals(hand_in, "lab", lab))
            digest_add_string(&origin, fingerprint_of(hand_in).hex);
    return origin;
}

/* From each of the download's labs to its origin. */
static json_t *origins_of(const json_t *download) {
    json_t *origins = json_object();
    EACH_JSON(id, json_object_get(download, "labs")) {
        const char *lab = json_string_value(id);
        field_set_text(origins, lab, origin_of(download, lab).hex);
    }
    return origins;
}

static const char *first_submitter(const json_t *hand_in) {
    return field_text(json_array_get(json_object_get(hand_in, "submitters"), 0), "id");
}

/* The same for a student's hand-ins to one lab through one system, whichever download has them. */
static Path series_key(const json_t *hand_in) {
    return path_format("%d %s %s %s %s", field_is_true(hand_in, "incidental"),
                       field_text(hand_in, "lab"), field_text(hand_in, "layout"),
                       field_text(hand_in, "time"), first_submitter(hand_in));
}

/* The last hand-in of each series. A fresh download repeats most of these. */
static json_t *latest_of(const json_t *ledger) {
    json_t *latest = json_object();
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        Path series = series_key(hand_in);
        if (field_number(hand_in, "sequence") >=
            field_number(json_object_get(latest, series.text), "sequence"))
            json_object_set_nocheck(latest, series.text, hand_in);
    }
    return latest;
}

static bool is_an_answer(const json_t *hand_in) {
    return !hand_in_is_empty(hand_in) && !field_is_true(hand_in, "incidental");
}

/* The same for all that one student has handed in for one lab, in one origin. */
static Path student_key(const json_t *hand_in) {
    return path_format("%s %s %s", field_text(hand_in, "origin"), field_text(hand_in, "lab"),
                       first_submitter(hand_in));
}

static Path hand_in_key(const json_t *hand_in) {
    return path_format("%s %s", field_text(hand_in, "origin"), fingerprint_of(hand_in).hex);
}

/* What the ledger held before a download. */
typedef struct {
    json_t *by_key, *latest;
    json_t *last_answers; /* by student_key, the sequence of the last answer */
} Earlier;

static Earlier earlier_in(const json_t *ledger) {
    Earlier earlier = {json_object(), latest_of(ledger), json_object()};
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        Path student = student_key(hand_in);
        json_object_set_nocheck(earlier.by_key, hand_in_key(hand_in).text, hand_in);
        if (is_an_answer(hand_in) &&
            field_number(hand_in, "sequence") > field_number(earlier.last_answers, student.text))
            json_object_set_nocheck(earlier.last_answers, student.text,
                                    json_object_get(hand_in, "sequence"));
    }
    return earlier;
}

/* The earlier hand-in that this one repeats, if it is the last of its series; or null. */
static const json_t *repeated_by(const json_t *hand_in, const Earlier *earlier) {
    const json_t *last = json_object_get(earlier->latest, series_key(hand_in).text);
    bool is_same = last && strcmp(fingerprint_of(last).hex, fingerprint_of(hand_in).hex) == 0;
    return is_same ? last : NULL;
}

/* A student who goes back to an earlier answer has handed it in anew. */
static bool is_reverted_to(const json_t *stored, const json_t *hand_in, const Earlier *earlier) {
    double last = field_number(earlier->last_answers, student_key(hand_in).text);
    return stored && is_an_answer(hand_in) && field_number(stored, "sequence") < last;
}

/* For a hand-in that repeats the code of `before`. Returns whether its written answers are new. */
static bool date_written(json_t *hand_in, const json_t *before, json_int_t next) {
    if (field_length(hand_in, "written") == 0 ||
        json_equal(json_object_get(hand_in, "written"), json_object_get(before, "written")))
        return false;
    json_object_set_new(hand_in, "earlier_written", hand_in_written_versions(before));
    json_object_set_new(hand_in, "written_sequence", json_integer(next));
    return true;
}

/* Adds a hand-in, or updates it where its origin has it already. Returns whether it has new work,
 * which has then taken the sequence `next`. */
static bool add_hand_in(json_t *ledger, json_t *hand_in, const Earlier *earlier, json_int_t next) {
    static const char *const inherited[] = {"sequence", "chosen", "run", "written_sequence",
                                            "earlier_written"};
    json_t *stored = json_object_get(earlier->by_key, hand_in_key(hand_in).text);
    const json_t *before = stored ? stored : repeated_by(hand_in, earlier);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        json_object_set(hand_in, inherited[i], json_object_get(before, inherited[i]));
    if (field_length(hand_in, "written") == 0)
        json_object_set(hand_in, "written", json_object_get(stored, "written"));
    bool is_new = !before || is_reverted_to(stored, hand_in, earlier);
    if (is_new)
        json_object_set_new(hand_in, "sequence", json_integer(next));
    if (before)
        is_new |= date_written(hand_in, before, next);
    if (stored) {
        json_object_clear(stored);
        json_object_update(stored, hand_in);
    } else {
        json_array_append(field_array(ledger, "hand_ins"), hand_in);
    }
    return is_new;
}

static void add_unseen(json_t *all, json_t *seen, const json_t *items) {
    EACH_JSON(item, items) {
        Digest digest = {0};
        fields_digest(&digest, item);
        if (!json_object_get(seen, digest.hex))
            json_array_append(all, item);
        json_object_set_new(seen, digest.hex, json_true());
    }
}

/* Answers that were in the replaced download but were not graded stay on record, since each is a
 * reason not to give its author a 0. */
static void keep_passed_over(json_t *summary, const json_t *replaced) {
    if (field_length(replaced, "passed_over") == 0)
        return;
    json_t *all = json_array(), *seen = json_object();
    add_unseen(all, seen, json_object_get(replaced, "passed_over"));
    add_unseen(all, seen, json_object_get(summary, "passed_over"));
    json_object_set_new(summary, "passed_over", all);
    json_decref(seen);
}

/* Keeps a summary of the download, which replaces that of any earlier one with the same path and
 * no other labs. */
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
    json_decref(earlier.by_key);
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

#include "class/changes.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/phrases.h"
#include "score/rescore.h"
#include "system/fields.h"

static json_t *seeds_of(const Store *store) {
    json_t *seeds = json_object(), *kept;
    const char *lab;
    json_object_foreach(json_object_get(store->ledger, "labs"), lab, kept)
        json_object_set(seeds, lab, json_object_get(kept, "seed"));
    return seeds;
}

json_t *changes_baseline(const Store *store) {
    Error ignored;
    json_t *views = fields_load(store_views_path(store).text, STORE_FORMAT, &ignored);
    json_t *records = json_array(), *unused;
    const char *name;
    json_object_foreach(json_object_get(views, "paths"), name, unused) {
        json_t *record =
            string_has_suffix(name, ".json")
                ? fields_load(path_join(store->root.text, name).text, RECORD_FORMAT, &ignored)
                : NULL;
        if (record)
            json_array_append_new(records, record);
    }
    json_decref(views);
    return json_pack("{so so}", "records", records, "seeds", seeds_of(store));
}

/* ---- Why. */

__attribute__((format(printf, 2, 3))) static void add_cause(Text *why, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text_format(why, "%s%s", why->length > 0 ? "; " : "", cause);
}

/* Published numbers have ten digits, so numbers are compared to that many. */
static bool number_differs(const json_t *then, const json_t *now, const char *field) {
    return strcmp(phrase_exact(then, field).text, phrase_exact(now, field).text) != 0;
}

static bool text_differs(const json_t *then, const json_t *now, const char *field) {
    return !field_equals(now, field, field_text(then, field));
}

static bool value_differs(const json_t *then, const json_t *now, const char *field) {
    const json_t *old = json_object_get(then, field), *new = json_object_get(now, field);
    return (old || new) && !json_equal(old, new);
}

static void explain_file(Text *why, const json_t *then, const json_t *now) {
    /* A record that was published while its owner was in doubt has no file and no parts. */
    if (!*field_text(now, "sha256") || field_is_true(then, "owner_in_doubt"))
        return;
    if (!*field_text(then, "sha256"))
        add_cause(why, "%s has been graded", field_text(now, "file"));
    else if (text_differs(then, now, "sha256") || value_differs(then, now, "headers"))
        add_cause(why, "another submission counts");
}

static void explain_run(Text *why, const json_t *then, const json_t *now, bool has_new_seed) {
    if (!*field_text(then, "device") || !*field_text(now, "device"))
        return;
    if (text_differs(then, now, "lab_version"))
        add_cause(why, "the lab changed");
    if (has_new_seed)
        add_cause(why, "the seed changed");
    for (const char *const *field = (const char *[]){"grader", "toolchain", "device", NULL}; *field;
         field++)
        if (text_differs(then, now, *field))
            add_cause(why, "the %s is now %s", *field, field_text(now, *field));
}

static bool explain_override(Text *why, const json_t *then, const json_t *now, const char *what) {
    const json_t *old = json_object_get(then, "override"), *new = json_object_get(now, "override");
    if (new && (number_differs(old, new, "points") || text_differs(old, new, "at")))
        add_cause(why, "%s set %s: %s", field_text(new, "author"), what, field_text(new, "reason"));
    else if (old && !new)
        add_cause(why, "the override of %s no longer applies", what);
    else
        return false;
    return true;
}

static const char *first_error(const json_t *record, const char *part) {
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (field_equals(finding, "part", part) && field_equals(finding, "severity", "error"))
            return field_text(finding, "kind");
    return NULL;
}

static void explain_part(Text *why, const json_t *then, const json_t *now, const json_t *record) {
    const char *name = field_text(now, "name"), *error = first_error(record, name);
    const json_t *old_time = json_object_get(then, "timing"),
                 *time = json_object_get(now, "timing");
    if (!then) {
        add_cause(why, "%s is a new part", name);
        return;
    }
    if (explain_override(why, then, now, name))
        return;
    if (number_differs(then, now, "max_score"))
        add_cause(why, "%s is worth %s, not %s", name, phrase_points(now, "max_score").text,
                  phrase_points(then, "max_score").text);
    else if (!number_differs(then, now, "score") || !record_has_score(now))
        return;
    else if (strcmp(name, RESCORE_WRITTEN_PART) == 0)
        add_cause(why, "the written answers have %s", phrase_score(now).text);
    else if (text_differs(then, now, "status") && error)
        add_cause(why, "%s now fails with %s", name, error);
    else if (text_differs(then, now, "status"))
        add_cause(why, "%s is now %s", name, field_text(now, "status"));
    else if (number_differs(old_time, time, "ratio") && old_time && time)
        add_cause(why, "%s takes %.2f times par, not %.2f", name, field_number(time, "ratio"),
                  field_number(old_time, "ratio"));
    else if (number_differs(old_time, time, "score") || number_differs(old_time, time, "max_score"))
        add_cause(why, "the timing curve gives %s %s", name, phrase_score(time).text);
    else
        add_cause(why, "%s has %s, not %s", name, phrase_points(now, "score").text,
                  phrase_points(then, "score").text);
}

static void explain_parts(Text *why, const json_t *then, const json_t *now) {
    /* When a file is graded for the first time every part changes, and that is not worth listing.
     */
    bool is_first = !*field_text(then, "sha256") && *field_text(now, "sha256");
    if (!is_first && !field_is_true(then, "owner_in_doubt"))
        EACH_JSON(part, json_object_get(now, "parts"))
            explain_part(why, rescore_part(then, field_text(part, "name")), part, now);
    EACH_JSON(part, json_object_get(then, "parts"))
        if (!rescore_part(now, field_text(part, "name")))
            add_cause(why, "%s is no longer a part", field_text(part, "name"));
}

static void explain_lateness(Text *why, const json_t *then, const json_t *now) {
    const json_t *old = json_object_get(then, "late"), *new = json_object_get(now, "late");
    if (!record_has_score(now) || json_object_get(now, "override") ||
        field_number(old, "penalty") == field_number(new, "penalty"))
        return;
    if (field_number(new, "days") > 0)
        add_cause(why, "%s off for %.0f late day%s, not %s",
                  phrase_amount(field_number(new, "penalty")).text, field_number(new, "days"),
                  field_number(new, "days") > 1 ? "s" : "",
                  phrase_amount(field_number(old, "penalty")).text);
    else
        add_cause(why, "it no longer counts as late");
}

static void explain(Text *why, const json_t *then, const json_t *now, bool has_new_seed) {
    explain_file(why, then, now);
    explain_run(why, then, now, has_new_seed);
    if (record_has_status(now, record_status_name(RECORD_BUILD_FAILED)) &&
        text_differs(then, now, "status"))
        add_cause(why, "it does not compile");
    else if (!*field_text(now, "reason") || !text_differs(then, now, "reason"))
        explain_parts(why, then, now);
    else
        add_cause(why, "%s", field_text(now, "reason"));
    explain_override(why, then, now, "the score");
    explain_lateness(why, then, now);
    if (why->length == 0 && *field_text(then, "reason"))
        add_cause(why, "this no longer holds: %s", field_text(then, "reason"));
    else if (why->length == 0)
        add_cause(why, "the published record differs from the stored one; was it edited?");
}

/* ---- Who. */

static Path key_of(const json_t *record, const char *field) {
    return path_format("%s %s %s", field_text(record, "lab"), field, field_text(record, field));
}

/* The earlier records, each of which is paired with at most one of today's. */
typedef struct {
    json_t *index;     /* by key_of, for "student" and for "person" */
    GHashTable *taken; /* the set of those that are paired */
} Earlier;

/* Takes an earlier record that has the same lab and value of `field`; null if there is none. */
static const json_t *take_match(const Earlier *earlier, const json_t *now, const char *field) {
    if (!*field_text(now, field))
        return NULL;
    EACH_JSON(then, json_object_get(earlier->index, key_of(now, field).text))
        if (g_hash_table_add(earlier->taken, then))
            return then;
    return NULL;
}

/* A record under an id that has since been tied to this student is theirs, and has not gone. It
 * takes all such records, and returns the first. */
static const json_t *take_other_ids(const Earlier *earlier, const json_t *now) {
    const json_t *first = NULL;
    EACH_JSON(id, json_object_get(now, "other_ids")) {
        json_t *former = json_pack("{sO sO}", "lab", json_object_get(now, "lab"), "student", id);
        const json_t *then = take_match(earlier, former, "student");
        if (!first)
            first = then;
        json_decref(former);
    }
    return first;
}

/* The earlier record for each of `records`, or null; for the caller to free. A roster may have been
 * added or removed since, so all are paired by person first, and the rest by the download's id. */
static const json_t **pair_up(const Earlier *earlier, const json_t *records) {
    const json_t **pairs = alloc_zeroed(json_array_size(records) + 1, sizeof *pairs);
    EACH_JSON(now, records)
        pairs[now_index] = take_match(earlier, now, "person");
    EACH_JSON(now, records) {
        if (!pairs[now_index])
            pairs[now_index] = take_match(earlier, now, "student");
        const json_t *under_other_id = take_other_ids(earlier, now);
        if (!pairs[now_index])
            pairs[now_index] = under_other_id;
    }
    return pairs;
}

static void add_change(json_t *changes, const json_t *then, const json_t *now, const char *why) {
    json_t *change = json_object();
    for (const char *const *field = (const char *[]){"student", "name", "lab", NULL}; *field;
         field++)
        field_set_text(change, *field, field_text(now ? now : then, *field));
    field_set_text(change, "from", phrase_score_so_far(then).text);
    field_set_text(change, "to", now ? phrase_score_so_far(now).text : "no result");
    field_set_text(change, "why", why);
    json_array_append_new(field_array(changes, "changed"), change);
}

static json_t *index_of(const json_t *records) {
    json_t *index = json_object();
    EACH_JSON(record, records) {
        json_array_append(field_array(index, key_of(record, "student").text), record);
        json_array_append(field_array(index, key_of(record, "person").text), record);
    }
    return index;
}

static bool has_lab(const json_t *gradebook, const char *id) {
    EACH_JSON(lab, json_object_get(gradebook, "labs"))
        if (field_equals(lab, "id", id))
            return true;
    return false;
}

static void add_if_changed(json_t *changes, const json_t *then, const json_t *now,
                           bool has_new_seed) {
    if (strcmp(phrase_score_so_far(then).text, phrase_score_so_far(now).text) == 0)
        return;
    Text why = {0};
    explain(&why, then, now, has_new_seed);
    add_change(changes, then, now, text_string(&why));
    text_free(&why);
}

static const char *why_gone(const json_t *gradebook, const json_t *then) {
    if (has_lab(gradebook, field_text(then, "lab")))
        return "nobody in the roster or among the hand-ins has that id now";
    return "the lab is no longer among the results";
}

json_t *changes_since(const json_t *baseline, const Store *store, const json_t *gradebook) {
    const json_t *before = json_object_get(baseline, "records");
    const json_t *records = json_object_get(gradebook, "records");
    const json_t *old_seeds = json_object_get(baseline, "seeds");
    json_t *seeds = seeds_of(store);
    json_t *changes =
        json_pack("{s[] sI}", "changed", "compared", (json_int_t)json_array_size(before));
    Earlier earlier = {index_of(before), g_hash_table_new(NULL, NULL)};
    const json_t **pairs = pair_up(&earlier, records);
    json_int_t added = 0;
    EACH_JSON(now, records) {
        bool has_new_seed = value_differs(old_seeds, seeds, field_text(now, "lab"));
        if (pairs[now_index])
            add_if_changed(changes, pairs[now_index], now, has_new_seed);
        else
            added++;
    }
    EACH_JSON(then, before)
        if (!g_hash_table_contains(earlier.taken, then))
            add_change(changes, then, NULL, why_gone(gradebook, then));
    json_object_set_new(changes, "added", json_integer(added));
    free(pairs);
    json_decref(earlier.index);
    g_hash_table_unref(earlier.taken);
    json_decref(seeds);
    return changes;
}

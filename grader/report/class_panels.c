#include "report/class_panels.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "report/class_views.h"
#include "report/phrases.h"
#include "report/template.h"
#include "score/rescore.h"
#include "system/fields.h"

enum {
    BINS = 10,
    TALLEST_BAR_REM = 6,
    MOST_MISTAKES = 8,
    MOST_LEADERS = 5,
    FEWEST_TO_SUSPECT = 3, /* students who fail one test */
};

/* Of objects with a "rank", the lowest first; then by "name". */
static int by_rank(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double difference = field_number(a, "rank") - field_number(b, "rank");
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return strcmp(field_text(a, "name"), field_text(b, "name"));
}

static Phrase whole(size_t number) {
    return phrase_format("%zu", number);
}

/* Frees `rows`. */
static void append_panel(Text *text, const char *heading, const char *remark, Text *rows) {
    TEMPLATE(text, "panel", {"heading", heading}, {"remark", remark}, {"rows", text_string(rows)});
    text_free(rows);
}

static void append_bars(Text *text, const size_t bins[BINS]) {
    size_t tallest = 1;
    for (size_t i = 0; i < BINS; i++)
        tallest = MAX_OF(tallest, bins[i]);
    for (size_t i = 0; i < BINS; i++) {
        double height = TALLEST_BAR_REM * (double)bins[i] / (double)tallest;
        TEMPLATE(text, "score-bar", {"from", whole(i * 100 / BINS).text},
                 {"to", whole((i + 1) * 100 / BINS).text}, {"count", whole(bins[i]).text},
                 {"label", bins[i] > 0 ? whole(bins[i]).text : ""},
                 {"height", phrase_format("%.2f", height).text});
    }
}

static void append_scores(Text *text, const json_t *records) {
    size_t bins[BINS] = {0}, missing = 0;
    double sum = 0;
    json_t *scores = json_array();
    EACH_JSON(record, records) {
        bool is_missing = record_has_status(record, record_status_name(RECORD_MISSING));
        missing += is_missing;
        if (is_missing || !record_has_score(record))
            continue;
        double score = field_number(record, "score");
        double share = score / fmax(field_number(record, "max_score"), 1e-9);
        bins[(size_t)fmin(fmax(share * BINS + 1e-9, 0), BINS - 1)]++;
        sum += score;
        json_array_append_new(scores, json_pack("{sf}", "rank", score));
    }
    fields_sort(scores, by_rank);
    size_t count = json_array_size(scores);
    Phrase median = {0}, mean = {0};
    if (count > 0) {
        double lower = field_number(json_array_get(scores, (count - 1) / 2), "rank");
        double upper = field_number(json_array_get(scores, count / 2), "rank");
        median = phrase_format("%.4g", (lower + upper) / 2);
        mean = phrase_format("%.4g", sum / (double)count);
    }
    Text bars = {0};
    append_bars(&bars, bins);
    TEMPLATE(text, "scores", {"scored", whole(count).text}, {"missing", whole(missing).text},
             {"undecided", whole(json_array_size(records) - count - missing).text},
             {"median", median.text}, {"mean", mean.text}, {"bars", text_string(&bars)});
    text_free(&bars);
    json_decref(scores);
}

/* Of tallies, the one with the highest "count" first; then by "name". */
static int by_count(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    uint64_t first = field_whole(a, "count"), second = field_whole(b, "count");
    if (first != second)
        return first > second ? -1 : 1;
    return strcmp(field_text(a, "name"), field_text(b, "name"));
}

/* Counts the record in the tally of that name, once however many such findings it has. A new tally
 * is added to both `tallies`, which is by name, and `list`. */
static json_t *count_once(json_t *tallies, json_t *list, const char *name, json_t *record) {
    json_t *tally = field_object(tallies, name);
    if (tally && json_object_size(tally) == 0) {
        field_set_text(tally, "name", name);
        field_set_text(tally, "example", class_view_path(record, "html").text);
        json_array_append(list, tally);
    }
    if (json_object_get(tally, "last") != record)
        json_object_set_new(tally, "count", json_real(field_number(tally, "count") + 1));
    json_object_set(tally, "last", record);
    return tally;
}

/* A student counts once for each kind of mistake in each part. */
static json_t *tally_mistakes(const json_t *records) {
    json_t *tallies = json_object(), *list = json_array();
    EACH_JSON(record, records)
        EACH_JSON(finding, json_object_get(record, "findings")) {
            const char *part = field_text(finding, "part");
            Path name =
                path_format("%s%s%s", field_text(finding, "kind"), *part ? " in " : "", part);
            field_set_text(count_once(tallies, list, name.text, record), "severity",
                           field_text(finding, "severity"));
        }
    json_decref(tallies);
    fields_sort(list, by_count);
    return list;
}

static void append_mistakes(Text *text, const json_t *records) {
    json_t *tallies = tally_mistakes(records);
    Text rows = {0};
    EACH_JSON(tally, tallies)
        if (tally_index < MOST_MISTAKES)
            TEMPLATE(&rows, "mistake-row", TEMPLATE_FIELD(tally, "severity"),
                     TEMPLATE_FIELD(tally, "example"), TEMPLATE_FIELD(tally, "name"),
                     {"count", whole(field_whole(tally, "count")).text});
    append_panel(text, "Commonest mistakes", "", &rows);
    json_decref(tallies);
}

/* ---- Which tests fail most. Judging stops at a part's first failure, so a student counts for one
 * case of each part. */

/* The name of the test that a finding failed; empty if it is none of that sort. */
typedef Path (*TestNamer)(const json_t *finding);

static bool is_of_a_rule(const json_t *finding) {
    return field_equals(finding, "kind", finding_kind_name(FINDING_BROKEN_RULE));
}

static Path case_of(const json_t *finding) {
    bool has_failed = field_equals(finding, "severity", "error") && !is_of_a_rule(finding);
    return path_format("%s", has_failed ? field_text(finding, "case") : "");
}

/* A rule's message has each student's own counts in it, so its numbers are masked. */
static Path rule_of(const json_t *finding) {
    static GRegex *number;
    if (!is_of_a_rule(finding))
        return (Path){0};
    if (!number)
        number = g_regex_new("[0-9]+(\\.[0-9]+)*", 0, 0, NULL);
    g_autofree char *masked =
        g_regex_replace_literal(number, field_text(finding, "message"), -1, 0, "#", 0, NULL);
    return path_format("%s", masked ? masked : "");
}

static json_t *tally_failures(const json_t *records, TestNamer name_of) {
    json_t *tallies = json_object(), *list = json_array();
    EACH_JSON(record, records)
        EACH_JSON(finding, json_object_get(record, "findings")) {
            Path test = name_of(finding);
            if (!*test.text)
                continue;
            Path name = path_format("%s %s", field_text(finding, "part"), test.text);
            json_t *tally = count_once(tallies, list, name.text, record);
            if (!json_object_get(tally, "finding"))
                json_object_set(tally, "finding", finding);
        }
    json_decref(tallies);
    fields_sort(list, by_count);
    return list;
}

/* A failed build is known by its finding, since marking written answers changes the status. */
static bool was_built(const json_t *record) {
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (field_equals(finding, "severity", "error") && !*field_text(finding, "part"))
            return false;
    return true;
}

static size_t count_judged(const json_t *records, const char *name) {
    size_t count = 0;
    EACH_JSON(record, records) {
        const json_t *part = rescore_part(record, name);
        count += was_built(record) &&
                 (record_has_status(part, "passed") || record_has_status(part, "failed"));
    }
    return count;
}

static void append_failure(Text *text, const json_t *records, const json_t *tally) {
    const json_t *finding = json_object_get(tally, "finding");
    size_t failed = field_whole(tally, "count");
    size_t judged = MAX_OF(count_judged(records, field_text(finding, "part")), failed);
    bool is_suspect = failed >= FEWEST_TO_SUSPECT && 2 * failed > judged;
    bool is_rule = is_of_a_rule(finding);
    TEMPLATE(text, "failure-row", TEMPLATE_FIELD(tally, "example"), TEMPLATE_FIELD(finding, "part"),
             {"is_rule", template_flag(is_rule)},
             {"test", field_text(finding, is_rule ? "message" : "case")},
             {"failed", whole(failed).text}, {"judged", whole(judged).text},
             {"percent", whole(100 * failed / MAX_OF(judged, 1)).text},
             {"is_suspect", template_flag(is_suspect)});
}

static void append_failures(Text *text, const json_t *records, const char *heading,
                            TestNamer name_of) {
    json_t *tallies = tally_failures(records, name_of);
    Text rows = {0};
    EACH_JSON(tally, tallies)
        if (tally_index < MOST_MISTAKES)
            append_failure(&rows, records, tally);
    if (rows.length > 0)
        append_panel(text, heading, "", &rows);
    json_decref(tallies);
}

/* ---- The fastest. */

static json_t *times_by_part(const json_t *records) {
    json_t *parts = json_object();
    EACH_JSON(record, records)
        EACH_JSON(part, json_object_get(record, "parts")) {
            json_t *timing = json_object_get(part, "timing");
            if (record_has_score(record) && field_number(timing, "seconds") > 0)
                json_array_append_new(
                    field_array(parts, field_text(part, "name")),
                    json_pack("{sf ss sO sO}", "rank", field_number(timing, "ratio"), "name",
                              field_text(record, "name"), "record", record, "timing", timing));
        }
    return parts;
}

static void append_leader(Text *text, const json_t *time) {
    TEMPLATE(text, "leader-row", TEMPLATE_FIELD(time, "name"),
             {"page", class_view_path(json_object_get(time, "record"), "html").text},
             {"time", phrase_duration(json_object_get(time, "timing"), "seconds").text},
             {"ratio", phrase_format("%.2f", field_number(time, "rank")).text});
}

static void append_leaders(Text *text, const json_t *records) {
    json_t *parts = times_by_part(records), *times;
    const char *part;
    json_object_foreach(parts, part, times) {
        fields_sort(times, by_rank);
        Text rows = {0};
        EACH_JSON(time, times)
            if (time_index < MOST_LEADERS)
                append_leader(&rows, time);
        const json_t *best = json_object_get(json_array_get(times, 0), "timing");
        append_panel(text, path_format("Fastest %s", part).text, field_text(best, "source"), &rows);
    }
    json_decref(parts);
}

void panels_append(Text *text, const json_t *records) {
    append_scores(text, records);
    append_mistakes(text, records);
    append_failures(text, records, "Cases that fail most", case_of);
    append_failures(text, records, "Rules broken most", rule_of);
    append_leaders(text, records);
}

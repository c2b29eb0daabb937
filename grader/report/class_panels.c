#include "report/class_panels.h"

#include <math.h>
#include <string.h>

#include "report/class_views.h"
#include "report/html.h"
#include "report/phrases.h"
#include "score/record.h"
#include "system/fields.h"

enum {
    BINS = 10,
    MOST_MISTAKES = 8,
    MOST_LEADERS = 5,
};

/* Of objects with a "rank", the lowest first; then by "name". */
static int by_rank(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double difference = field_number(a, "rank") - field_number(b, "rank");
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : strcmp(field_text(a, "name"), field_text(b, "name"));
}

static void append_bars(Text *text, const size_t bins[BINS]) {
    size_t tallest = 1;
    for (size_t i = 0; i < BINS; i++)
        tallest = MAX_OF(tallest, bins[i]);
    text_format(text, "<div class=\"bars\">");
    for (size_t i = 0; i < BINS; i++)
        text_format(
            text, "<div title=\"%zu%% to %zu%%: %zu\">%.0zu<i style=\"height:%.2frem\"></i></div>",
            i * 100 / BINS, (i + 1) * 100 / BINS, bins[i], bins[i],
            6 * (double)bins[i] / (double)tallest);
    text_format(
        text,
        "</div>\n<div class=\"axis\"><span>0%%</span><span>50%%</span><span>100%%</span></div>\n");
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
    text_format(
        text, "<section><h3>Scores</h3>\n<p class=\"faint\">%zu scored, %zu missing, %zu undecided",
        count, missing, json_array_size(records) - count - missing);
    if (count > 0)
        text_format(text, "<br>median %.4g, mean %.4g",
                    (field_number(json_array_get(scores, (count - 1) / 2), "rank") +
                     field_number(json_array_get(scores, count / 2), "rank")) /
                        2,
                    sum / (double)count);
    text_format(text, "</p>\n");
    append_bars(text, bins);
    text_format(text, "</section>\n");
    json_decref(scores);
}

/* A student counts once for each kind of mistake in each part. */
static json_t *tally_mistakes(const json_t *records) {
    json_t *tallies = json_object(), *list = json_array();
    EACH_JSON(record, records)
        EACH_JSON(finding, json_object_get(record, "findings")) {
            const char *part = field_text(finding, "part");
            Path name =
                path_format("%s%s%s", field_text(finding, "kind"), *part ? " in " : "", part);
            json_t *tally = field_object(tallies, name.text);
            if (json_object_size(tally) == 0) {
                field_set_text(tally, "name", name.text);
                field_set_text(tally, "severity", field_text(finding, "severity"));
                field_set_text(tally, "example", class_view_path(record, "html").text);
                json_array_append(list, tally);
            }
            if (json_object_get(tally, "last") != record)
                json_object_set_new(tally, "rank", json_real(field_number(tally, "rank") - 1));
            json_object_set(tally, "last", record);
        }
    json_decref(tallies);
    fields_sort(list, by_rank);
    return list;
}

static void append_mistakes(Text *text, const json_t *records) {
    json_t *tallies = tally_mistakes(records);
    text_format(text, "<section><h3>Commonest mistakes</h3>\n%s<table>\n",
                json_array_size(tallies) > 0 ? "" : "<p class=\"faint\">None was found.</p>");
    EACH_JSON(tally, tallies) {
        if (tally_index == MOST_MISTAKES)
            break;
        HTML(text, "<tr><td><a class=\"%s\" href=\"%u\">%s</a></td>", field_text(tally, "severity"),
             field_text(tally, "example"), field_text(tally, "name"));
        text_format(text, "<td class=\"number\">%.0f</td></tr>\n", -field_number(tally, "rank"));
    }
    text_format(text, "</table></section>\n");
    json_decref(tallies);
}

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

static void append_leaders(Text *text, const json_t *records) {
    json_t *parts = times_by_part(records), *times;
    const char *part;
    json_object_foreach(parts, part, times) {
        fields_sort(times, by_rank);
        HTML(text, "<section><h3>Fastest %s <span class=\"faint\">(%s)</span></h3>\n<table>\n",
             part, field_text(json_object_get(json_array_get(times, 0), "timing"), "source"));
        EACH_JSON(time, times) {
            if (time_index == MOST_LEADERS)
                break;
            HTML(text, "<tr><td><a href=\"%u\">%s</a></td><td class=\"number\">%s</td>",
                 class_view_path(json_object_get(time, "record"), "html").text,
                 field_text(time, "name"),
                 phrase_duration(json_object_get(time, "timing"), "seconds").text);
            text_format(text, "<td class=\"number\">%.2f &times; par</td></tr>\n",
                        field_number(time, "rank"));
        }
        text_format(text, "</table></section>\n");
    }
    json_decref(parts);
}

void panels_append(Text *text, const json_t *records) {
    text_format(text, "<div class=\"panels\">\n");
    append_scores(text, records);
    append_mistakes(text, records);
    append_leaders(text, records);
    text_format(text, "</div>\n");
}

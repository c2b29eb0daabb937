/* A class as grades.csv and totals.csv. */
#include "report/class_views.h"

#include <math.h>
#include <stdlib.h>

#include "intake/sheet.h"
#include "report/phrases.h"
#include "score/record.h"
#include "system/fields.h"

static void append_cell(Text *text, const char *value, const char *end) {
    char *inert = sheet_disarm(value);
    sheet_append_cell(text, inert);
    text_format(text, "%s", end);
    free(inert);
}

static void append_field(Text *text, const json_t *object, const char *field) {
    Phrase number = phrase_exact(object, field);
    append_cell(text, *number.text ? number.text : field_text(object, field), ",");
}

void class_append_csv(Text *text, const json_t *gradebook) {
    static const char *const fields[] = {"student", "name",      "lab",     "status",
                                         "score",   "max_score", "backend", "file",
                                         "reason",  "person",    "group",   "submitted"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        append_cell(text, fields[i], ",");
    text_format(text, "days_late,penalty,late\n");
    EACH_JSON(record, json_object_get(gradebook, "records")) {
        const json_t *late = json_object_get(record, "late");
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            append_field(text, record, fields[i]);
        append_field(text, late, "days");
        append_field(text, late, "penalty");
        append_cell(text, late ? "yes" : "", "\n");
    }
}

/* A total needs a verdict on every lab that has weight. */
static void append_total(Text *text, const json_t *labs, json_t *records) {
    const json_t *any = json_object_iter_value(json_object_iter(records));
    append_field(text, any, "student");
    append_field(text, any, "name");
    append_field(text, any, "person");
    double sum = 0, weights = 0;
    bool complete = true;
    EACH_JSON(lab, labs) {
        const json_t *record = json_object_get(records, field_text(lab, "id"));
        double weight = field_number(lab, "weight"), most = field_number(record, "max_score");
        append_field(text, record, "score");
        complete &= weight == 0 || record_has_score(record);
        sum += most > 0 ? weight * field_number(record, "score") / most : 0;
        weights += weight;
    }
    if (complete && weights > 0)
        text_format(text, "%.10g", round(sum / weights * 1e4) / 100);
    text_format(text, "\n");
}

void class_append_totals(Text *text, const json_t *gradebook) {
    json_t *people = json_object(), *records;
    EACH_JSON(record, json_object_get(gradebook, "records")) {
        const char *field = *field_text(record, "person") ? "person" : "student";
        json_object_set(
            field_object(people, path_format("%s %s", field, field_text(record, field)).text),
            field_text(record, "lab"), record);
    }
    text_format(text, "student,name,person,");
    EACH_JSON(lab, json_object_get(gradebook, "labs"))
        append_field(text, lab, "id");
    text_format(text, "percent\n");
    const char *key;
    json_object_foreach(people, key, records)
        append_total(text, json_object_get(gradebook, "labs"), records);
    json_decref(people);
}

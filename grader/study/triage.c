#include "study/triage.h"

#include "score/record.h"
#include "system/fields.h"

static const json_t *first_not_passed(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (!record_has_status(part, "passed"))
            return part;
    return NULL;
}

static const json_t *first_losing_points(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (field_number(part, "score") < field_number(part, "max_score"))
            return part;
    return NULL;
}

bool triage_is_passed(const json_t *record) {
    return record_has_status(record, "graded") && !first_not_passed(record);
}

bool triage_is_done(const json_t *record) {
    return triage_is_passed(record) && !first_losing_points(record);
}

const json_t *triage_open_part(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (record_has_status(part, "failed"))
            return part;
    const json_t *not_passed = first_not_passed(record);
    return not_passed ? not_passed : first_losing_points(record);
}

const json_t *triage_first_finding(const json_t *record, const json_t *part) {
    static const char *const severities[] = {"error", "warning", "advice"};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        EACH_JSON(finding, json_object_get(record, "findings")) {
            const char *owner = field_text(finding, "part");
            bool is_relevant = !*owner || field_equals(part, "name", owner);
            if (is_relevant && field_equals(finding, "severity", severities[i]))
                return finding;
        }
    }
    return NULL;
}

const json_t *triage_clue(const json_t *record, const json_t *part) {
    if (!field_equals(triage_first_finding(record, part), "kind", "wrong-output"))
        return NULL;
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (field_equals(finding, "severity", "warning") &&
            !field_equals(finding, "kind", "leak") &&
            field_equals(finding, "part", field_text(part, "name")))
            return finding;
    return NULL;
}

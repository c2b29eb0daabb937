#include "study/focus.h"

#include <string.h>

#include "score/record.h"
#include "study/todos.h"
#include "study/triage.h"
#include "system/fields.h"

static void drop_findings_of(json_t *record, const char *part) {
    json_t *findings = json_object_get(record, "findings");
    for (size_t i = json_array_size(findings); i > 0; i--)
        if (strcmp(field_text(json_array_get(findings, i - 1), "part"), part) == 0)
            json_array_remove(findings, i - 1);
}

json_t *focus_on_begun(const json_t *record, const Workspace *workspace, const Lab *lab) {
    json_t *copy = json_deep_copy(record);
    size_t untouched = 0;
    EACH_JSON(part, json_object_get(copy, "parts")) {
        if (record_has_status(record, "build-failed") || !record_has_status(part, "failed") ||
            !todos_part_is_untouched(workspace, lab, field_text(part, "name")))
            continue;
        drop_findings_of(copy, field_text(part, "name"));
        json_object_set_new(part, "status", json_string("not started"));
        json_object_del(part, "smallest");
        untouched++;
    }
    /* With nothing begun, the first part's drawing stays, to show what is asked for. */
    json_t *parts = json_object_get(copy, "parts");
    bool is_nothing_begun = untouched == json_array_size(parts);
    EACH_JSON(part, parts)
        if (record_has_status(part, "not started") && !(is_nothing_begun && part_index == 0))
            json_object_del(part, "cells");
    return copy;
}

const json_t *focus_part_to_draw(const json_t *focused) {
    const json_t *last = NULL;
    EACH_JSON(part, json_object_get(focused, "parts")) {
        if (record_has_status(part, "failed"))
            return part;
        if (json_object_get(part, "cells"))
            last = part;
    }
    return last;
}

json_t *focus_on_first(const json_t *record, const Workspace *workspace, const Lab *lab) {
    json_t *copy = focus_on_begun(record, workspace, lab);
    const json_t *open = triage_open_part(copy);
    json_object_set_new(
        copy, "findings",
        json_pack("[O* O*]", triage_first_finding(copy, open), triage_clue(copy, open)));
    EACH_JSON(part, json_object_get(copy, "parts"))
        json_object_del(part, "output");
    return copy;
}

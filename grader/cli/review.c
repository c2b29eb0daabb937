/* `grader review DIR`: what needs a person. */
#include <stdlib.h>
#include <string.h>

#include "cli/results.h"
#include "intake/kinds.h"
#include "report/json_text.h"
#include "report/review.h"
#include "score/record.h"
#include "system/blobs.h"
#include "system/encoding.h"
#include "system/fields.h"

enum {
    MOST_SHOWN_BYTES = 16 << 10
};

/* For the caller to free; null for a document, such as a PDF, and for a file that cannot be read.
 */
static char *text_of(const json_t *item, const Store *store) {
    Text saved = {0};
    Error ignored;
    char *text = NULL;
    if (kind_of(field_text(item, "file")) != KIND_DOCUMENT &&
        blobs_get(store->blobs.text, field_text(item, "sha256"), &saved, &ignored))
        text = encoding_clean(text_string(&saved), saved.length);
    text_free(&saved);
    return text;
}

static void add_text(json_t *item, const Store *store) {
    field_set_text(item, "path", path_join(store->root.text, field_text(item, "path")).text);
    char *text = text_of(item, store);
    if (!text)
        return;
    bool is_cut = strlen(text) > MOST_SHOWN_BYTES;
    char *shown =
        alloc_format("%.*s%s", MOST_SHOWN_BYTES, text, is_cut ? "\n(the file has more)" : "");
    field_set_text(item, "text", shown);
    free(shown);
    free(text);
}

static void keep_lab(json_t *gradebook, const char *list, const Lab *lab) {
    json_t *kept = json_array();
    EACH_JSON(record, json_object_get(gradebook, list))
        if (field_equals(record, "lab", lab->id))
            json_array_append(kept, record);
    json_object_set_new(gradebook, list, kept);
}

int command_review(const Invocation *invocation) {
    Results results;
    Error error;
    bool ok = results_open(&results, invocation, invocation->options.operand, STORE_READ, &error);
    if (ok) {
        if (invocation->lab) {
            keep_lab(results.gradebook, "records", invocation->lab);
            keep_lab(results.gradebook, "unmatched", invocation->lab);
        }
        json_t *review = review_list(results.gradebook);
        field_set_text(review, "folder", invocation->options.operand);
        EACH_JSON(item, json_object_get(review, "written"))
            add_text(item, &results.class.store);
        command_print(stdout, invocation->options.json ? json_text_append : review_append, review);
        json_decref(review);
    }
    results_close(&results);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}

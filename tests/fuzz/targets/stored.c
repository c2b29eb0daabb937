/* A results folder in which something has changed the JSON. A path starts at "ledger", or at "run",
 * which is one that counts. */
#include "class/entries.h"
#include "class/gradebook.h"
#include "fuzz.h"
#include "report/class_views.h"
#include "report/feedback.h"
#include "report/review.h"
#include "report/student_page.h"

static void append_page(Text *text, const json_t *record) {
    student_page_append(text, record, &(Source){0});
}

static void view_all(const json_t *gradebook) {
    json_t *review = review_list(gradebook);
    fuzz_view(review_append, review);
    json_decref(review);
    fuzz_view(class_append_table, gradebook);
    fuzz_view(class_append_csv, gradebook);
    fuzz_view(class_append_totals, gradebook);
    fuzz_view(class_append_html, gradebook);
    EACH_JSON(record, json_object_get(gradebook, "records")) {
        fuzz_view(feedback_append_record, record);
        fuzz_view(append_page, record);
    }
}

static void write_store(const uint8_t *bytes, size_t size) {
    Store first = store_at(fuzz_fixture("results").text),
          copy = store_at(fuzz_copy("results").text);
    json_t *ledger = json_load_file(path_join(first.folder.text, "ledger.json").text, 0, NULL);
    Path key = path_format(
        "%s", field_text(json_array_get(json_object_get(ledger, "hand_ins"), 3), "run"));
    json_t *root = json_pack("{so so}", "ledger", ledger, "run", store_run(&first, key.text));
    fuzz_change(root, bytes, size);
    FUZZ_REQUIRE(
        json_dump_file(ledger, path_join(copy.folder.text, "ledger.json").text, 0) == 0 &&
        json_dump_file(json_object_get(root, "run"), store_run_path(&copy, key.text).text, 0) == 0);
    json_decref(root);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    write_store(bytes, size);
    Class class;
    Error error;
    json_t *entries =
        class_open(&class, fuzz_path("results").text, STORE_READ, fuzz_course(), &error)
            ? entries_list(&class, &error)
            : NULL;
    if (entries) {
        json_t *gradebook = gradebook_make(&class, entries);
        view_all(gradebook);
        json_decref(gradebook);
    }
    json_decref(entries);
    class_close(&class);
    return 0;
}

/* Any bytes, as a filled sheet of marks, and as a student's written answers. */
#include "class/entries.h"
#include "class/gradebook.h"
#include "class/mark_merge.h"
#include "fuzz.h"

static void merge_sheet(Class *class, const char *path) {
    Error error;
    json_t *entries = entries_list(class, &error), *gradebook = gradebook_make(class, entries);
    MarkRows rows;
    MarkReader reader;
    mark_rows_list(&rows, class, entries, gradebook, NULL);
    mark_reader_open(&reader, &rows);
    mark_reader_add(&reader, path);
    MergeOutcome outcome = mark_merge(&rows, &reader, &(MergeRequest){"fuzzer"});
    FUZZ_REQUIRE(outcome.applied + outcome.unchanged + outcome.refused.count ==
                 reader.filled.count);
    json_t *after = gradebook_make(class, entries);
    EACH_JSON(record, json_object_get(after, "records"))
        FUZZ_REQUIRE(field_number(record, "score") >= 0 &&
                     field_number(record, "score") <= field_number(record, "max_score"));
    strings_free(&outcome.refused);
    mark_reader_close(&reader);
    mark_rows_free(&rows);
    json_decref(after);
    json_decref(gradebook);
    json_decref(entries);
}

static void cut_answers(const Class *class, const uint8_t *bytes, size_t size) {
    Digest name = digest_of((const char *)bytes, size);
    Class own = *class;
    own.store.blobs = path_parent(fuzz_file(name.hex, bytes, size).text);
    json_t *files = json_pack("[{ss ss}]", "name", "answers.md", "sha256", name.hex);
    AnswerForm form = answer_form_of(&own, class->policy.labs.items);
    Responses responses = responses_read(&form, files);
    for (const char *const *question = (const char *[]){"1", "2b", WRITTEN_WHOLE, NULL}; *question;
         question++) {
        Text answer = {0};
        Digest shown = responses_to(&responses, *question, &answer);
        FUZZ_REQUIRE(strcmp(shown.hex, responses_to(&responses, *question, NULL).hex) == 0);
        text_free(&answer);
    }
    responses_free(&responses);
    answer_form_free(&form);
    json_decref(files);
    remove(fuzz_path(name.hex).text);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Class class;
    Error error;
    FUZZ_REQUIRE(
        class_open(&class, fuzz_fixture("results").text, STORE_READ, fuzz_course(), &error));
    merge_sheet(&class, fuzz_file("marks.csv", bytes, size).text);
    cut_answers(&class, bytes, size);
    class_close(&class);
    return 0;
}

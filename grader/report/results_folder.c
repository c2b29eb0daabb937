#include "report/results_folder.h"

#include "report/class_views.h"
#include "report/feedback.h"
#include "report/json_text.h"
#include "score/record.h"

bool results_write_view(const char *path, View view, const json_t *value, Error *error) {
    Text text = {0};
    view(&text, value);
    bool ok = file_replace(path, text_string(&text), text.length, error);
    text_free(&text);
    return ok;
}

bool results_write_student(const char *folder, const json_t *record, Error *error) {
    Path own =
        path_format("%s/" CLASS_STUDENTS_FOLDER "/%s", folder, record_text(record, "student"));
    const char *lab = record_text(record, "lab");
    return folder_make(own.text, error) &&
           results_write_view(path_format("%s/%s.json", own.text, lab).text, json_text_append,
                              record, error) &&
           results_write_view(path_format("%s/%s.txt", own.text, lab).text, feedback_append_record,
                              record, error);
}

bool results_write_class(const char *folder, const json_t *records, Error *error) {
    return results_write_view(path_join(folder, "grades.csv").text, class_append_csv, records,
                              error) &&
           results_write_view(path_join(folder, "index.html").text, class_append_html, records,
                              error);
}

#include "report/review.h"

#include <stdlib.h>

#include "report/class_views.h"
#include "report/phrases.h"
#include "report/table.h"
#include "report/terminal.h"
#include "score/record.h"
#include "system/fields.h"
#include "system/utf8.h"

static json_t *add_item(json_t *review, const char *list, const json_t *record) {
    json_t *item = json_object();
    for (const char *const *field = (const char *[]){"student", "name", "lab", NULL}; *field;
         field++)
        field_set_text(item, *field, field_text(record, *field));
    field_set_text(item, "page", class_view_path(record, "html").text);
    json_array_append_new(field_array(review, list), item);
    return item;
}

static void add_record(json_t *review, const json_t *record, json_t *untimed) {
    if (!record_has_score(record)) {
        json_t *item = add_item(review, "undecided", record);
        field_set_text(item, "kind", field_text(record, "status"));
        field_set_text(item, "message", field_text(record, "reason"));
    }
    EACH_JSON(note, json_object_get(record, "notes"))
        if (field_equals(note, "kind", "no-time"))
            field_add_text(untimed, field_text(record, "lab"), field_text(record, "student"));
        else
            json_object_update(add_item(review, "notes", record), note);
    EACH_JSON(file, json_object_get(record, "written")) {
        json_t *item = add_item(review, "written", record);
        field_set_text(item, "file", field_text(file, "name"));
        field_set_text(item, "path", class_copy_path(record, file).text);
        field_set_text(item, "sha256", field_text(file, "sha256"));
    }
}

json_t *review_list(const json_t *gradebook) {
    json_t *review = json_pack("{si s[] s[] s[] s[]}", "format", RECORD_FORMAT, "unmatched",
                               "undecided", "notes", "written");
    json_array_extend(field_array(review, "unmatched"), json_object_get(gradebook, "unmatched"));
    json_t *untimed = json_object(), *students;
    EACH_JSON(record, json_object_get(gradebook, "records"))
        add_record(review, record, untimed);
    const char *lab;
    json_object_foreach(untimed, lab, students) {
        char *names = fields_join(students);
        field_add_note(review, "no-time",
                       "%s has a due date, but no time is known for %s; they count as on time "
                       "until you give --times",
                       lab, names);
        free(names);
    }
    json_array_extend(field_array(review, "notes"), json_object_get(gradebook, "notes"));
    json_decref(untimed);
    return review;
}

static void append_items(Text *text, const char *heading, const json_t *items) {
    if (json_array_size(items) == 0)
        return;
    text_format(text, "%s (%zu)\n", heading, json_array_size(items));
    Table table = {0};
    EACH_JSON(item, items)
        TABLE_ROW(&table, "", field_text(item, "student"), phrase_other_name(item),
                  field_text(item, "lab"), field_text(item, "kind"), field_text(item, "message"));
    table_finish(&table, text);
    text_format(text, "\n");
}

static void append_written(Text *text, const json_t *item) {
    utf8_format_inert(text, "  %s, %s: %s", field_text(item, "name"), field_text(item, "lab"),
                      field_text(item, "path"));
    Strings lines = strings_split(field_text(item, "text"), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        text_format(text, "\n    | ");
        utf8_append_inert(text, lines.items[i]);
    }
    text_format(text, "\n");
    strings_free(&lines);
}

static void append_command(Text *text, const json_t *item, const char *folder, const char *person,
                           const char *ending) {
    text_format(text, "      grader match ");
    terminal_append_quoted(text, folder);
    if (!field_is_true(item, "absent"))
        text_format(text, " --lab %s", field_text(item, "lab"));
    text_format(text, " --student ");
    terminal_append_quoted(text, field_text(item, "student"));
    if (person) {
        text_format(text, " --person ");
        terminal_append_quoted(text, person);
    }
    text_format(text, "%s\n", ending);
}

static void append_unmatched(Text *text, const json_t *item, const char *folder) {
    const char *name = phrase_other_name(item);
    utf8_format_inert(text, "  %s%s%s, %s: %s", field_text(item, "student"), *name ? " " : "", name,
                      field_text(item, "lab"), field_text(item, "reason"));
    text_format(text, "\n");
    EACH_JSON(likely, json_object_get(item, "likely")) {
        const char *person = field_text(likely, "person");
        utf8_format_inert(text, "    perhaps %s", person);
        if (*field_text(likely, "name") && !field_equals(likely, "name", person))
            utf8_format_inert(text, " %s", field_text(likely, "name"));
        utf8_format_inert(text, " (%s):", field_text(likely, "why"));
        text_format(text, "\n");
        append_command(text, item, folder, person, "");
    }
    if (field_length(item, "likely") == 0)
        append_command(text, item, folder, NULL, " --person ID");
}

static void append_all_unmatched(Text *text, const json_t *review) {
    if (field_length(review, "unmatched") == 0)
        return;
    text_format(text, "Not tied to a person (%zu)\n", field_length(review, "unmatched"));
    bool is_anonymous = false;
    EACH_JSON(item, json_object_get(review, "unmatched")) {
        append_unmatched(text, item, field_text(review, "folder"));
        is_anonymous |= field_equals(item, "name", "anon");
    }
    text_format(
        text,
        "  Until each is settled, whoever might be its author has no score. For a group, repeat\n"
        "  --person. If the submitter is none of the class's other students, give --nobody.\n");
    if (is_anonymous)
        text_format(
            text,
            "  Canvas hides these names until grades are posted. Download the submissions again\n"
            "  then, and grade them into this folder: that ties them all.\n");
    text_format(text, "\n");
}

void review_append(Text *text, const json_t *review) {
    append_all_unmatched(text, review);
    append_items(text, "Without a score", json_object_get(review, "undecided"));
    append_items(text, "Worth a look", json_object_get(review, "notes"));
    if (field_length(review, "written") > 0)
        text_format(text, "Written answers (%zu)\n", field_length(review, "written"));
    EACH_JSON(item, json_object_get(review, "written"))
        append_written(text, item);
    if (text->length == 0)
        text_format(text, "Nothing needs a person.\n");
}

#include "class/mark_rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "intake/hand_in.h"
#include "report/phrases.h"
#include "score/rescore.h"
#include "system/fields.h"
#include "system/secret.h"

#define SECRET_FIELD "marking_secret"

static Tag tag_of(char letter, int digits, const char *text) {
    Tag tag;
    SET_FIELD(tag.text, "%c%.*s", letter, digits, digest_of(text, strlen(text)).hex);
    return tag;
}

Tag mark_alias_as(const MarkRows *rows, const char *lab, const char *field, const char *id) {
    double secret = field_number(rows->class->store.ledger, SECRET_FIELD);
    return tag_of('s', 10, path_format("%.0f %s %s %s", secret, lab, field, id).text);
}

Tag mark_alias(const MarkRows *rows, const json_t *entry) {
    const char *field = *field_text(entry, "person") ? "person" : "student";
    return mark_alias_as(rows, field_text(entry, "lab"), field, field_text(entry, field));
}

Tag mark_row_id(const MarkRow *row, const Tag *alias) {
    return tag_of('k', 12, path_format("%s %d %s", alias->text, row->kind, row->item).text);
}

Tag mark_row_version(const MarkRow *row, const Digest *answer) {
    return tag_of('v', 8, path_format("%s %.10g", answer->hex, row->out_of).text);
}

/* Spreadsheets change line ends and trim cells, so white space does not count. */
Tag mark_value(bool is_marked, double points, const char *comment) {
    Text value = {0};
    if (is_marked) {
        text_format(&value, "%.4f ", points);
        for (; *comment; comment++)
            if (!isspace((unsigned char)*comment))
                text_append(&value, comment, 1);
    }
    Tag tag = tag_of('m', 8, text_string(&value));
    text_free(&value);
    return tag;
}

Digest mark_row_answer(MarkRows *rows, const MarkRow *row, Text *text) {
    if (row->kind == MARK_PART) {
        Digest digest = hand_in_content(json_object_get(row->entry, "hand_in"));
        digest_add_string(&digest, field_text(row->record, "sha256"));
        digest_add_string(&digest, field_text(row->record, "lab_version"));
        return digest;
    }
    const json_t *files = json_object_get(row->entry, "written");
    if (rows->responses.form != row->form || rows->responses.files != files) {
        responses_free(&rows->responses);
        rows->responses = responses_read(row->form, files);
    }
    return responses_to(&rows->responses, row->item, text);
}

/* ---- Listing. */

const json_t *mark_row_of_member(const MarkRows *rows, const MarkRow *row, const json_t *member) {
    const json_t *record = json_array_get(rows->records, (size_t)json_integer_value(member));
    EACH_JSON(mark, json_object_get(record, "marks"))
        if (field_equals(mark, "question", row->item) &&
            (row->out_of == 0 || record_has_score(mark)))
            return mark;
    return NULL;
}

char *mark_row_list_points(const MarkRows *rows, const MarkRow *row) {
    json_t *points = json_array();
    EACH_JSON(member, row->members) {
        const json_t *mark = mark_row_of_member(rows, row, member);
        if (mark)
            json_array_append_new(points,
                                  json_string(phrase_amount(field_number(mark, "score")).text));
    }
    char *list = fields_join(points);
    json_decref(points);
    return list;
}

static MarkRow row_for(const MarkRows *rows, MarkKind kind, const AnswerForm *form,
                       json_t *members) {
    size_t first = (size_t)json_integer_value(json_array_get(members, 0));
    return (MarkRow){kind, form, json_incref(members), json_array_get(rows->entries, first),
                     json_array_get(rows->records, first)};
}

/* A group's row counts as marked only if every member has that mark. */
static void add_question(MarkRows *rows, const AnswerForm *form, json_t *members,
                         const Question *question) {
    MarkRow row = row_for(rows, MARK_QUESTION, form, members);
    row.item = question->name;
    row.out_of = question->points;
    const json_t *mark = mark_row_of_member(rows, &row, json_array_get(members, 0));
    EACH_JSON(member, members) {
        const json_t *own = mark_row_of_member(rows, &row, member);
        row.is_awaited |= !own;
        row.is_split |= (own || mark) && !json_equal(own, mark);
    }
    row.is_marked = mark && !row.is_split;
    row.points = field_number(mark, "score");
    row.comment = field_text(mark, "comment");
    ARRAY_PUSH(rows->list, row);
}

static void add_part(MarkRows *rows, const AnswerForm *form, json_t *members, const char *name,
                     const json_t *scored) {
    MarkRow row = row_for(rows, MARK_PART, form, members);
    const json_t *override = json_object_get(scored, "override");
    row.item = name;
    row.out_of = field_number(scored, "max_score");
    row.is_marked = override != NULL;
    row.is_awaited = !row.is_marked;
    row.points = field_number(scored, "score");
    row.comment = field_text(override, "reason");
    ARRAY_PUSH(rows->list, row);
}

static void add_lab(MarkRows *rows, const AnswerForm *form) {
    json_t *authors = json_object(), *members;
    EACH_JSON(record, rows->records) {
        if (!field_equals(record, "lab", form->policy->lab->id))
            continue;
        json_t *own = json_pack("[I]", (json_int_t)record_index);
        EACH_JSON(part, json_object_get(record, "parts"))
            add_part(rows, form, own, field_text(part, "name"), part);
        add_part(rows, form, own, MARK_TOTAL, record);
        const json_t *entry = json_array_get(rows->entries, record_index);
        const json_t *hand_in = json_object_get(entry, "hand_in");
        const json_t *written = json_object_get(entry, "written");
        /* If written answers carry points, code that came without any still needs its marks. */
        bool needs_marks =
            written || (form->policy->written_points > 0 && !hand_in_is_empty(hand_in));
        /* The entries of a group's members point to the same objects in the ledger. */
        Path work = path_format("%p %p", (void *)hand_in, (void *)written);
        if (needs_marks)
            json_array_extend(field_array(authors, work.text), own);
        json_decref(own);
    }
    const char *unused;
    json_object_foreach(authors, unused, members)
        for (size_t i = 0; i < form->questions.count; i++)
            add_question(rows, form, members, &form->questions.items[i]);
    json_decref(authors);
}

void mark_rows_list(MarkRows *rows, Class *class, const json_t *entries, const json_t *gradebook,
                    const Lab *lab) {
    const Policy *policy = &class->policy;
    *rows = (MarkRows){class, json_object_get(entries, "entries"),
                       json_object_get(gradebook, "records"),
                       alloc_zeroed(policy->labs.count + 1, sizeof(AnswerForm))};
    if (!json_object_get(class->store.ledger, SECRET_FIELD))
        json_object_set_new(class->store.ledger, SECRET_FIELD,
                            json_integer((json_int_t)secret_number()));
    for (size_t i = 0; i < policy->labs.count; i++) {
        if (lab && policy->labs.items[i].lab != lab)
            continue;
        rows->forms[i] = answer_form_of(class, &policy->labs.items[i]);
        add_lab(rows, &rows->forms[i]);
    }
}

void mark_rows_free(MarkRows *rows) {
    for (size_t i = 0; i < rows->list.count; i++)
        json_decref(rows->list.items[i].members);
    for (size_t i = 0; i < rows->class->policy.labs.count; i++)
        answer_form_free(&rows->forms[i]);
    responses_free(&rows->responses);
    free(rows->list.items);
    free(rows->forms);
}

#include "class/marks.h"

#include <string.h>

#include "class/written.h"
#include "report/changes_text.h"
#include "score/rescore.h"
#include "system/fields.h"

json_t *marks_add(Class *class, const json_t *entry, const Decision *decision, double out_of,
                  const Digest *answer) {
    json_t *mark = decisions_start(class, entry, decision);
    field_set_text(mark, "question", decision->part);
    if (decision->remove) {
        json_object_set_new(mark, "removed", json_true());
    } else {
        json_object_set_new(mark, "points", record_points(decision->points));
        json_object_set_new(mark, "out_of", record_points(out_of));
    }
    field_set_text(mark, "answer", answer->hex);
    json_array_append_new(field_array(class->store.ledger, "marks"), mark);
    return mark;
}

/* Whether the answer is still the one that was marked. It may be although its file has changed,
 * since answers.md holds the answers to every question of every lab. */
static bool is_current(const Class *class, const json_t *mark, const json_t *entry) {
    if (field_equals(mark, "written", decisions_written_digest(entry).hex))
        return true;
    AnswerForm form = answer_form_of(class, policy_for(&class->policy, field_text(entry, "lab")));
    Responses responses = responses_read(&form, json_object_get(entry, "written"));
    Digest answer = responses_to(&responses, field_text(mark, "question"), NULL);
    responses_free(&responses);
    answer_form_free(&form);
    return field_equals(mark, "answer", answer.hex);
}

/* 0 for a question that the course file gives no points. */
static double points_for(const LabPolicy *lab, const char *question) {
    for (size_t i = 0; i < lab->questions.count; i++)
        if (strcmp(lab->questions.items[i].name, question) == 0)
            return lab->questions.items[i].points;
    bool is_whole = lab->questions.count == 0 && strcmp(question, WRITTEN_WHOLE) == 0;
    return is_whole ? lab->written_points : 0;
}

/* A mark is scaled if its question's points have changed. One that was given out of 0 points is
 * only a comment. */
static void list_mark(json_t *record, const json_t *mark, double most) {
    json_t *shown = json_object();
    field_set_text(shown, "question", field_text(mark, "question"));
    field_set_text(shown, "comment", field_text(mark, "reason"));
    double out_of = field_number(mark, "out_of");
    if (most > 0 && out_of > 0) {
        json_object_set_new(shown, "score",
                            record_points(field_number(mark, "points") * most / out_of));
        json_object_set_new(shown, "max_score", record_points(most));
    }
    if (record_has_score(shown) || *field_text(shown, "comment"))
        json_array_append(field_array(record, "marks"), shown);
    json_decref(shown);
}

static int by_question(const void *left, const void *right) {
    return strverscmp(field_text(*(json_t *const *)left, "question"),
                      field_text(*(json_t *const *)right, "question"));
}

static void add_up(json_t *record, const LabPolicy *lab) {
    /* With no questions listed, the answers have one mark as a whole. */
    size_t marked = 0, needed = lab->questions.count == 0 ? 1 : 0;
    for (size_t i = 0; i < lab->questions.count; i++)
        needed += lab->questions.items[i].points > 0;
    double sum = 0;
    EACH_JSON(mark, json_object_get(record, "marks")) {
        marked += record_has_score(mark);
        sum += field_number(mark, "score");
    }
    if (marked > 0 && marked == needed)
        rescore_written(record, sum);
}

void marks_apply(const Class *class, const json_t *index, const json_t *entry, json_t *record) {
    const LabPolicy *lab = policy_for(&class->policy, field_text(entry, "lab"));
    json_t *in_force = decisions_in_force(index, entry, "question"), *mark;
    const char *question;
    json_object_foreach(in_force, question, mark) {
        if (field_is_true(mark, "removed"))
            continue;
        if (is_current(class, mark, entry))
            list_mark(record, mark, points_for(lab, question));
        else
            field_add_note(
                record, NOTE_RESUBMITTED,
                "question %s had %g points, and its answer has changed since; mark it again",
                question, field_number(mark, "points"));
    }
    fields_sort(json_object_get(record, "marks"), by_question);
    add_up(record, lab);
    json_decref(in_force);
}

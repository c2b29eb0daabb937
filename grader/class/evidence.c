#include "class/evidence.h"

#include <string.h>

#include "intake/companions.h"
#include "intake/hand_in.h"
#include "intake/kinds.h"
#include "score/rescore.h"
#include "system/fields.h"

/* Students read these, so they name nobody. */
#define MAY_BE_THEIRS "a submission that is not yet tied to anyone may be theirs"
#define MAY_BE_THEIR_GROUPS                                                                        \
    "they may be in a group whose work Canvas filed under another member; give Canvas's "          \
    "gradebook as --roster to rule that out, or give --groups"

/* `run` is the key of the student's other answer, or null. If that run earned nothing either,
 * the doubt is dropped. */
static void doubt_zero(json_t *entry, const char *reason, const char *run) {
    json_t *doubt = json_object();
    field_set_text(doubt, "reason", reason);
    field_set_text(doubt, "run", run);
    json_array_append_new(field_array(entry, "zero_doubts"), doubt);
}

static bool may_be_answer(const json_t *hand_in) {
    return hand_in_is_answer(hand_in) || *field_text(hand_in, "problem");
}

/* Whether `best` is known to replace `other`. The order of grading proves that only for a folder
 * that was graded again after a student's files in it changed. */
static bool is_superseded(const Submission *other, const Submission *best, const char *zone) {
    if (submission_rank(best) < submission_rank(other))
        return false;
    bool is_one_folder =
        field_equals(other->hand_in, "origin", field_text(best->hand_in, "origin")) &&
        strcmp(other->source.id, best->source.id) == 0;
    if (is_one_folder)
        return submission_order(other, best, zone) < 0;
    return submission_proven_order(other, best, zone) < 0;
}

static void doubt_for_other_answers(json_t *entry, const Submissions *submissions,
                                    const Submission *best, const char *zone) {
    for (size_t i = 0; i < submissions->count; i++) {
        const Submission *other = submissions->items[i];
        if (other != best && may_be_answer(other->hand_in) && !is_superseded(other, best, zone) &&
            strcmp(hand_in_content(other->hand_in).hex, hand_in_content(best->hand_in).hex) != 0)
            doubt_zero(entry,
                       "the answer that counts earns nothing, and they handed in another that is "
                       "not known to be older",
                       field_text(other->hand_in, "run"));
    }
    EACH_JSON(note, json_object_get(best->hand_in, "notes"))
        if (field_equals(note, "kind", "set-aside") || field_equals(note, "kind", "unread"))
            doubt_zero(entry,
                       "the file that was graded earns nothing, and another may be the answer",
                       NULL);
}

/* Why work that does not count for the student may be theirs; null if there is none. */
static const char *other_work(const Enrolments *enrolments, const Enrolment *enrolment,
                              Authorship authorship) {
    if (authorship == AUTHOR_IN_GROUP)
        return MAY_BE_THEIR_GROUPS;
    if (authorship != AUTHOR_RULED_OUT)
        return MAY_BE_THEIRS;
    if (enrolment->has_passed_over || enrolments->has_untied_passed_over)
        return "an answer to this lab that may be theirs came with another lab, and was not "
               "graded; grade that download with --lab";
    return NULL;
}

void evidence_list_doubts(json_t *entry, const Unmatched *unmatched, size_t enrolment,
                          const Submission *best) {
    const Enrolments *enrolments = unmatched->enrolments;
    Authorship authorship = unmatched_authorship(unmatched, enrolment);
    const char *reason = other_work(enrolments, &enrolments->list.items[enrolment], authorship);
    bool has_answer = submission_rank(best) > RANK_SKELETON;
    bool blocks_any_score = !has_answer || authorship == AUTHOR_NAMED;
    if (reason && blocks_any_score && !*field_text(entry, "doubt"))
        field_set_text(entry, "doubt", reason);
    else if (reason)
        doubt_zero(entry, reason, NULL);
    if (best)
        doubt_for_other_answers(entry, &unmatched->submissions[enrolment], best,
                                enrolments->class->policy.zone);
}

/* Whether the code has a score of 0 that no person set. Marks for written answers do not count,
 * since they do not show that the right file was graded. */
static bool earned_nothing(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (!field_equals(part, "name", RESCORE_WRITTEN_PART) &&
            (field_number(part, "score") > 0 || json_object_get(part, "override")))
            return false;
    return record_has_score(record) && !json_object_get(record, "override");
}

/* Runs that were stored before records had the field say it only in their message. These are the
 * words of those runs, so they stay as they are if the message is reworded. */
static bool lacks_definition(const json_t *record, const json_t *finding) {
    return field_is_true(record, "lacks_definition") ||
           strstr(field_text(finding, "message"), "never defined");
}

static const char *doubt_about_build(const json_t *record) {
    /* A failed build is known by its finding, since marking written answers changes the status. */
    const json_t *finding = json_array_get(json_object_get(record, "findings"), 0);
    if (!field_equals(finding, "severity", "error") || *field_text(finding, "part"))
        return NULL;
    if (field_equals(record, "file", TYPED_TEXT))
        return "the text that they typed in does not compile, and may not be meant as a program";
    if (*field_text(record, "changed_file"))
        return "it does not compile with the course's copy of a file that they changed";
    if (!lacks_definition(record, finding))
        return NULL;
    EACH_JSON(name, json_object_get(record, "unused"))
        if (json_is_string(name) && companions_may_include(json_string_value(name)))
            return "it lacks a definition, which may be in a file that was not compiled";
    return NULL;
}

static bool still_holds(const Store *store, const json_t *doubt) {
    json_t *other = store_run(store, field_text(doubt, "run"));
    bool holds = !other || !earned_nothing(other);
    json_decref(other);
    return holds;
}

void evidence_apply(const Store *store, const json_t *entry, json_t *record) {
    if (!earned_nothing(record))
        return;
    const char *reason = doubt_about_build(record);
    EACH_JSON(doubt, json_object_get(entry, "zero_doubts"))
        if (!reason && still_holds(store, doubt))
            reason = field_text(doubt, "reason");
    if (reason)
        rescore_withhold(record, reason);
}

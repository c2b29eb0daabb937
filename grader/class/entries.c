/* For each lab, enrolments.h gives every student an enrolment, with the submissions that are tied
 * to them. The members of a group share theirs. submissions_best picks the one that counts. The
 * rest of this file records what a person should know about that choice: rivals to it, newer files
 * that do not count, and work that is tied to nobody and may be this student's.
 *
 * The grader never guesses between two submissions. The entry gets a `doubt` instead, and its
 * record then has no score. */
#include "class/entries.h"

#include <stdlib.h>
#include <string.h>

#include "class/deadline.h"
#include "class/evidence.h"
#include "class/written_lateness.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"

/* Whether a later hand-in with no answer looks like an attempt at this lab, and so is worth a note.
 */
static bool is_failed_attempt(const Submission *submission) {
    if (submission_rank(submission) == RANK_SKELETON)
        return true;
    if (field_is_true(submission->hand_in, "incidental"))
        return false;
    return field_length(submission->hand_in, "unused") > 0 ||
           field_equals(submission->hand_in, "layout", LAYOUT_PLAIN);
}

static void compare_with_best(json_t *entry, const Submission *other, const Submission *best,
                              const char *zone) {
    int order = submission_order(other, best, zone);
    bool is_rival = submission_rank(other) == submission_rank(best) &&
                    (order == 0 || submissions_are_namesakes(other, best));
    if (is_rival) {
        field_set_text(entry, "doubt", "two submissions could count, and nothing tells which");
        field_add_note(entry, "rivals", "one is from `%s`, and one from `%s`", best->source.id,
                       other->source.id);
    } else if (order > 0 && submission_rank(other) == RANK_INCIDENTAL) {
        field_add_note(entry, "newer-file",
                       "a newer file for this lab came along with another lab, and does not "
                       "count; to count it, grade that download with --lab");
    } else if (order > 0 && is_failed_attempt(other)) {
        field_add_note(entry, "newer-file",
                       "a later attempt has no answer to this lab, so an earlier one counts");
    }
}

static void compare_others(json_t *entry, const Submission *best, const Submissions *submissions,
                           const char *zone) {
    if (submissions->count == 1)
        return;
    Digest content = hand_in_content(best->hand_in);
    for (size_t i = 0; i < submissions->count; i++)
        if (strcmp(hand_in_content(submissions->items[i]->hand_in).hex, content.hex) != 0)
            compare_with_best(entry, submissions->items[i], best, zone);
}

/* One download lists each student once, so these are two people's. */
static bool is_a_namesakes(const Submission *submission, const Submission *best) {
    return submissions_are_namesakes(submission, best) &&
           field_equals(submission->hand_in, "origin", field_text(best->hand_in, "origin"));
}

/* Written answers may be handed in apart from the code, so the latest ones count. */
static void add_written(json_t *entry, const Submission *best, const Submissions *submissions,
                        const char *zone) {
    const Submission *latest = field_length(best->hand_in, "written") > 0 ? best : NULL;
    for (size_t i = 0; i < submissions->count; i++) {
        const Submission *submission = submissions->items[i];
        if (field_length(submission->hand_in, "written") > 0 &&
            !field_is_true(submission->hand_in, "incidental") &&
            !is_a_namesakes(submission, best) &&
            (!latest || submission_order(submission, latest, zone) > 0))
            latest = submission;
    }
    if (latest)
        json_object_set(entry, "written", json_object_get(latest->hand_in, "written"));
}

static void add_submissions(Submissions *submissions, const Enrolment *enrolment) {
    for (size_t i = 0; i < enrolment->submissions.count; i++)
        ARRAY_PUSH(*submissions, &enrolment->submissions.items[i]);
}

static const char *name_for(const Identity *identity) {
    if (identity->person && *identity->person->name)
        return identity->person->name;
    return *identity->name ? identity->name : identity->id;
}

/* A new entry, which says who the student is. */
static json_t *describe(const Enrolment *enrolment, const Lab *lab, const char *zone) {
    Submissions own = {0};
    add_submissions(&own, enrolment);
    const Identity *identity =
        own.count > 0 ? &submissions_best(&own, zone)->submitter : &enrolment->identity;
    free(own.items);
    const Person *person = identity->person;
    json_t *entry = json_object();
    field_set_text(entry, "lab", lab->id);
    field_set_text(entry, "student", identity->id);
    field_set_text(entry, "name", name_for(identity));
    field_set_text(entry, "person", person ? person->id : NULL);
    field_set_text(entry, "email", person && *person->email ? person->email : identity->email);
    field_set_text(entry, "layout", identity->layout);
    field_set_text(entry, "group", enrolment->group);
    return entry;
}

/* Decisions may have been made under the id that a submission had before it was tied to them. */
static void add_other_ids(json_t *entry, const Enrolment *enrolment) {
    for (size_t i = 0; i < enrolment->submissions.count; i++) {
        const Submission *submission = &enrolment->submissions.items[i];
        bool was_tied = strcmp(submission->source.id, submission->submitter.id) != 0;
        if (was_tied && !field_equals(entry, "student", submission->source.id) &&
            !fields_contain(json_object_get(entry, "other_ids"), submission->source.id))
            field_add_text(entry, "other_ids", submission->source.id);
    }
}

/* Feedback goes back under the name that an LMS gave the work, even if a later file counts. */
static void add_reply_to(json_t *entry, const Enrolment *enrolment, const Submissions *submissions,
                         const char *zone) {
    Submissions known = {0};
    for (size_t i = 0; i < submissions->count; i++) {
        const json_t *hand_in = submissions->items[i]->hand_in;
        const Person *person = submissions->items[i]->submitter.person;
        /* What Moodle files under another member's name goes to that member alone. */
        bool is_anothers =
            person && person != enrolment->identity.person && !submissions->items[i]->is_settled;
        if ((field_equals(hand_in, "layout", LAYOUT_MOODLE) && !is_anothers) ||
            field_number(hand_in, "upload") > 0)
            ARRAY_PUSH(known, submissions->items[i]);
    }
    if (known.count > 0)
        json_object_set(entry, "reply_to", submissions_best(&known, zone)->hand_in);
    free(known.items);
}

/* Work that came under a group's name has no row in a list of times, so the member's row is
 * used. */
static const char *time_for(const Submission *submission, const Enrolments *enrolments,
                            const Enrolment *enrolment) {
    return *submission->time
               ? submission->time
               : enrolments_time_of(enrolments, &enrolment->identity, submission->hand_in);
}

static json_t *entry_of(const LabPolicy *lab, const Unmatched *unmatched, size_t place,
                        Deadlines *deadlines) {
    const Enrolments *enrolments = unmatched->enrolments;
    const Enrolment *enrolment = &enrolments->list.items[place];
    const Submissions *submissions = &unmatched->submissions[place];
    const char *zone = enrolments->class->policy.zone;
    json_t *entry = describe(enrolment, lab->lab, zone);
    add_other_ids(entry, enrolment);
    const Submission *best = submissions_best(submissions, zone);
    if (best) {
        json_object_set(entry, "hand_in", best->hand_in);
        if (submission_rank(best) != RANK_NOTHING)
            field_set_text(entry, "submitted", time_for(best, enrolments, enrolment));
        if (best->is_settled)
            json_object_set_new(entry, "settled", json_true());
        compare_others(entry, best, submissions, zone);
        add_written(entry, best, submissions, zone);
        written_lateness_find(entry, enrolments, enrolment, submissions, best);
        add_reply_to(entry, enrolment, submissions, zone);
        if (submission_rank(best) == RANK_INCIDENTAL && enrolments->has_own_download)
            field_add_note(entry, "came-along",
                           "the file that counts was handed in with another lab");
    }
    if (enrolments->class->roster.people.count > 0 && !enrolment->identity.person &&
        !(best && best->is_settled))
        field_add_note(entry, "stranger", "not found in the roster");
    evidence_list_doubts(entry, unmatched, place, best);
    /* Every doubt so far is about which work is theirs. One about its time hides nothing. */
    if (*field_text(entry, "doubt"))
        json_object_set_new(entry, "owner_in_doubt", json_true());
    deadlines_apply(deadlines, lab, entry, enrolment->identity.person);
    return entry;
}

/* For each enrolment, the submissions that could count for it: its own, or those of its whole
 * group. */
static Submissions *gather_submissions(const Enrolments *enrolments) {
    json_t *members = json_object(); /* by group, the places of those who handed something in */
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Enrolment *enrolment = &enrolments->list.items[i];
        if (enrolment->group && enrolment->submissions.count > 0)
            json_array_append_new(field_array(members, enrolment->group),
                                  json_integer((json_int_t)i));
    }
    Submissions *submissions = alloc_zeroed(enrolments->list.count + 1, sizeof *submissions);
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Enrolment *enrolment = &enrolments->list.items[i];
        if (!enrolment->group) {
            add_submissions(&submissions[i], enrolment);
            continue;
        }
        EACH_JSON(member, json_object_get(members, enrolment->group))
            add_submissions(&submissions[i], &enrolments->list.items[json_integer_value(member)]);
    }
    json_decref(members);
    return submissions;
}

/* Whether the enrolment gets an entry. Someone who is not in the roster and only handed in another
 * lab gets none, since nothing shows that they were meant to do this one. */
static bool needs_entry(const Enrolments *enrolments, const Enrolment *enrolment) {
    if (enrolment->is_group)
        return false;
    if (enrolment->identity.person || enrolment->group ||
        enrolments->class->roster.people.count == 0)
        return true;
    for (size_t i = 0; i < enrolment->submissions.count; i++) {
        const json_t *hand_in = enrolment->submissions.items[i].hand_in;
        if (!hand_in_is_empty(hand_in) ||
            !(field_is_true(hand_in, "incidental") || field_is_true(hand_in, "has_other_lab")))
            return true;
    }
    return false;
}

static void add_entries(json_t *result, const Enrolments *enrolments, const LabPolicy *lab,
                        Deadlines *deadlines) {
    Submissions *submissions = gather_submissions(enrolments);
    Unmatched unmatched = unmatched_find(enrolments, submissions);
    for (size_t i = 0; i < enrolments->list.count; i++)
        if (needs_entry(enrolments, &enrolments->list.items[i]))
            json_array_append_new(field_array(result, "entries"),
                                  entry_of(lab, &unmatched, i, deadlines));
    json_array_extend(field_array(result, "unmatched"), unmatched.list);
    unmatched_free(&unmatched);
    for (size_t i = 0; i < enrolments->list.count; i++)
        free(submissions[i].items);
    free(submissions);
}

static bool add_lab(json_t *result, const Class *class, const LabPolicy *lab, Deadlines *deadlines,
                    Error *error) {
    Enrolments enrolments;
    bool ok = enrolments_fill(&enrolments, class, lab->lab, error);
    if (ok)
        add_entries(result, &enrolments, lab, deadlines);
    EACH_JSON(note, json_object_get(enrolments.notes, "notes")) {
        field_set_text(note, "lab", lab->lab->id);
        json_array_append(field_array(result, "notes"), note);
    }
    enrolments_free(&enrolments);
    return ok;
}

static int by_student_and_lab(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = strcmp(field_text(a, "student"), field_text(b, "student"));
    if (order == 0)
        order = strcmp(field_text(a, "person"), field_text(b, "person"));
    return order ? order : strcmp(field_text(a, "lab"), field_text(b, "lab"));
}

static bool has_hand_ins(const json_t *ledger, const Lab *lab) {
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        if (field_equals(hand_in, "lab", lab->id))
            return true;
    return false;
}

json_t *entries_list(const Class *class, Error *error) {
    json_t *result = json_object();
    Deadlines deadlines = deadlines_open(class);
    bool ok = true;
    for (size_t i = 0; ok && i < class->policy.labs.count; i++) {
        const LabPolicy *lab = &class->policy.labs.items[i];
        if (lab->offered && has_hand_ins(class->store.ledger, lab->lab))
            ok = add_lab(result, class, lab, &deadlines, error);
    }
    deadlines_close(&deadlines, result);
    fields_sort(field_array(result, "entries"), by_student_and_lab);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}

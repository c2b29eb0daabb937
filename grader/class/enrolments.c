/* The list is built in this order:
 *
 *   1. Everyone in the roster is enrolled, in the roster's order; unmatched.c relies on that. With
 * no roster, it is everyone who has handed in any lab.
 *   2. Each hand-in goes to the students whom `grader match` has named for it, or else to the one
 *      whom ties.h finds. A submitter who fits nobody is enrolled under the download's id.
 *   3. Students are put in their groups.
 *   4. Answers that were in a download but were not graded are noted against their authors. */
#include "class/enrolments.h"

#include <stdlib.h>
#include <string.h>

#include "class/matches.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"

static Identity identity_of_person(const Person *person) {
    return (Identity){"", person->id, person->name, person->email, person};
}

static char *key_of(const Identity *identity) {
    return identity->person ? alloc_format("person %s", identity->person->id)
                            : alloc_format("student %s", identity->id);
}

/* Null if they have none. */
static Enrolment *find_enrolment(const Enrolments *enrolments, const Identity *identity) {
    char *key = key_of(identity);
    const json_t *place = json_object_get(enrolments->index, key);
    free(key);
    return place ? &enrolments->list.items[json_integer_value(place)] : NULL;
}

/* Enrols them if need be. The pointer lasts until the next student is enrolled. */
static Enrolment *enrolment_of(Enrolments *enrolments, const Identity *identity) {
    char *key = key_of(identity);
    if (!json_object_get(enrolments->index, key)) {
        json_object_set_new(enrolments->index, key,
                            json_integer((json_int_t)enrolments->list.count));
        ARRAY_PUSH(enrolments->list, (Enrolment){*identity});
    }
    Enrolment *enrolment =
        &enrolments->list.items[json_integer_value(json_object_get(enrolments->index, key))];
    free(key);
    return enrolment;
}

static Enrolment *enrolment_of_person(Enrolments *enrolments, const Person *person) {
    Identity identity = identity_of_person(person);
    return enrolment_of(enrolments, &identity);
}

/* Moodle numbers groups and participants separately, so a group's id may also be a
 * participant's. */
static bool is_moodle_group(const Enrolments *enrolments, const Identity *identity) {
    return strcmp(identity->layout, LAYOUT_MOODLE) == 0 &&
           groups_find(&enrolments->groups, identity->name);
}

const char *enrolments_time_of(const Enrolments *enrolments, const Identity *identity,
                               const json_t *hand_in) {
    if (is_moodle_group(enrolments, identity))
        return field_text(hand_in, "time");
    for (size_t i = enrolments->times.count; i-- > 0;) {
        const Person *row = roster_find(&enrolments->times.items[i], identity);
        const json_t *list = json_array_get(enrolments->time_lists, i);
        bool came_after = field_number(list, "sequence") >= field_number(hand_in, "sequence");
        if (row && *row->time && came_after)
            return row->time;
    }
    return field_text(hand_in, "time");
}

/* ---- Submissions. */

/* The enrolment of someone whom a decision names; null if the roster no longer has them. */
static Enrolment *enrolment_named(Enrolments *enrolments, const char *id) {
    const Roster *roster = &enrolments->class->roster;
    if (roster->people.count == 0)
        return enrolment_of(enrolments, &(Identity){"", id, "", ""});
    const Person *person = roster_person(roster, id);
    if (!person)
        person = roster_find(roster, &(Identity){"", id, "", ""});
    return person ? enrolment_of_person(enrolments, person) : NULL;
}

/* Gives the submission to each student whom a person's decision names. False if there is none. */
static bool add_as_decided(Enrolments *enrolments, Submission submission, const json_t *decision) {
    bool is_given = false;
    EACH_JSON(id, json_object_get(decision, "people")) {
        Enrolment *enrolment =
            json_is_string(id) ? enrolment_named(enrolments, json_string_value(id)) : NULL;
        if (!enrolment)
            continue;
        const Person *person = enrolment->identity.person;
        submission.submitter = person ? identity_of_person(person) : enrolment->identity;
        submission.is_settled = is_given = true;
        submission.time = enrolments_time_of(enrolments, &submission.submitter, submission.hand_in);
        if (!*submission.time)
            submission.time =
                enrolments_time_of(enrolments, &submission.source, submission.hand_in);
        ARRAY_PUSH(enrolment->submissions, submission);
    }
    return is_given;
}

static bool is_test_student(const Enrolments *enrolments, const Identity *submitter) {
    return strcmp(submitter->layout, LAYOUT_CANVAS) == 0 &&
           strings_contain(&enrolments->class->roster.test_ids, submitter->id);
}

/* Gives the submission to the student whom its id or name fits. */
static void add_as_found(Enrolments *enrolments, Submission submission) {
    Tie tie = ties_find(&enrolments->ties, submission.hand_in, &submission.source);
    submission.submitter = tie.identity;
    if (tie.match.person && identity_is_anonymous(&tie.identity))
        submission.submitter = identity_of_person(tie.match.person);
    submission.by_name = tie.match.person && tie.match.by_name;
    submission.is_ambiguous = tie.match.maybe.count > 0;
    submission.is_settled = is_test_student(enrolments, &tie.identity);
    submission.names_group = tie.names_group;
    submission.may_name_group = tie.may_name_group;
    submission.time = enrolments_time_of(enrolments, &submission.submitter, submission.hand_in);
    Enrolment *enrolment = enrolment_of(enrolments, &submission.submitter);
    enrolment->identity = submission.submitter;
    ARRAY_PUSH(enrolment->submissions, submission);
    if (tie.group)
        json_object_set_new(enrolments->groups.named, tie.group, json_true());
    if (tie.group && !tie.match.person) {
        enrolment->group = tie.group;
        enrolment->is_group = true;
    }
    for (size_t i = 0; i < tie.match.maybe.count; i++) {
        Enrolment *maybe = enrolment_of_person(enrolments, tie.match.maybe.items[i]);
        ARRAY_PUSH(maybe->maybe_by, submission.source.id);
    }
    free(tie.match.maybe.items);
}

static void add_submission(Enrolments *enrolments, json_t *hand_in, const json_t *submitter) {
    Submission submission = {hand_in, .source = ties_identity(hand_in, submitter)};
    const json_t *decision =
        matches_find(enrolments->decisions, enrolments->lab->id, &submission.source);
    enrolments->has_own_download |= !field_is_true(hand_in, "incidental");
    if (field_is_true(decision, "nobody")) {
        submission.submitter = submission.source;
        submission.is_settled = true;
        submission.time = enrolments_time_of(enrolments, &submission.source, hand_in);
        Enrolment *enrolment = enrolment_of(enrolments, &submission.source);
        ARRAY_PUSH(enrolment->submissions, submission);
    } else if (!add_as_decided(enrolments, submission, decision)) {
        add_as_found(enrolments, submission);
    }
}

/* With no roster, the class is everyone who has handed in any lab. Ids that hold for one
 * assignment only are left out: Moodle's, anonymous ones, and those in a lab that is done in
 * groups. */
static void add_known_students(Enrolments *enrolments, const json_t *ledger) {
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        const char *lab = field_text(hand_in, "lab");
        const json_t *kept = json_object_get(json_object_get(ledger, "labs"), lab);
        if (field_equals(hand_in, "layout", LAYOUT_MOODLE) || json_object_get(kept, "groups"))
            continue;
        EACH_JSON(submitter, json_object_get(hand_in, "submitters")) {
            Identity identity = ties_identity(hand_in, submitter);
            if (!identity_is_anonymous(&identity) &&
                field_length(matches_find(enrolments->decisions, lab, &identity), "people") == 0)
                enrolment_of(enrolments, &identity);
        }
    }
}

static bool was_graded(const Enrolment *enrolment, const json_t *answer) {
    for (size_t i = 0; enrolment && i < enrolment->submissions.count; i++)
        if (field_equals(answer, "content",
                         hand_in_content(enrolment->submissions.items[i].hand_in).hex))
            return true;
    return false;
}

/* An answer that was passed over is one to this lab in a download that was graded for other
 * labs. */
static void add_passed_over(Enrolments *enrolments, const json_t *answer, const json_t *submitter) {
    Identity source = ties_identity(answer, submitter);
    const json_t *decision = matches_find(enrolments->decisions, NULL, &source);
    EACH_JSON(id, json_object_get(decision, "people")) {
        Enrolment *enrolment =
            json_is_string(id) ? enrolment_named(enrolments, json_string_value(id)) : NULL;
        if (enrolment && !was_graded(enrolment, answer))
            enrolment->has_passed_over = true;
    }
    if (decision || is_test_student(enrolments, &source))
        return;
    Tie tie = ties_find(&enrolments->ties, answer, &source);
    free(tie.match.maybe.items);
    Enrolment *enrolment = find_enrolment(enrolments, &tie.identity);
    if (was_graded(enrolment, answer))
        return;
    if (enrolment && !enrolment->is_group)
        enrolment->has_passed_over = true;
    /* It may be a group's, or a stranger's. */
    if (!enrolment || enrolment->is_group || tie.names_group || tie.may_name_group)
        enrolments->has_untied_passed_over = true;
}

/* ---- Groups. */

/* A roster's groups may be tutorial groups, so they count only where a download names them. */
static void join_roster_groups(Enrolments *enrolments, const Roster *roster) {
    for (size_t i = 0; i < roster->people.count; i++)
        enrolment_of_person(enrolments, &roster->people.items[i])->group =
            groups_of_person(&enrolments->groups, &roster->people.items[i], true);
}

/* Adds someone who is in the list of groups, but in no download and not in the roster. */
static void add_member(Enrolments *enrolments, const Person *row, const char *group) {
    Identity identity = {"", row->id, row->name, row->email};
    const json_t *decision = matches_find(enrolments->decisions, enrolments->lab->id, &identity);
    const char *id = json_string_value(json_array_get(json_object_get(decision, "people"), 0));
    Enrolment *enrolment = id ? enrolment_named(enrolments, id) : NULL;
    if (!enrolment && enrolments->class->roster.people.count > 0)
        field_add_note(enrolments->notes, "stranger",
                       "`%s` is in the list of groups, but not in the roster", row->id);
    if (!enrolment)
        enrolment = enrolment_of(enrolments, &identity);
    enrolment->group = group;
}

static void join_listed_groups(Enrolments *enrolments) {
    const Roster *sheet = &enrolments->group_sheet;
    bool *is_enrolled = alloc_zeroed(sheet->people.count + 1, sizeof *is_enrolled);
    for (size_t i = 0; i < enrolments->list.count; i++) {
        Enrolment *enrolment = &enrolments->list.items[i];
        const Person *row = is_moodle_group(enrolments, &enrolment->identity)
                                ? NULL
                                : roster_find(sheet, &enrolment->identity);
        if (!row)
            continue;
        enrolment->group = groups_of_person(&enrolments->groups, row, false);
        enrolment->is_group = false;
        is_enrolled[row - sheet->people.items] = true;
    }
    for (size_t i = 0; i < sheet->people.count; i++) {
        const char *group = groups_of_person(&enrolments->groups, &sheet->people.items[i], false);
        if (!is_enrolled[i] && group)
            add_member(enrolments, &sheet->people.items[i], group);
    }
    free(is_enrolled);
}

static void note_unused_times(Enrolments *enrolments, const Roster *sheet) {
    bool *is_enrolled = alloc_zeroed(sheet->people.count + 1, sizeof *is_enrolled);
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Person *row = roster_find(sheet, &enrolments->list.items[i].identity);
        if (row)
            is_enrolled[row - sheet->people.items] = true;
    }
    for (size_t i = 0; i < sheet->people.count; i++)
        if (!is_enrolled[i] && strlen(sheet->people.items[i].time) > 1)
            field_add_note(enrolments->notes, "stranger",
                           "`%s` has a time, but is nobody in the class",
                           sheet->people.items[i].id);
    free(is_enrolled);
}

static bool load_sheets(Enrolments *enrolments, const json_t *kept, Error *error) {
    const json_t *groups = json_object_get(kept, "groups");
    if (groups && !class_load_sheet(enrolments->class, groups, enrolments->lab,
                                    &enrolments->group_sheet, error))
        return false;
    enrolments->groups = groups_of(groups ? &enrolments->group_sheet : &enrolments->class->roster);
    enrolments->time_lists = json_object_get(kept, "times");
    EACH_JSON(list, enrolments->time_lists) {
        ARRAY_PUSH(enrolments->times, (Roster){0});
        if (!class_load_sheet(enrolments->class, list, enrolments->lab,
                              &ARRAY_LAST(enrolments->times), error))
            return false;
    }
    return true;
}

/* Null unless the hand-in is for this lab. */
static json_t *submitters_of(const Enrolments *enrolments, const json_t *hand_in) {
    return field_equals(hand_in, "lab", enrolments->lab->id)
               ? json_object_get(hand_in, "submitters")
               : NULL;
}

bool enrolments_fill(Enrolments *enrolments, const Class *class, const Lab *lab, Error *error) {
    const json_t *ledger = class->store.ledger;
    const json_t *kept = json_object_get(json_object_get(ledger, "labs"), lab->id);
    *enrolments = (Enrolments){.index = json_object(),
                               .notes = json_object(),
                               .class = class,
                               .lab = lab,
                               .decisions = matches_index(ledger)};
    if (!load_sheets(enrolments, kept, error))
        return false;
    enrolments->ties = ties_open(class, lab, &enrolments->groups);
    for (size_t i = 0; i < class->roster.people.count; i++)
        enrolment_of_person(enrolments, &class->roster.people.items[i]);
    if (class->roster.people.count == 0)
        add_known_students(enrolments, ledger);
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        EACH_JSON(submitter, submitters_of(enrolments, hand_in))
            add_submission(enrolments, hand_in, submitter);
    if (json_object_get(kept, "groups"))
        join_listed_groups(enrolments);
    else
        join_roster_groups(enrolments, &class->roster);
    EACH_JSON(download, json_object_get(ledger, "downloads"))
        EACH_JSON(answer, json_object_get(download, "passed_over"))
            EACH_JSON(submitter, submitters_of(enrolments, answer))
                add_passed_over(enrolments, answer, submitter);
    for (size_t i = 0; i < enrolments->times.count; i++)
        note_unused_times(enrolments, &enrolments->times.items[i]);
    return true;
}

void enrolments_free(Enrolments *enrolments) {
    for (size_t i = 0; i < enrolments->list.count; i++) {
        free(enrolments->list.items[i].submissions.items);
        free(enrolments->list.items[i].maybe_by.items);
    }
    for (size_t i = 0; i < enrolments->times.count; i++)
        roster_free(&enrolments->times.items[i]);
    free(enrolments->list.items);
    free(enrolments->times.items);
    roster_free(&enrolments->group_sheet);
    groups_free(&enrolments->groups);
    ties_close(&enrolments->ties);
    json_decref(enrolments->index);
    json_decref(enrolments->notes);
    json_decref(enrolments->decisions);
}

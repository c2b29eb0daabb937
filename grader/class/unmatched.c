/* A student must not get a 0 while a submission that is tied to nobody could be theirs. This
 * file finds such submissions, and the students who could have written them.
 *
 * With a roster, a submission is unmatched if it fits nobody, if it fits several people, or if
 * it is filed under one member of a group whose other members are unknown. Anyone could be its
 * author, except those who handed in something else in the same download.
 *
 * Canvas's download does not tell a group's name from a student's. So work under a name that no
 * roster confirms counts for its submitter, and may be any other student's as well.
 *
 * With no roster, each id is taken for a person, and the class is everyone who has handed in any
 * lab. Two ids may still belong to one person, as when a student misnames a folder. That is
 * ruled out if some lab has an answer from both, if one system issued both, or if one download
 * lists both. */
#include "class/unmatched.h"

#include <stdlib.h>
#include <string.h>

#include "class/fuzzy_match.h"
#include "class/matches.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"

enum {
    MOST_SUGGESTED = 3
};

static const char *const FITS_NOBODY = "it fits nobody in the roster";
static const char *const FITS_SEVERAL = "it fits more than one person in the roster";
static const char *const NAMES_GROUP =
    "it is under a name that may be a group's; if so, give --groups, or name each member";
static const char *const HAS_NAMESAKE = "it and another submission fit one person, by name alone";
static const char *const IS_LISTED_MEMBER = "it is in the list of groups, but not in the roster";
static const char *const MAY_BE_ANOTHER =
    "they have no submission, but may have one under another id; a roster would tell";

static bool holds_work(const Submission *submission) {
    return submission_rank(submission) > RANK_SKELETON ||
           (field_length(submission->hand_in, "written") > 0 &&
            !field_is_true(submission->hand_in, "incidental"));
}

static bool has_answer(const Submissions *submissions) {
    for (size_t i = 0; i < submissions->count; i++)
        if (submission_rank(submissions->items[i]) > RANK_SKELETON)
            return true;
    return false;
}

/* Whether a student with the submissions `own` cannot have made that hand-in, because they have
 * another in the same download. A learning system lists each student once, so any other will do.
 * In a plain folder a student may have two subfolders, so it must be a real answer, and no older
 * than the hand-in. */
static bool is_ruled_out(const Submissions *own, const json_t *hand_in) {
    for (size_t i = 0; i < own->count && *field_text(hand_in, "origin"); i++) {
        const json_t *theirs = own->items[i]->hand_in;
        if (!field_equals(theirs, "origin", field_text(hand_in, "origin")))
            continue;
        if (!field_equals(hand_in, "layout", LAYOUT_PLAIN)) {
            if (field_equals(theirs, "layout", field_text(hand_in, "layout")))
                return true;
        } else if (submission_rank(own->items[i]) == RANK_FULL &&
                   field_number(theirs, "sequence") >= field_number(hand_in, "sequence")) {
            return true;
        }
    }
    return false;
}

/* Keeps the hand-in if it is the latest of its download. It is null for a student who is only
 * known from a list of groups, and an empty object then stands for it, which rules nobody out. */
static void add_source(json_t *sources, json_t *hand_in) {
    Path key = path_format("%s %s", field_text(hand_in, "origin"), field_text(hand_in, "layout"));
    const json_t *known = json_object_get(sources, key.text);
    if (!known || field_number(hand_in, "sequence") > field_number(known, "sequence"))
        json_object_set_new(sources, key.text, hand_in ? json_incref(hand_in) : json_object());
}

static json_t *add_item(Unmatched *unmatched, const Identity *identity, const char *reason) {
    json_t *item = json_pack("{ss s[]}", "lab", unmatched->enrolments->lab->id, "likely");
    field_set_text(item, "layout", identity->layout);
    field_set_text(item, "student", identity->id);
    field_set_text(item, "name", identity->name);
    field_set_text(item, "reason", reason);
    json_array_append_new(unmatched->list, item);
    return item;
}

static void suggest(json_t *item, const Identity *who, const char *why) {
    json_t *likely = json_object();
    field_set_text(likely, "person", who->person ? who->person->id : who->id);
    field_set_text(likely, "name", who->person ? who->person->name : who->name);
    field_set_text(likely, "why", why);
    json_array_append_new(field_array(item, "likely"), likely);
}

/* ---- With a roster, whose people have the first enrolments, in its order. */

typedef struct {
    Unmatched *unmatched;
    FuzzyIndex index;
    ARRAY_OF(size_t) absent; /* the enrolments of those with no answer */
    json_t *rivals;          /* from an ambiguous submitter's id to the enrolments that it fits */
    json_t *seen;
} Search;

static void start_search(Search *search) {
    const Enrolments *enrolments = search->unmatched->enrolments;
    search->index = fuzzy_open(enrolments->class->store.blobs.text);
    for (size_t i = 0; i < enrolments->class->roster.people.count; i++) {
        const Enrolment *enrolment = &enrolments->list.items[i];
        bool is_absent = !has_answer(&search->unmatched->submissions[i]);
        fuzzy_add(&search->index, enrolment->identity.person, is_absent);
        if (is_absent)
            ARRAY_PUSH(search->absent, i);
        for (size_t j = 0; j < enrolment->maybe_by.count; j++)
            json_array_append_new(field_array(search->rivals, enrolment->maybe_by.items[j]),
                                  json_integer((json_int_t)i));
    }
}

/* A folder that is named by a number says whose it is, so nobody with another number is guessed. */
static bool has_another_number(const Identity *submitter, const Identity *absent) {
    return strcmp(submitter->layout, LAYOUT_PLAIN) == 0 && string_is_number(submitter->id) &&
           string_is_number(absent->person->id);
}

/* Suggests the students whose names or ids resemble the submitter's. If there are none, and only
 * a few students have no answer, it suggests those. */
static void suggest_alike(Search *search, json_t *item, const Identity *submitter,
                          const json_t *hand_in) {
    Unmatched *unmatched = search->unmatched;
    const Enrolments *enrolments = unmatched->enrolments;
    Suggestions found = fuzzy_find(&search->index, submitter, hand_in);
    size_t best = 0;
    for (size_t i = 0; i < found.count; i++) {
        const Suggestion *likely = &found.items[i];
        size_t enrolment = (size_t)(likely->person - enrolments->class->roster.people.items);
        bool is_second_folder = likely->is_named && field_equals(hand_in, "layout", LAYOUT_PLAIN);
        if (!is_second_folder && is_ruled_out(&unmatched->submissions[enrolment], hand_in))
            continue;
        if (likely->is_named)
            unmatched->authorship[enrolment] = AUTHOR_NAMED;
        best = MAX_OF(best, likely->score);
        if (likely->score * 2 > best && field_length(item, "likely") < MOST_SUGGESTED)
            suggest(item, &enrolments->list.items[enrolment].identity, likely->why);
    }
    free(found.items);
    if (best > 0 || search->absent.count > MOST_SUGGESTED)
        return;
    for (size_t i = 0; i < search->absent.count; i++) {
        size_t enrolment = search->absent.items[i];
        const Identity *absent = &enrolments->list.items[enrolment].identity;
        if (!is_ruled_out(&unmatched->submissions[enrolment], hand_in) &&
            !has_another_number(submitter, absent))
            suggest(item, absent, "they have no submission");
    }
}

/* For a submitter who fits several people: each of them may be its author. */
static void suggest_rivals(Search *search, json_t *item, const Identity *submitter,
                           const json_t *hand_in) {
    Unmatched *unmatched = search->unmatched;
    EACH_JSON(place, json_object_get(search->rivals, submitter->id)) {
        size_t enrolment = (size_t)json_integer_value(place);
        if (is_ruled_out(&unmatched->submissions[enrolment], hand_in))
            continue;
        unmatched->authorship[enrolment] = AUTHOR_NAMED;
        suggest(item, &unmatched->enrolments->list.items[enrolment].identity,
                "the id or the name is theirs");
    }
}

static void add_unmatched(Search *search, const Identity *submitter, const Submission *submission,
                          const char *reason) {
    Unmatched *unmatched = search->unmatched;
    json_t *hand_in = submission ? submission->hand_in : NULL;
    if (!search->index.holders)
        start_search(search);
    if (reason != FITS_SEVERAL)
        add_source(unmatched->sources, hand_in);
    Path key = path_format("%s %s", submitter->layout, submitter->id);
    if (json_object_get(search->seen, key.text))
        return;
    json_object_set_new(search->seen, key.text, json_true());
    json_t *item = add_item(unmatched, submitter, reason);
    if (submission && submission->submitter.person)
        suggest(item, &submission->submitter, "it now counts for them");
    else if (reason == FITS_SEVERAL)
        suggest_rivals(search, item, submitter, hand_in);
    else
        suggest_alike(search, item, submitter, hand_in);
}

/* Why the submission is unmatched; null if it is not. */
static const char *reason_for(const Enrolment *enrolment, const Submission *submission) {
    if (submission->is_settled || enrolment->is_group || !holds_work(submission))
        return NULL;
    if (!enrolment->identity.person)
        return submission->is_ambiguous ? FITS_SEVERAL : FITS_NOBODY;
    if (submission->names_group && !enrolment->group)
        return NAMES_GROUP;
    for (size_t i = 0; i < enrolment->submissions.count; i++)
        if (submissions_are_namesakes(submission, &enrolment->submissions.items[i]) &&
            field_equals(submission->hand_in, "origin",
                         field_text(enrolment->submissions.items[i].hand_in, "origin")))
            return HAS_NAMESAKE;
    return NULL;
}

static void find_with_roster(Unmatched *unmatched) {
    const Enrolments *enrolments = unmatched->enrolments;
    Search search = {unmatched, .rivals = json_object(), .seen = json_object()};
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Enrolment *enrolment = &enrolments->list.items[i];
        for (size_t j = 0; j < enrolment->submissions.count; j++) {
            const Submission *submission = &enrolment->submissions.items[j];
            const char *reason = reason_for(enrolment, submission);
            if (reason)
                add_unmatched(&search, &submission->source, submission, reason);
        }
        bool is_only_in_group_list =
            !enrolment->identity.person && enrolment->submissions.count == 0;
        if (is_only_in_group_list && has_answer(&unmatched->submissions[i]) &&
            !matches_find(enrolments->decisions, enrolments->lab->id, &enrolment->identity))
            add_unmatched(&search, &enrolment->identity, NULL, IS_LISTED_MEMBER);
    }
    if (search.index.holders)
        fuzzy_close(&search.index);
    free(search.absent.items);
    json_decref(search.rivals);
    json_decref(search.seen);
}

/* ---- With no roster. */

/* Who issued the id. Two ids from one issuer are two people's. It is empty for an id that
 * somebody typed, unless that is a number, and for one that holds for a single assignment. */
static const char *kind_of_id(const Identity *identity) {
    bool is_typed = strcmp(identity->layout, LAYOUT_PLAIN) == 0;
    if (strcmp(identity->layout, LAYOUT_MOODLE) == 0 || identity_is_anonymous(identity))
        return "";
    if (is_typed)
        return string_is_number(identity->id) ? LAYOUT_PLAIN : "";
    return identity->layout;
}

/* A history has, for each id, a bit set of the labs that it has answered. This value stands for an
 * id that a person has declared to be nobody else's. */
static const uint64_t DISTINCT_PERSON = INT64_MAX;
/* The id's bit set. */
static uint64_t labs_of(const json_t *history, const char *id) {
    return (uint64_t)json_integer_value(json_object_get(history, id));
}

static uint64_t bit_of(const Enrolments *enrolments, const char *lab) {
    const Course *course = enrolments->class->course;
    for (size_t i = 0; i < course->labs.count; i++)
        if (strcmp(course->labs.items[i].id, lab) == 0)
            return (uint64_t)1 << i % 63;
    return 0;
}

static void add_to_history(json_t *history, const Enrolments *enrolments, const json_t *hand_in,
                           const Identity *identity) {
    const char *lab = field_text(hand_in, "lab");
    uint64_t bit = bit_of(enrolments, lab);
    const json_t *decision = matches_find(enrolments->decisions, lab, identity);
    if (field_is_true(decision, "nobody"))
        bit = DISTINCT_PERSON;
    const char *id = json_string_value(json_array_get(json_object_get(decision, "people"), 0));
    if (!id)
        id = identity->id;
    json_object_set_new(history, id, json_integer((json_int_t)(labs_of(history, id) | bit)));
}

static const char *origin_of(const Enrolment *enrolment) {
    return field_text(ARRAY_LAST(enrolment->submissions).hand_in, "origin");
}

/* The places of the students who have an answer. Those with the same labs, issuer and download
 * are all alike to may_be_one_person, so one represents them, and the search is not quadratic. */
static json_t *representatives(Unmatched *unmatched, const json_t *history) {
    const Enrolments *enrolments = unmatched->enrolments;
    json_t *places = json_object();
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Enrolment *enrolment = &enrolments->list.items[i];
        const Submission *submission =
            enrolment->submissions.count > 0 ? &ARRAY_LAST(enrolment->submissions) : NULL;
        if (!submission || enrolment->is_group || !holds_work(submission))
            continue;
        if (submission->names_group && !enrolment->group && !submission->is_settled) {
            suggest(add_item(unmatched, &submission->source, NAMES_GROUP), &enrolment->identity,
                    "it now counts for them");
            add_source(unmatched->sources, submission->hand_in);
        }
        Path key =
            path_format("%llx %s %s", (unsigned long long)labs_of(history, enrolment->identity.id),
                        kind_of_id(&enrolment->identity), origin_of(enrolment));
        json_object_set_new(places, key.text, json_integer((json_int_t)i));
    }
    return places;
}

/* A file that only came along with another lab is not counted as an answer here. */
static json_t *history_of(const Enrolments *enrolments) {
    json_t *history = json_object();
    EACH_JSON(hand_in, json_object_get(enrolments->class->store.ledger, "hand_ins")) {
        if (hand_in_is_empty(hand_in) || field_is_true(hand_in, "incidental"))
            continue;
        EACH_JSON(submitter, json_object_get(hand_in, "submitters")) {
            Identity identity = ties_identity(hand_in, submitter);
            add_to_history(history, enrolments, hand_in, &identity);
        }
    }
    return history;
}

/* `present` has an answer to this lab, and `absent` has none. */
static bool may_be_one_person(const json_t *history, const Enrolment *absent,
                              const Enrolment *present) {
    for (size_t i = 0; i < absent->submissions.count; i++)
        if (field_equals(absent->submissions.items[i].hand_in, "origin", origin_of(present)))
            return false;
    const char *kind = kind_of_id(&absent->identity);
    uint64_t labs = labs_of(history, absent->identity.id);
    uint64_t others = labs_of(history, present->identity.id);
    if (labs == DISTINCT_PERSON || others == DISTINCT_PERSON || (labs & others) != 0)
        return false;
    return !*kind || strcmp(kind, kind_of_id(&present->identity)) != 0;
}

static void find_without_roster(Unmatched *unmatched) {
    const Enrolments *enrolments = unmatched->enrolments;
    json_t *history = history_of(enrolments);
    json_t *present = representatives(unmatched, history), *place;
    for (size_t i = 0; i < enrolments->list.count; i++) {
        const Identity *absent = &enrolments->list.items[i].identity;
        if (has_answer(&unmatched->submissions[i]) || !*absent->layout)
            continue;
        const char *key;
        json_object_foreach(present, key, place)
            if (may_be_one_person(history, &enrolments->list.items[i],
                                  &enrolments->list.items[json_integer_value(place)]))
                unmatched->authorship[i] = AUTHOR_POSSIBLE;
        if (unmatched->authorship[i] != AUTHOR_RULED_OUT)
            json_object_set_new(add_item(unmatched, absent, MAY_BE_ANOTHER), "absent", json_true());
    }
    json_decref(present);
    json_decref(history);
}

/* ---- With a roster or without. */

static void find_maybe_groups(Unmatched *unmatched) {
    for (size_t i = 0; i < unmatched->enrolments->list.count; i++) {
        const Enrolment *enrolment = &unmatched->enrolments->list.items[i];
        for (size_t j = 0; j < enrolment->submissions.count && !enrolment->group; j++) {
            const Submission *submission = &enrolment->submissions.items[j];
            if (submission->may_name_group && !submission->is_settled && holds_work(submission))
                add_source(unmatched->maybe_groups, submission->hand_in);
        }
    }
}

Unmatched unmatched_find(const Enrolments *enrolments, const Submissions *submissions) {
    Unmatched unmatched = {
        enrolments,    submissions,   json_array(),
        json_object(), json_object(), alloc_zeroed(enrolments->list.count + 1, sizeof(Authorship))};
    if (enrolments->class->roster.people.count > 0)
        find_with_roster(&unmatched);
    else
        find_without_roster(&unmatched);
    find_maybe_groups(&unmatched);
    return unmatched;
}

void unmatched_free(Unmatched *unmatched) {
    json_decref(unmatched->list);
    json_decref(unmatched->sources);
    json_decref(unmatched->maybe_groups);
    free(unmatched->authorship);
}

static bool may_have_made_one(const Submissions *own, json_t *sources) {
    const char *key;
    json_t *hand_in;
    json_object_foreach(sources, key, hand_in)
        if (!is_ruled_out(own, hand_in))
            return true;
    return false;
}

Authorship unmatched_authorship(const Unmatched *unmatched, size_t enrolment) {
    const Enrolments *enrolments = unmatched->enrolments;
    if (unmatched->authorship[enrolment] != AUTHOR_RULED_OUT)
        return unmatched->authorship[enrolment];
    if (enrolments->class->roster.people.count > 0 &&
        !enrolments->list.items[enrolment].identity.person)
        return AUTHOR_RULED_OUT;
    if (may_have_made_one(&unmatched->submissions[enrolment], unmatched->sources))
        return AUTHOR_POSSIBLE;
    if (may_have_made_one(&unmatched->submissions[enrolment], unmatched->maybe_groups))
        return AUTHOR_IN_GROUP;
    return AUTHOR_RULED_OUT;
}

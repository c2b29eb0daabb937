/* With a roster, a submission is unmatched if it fits nobody, fits several people, or is filed
 * under one member of a group whose others are unknown. Anyone might be its author, but for those
 * whom the same download shows to have handed in something else.
 *
 * Canvas's download does not tell a group's name from a student's. So work under a name that no
 * roster shows to be its submitter's own counts for them, and may be anyone else's too.
 *
 * With no roster, each id is taken for a person, and the class is everyone who has handed in any
 * lab. Two ids may still be one person's if no lab has an answer from both, unless one system
 * issued both or one download lists both. */
#include "class/unmatched.h"

#include <stdlib.h>
#include <string.h>

#include "class/likeness.h"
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

static bool holds_work(const Offer *offer) {
    return offer_standing(offer) > STANDING_SKELETON ||
           (field_length(offer->hand_in, "written") > 0 &&
            !field_is_true(offer->hand_in, "incidental"));
}

static bool has_answer(const Offers *offers) {
    for (size_t i = 0; i < offers->count; i++)
        if (offer_standing(offers->items[i]) > STANDING_SKELETON)
            return true;
    return false;
}

/* A system lists each student once, but one student may have two folders. A folder that was added
 * to since may hold anyone's second try. */
static bool is_ruled_out(const Offers *own, const json_t *hand_in) {
    for (size_t i = 0; i < own->count && *field_text(hand_in, "origin"); i++) {
        const json_t *theirs = own->items[i]->hand_in;
        if (!field_equals(theirs, "origin", field_text(hand_in, "origin")))
            continue;
        if (!field_equals(hand_in, "layout", LAYOUT_PLAIN)) {
            if (field_equals(theirs, "layout", field_text(hand_in, "layout")))
                return true;
        } else if (offer_standing(own->items[i]) == STANDING_FULL &&
                   field_number(theirs, "sequence") >= field_number(hand_in, "sequence")) {
            return true;
        }
    }
    return false;
}

static void add_source(json_t *sources, json_t *hand_in) {
    Path key = path_format("%s %s", field_text(hand_in, "origin"), field_text(hand_in, "layout"));
    const json_t *known = json_object_get(sources, key.text);
    if (!known || field_number(hand_in, "sequence") > field_number(known, "sequence"))
        json_object_set_new(sources, key.text, hand_in ? json_incref(hand_in) : json_object());
}

static json_t *add_item(Unmatched *unmatched, const Identity *identity, const char *reason) {
    json_t *item = json_pack("{ss s[]}", "lab", unmatched->seats->lab->id, "likely");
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

/* ---- With a roster, whose people have the first seats, in its order. */

typedef struct {
    Unmatched *unmatched;
    Likeness likeness;
    ARRAY_OF(size_t) absent; /* the seats of those with no answer */
    json_t *rivals;          /* from an ambiguous submitter's id to the seats that it fits */
    json_t *seen;
} Search;

static void start_search(Search *search) {
    const Seats *seats = search->unmatched->seats;
    search->likeness = likeness_open(seats->class->store.blobs.text);
    for (size_t i = 0; i < seats->class->roster.people.count; i++) {
        const Seat *seat = &seats->list.items[i];
        bool is_absent = !has_answer(&search->unmatched->offers[i]);
        likeness_add(&search->likeness, seat->identity.person, is_absent);
        if (is_absent)
            ARRAY_PUSH(search->absent, i);
        for (size_t j = 0; j < seat->maybe_by.count; j++)
            json_array_append_new(field_array(search->rivals, seat->maybe_by.items[j]),
                                  json_integer((json_int_t)i));
    }
}

static void suggest_alike(Search *search, json_t *item, const Identity *submitter,
                          const json_t *hand_in) {
    Unmatched *unmatched = search->unmatched;
    const Seats *seats = unmatched->seats;
    Likelies found = likeness_find(&search->likeness, submitter, hand_in);
    size_t best = 0;
    for (size_t i = 0; i < found.count; i++) {
        const Likely *likely = &found.items[i];
        size_t seat = (size_t)(likely->person - seats->class->roster.people.items);
        bool is_second_folder = likely->is_named && field_equals(hand_in, "layout", LAYOUT_PLAIN);
        if (!is_second_folder && is_ruled_out(&unmatched->offers[seat], hand_in))
            continue;
        if (likely->is_named)
            unmatched->suspicions[seat] = SUSPICION_NAMED;
        best = MAX_OF(best, likely->score);
        if (likely->score * 2 > best && field_length(item, "likely") < MOST_SUGGESTED)
            suggest(item, &seats->list.items[seat].identity, likely->why);
    }
    free(found.items);
    if (best > 0 || search->absent.count > MOST_SUGGESTED)
        return;
    for (size_t i = 0; i < search->absent.count; i++)
        if (!is_ruled_out(&unmatched->offers[search->absent.items[i]], hand_in))
            suggest(item, &seats->list.items[search->absent.items[i]].identity,
                    "they have no submission");
}

static void add_unmatched(Search *search, const Identity *submitter, const Offer *offer,
                          const char *reason) {
    Unmatched *unmatched = search->unmatched;
    json_t *hand_in = offer ? offer->hand_in : NULL;
    if (!search->likeness.holders)
        start_search(search);
    if (reason != FITS_SEVERAL)
        add_source(unmatched->sources, hand_in);
    Path key = path_format("%s %s", submitter->layout, submitter->id);
    if (json_object_get(search->seen, key.text))
        return;
    json_object_set_new(search->seen, key.text, json_true());
    json_t *item = add_item(unmatched, submitter, reason);
    if (offer && offer->submitter.person)
        suggest(item, &offer->submitter, "it now counts for them");
    else if (reason != FITS_SEVERAL)
        suggest_alike(search, item, submitter, hand_in);
    EACH_JSON(place,
              reason == FITS_SEVERAL ? json_object_get(search->rivals, submitter->id) : NULL) {
        size_t seat = (size_t)json_integer_value(place);
        if (is_ruled_out(&unmatched->offers[seat], hand_in))
            continue;
        unmatched->suspicions[seat] = SUSPICION_NAMED;
        suggest(item, &unmatched->seats->list.items[seat].identity, "the id or the name is theirs");
    }
}

/* Why it is not tied to its authors; null if it is. */
static const char *reason_for(const Seat *seat, const Offer *offer) {
    if (offer->is_settled || seat->is_group || !holds_work(offer))
        return NULL;
    if (!seat->identity.person)
        return offer->is_ambiguous ? FITS_SEVERAL : FITS_NOBODY;
    if (offer->names_group && !seat->group)
        return NAMES_GROUP;
    for (size_t i = 0; i < seat->offers.count; i++)
        if (offers_are_namesakes(offer, &seat->offers.items[i]) &&
            field_equals(offer->hand_in, "origin",
                         field_text(seat->offers.items[i].hand_in, "origin")))
            return HAS_NAMESAKE;
    return NULL;
}

static void find_with_roster(Unmatched *unmatched) {
    const Seats *seats = unmatched->seats;
    Search search = {unmatched, .rivals = json_object(), .seen = json_object()};
    for (size_t i = 0; i < seats->list.count; i++) {
        const Seat *seat = &seats->list.items[i];
        for (size_t j = 0; j < seat->offers.count; j++) {
            const Offer *offer = &seat->offers.items[j];
            const char *reason = reason_for(seat, offer);
            if (reason)
                add_unmatched(&search, &offer->source, offer, reason);
        }
        if (!seat->identity.person && seat->offers.count == 0 &&
            has_answer(&unmatched->offers[i]) &&
            !matches_find(seats->decisions, seats->lab->id, &seat->identity))
            add_unmatched(&search, &seat->identity, NULL, IS_LISTED_MEMBER);
    }
    if (search.likeness.holders)
        likeness_close(&search.likeness);
    free(search.absent.items);
    json_decref(search.rivals);
    json_decref(search.seen);
}

/* ---- With no roster. */

/* Ids of one kind are different people's. Empty for ids that nobody issued, or that do not last. */
static const char *kind_of_id(const Identity *identity) {
    bool is_typed = strcmp(identity->layout, LAYOUT_PLAIN) == 0;
    if (strcmp(identity->layout, LAYOUT_MOODLE) == 0 || identity_is_anonymous(identity))
        return "";
    if (is_typed)
        return string_is_number(identity->id) ? LAYOUT_PLAIN : "";
    return identity->layout;
}

/* `history` has, for each id, a bit for each lab that it has answered. */
static uint64_t labs_of(const json_t *history, const char *id) {
    return (uint64_t)json_integer_value(json_object_get(history, id));
}

static uint64_t bit_of(const Seats *seats, const char *lab) {
    const Course *course = seats->class->course;
    for (size_t i = 0; i < course->labs.count; i++)
        if (strcmp(course->labs.items[i].id, lab) == 0)
            return (uint64_t)1 << i % 63;
    return 0;
}

static void add_to_history(json_t *history, const Seats *seats, const json_t *hand_in,
                           const Identity *identity) {
    const char *lab = field_text(hand_in, "lab");
    uint64_t bit = bit_of(seats, lab);
    const json_t *decision = matches_find(seats->decisions, lab, identity);
    if (field_is_true(decision, "nobody"))
        bit = INT64_MAX; /* a person of their own */
    const char *id = json_string_value(json_array_get(json_object_get(decision, "people"), 0));
    if (!id)
        id = identity->id;
    json_object_set_new(history, id, json_integer((json_int_t)(labs_of(history, id) | bit)));
}

static const char *origin_of(const Seat *seat) {
    return field_text(ARRAY_LAST(seat->offers).hand_in, "origin");
}

/* Those who have an answer. Many have the same labs, kind of id and download, and one stands for
 * them all. */
static json_t *stand_ins(Unmatched *unmatched, const json_t *history) {
    const Seats *seats = unmatched->seats;
    json_t *places = json_object();
    for (size_t i = 0; i < seats->list.count; i++) {
        const Seat *seat = &seats->list.items[i];
        const Offer *offer = seat->offers.count > 0 ? &ARRAY_LAST(seat->offers) : NULL;
        if (!offer || seat->is_group || !holds_work(offer))
            continue;
        if (offer->names_group && !seat->group && !offer->is_settled) {
            suggest(add_item(unmatched, &offer->source, NAMES_GROUP), &seat->identity,
                    "it now counts for them");
            add_source(unmatched->sources, offer->hand_in);
        }
        Path key =
            path_format("%llx %s %s", (unsigned long long)labs_of(history, seat->identity.id),
                        kind_of_id(&seat->identity), origin_of(seat));
        json_object_set_new(places, key.text, json_integer((json_int_t)i));
    }
    return places;
}

/* What merely came along with another lab says nothing of who handed this one in. */
static json_t *history_of(const Seats *seats) {
    json_t *history = json_object();
    EACH_JSON(hand_in, json_object_get(seats->class->store.ledger, "hand_ins")) {
        if (hand_in_is_empty(hand_in) || field_is_true(hand_in, "incidental"))
            continue;
        EACH_JSON(submitter, json_object_get(hand_in, "submitters")) {
            Identity identity = ties_identity(hand_in, submitter);
            add_to_history(history, seats, hand_in, &identity);
        }
    }
    return history;
}

/* `present` has an answer to this lab, and `absent` has none. */
static bool may_be_one_person(const json_t *history, const Seat *absent, const Seat *present) {
    for (size_t i = 0; i < absent->offers.count; i++)
        if (field_equals(absent->offers.items[i].hand_in, "origin", origin_of(present)))
            return false;
    const char *kind = kind_of_id(&absent->identity);
    uint64_t labs = labs_of(history, absent->identity.id);
    uint64_t others = labs_of(history, present->identity.id);
    return labs != INT64_MAX && others != INT64_MAX && (labs & others) == 0 &&
           (!*kind || strcmp(kind, kind_of_id(&present->identity)) != 0);
}

static void find_without_roster(Unmatched *unmatched) {
    const Seats *seats = unmatched->seats;
    json_t *history = history_of(seats);
    json_t *present = stand_ins(unmatched, history), *place;
    for (size_t i = 0; i < seats->list.count; i++) {
        const Identity *absent = &seats->list.items[i].identity;
        if (has_answer(&unmatched->offers[i]) || !*absent->layout)
            continue;
        const char *key;
        json_object_foreach(present, key, place)
            if (may_be_one_person(history, &seats->list.items[i],
                                  &seats->list.items[json_integer_value(place)]))
                unmatched->suspicions[i] = SUSPICION_POSSIBLE;
        if (unmatched->suspicions[i] != SUSPICION_NONE)
            json_object_set_new(add_item(unmatched, absent, MAY_BE_ANOTHER), "absent", json_true());
    }
    json_decref(present);
    json_decref(history);
}

/* ---- With a roster or without. */

static void find_maybe_groups(Unmatched *unmatched) {
    for (size_t i = 0; i < unmatched->seats->list.count; i++) {
        const Seat *seat = &unmatched->seats->list.items[i];
        for (size_t j = 0; j < seat->offers.count && !seat->group; j++) {
            const Offer *offer = &seat->offers.items[j];
            if (offer->may_name_group && !offer->is_settled && holds_work(offer))
                add_source(unmatched->maybe_groups, offer->hand_in);
        }
    }
}

Unmatched unmatched_find(const Seats *seats, const Offers *offers) {
    Unmatched unmatched = {seats,         offers,
                           json_array(),  json_object(),
                           json_object(), alloc_zeroed(seats->list.count + 1, sizeof(Suspicion))};
    if (seats->class->roster.people.count > 0)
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
    free(unmatched->suspicions);
}

static bool may_have_made_one(const Offers *own, json_t *sources) {
    const char *key;
    json_t *hand_in;
    json_object_foreach(sources, key, hand_in)
        if (!is_ruled_out(own, hand_in))
            return true;
    return false;
}

Suspicion unmatched_suspicion(const Unmatched *unmatched, size_t seat) {
    const Seats *seats = unmatched->seats;
    if (unmatched->suspicions[seat] != SUSPICION_NONE)
        return unmatched->suspicions[seat];
    if (seats->class->roster.people.count > 0 && !seats->list.items[seat].identity.person)
        return SUSPICION_NONE;
    if (may_have_made_one(&unmatched->offers[seat], unmatched->sources))
        return SUSPICION_POSSIBLE;
    if (may_have_made_one(&unmatched->offers[seat], unmatched->maybe_groups))
        return SUSPICION_MEMBER;
    return SUSPICION_NONE;
}

#include "class/entries.h"

#include <stdlib.h>
#include <string.h>

#include "class/deadline.h"
#include "class/evidence.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"

static void weigh_others(json_t *entry, const Offer *best, const Offers *offers, const char *zone) {
    if (offers->count == 1)
        return;
    Digest content = hand_in_content(best->hand_in);
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *other = offers->items[i];
        if (strcmp(hand_in_content(other->hand_in).hex, content.hex) == 0)
            continue;
        int order = offer_order(other, best, zone);
        bool is_rival = offer_standing(other) == offer_standing(best) &&
                        (order == 0 || offers_are_namesakes(other, best));
        if (is_rival) {
            field_set_text(entry, "doubt", "two submissions could count, and nothing tells which");
            field_add_note(entry, "rivals", "one is from `%s`, and one from `%s`", best->source.id,
                           other->source.id);
        } else if (order > 0 && offer_standing(other) == STANDING_INCIDENTAL) {
            field_add_note(entry, "newer-file",
                           "a newer file for this lab came along with another lab, and does not "
                           "count; to count it, grade that download with --lab");
        } else if (order > 0 && (offer_standing(other) == STANDING_SKELETON ||
                                 (!field_is_true(other->hand_in, "incidental") &&
                                  (field_length(other->hand_in, "unused") > 0 ||
                                   field_equals(other->hand_in, "layout", LAYOUT_PLAIN))))) {
            field_add_note(entry, "newer-file",
                           "a later attempt has no answer to this lab, so an earlier one counts");
        }
    }
}

static void add_written(json_t *entry, const Offer *best, const Offers *offers, const char *zone) {
    const Offer *latest = field_length(best->hand_in, "written") > 0 ? best : NULL;
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *offer = offers->items[i];
        if (field_length(offer->hand_in, "written") > 0 &&
            !field_is_true(offer->hand_in, "incidental") &&
            (!latest || offer_order(offer, latest, zone) > 0))
            latest = offer;
    }
    if (latest)
        json_object_set(entry, "written", json_object_get(latest->hand_in, "written"));
}

static void add_offers(Offers *offers, const Seat *seat) {
    for (size_t i = 0; i < seat->offers.count; i++)
        ARRAY_PUSH(*offers, &seat->offers.items[i]);
}

static json_t *describe(const Seat *seat, const Lab *lab, const char *zone) {
    Offers own = {0};
    add_offers(&own, seat);
    const Identity *identity =
        own.count > 0 ? &offers_best(&own, zone)->submitter : &seat->identity;
    free(own.items);
    const Person *person = identity->person;
    json_t *entry = json_object();
    field_set_text(entry, "lab", lab->id);
    field_set_text(entry, "student", identity->id);
    field_set_text(entry, "name",
                   person && *person->name ? person->name
                   : *identity->name       ? identity->name
                                           : identity->id);
    field_set_text(entry, "person", person ? person->id : NULL);
    field_set_text(entry, "email", person && *person->email ? person->email : identity->email);
    field_set_text(entry, "layout", identity->layout);
    field_set_text(entry, "group", seat->group);
    return entry;
}

/* Decisions may have been made under the id that a submission had before it was tied to them. */
static void add_other_ids(json_t *entry, const Seat *seat) {
    for (size_t i = 0; i < seat->offers.count; i++) {
        const Offer *offer = &seat->offers.items[i];
        bool was_tied = strcmp(offer->source.id, offer->submitter.id) != 0;
        if (was_tied && !field_equals(entry, "student", offer->source.id) &&
            !fields_contain(json_object_get(entry, "other_ids"), offer->source.id))
            field_add_text(entry, "other_ids", offer->source.id);
    }
}

/* Feedback goes back under the name that an LMS gave the work, even if a later file counts. */
static void add_reply_to(json_t *entry, const Seat *seat, const Offers *offers, const char *zone) {
    Offers known = {0};
    for (size_t i = 0; i < offers->count; i++) {
        const json_t *hand_in = offers->items[i]->hand_in;
        const Person *person = offers->items[i]->submitter.person;
        /* What Moodle files under another member's name goes to that member alone. */
        bool is_anothers =
            person && person != seat->identity.person && !offers->items[i]->is_settled;
        if ((field_equals(hand_in, "layout", LAYOUT_MOODLE) && !is_anothers) ||
            field_number(hand_in, "upload") > 0)
            ARRAY_PUSH(known, offers->items[i]);
    }
    if (known.count > 0)
        json_object_set(entry, "reply_to", offers_best(&known, zone)->hand_in);
    free(known.items);
}

/* What came under a group's name has its time in each member's row of a list. */
static const char *time_for(const Offer *offer, const Seats *seats, const Seat *seat) {
    return *offer->time ? offer->time : seats_time_of(seats, &seat->identity, offer->hand_in);
}

static json_t *entry_of(const LabPolicy *lab, const Unmatched *unmatched, size_t place,
                        Deadlines *deadlines) {
    const Seats *seats = unmatched->seats;
    const Seat *seat = &seats->list.items[place];
    const Offers *offers = &unmatched->offers[place];
    const char *zone = seats->class->policy.zone;
    json_t *entry = describe(seat, lab->lab, zone);
    add_other_ids(entry, seat);
    const Offer *best = offers_best(offers, zone);
    if (best) {
        json_object_set(entry, "hand_in", best->hand_in);
        if (offer_standing(best) != STANDING_NOTHING)
            field_set_text(entry, "submitted", time_for(best, seats, seat));
        if (best->is_settled)
            json_object_set_new(entry, "settled", json_true());
        weigh_others(entry, best, offers, zone);
        add_written(entry, best, offers, zone);
        add_reply_to(entry, seat, offers, zone);
        if (offer_standing(best) == STANDING_INCIDENTAL && seats->has_own_download)
            field_add_note(entry, "came-along",
                           "the file that counts was handed in with another lab");
    }
    if (seats->class->roster.people.count > 0 && !seat->identity.person &&
        !(best && best->is_settled))
        field_add_note(entry, "stranger", "not found in the roster");
    evidence_weigh(entry, unmatched, place, best);
    deadlines_apply(deadlines, lab, entry, seat->identity.person);
    return entry;
}

/* For each seat: its own, or those of its whole group. */
static Offers *gather_offers(const Seats *seats) {
    json_t *groups = json_object();
    for (size_t i = 0; i < seats->list.count; i++)
        if (seats->list.items[i].group && seats->list.items[i].offers.count > 0)
            json_array_append_new(field_array(groups, seats->list.items[i].group),
                                  json_integer((json_int_t)i));
    Offers *offers = alloc_zeroed(seats->list.count + 1, sizeof *offers);
    for (size_t i = 0; i < seats->list.count; i++) {
        const Seat *seat = &seats->list.items[i];
        if (!seat->group)
            add_offers(&offers[i], seat);
        EACH_JSON(member, seat->group ? json_object_get(groups, seat->group) : NULL)
            add_offers(&offers[i], &seats->list.items[json_integer_value(member)]);
    }
    json_decref(groups);
    return offers;
}

/* A stranger to the roster who only handed in another lab is not known to have missed this one. */
static bool has_row(const Seats *seats, const Seat *seat) {
    if (seat->is_group)
        return false;
    if (seat->identity.person || seat->group || seats->class->roster.people.count == 0)
        return true;
    for (size_t i = 0; i < seat->offers.count; i++) {
        const json_t *hand_in = seat->offers.items[i].hand_in;
        if (!hand_in_is_empty(hand_in) ||
            !(field_is_true(hand_in, "incidental") || field_is_true(hand_in, "has_other_lab")))
            return true;
    }
    return false;
}

static void add_entries(json_t *result, const Seats *seats, const LabPolicy *lab,
                        Deadlines *deadlines) {
    Offers *offers = gather_offers(seats);
    Unmatched unmatched = unmatched_find(seats, offers);
    for (size_t i = 0; i < seats->list.count; i++)
        if (has_row(seats, &seats->list.items[i]))
            json_array_append_new(field_array(result, "entries"),
                                  entry_of(lab, &unmatched, i, deadlines));
    json_array_extend(field_array(result, "unmatched"), unmatched.list);
    unmatched_free(&unmatched);
    for (size_t i = 0; i < seats->list.count; i++)
        free(offers[i].items);
    free(offers);
}

static bool add_lab(json_t *result, const Class *class, const LabPolicy *lab, Deadlines *deadlines,
                    Error *error) {
    Seats seats;
    bool ok = seats_fill(&seats, class, lab->lab, error);
    if (ok)
        add_entries(result, &seats, lab, deadlines);
    EACH_JSON(note, json_object_get(seats.notes, "notes")) {
        field_set_text(note, "lab", lab->lab->id);
        json_array_append(field_array(result, "notes"), note);
    }
    seats_free(&seats);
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

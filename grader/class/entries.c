#include "class/entries.h"

#include <stdlib.h>
#include <string.h>

#include "class/deadline.h"
#include "class/seats.h"
#include "intake/download.h"
#include "system/fields.h"

typedef ARRAY_OF(const Offer *) Offers;

static int order_of(double a, double b) {
    return (a > b) - (a < b);
}

static int order_in_time(const char *a, const char *b, const char *zone) {
    Moment first, second;
    Error ignored;
    if (!*a || !*b || !moment_parse(a, &first, &ignored) || !moment_parse(b, &second, &ignored))
        return 0;
    return order_of((double)moment_first(&first, zone), (double)moment_first(&second, zone));
}

/* Above 0 if `a` came after `b`, and 0 if nothing tells. */
static int recency(const Offer *a, const Offer *b, const char *zone) {
    double upload = field_number(a->hand_in, "upload"), other = field_number(b->hand_in, "upload");
    int order = order_in_time(a->time, b->time, zone);
    if (order == 0)
        order = order_in_time(field_text(a->hand_in, "time"), field_text(b->hand_in, "time"), zone);
    if (order == 0 && upload > 0 && other > 0)
        order = order_of(upload, other);
    return order ? order
                 : order_of(field_number(a->hand_in, "sequence"),
                            field_number(b->hand_in, "sequence"));
}

/* Only a hand-in of at least the same standing displaces an earlier one. */
enum {
    STANDING_NOTHING,
    STANDING_SKELETON,
    STANDING_INCIDENTAL, /* it came along with another lab */
    STANDING_FULL,
};

static int standing(const Offer *offer) {
    if (hand_in_is_empty(offer->hand_in))
        return STANDING_NOTHING;
    if (field_equals(offer->hand_in, "claim", "skeleton") &&
        !*field_text(offer->hand_in, "problem"))
        return STANDING_SKELETON;
    return field_is_true(offer->hand_in, "incidental") ? STANDING_INCIDENTAL : STANDING_FULL;
}

static const Offer *best_of(const Offers *offers, const char *zone) {
    const Offer *best = NULL;
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *offer = offers->items[i];
        int order = best ? order_of(standing(offer), standing(best)) : 1;
        if ((order ? order : recency(offer, best, zone)) >= 0)
            best = offer;
    }
    return best;
}

static bool are_namesakes(const Offer *a, const Offer *b) {
    return (a->by_name || b->by_name) && a->submitter.person == b->submitter.person &&
           strcmp(a->submitter.layout, b->submitter.layout) == 0 &&
           strcmp(a->submitter.layout, LAYOUT_PLAIN) != 0 &&
           strcmp(a->submitter.id, b->submitter.id) != 0;
}

static void weigh_others(json_t *entry, const Offer *best, const Offers *offers, const char *zone) {
    Digest content = hand_in_content(best->hand_in);
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *other = offers->items[i];
        if (strcmp(hand_in_content(other->hand_in).hex, content.hex) == 0)
            continue;
        int order = recency(other, best, zone);
        bool is_rival =
            standing(other) == standing(best) && (order == 0 || are_namesakes(other, best));
        if (is_rival) {
            field_set_text(entry, "doubt", "two submissions could count, and nothing tells which");
            field_add_note(entry, "rivals", "one is from `%s`, and one from `%s`",
                           best->submitter.id, other->submitter.id);
        } else if (order > 0 && standing(other) == STANDING_INCIDENTAL) {
            field_add_note(entry, "newer-file",
                           "a newer file for this lab came along with another lab, and does not "
                           "count; to count it, grade that download with --lab");
        } else if (order > 0 && (standing(other) == STANDING_SKELETON ||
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
            (!latest || recency(offer, latest, zone) > 0))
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
    const Identity *identity = own.count > 0 ? &best_of(&own, zone)->submitter : &seat->identity;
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

/* Canvas files a group's work under the group's name and one member's id. */
static bool may_be_a_group(const Roster *roster, const Identity *submitter) {
    if (strcmp(submitter->layout, LAYOUT_CANVAS) != 0 || !submitter->person ||
        !*submitter->person->name || strcmp(submitter->name, "anon") == 0)
        return false;
    Match match = roster_match(roster, &(Identity){"", "", submitter->name, ""});
    free(match.maybe.items);
    return !match.person && match.maybe.count == 0;
}

/* What came under a group's name has its time in each member's row of a list. */
static const char *time_for(const Offer *offer, const Seats *seats, const Seat *seat) {
    return *offer->time ? offer->time : seats_time_of(seats, &seat->identity, offer->hand_in);
}

/* `members` are the places of those who share the seat's grade. */
static json_t *entry_of(const Class *class, const LabPolicy *lab, const Seats *seats,
                        const Seat *seat, const json_t *members, Deadlines *deadlines) {
    const char *zone = class->policy.zone;
    json_t *entry = describe(seat, lab->lab, zone);
    Offers offers = {0};
    if (!members)
        add_offers(&offers, seat);
    EACH_JSON(place, members)
        add_offers(&offers, &seats->list.items[json_integer_value(place)]);
    const Offer *best = best_of(&offers, zone);
    if (best) {
        json_object_set(entry, "hand_in", best->hand_in);
        field_set_text(entry, "submitted",
                       standing(best) != STANDING_NOTHING ? time_for(best, seats, seat) : NULL);
        weigh_others(entry, best, &offers, zone);
        add_written(entry, best, &offers, zone);
        if (standing(best) == STANDING_INCIDENTAL && seats->has_own_download)
            field_add_note(entry, "came-along",
                           "the file that counts was handed in with another lab");
    }
    if (seat->maybe_by && (!best || standing(best) == STANDING_NOTHING)) {
        field_set_text(entry, "doubt", "a submission fits more than one person in the roster");
        field_add_note(
            entry, "rivals",
            "the submission of `%s` may be theirs; give the roster a column with that id",
            seat->maybe_by);
    }
    if (class->roster.people.count > 0 && !seat->identity.person)
        field_add_note(entry, "stranger", "not found in the roster");
    if (best && !members && may_be_a_group(&class->roster, &best->submitter))
        field_add_note(entry, "other-name",
                       "it came under the name `%s`; if that is a group, give --groups",
                       best->submitter.name);
    deadlines_apply(deadlines, lab, entry, seat->identity.person);
    free(offers.items);
    return entry;
}

static bool add_lab(json_t *result, const Class *class, const LabPolicy *lab, Deadlines *deadlines,
                    Error *error) {
    Seats seats;
    bool ok = seats_fill(&seats, class, lab->lab, error);
    json_t *groups = json_object();
    for (size_t i = 0; i < seats.list.count; i++)
        if (seats.list.items[i].group)
            json_array_append_new(field_array(groups, seats.list.items[i].group),
                                  json_integer((json_int_t)i));
    for (size_t i = 0; ok && i < seats.list.count; i++) {
        const Seat *seat = &seats.list.items[i];
        const json_t *members = seat->group ? json_object_get(groups, seat->group) : NULL;
        if (!seat->is_group)
            json_array_append_new(field_array(result, "entries"),
                                  entry_of(class, lab, &seats, seat, members, deadlines));
    }
    EACH_JSON(note, json_object_get(seats.notes, "notes")) {
        field_set_text(note, "lab", lab->lab->id);
        json_array_append(field_array(result, "notes"), note);
    }
    json_decref(groups);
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

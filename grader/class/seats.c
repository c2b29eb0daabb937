#include "class/seats.h"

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
static Seat *find_seat(const Seats *seats, const Identity *identity) {
    char *key = key_of(identity);
    const json_t *place = json_object_get(seats->index, key);
    free(key);
    return place ? &seats->list.items[json_integer_value(place)] : NULL;
}

static Seat *seat_of(Seats *seats, const Identity *identity) {
    char *key = key_of(identity);
    if (!json_object_get(seats->index, key)) {
        json_object_set_new(seats->index, key, json_integer((json_int_t)seats->list.count));
        ARRAY_PUSH(seats->list, (Seat){*identity});
    }
    Seat *seat = &seats->list.items[json_integer_value(json_object_get(seats->index, key))];
    free(key);
    return seat;
}

static Seat *seat_of_person(Seats *seats, const Person *person) {
    Identity identity = identity_of_person(person);
    return seat_of(seats, &identity);
}

/* Its id is then the group's, which may be some participant's too. */
static bool is_moodle_group(const Seats *seats, const Identity *identity) {
    return strcmp(identity->layout, LAYOUT_MOODLE) == 0 &&
           groups_find(&seats->groups, identity->name);
}

const char *seats_time_of(const Seats *seats, const Identity *identity, const json_t *hand_in) {
    for (size_t i = is_moodle_group(seats, identity) ? 0 : seats->times.count; i-- > 0;) {
        const Person *row = roster_find(&seats->times.items[i], identity);
        if (row && *row->time &&
            field_number(json_array_get(seats->time_lists, i), "sequence") >=
                field_number(hand_in, "sequence"))
            return row->time;
    }
    return field_text(hand_in, "time");
}

/* ---- Submissions. */

/* The seat of someone whom a decision names; null if the roster no longer has them. */
static Seat *seat_named(Seats *seats, const char *id) {
    const Roster *roster = &seats->class->roster;
    if (roster->people.count == 0)
        return seat_of(seats, &(Identity){"", id, "", ""});
    const Person *person = roster_person(roster, id);
    if (!person)
        person = roster_find(roster, &(Identity){"", id, "", ""});
    return person ? seat_of_person(seats, person) : NULL;
}

/* Returns whether the decision gave it to anyone. */
static bool add_as_decided(Seats *seats, Offer offer, const json_t *decision) {
    bool is_given = false;
    EACH_JSON(id, json_object_get(decision, "people")) {
        Seat *seat = json_is_string(id) ? seat_named(seats, json_string_value(id)) : NULL;
        if (!seat)
            continue;
        const Person *person = seat->identity.person;
        offer.submitter = person ? identity_of_person(person) : seat->identity;
        offer.is_settled = is_given = true;
        offer.time = seats_time_of(seats, &offer.submitter, offer.hand_in);
        if (!*offer.time)
            offer.time = seats_time_of(seats, &offer.source, offer.hand_in);
        ARRAY_PUSH(seat->offers, offer);
    }
    return is_given;
}

static bool is_test_student(const Seats *seats, const Identity *submitter) {
    return strcmp(submitter->layout, LAYOUT_CANVAS) == 0 &&
           strings_contain(&seats->class->roster.test_ids, submitter->id);
}

static void add_as_found(Seats *seats, Offer offer) {
    Tie tie = ties_find(&seats->ties, offer.hand_in, &offer.source);
    offer.submitter = tie.identity;
    if (tie.match.person && identity_is_anonymous(&tie.identity))
        offer.submitter = identity_of_person(tie.match.person);
    offer.by_name = tie.match.person && tie.match.by_name;
    offer.is_ambiguous = tie.match.maybe.count > 0;
    offer.is_settled = is_test_student(seats, &tie.identity);
    offer.names_group = tie.names_group;
    offer.may_name_group = tie.may_name_group;
    offer.time = seats_time_of(seats, &offer.submitter, offer.hand_in);
    Seat *seat = seat_of(seats, &offer.submitter);
    seat->identity = offer.submitter;
    ARRAY_PUSH(seat->offers, offer);
    if (tie.group)
        json_object_set_new(seats->groups.named, tie.group, json_true());
    if (tie.group && !tie.match.person) {
        seat->group = tie.group;
        seat->is_group = true;
    }
    for (size_t i = 0; i < tie.match.maybe.count; i++) {
        Seat *maybe = seat_of_person(seats, tie.match.maybe.items[i]);
        ARRAY_PUSH(maybe->maybe_by, offer.source.id);
    }
    free(tie.match.maybe.items);
}

static void add_offer(Seats *seats, json_t *hand_in, const json_t *submitter) {
    Offer offer = {hand_in, .source = ties_identity(hand_in, submitter)};
    const json_t *decision = matches_find(seats->decisions, seats->lab->id, &offer.source);
    seats->has_own_download |= !field_is_true(hand_in, "incidental");
    if (field_is_true(decision, "nobody")) {
        offer.submitter = offer.source;
        offer.is_settled = true;
        offer.time = seats_time_of(seats, &offer.source, hand_in);
        Seat *seat = seat_of(seats, &offer.source);
        ARRAY_PUSH(seat->offers, offer);
    } else if (!add_as_decided(seats, offer, decision)) {
        add_as_found(seats, offer);
    }
}

/* With no roster, the class is whoever has appeared under an id that lasts beyond an assignment. */
static void add_known_students(Seats *seats, const json_t *ledger) {
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        const char *lab = field_text(hand_in, "lab");
        const json_t *kept = json_object_get(json_object_get(ledger, "labs"), lab);
        if (field_equals(hand_in, "layout", LAYOUT_MOODLE) || json_object_get(kept, "groups"))
            continue;
        EACH_JSON(submitter, json_object_get(hand_in, "submitters")) {
            Identity identity = ties_identity(hand_in, submitter);
            if (!identity_is_anonymous(&identity) &&
                field_length(matches_find(seats->decisions, lab, &identity), "people") == 0)
                seat_of(seats, &identity);
        }
    }
}

static bool was_graded(const Seat *seat, const json_t *answer) {
    for (size_t i = 0; seat && i < seat->offers.count; i++)
        if (field_equals(answer, "content", hand_in_content(seat->offers.items[i].hand_in).hex))
            return true;
    return false;
}

static void add_passed_over(Seats *seats, const json_t *answer, const json_t *submitter) {
    Identity source = ties_identity(answer, submitter);
    const json_t *decision = matches_find(seats->decisions, NULL, &source);
    EACH_JSON(id, json_object_get(decision, "people")) {
        Seat *seat = json_is_string(id) ? seat_named(seats, json_string_value(id)) : NULL;
        if (seat && !was_graded(seat, answer))
            seat->has_passed_over = true;
    }
    if (decision || is_test_student(seats, &source))
        return;
    Tie tie = ties_find(&seats->ties, answer, &source);
    free(tie.match.maybe.items);
    Seat *seat = find_seat(seats, &tie.identity);
    if (was_graded(seat, answer))
        return;
    if (seat && !seat->is_group)
        seat->has_passed_over = true;
    /* It may be a group's, or a stranger's. */
    if (!seat || seat->is_group || tie.names_group || tie.may_name_group)
        seats->has_untied_passed_over = true;
}

/* ---- Groups. */

/* A roster's groups may be tutorial groups, so they count only where a download names them. */
static void join_roster_groups(Seats *seats, const Roster *roster) {
    for (size_t i = 0; i < roster->people.count; i++)
        seat_of_person(seats, &roster->people.items[i])->group =
            groups_of_person(&seats->groups, &roster->people.items[i], true);
}

/* Someone whom the list of groups has, and no download or roster. */
static void add_member(Seats *seats, const Person *row, const char *group) {
    Identity identity = {"", row->id, row->name, row->email};
    const json_t *decision = matches_find(seats->decisions, seats->lab->id, &identity);
    const char *id = json_string_value(json_array_get(json_object_get(decision, "people"), 0));
    Seat *seat = id ? seat_named(seats, id) : NULL;
    if (!seat && seats->class->roster.people.count > 0)
        field_add_note(seats->notes, "stranger",
                       "`%s` is in the list of groups, but not in the roster", row->id);
    if (!seat)
        seat = seat_of(seats, &identity);
    seat->group = group;
}

static void join_listed_groups(Seats *seats) {
    const Roster *sheet = &seats->group_sheet;
    bool *is_seated = alloc_zeroed(sheet->people.count + 1, sizeof *is_seated);
    for (size_t i = 0; i < seats->list.count; i++) {
        Seat *seat = &seats->list.items[i];
        const Person *row =
            is_moodle_group(seats, &seat->identity) ? NULL : roster_find(sheet, &seat->identity);
        if (!row)
            continue;
        seat->group = groups_of_person(&seats->groups, row, false);
        seat->is_group = false;
        is_seated[row - sheet->people.items] = true;
    }
    for (size_t i = 0; i < sheet->people.count; i++) {
        const char *group = groups_of_person(&seats->groups, &sheet->people.items[i], false);
        if (!is_seated[i] && group)
            add_member(seats, &sheet->people.items[i], group);
    }
    free(is_seated);
}

static void note_unused_times(Seats *seats) {
    for (size_t i = 0; i < seats->times.count; i++) {
        const Roster *sheet = &seats->times.items[i];
        bool *is_seated = alloc_zeroed(sheet->people.count + 1, sizeof *is_seated);
        for (size_t j = 0; j < seats->list.count; j++) {
            const Person *row = roster_find(sheet, &seats->list.items[j].identity);
            is_seated[row ? (size_t)(row - sheet->people.items) : sheet->people.count] = true;
        }
        for (size_t j = 0; j < sheet->people.count; j++)
            if (!is_seated[j] && strlen(sheet->people.items[j].time) > 1)
                field_add_note(seats->notes, "stranger",
                               "`%s` has a time, but is nobody in the class",
                               sheet->people.items[j].id);
        free(is_seated);
    }
}

static bool load_sheets(Seats *seats, const json_t *kept, Error *error) {
    const json_t *groups = json_object_get(kept, "groups");
    if (groups && !class_load_sheet(seats->class, groups, seats->lab, &seats->group_sheet, error))
        return false;
    seats->groups = groups_of(groups ? &seats->group_sheet : &seats->class->roster);
    seats->time_lists = json_object_get(kept, "times");
    EACH_JSON(list, seats->time_lists) {
        ARRAY_PUSH(seats->times, (Roster){0});
        if (!class_load_sheet(seats->class, list, seats->lab, &ARRAY_LAST(seats->times), error))
            return false;
    }
    return true;
}

/* Null unless it is of this lab. */
static json_t *submitters_of(const Seats *seats, const json_t *hand_in) {
    return field_equals(hand_in, "lab", seats->lab->id) ? json_object_get(hand_in, "submitters")
                                                        : NULL;
}

bool seats_fill(Seats *seats, const Class *class, const Lab *lab, Error *error) {
    const json_t *ledger = class->store.ledger;
    const json_t *kept = json_object_get(json_object_get(ledger, "labs"), lab->id);
    *seats = (Seats){.index = json_object(),
                     .notes = json_object(),
                     .class = class,
                     .lab = lab,
                     .decisions = matches_index(ledger)};
    if (!load_sheets(seats, kept, error))
        return false;
    seats->ties = ties_open(class, lab, &seats->groups);
    for (size_t i = 0; i < class->roster.people.count; i++)
        seat_of_person(seats, &class->roster.people.items[i]);
    if (class->roster.people.count == 0)
        add_known_students(seats, ledger);
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        EACH_JSON(submitter, submitters_of(seats, hand_in))
            add_offer(seats, hand_in, submitter);
    if (json_object_get(kept, "groups"))
        join_listed_groups(seats);
    else
        join_roster_groups(seats, &class->roster);
    EACH_JSON(download, json_object_get(ledger, "downloads"))
        EACH_JSON(answer, json_object_get(download, "passed_over"))
            EACH_JSON(submitter, submitters_of(seats, answer))
                add_passed_over(seats, answer, submitter);
    note_unused_times(seats);
    return true;
}

void seats_free(Seats *seats) {
    for (size_t i = 0; i < seats->list.count; i++) {
        free(seats->list.items[i].offers.items);
        free(seats->list.items[i].maybe_by.items);
    }
    for (size_t i = 0; i < seats->times.count; i++)
        roster_free(&seats->times.items[i]);
    free(seats->list.items);
    free(seats->times.items);
    roster_free(&seats->group_sheet);
    groups_free(&seats->groups);
    ties_close(&seats->ties);
    json_decref(seats->index);
    json_decref(seats->notes);
    json_decref(seats->decisions);
}

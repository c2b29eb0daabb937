#include "class/seats.h"

#include <stdlib.h>
#include <string.h>

#include "intake/download.h"
#include "system/fields.h"
#include "system/utf8.h"

static Identity identity_of_person(const Person *person) {
    return (Identity){"", person->id, person->name, person->email, person};
}

static Seat *seat_of(Seats *seats, const Identity *identity) {
    char *key = identity->person ? alloc_format("person %s", identity->person->id)
                                 : alloc_format("student %s", identity->id);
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

/* The group of a sheet that has that name, or null. `names` is from name_groups. */
static const char *group_named(const json_t *names, const char *name) {
    char *squashed = utf8_squash(name);
    const char *group = json_string_value(json_object_get(names, squashed));
    free(squashed);
    return group;
}

static json_t *name_groups(const Roster *sheet) {
    json_t *names = json_object();
    for (size_t i = 0; i < sheet->people.count; i++) {
        char *name = utf8_squash(sheet->people.items[i].group);
        if (*name)
            field_set_text(names, name, sheet->people.items[i].group);
        free(name);
    }
    return names;
}

/* Its id is then the group's, which may be some participant's too. */
static bool is_moodle_group(const Seats *seats, const Identity *identity) {
    return strcmp(identity->layout, LAYOUT_MOODLE) == 0 &&
           group_named(seats->group_names, identity->name);
}

static Match match_submitter(const Seats *seats, const Class *class, const Identity *submitter) {
    if (strcmp(submitter->layout, LAYOUT_MOODLE) != 0)
        return roster_match(&class->roster, submitter);
    if (is_moodle_group(seats, submitter))
        return (Match){0};
    const json_t *participants = json_object_get(class->store.ledger, "participants");
    const Person *known = roster_person(&class->roster, field_text(participants, submitter->id));
    return known ? (Match){known} : roster_match(&class->roster, submitter);
}

const char *seats_time_of(const Seats *seats, const Identity *identity, const json_t *hand_in) {
    for (size_t i = is_moodle_group(seats, identity) ? 0 : seats->times.count; i-- > 0;) {
        const Person *row = roster_find(&seats->times.items[i], identity);
        if (row && *row->time && strcmp(row->time, "-") != 0 &&
            field_number(json_array_get(seats->time_lists, i), "sequence") >=
                field_number(hand_in, "sequence"))
            return row->time;
    }
    return field_text(hand_in, "time");
}

static Identity identity_in(const json_t *hand_in, const json_t *submitter) {
    return (Identity){field_text(hand_in, "layout"), field_text(submitter, "id"),
                      field_text(submitter, "name"), field_text(submitter, "email")};
}

static void add_offer(Seats *seats, const Class *class, json_t *hand_in, const json_t *submitter) {
    Offer offer = {hand_in, identity_in(hand_in, submitter)};
    Match match = match_submitter(seats, class, &offer.submitter);
    offer.submitter.person = match.person;
    offer.by_name = match.person && match.by_name;
    offer.time = seats_time_of(seats, &offer.submitter, hand_in);
    Seat *seat = seat_of(seats, &offer.submitter);
    seat->identity = offer.submitter;
    seats->has_own_download |= !field_is_true(hand_in, "incidental");
    ARRAY_PUSH(seat->offers, offer);
    for (size_t i = 0; i < match.maybe.count && !hand_in_is_empty(hand_in); i++)
        seat_of_person(seats, match.maybe.items[i])->maybe_by = offer.submitter.id;
    free(match.maybe.items);
}

/* With no roster, the class is whoever has appeared under an id that lasts beyond an assignment. */
static void add_known_students(Seats *seats, const json_t *ledger) {
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins")) {
        const json_t *lab =
            json_object_get(json_object_get(ledger, "labs"), field_text(hand_in, "lab"));
        if (field_equals(hand_in, "layout", LAYOUT_MOODLE) || json_object_get(lab, "groups"))
            continue;
        EACH_JSON(submitter, json_object_get(hand_in, "submitters")) {
            Identity identity = identity_in(hand_in, submitter);
            if (strcmp(identity.name, "anon") != 0)
                seat_of(seats, &identity);
        }
    }
}

/* ---- Groups. */

/* Marks each stranger whose name is a group's, and returns the set of those groups. */
static json_t *mark_group_seats(Seats *seats) {
    json_t *used = json_object();
    for (size_t i = 0; i < seats->list.count; i++) {
        Seat *seat = &seats->list.items[i];
        const char *group = group_named(seats->group_names, seat->identity.name);
        if (group && !seat->identity.person && !seat->group) {
            seat->group = group;
            seat->is_group = true;
            json_object_set_new(used, group, json_true());
        }
    }
    return used;
}

/* A roster's groups may be tutorial groups, so they count only where a download names them. */
static void join_roster_groups(Seats *seats, const Roster *roster) {
    json_t *used = mark_group_seats(seats);
    for (size_t i = 0; i < roster->people.count; i++) {
        const char *group = group_named(seats->group_names, roster->people.items[i].group);
        if (group && json_object_get(used, group))
            seat_of_person(seats, &roster->people.items[i])->group = group;
    }
    json_decref(used);
}

static void join_listed_groups(Seats *seats, const Class *class) {
    const Roster *sheet = &seats->groups;
    bool *is_seated = alloc_zeroed(sheet->people.count + 1, sizeof *is_seated);
    for (size_t i = 0; i < seats->list.count; i++) {
        const Identity *identity = &seats->list.items[i].identity;
        const Person *row = is_moodle_group(seats, identity) ? NULL : roster_find(sheet, identity);
        if (!row)
            continue;
        seats->list.items[i].group = group_named(seats->group_names, row->group);
        is_seated[row - sheet->people.items] = true;
    }
    json_decref(mark_group_seats(seats));
    for (size_t i = 0; i < sheet->people.count; i++) {
        const Person *row = &sheet->people.items[i];
        if (!is_seated[i] && *row->group)
            seat_of(seats, &(Identity){"", row->id, row->name, row->email})->group =
                group_named(seats->group_names, row->group);
        if (!is_seated[i] && *row->group && class->roster.people.count > 0)
            field_add_note(seats->notes, "stranger",
                           "`%s` is in the list of groups, but not in the roster", row->id);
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

bool seats_fill(Seats *seats, const Class *class, const Lab *lab, Error *error) {
    *seats = (Seats){.index = json_object(), .notes = json_object()};
    const json_t *ledger = class->store.ledger;
    const json_t *kept = json_object_get(json_object_get(ledger, "labs"), lab->id);
    const json_t *groups = json_object_get(kept, "groups"), *times = json_object_get(kept, "times");
    if (groups && !settings_load_sheet(class, groups, lab, &seats->groups, error))
        return false;
    seats->group_names = name_groups(groups ? &seats->groups : &class->roster);
    seats->time_lists = times;
    EACH_JSON(list, times) {
        ARRAY_PUSH(seats->times, (Roster){0});
        if (!settings_load_sheet(class, list, lab, &ARRAY_LAST(seats->times), error))
            return false;
    }
    for (size_t i = 0; i < class->roster.people.count; i++)
        seat_of_person(seats, &class->roster.people.items[i]);
    if (class->roster.people.count == 0)
        add_known_students(seats, ledger);
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        EACH_JSON(submitter, field_equals(hand_in, "lab", lab->id)
                                 ? json_object_get(hand_in, "submitters")
                                 : NULL)
            add_offer(seats, class, hand_in, submitter);
    if (groups)
        join_listed_groups(seats, class);
    else
        join_roster_groups(seats, &class->roster);
    note_unused_times(seats);
    return true;
}

void seats_free(Seats *seats) {
    for (size_t i = 0; i < seats->list.count; i++)
        free(seats->list.items[i].offers.items);
    for (size_t i = 0; i < seats->times.count; i++)
        roster_free(&seats->times.items[i]);
    free(seats->list.items);
    free(seats->times.items);
    roster_free(&seats->groups);
    json_decref(seats->index);
    json_decref(seats->notes);
    json_decref(seats->group_names);
}

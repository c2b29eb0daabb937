#include "intake/roster.h"

#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_NAME_ROTATIONS = 8
};

/* For the caller to free. */
static char *key_of(RosterKey kind, const char *text) {
    if (kind == KEY_LOOSE_ID && string_is_number(text))
        text += strspn(text, "0");
    size_t length = kind == KEY_LOOSE_ID ? strcspn(text, "@") : strlen(text);
    g_autofree char *key = alloc_format("%c%.*s", kind, (int)length, text);
    /* Two of Canvas's anonymous ids may differ in case alone. */
    return kind == KEY_SUBMISSION ? g_steal_pointer(&key) : g_ascii_strdown(key, -1);
}

const json_t *roster_look_up(const Roster *roster, RosterKey kind, const char *text) {
    if (!*text)
        return NULL;
    g_autofree char *key = key_of(kind, text);
    return json_object_get(roster->index, key);
}

const Person *roster_at(const Roster *roster, const json_t *place) {
    return &roster->people.items[json_integer_value(place)];
}

/* Lists the roster's last person under that key, once. */
static void add_key(Roster *roster, RosterKey kind, const char *text) {
    if (!*text)
        return;
    g_autofree char *key = key_of(kind, text);
    json_t *places = field_array(roster->index, key);
    json_int_t place = (json_int_t)roster->people.count - 1;
    const json_t *last = json_array_get(places, json_array_size(places) - 1);
    if (!last || json_integer_value(last) != place)
        json_array_append_new(places, json_integer(place));
}

/* "Ann B. Lee", "Lee, Ann B." and Canvas's "leeannb" are rotations of one list of words, so each
 * rotation of a name is a key. */
static void add_name_keys(Roster *roster, const char *name) {
    Strings words = utf8_words(name);
    for (size_t start = 0; start < words.count && start < MOST_NAME_ROTATIONS; start++) {
        Text rotated = {0};
        for (size_t i = 0; i < words.count; i++)
            text_format(&rotated, "%s", words.items[(start + i) % words.count]);
        add_key(roster, KEY_NAME, text_string(&rotated));
        text_free(&rotated);
    }
    strings_free(&words);
}

void roster_add(Roster *roster, Person person) {
    ARRAY_PUSH(roster->people, person);
    if (strcmp(person.id, person.participant) != 0)
        add_key(roster, KEY_ID, person.id);
    for (size_t i = 0; i < person.aliases.count; i++) {
        const char *alias = person.aliases.items[i];
        add_key(roster, KEY_ID, alias);
        add_key(roster, KEY_LOOSE_ID, alias);
        if (strchr(alias, ' '))
            add_name_keys(roster, alias);
    }
    for (size_t i = 0; i < person.submission_ids.count; i++)
        add_key(roster, KEY_SUBMISSION, person.submission_ids.items[i]);
    add_key(roster, KEY_PARTICIPANT, person.participant);
    add_name_keys(roster, person.name);
}

const Person *roster_person(const Roster *roster, const char *id) {
    static const RosterKey kinds[] = {KEY_ID, KEY_PARTICIPANT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        EACH_JSON(place, roster_look_up(roster, kinds[i], id))
            if (strcmp(roster_at(roster, place)->id, id) == 0)
                return roster_at(roster, place);
    return NULL;
}

void person_free(Person *person) {
    free(person->id);
    free(person->name);
    free(person->email);
    free(person->group);
    free(person->time);
    free(person->participant);
    strings_free(&person->aliases);
    strings_free(&person->submission_ids);
    strings_free(&person->maybe_groups);
}

void roster_free(Roster *roster) {
    for (size_t i = 0; i < roster->people.count; i++)
        person_free(&roster->people.items[i]);
    free(roster->people.items);
    strings_free(&roster->test_ids);
    free(roster->columns.roles.items);
    sheet_free(&roster->sheet);
    json_decref(roster->index);
    *roster = (Roster){0};
}

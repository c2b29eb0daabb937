/* A submitter is looked up by their ids and by their name, and the result is whoever fits both.
 * If the two lookups disagree, or either fits several people and the other does not choose among
 * them, nobody is matched: the candidates are returned for a person to decide.
 *
 * A column that says which id someone's work comes under overrules both. So does Canvas's user
 * id, when the sheet is Canvas's own. */
#include "intake/matching.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"
#include "system/fields.h"
#include "system/utf8.h"

bool identity_is_anonymous(const Identity *identity) {
    return strcmp(identity->layout, LAYOUT_CANVAS) == 0 && strcmp(identity->name, "anon") == 0;
}

bool identity_has_other_name(const Identity *identity, const Person *person) {
    if (!*person->name || !*identity->name || identity_is_anonymous(identity))
        return false;
    char *given = utf8_squash(identity->name);
    Strings words = utf8_words(person->name), given_words = utf8_words(identity->name);
    size_t shared = 0, whole = 0;
    for (size_t i = 0; i < words.count; i++)
        whole += strlen(words.items[i]);
    bool is_run_together = given_words.count == 1; /* as Canvas has it */
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_shared =
            is_run_together ? strstr(given, word) != NULL : strings_contain(&given_words, word);
        if (is_shared)
            shared += strlen(word);
    }
    /* Some of the person's name is missing, and most of the given name is not theirs. */
    bool is_other = shared < whole && shared * 2 < strlen(given);
    strings_free(&given_words);
    strings_free(&words);
    free(given);
    return is_other;
}

static const Person *first_of(const Roster *roster, const json_t *places) {
    return roster_at(roster, json_array_get(places, 0));
}

bool roster_may_be_participant(const Roster *roster, const Identity *identity,
                               const Person *person) {
    /* With blind marking, the name is the word that the worksheet has before each number. */
    size_t column = columns_index(&roster->columns, COLUMN_PARTICIPANT);
    char *word = utf8_squash(sheet_cell(&roster->sheet, person->row, column));
    char *name = utf8_squash(identity->name);
    word[strcspn(word, "0123456789")] = '\0';
    bool is_blind = strcmp(name, word) == 0 || strcmp(name, "participant") == 0;
    free(name);
    free(word);
    return is_blind || !identity_has_other_name(identity, person);
}

/* Some Brightspace sites put the user name before the name. */
static const json_t *by_user_name(const Roster *roster, const Identity *identity) {
    Path user = path_format("%.*s", (int)strcspn(identity->name, " "), identity->name);
    const json_t *places = roster_look_up(roster, KEY_ID, user.text);
    if (!places)
        places = roster_look_up(roster, KEY_LOOSE_ID, user.text);
    if (!places)
        return NULL;
    /* The word may only be a first name that is someone else's user name. */
    const Person *person = first_of(roster, places);
    Identity rest = {"", "", identity->name + strlen(user.text)};
    bool is_a_name = isupper((unsigned char)user.text[0]) && !strpbrk(user.text, "0123456789@._");
    return is_a_name || identity_has_other_name(&rest, person) ? NULL : places;
}

/* A mail domain is dropped from the sheet's ids, and never from the one that is looked for. */
static const json_t *look_up_id(const Roster *roster, RosterKey kind, const char *id) {
    return kind == KEY_LOOSE_ID && strchr(id, '@') ? NULL : roster_look_up(roster, kind, id);
}

/* Tries the exact ids first, and then the loose ones. */
static const json_t *by_any_id(const Roster *roster, const Strings *aliases, const char *id,
                               const char *email) {
    static const RosterKey kinds[] = {KEY_ID, KEY_LOOSE_ID};
    const json_t *places = NULL;
    for (size_t k = 0; k < COUNT_OF(kinds) && !places; k++) {
        for (size_t i = 0; i < aliases->count && !places; i++)
            places = look_up_id(roster, kinds[k], aliases->items[i]);
        if (!places)
            places = look_up_id(roster, kinds[k], id);
        if (!places)
            places = look_up_id(roster, kinds[k], email);
    }
    return places;
}

static const json_t *by_participant(const Roster *roster, const Identity *identity) {
    const json_t *places = roster_look_up(roster, KEY_PARTICIPANT, identity->id);
    if (places && roster_may_be_participant(roster, identity, first_of(roster, places)))
        return places;
    return NULL;
}

static const json_t *by_id(const Roster *roster, const Identity *identity) {
    bool is_moodle = strcmp(identity->layout, LAYOUT_MOODLE) == 0;
    bool is_brightspace = strcmp(identity->layout, LAYOUT_BRIGHTSPACE) == 0;
    const json_t *places = NULL;
    if (is_moodle)
        places = by_participant(roster, identity);
    else if (is_brightspace)
        places = by_user_name(roster, identity);
    if (places)
        return places;
    /* These two systems number people for themselves, so a match with a sheet's id is chance. */
    const char *id = is_moodle || is_brightspace ? "" : identity->id;
    const Strings *aliases = identity->person ? &identity->person->aliases : &(Strings){0};
    places = by_any_id(roster, aliases, id, identity->email);
    /* An id that somebody typed, as a folder's name or in a sheet, may be a participant's. */
    bool is_typed = !*identity->layout || strcmp(identity->layout, LAYOUT_PLAIN) == 0;
    if (!places && is_typed && aliases->count == 0)
        places = roster_look_up(roster, KEY_PARTICIPANT, id);
    return places;
}

/* What is left of a name without the next thing that a system may have put before it; or null.
 * Older Moodle writes "<Group>-<Name>", and Brightspace "<Group> - <Name>" or "<user name> <Name>".
 */
static const char *without_prefix(const char *layout, const char *name) {
    if (strcmp(layout, LAYOUT_MOODLE) == 0)
        return strchr(name, '-') ? strchr(name, '-') + 1 : NULL;
    if (strcmp(layout, LAYOUT_BRIGHTSPACE) != 0)
        return NULL;
    if (strstr(name, " - "))
        return strstr(name, " - ") + strlen(" - ");
    size_t length = strcspn(name, " ");
    bool is_user_name = islower((unsigned char)*name) || strcspn(name, "0123456789@") < length;
    return is_user_name && name[length] ? name + length + 1 : NULL;
}

static const json_t *by_name(const Roster *roster, const Identity *identity) {
    const json_t *places = NULL;
    const char *name =
        identity->person && *identity->person->name ? identity->person->name : identity->name;
    for (; name && !places; name = without_prefix(identity->layout, name)) {
        char *squashed = utf8_squash(name);
        places = roster_look_up(roster, KEY_NAME, squashed);
        free(squashed);
    }
    return places;
}

static bool is_in(const json_t *places, const json_t *place) {
    EACH_JSON(other, places)
        if (json_equal(other, place))
            return true;
    return false;
}

static void add_places(Match *match, const Roster *roster, const json_t *places,
                       const json_t *also_in) {
    EACH_JSON(place, places)
        if (!also_in || is_in(also_in, place))
            ARRAY_PUSH(match->maybe, roster_at(roster, place));
}

bool roster_has_name(const Roster *roster, const Person *person, const char *name) {
    if (!person)
        return false;
    EACH_JSON(place, by_name(roster, &(Identity){"", "", name, ""}))
        if (roster_at(roster, place) == person)
            return true;
    return false;
}

Match roster_match(const Roster *roster, const Identity *identity) {
    const json_t *ids = roster_look_up(roster, KEY_SUBMISSION, identity->id), *names = NULL;
    if (!ids && roster->columns.is_canvas && strcmp(identity->layout, LAYOUT_CANVAS) == 0 &&
        !identity_is_anonymous(identity))
        return (Match){roster_person(roster, identity->id)};
    if (!ids) {
        ids = by_id(roster, identity);
        names = by_name(roster, identity);
    }
    Match match = {.by_name = !ids};
    add_places(&match, roster, ids, names);
    /* The id is one person's and the name another's, or no id fits. */
    if (match.maybe.count == 0) {
        add_places(&match, roster, ids, NULL);
        add_places(&match, roster, names, NULL);
    }
    if (match.maybe.count == 1) {
        match.person = match.maybe.items[0];
        match.maybe.count = 0;
    }
    return match;
}

const Person *roster_find(const Roster *roster, const Identity *identity) {
    Match match = roster_match(roster, identity);
    free(match.maybe.items);
    return match.person;
}

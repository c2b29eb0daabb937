#include "class/ties.h"

#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"
#include "intake/identify.h"
#include "system/fields.h"

Identity ties_identity(const json_t *hand_in, const json_t *submitter) {
    return (Identity){field_text(hand_in, "layout"), field_text(submitter, "id"),
                      field_text(submitter, "name"), field_text(submitter, "email")};
}

static bool is_from(const Identity *identity, const char *layout) {
    return strcmp(identity->layout, layout) == 0;
}

/* ---- Canvas's anonymous grading. Once grades are posted, a new download has the names, and each
 * file keeps its attachment id. */

static Path upload_of(const json_t *hand_in) {
    return path_format("%.0f", field_number(hand_in, "upload"));
}

/* The submitter with their name, if the hand-in is anonymous and a later download has named it. */
static Identity unmasked(const Ties *ties, const json_t *hand_in, const Identity *submitter) {
    const json_t *named = identity_is_anonymous(submitter)
                              ? json_object_get(ties->named_uploads, upload_of(hand_in).text)
                              : NULL;
    return named ? ties_identity(hand_in, named) : *submitter;
}

/* ---- Canvas files a group's work under the group's name and one member's id. */

static bool is_worded_as_group(const char *name) {
    return string_has_any(name, (const char *[]){"team", "group", "grupp", "grupo", "equip", NULL});
}

/* A group may be called anything. Only a roster that has exactly this name for the person proves
 * that the name is not a group's. */
static void check_canvas_name(const Ties *ties, Tie *tie) {
    const Roster *roster = &ties->class->roster;
    const Identity *identity = &tie->identity;
    const Person *person = tie->match.person;
    if (identity_is_anonymous(identity) || roster_has_name(roster, person, identity->name))
        return;
    if (person && *person->name)
        tie->names_group = roster->columns.is_canvas || identity_has_other_name(identity, person);
    else
        tie->names_group = is_worded_as_group(identity->name);
    const json_t *labs = json_object_get(ties->class->store.ledger, "labs");
    tie->may_name_group = !json_object_get(json_object_get(labs, ties->lab->id), "groups");
}

/* ---- Folders such as GitHub Classroom's "<assignment>-<user>". Both halves may hold dashes, so
 * the assignment is the start that most folders share. */

/* The next place after `start` at which an id could begin; or null. */
static const char *next_suffix(const char *start) {
    const char *gap = strpbrk(start, "-_");
    return gap && gap[1] ? gap + 1 : NULL;
}

static bool names_someone(const Ties *ties, const char *suffix) {
    /* A short number is more likely a version than an id. */
    if (string_is_number(suffix) && strlen(suffix) < 3)
        return false;
    return roster_find(&ties->class->roster, &(Identity){LAYOUT_PLAIN, suffix, suffix, ""}) ||
           groups_find(ties->groups, suffix);
}

static void count_prefixes(Ties *ties, const char *folder) {
    for (const char *suffix = next_suffix(folder); suffix; suffix = next_suffix(suffix)) {
        Path prefix = path_format("%.*s", (int)(suffix - folder), folder);
        if (names_someone(ties, suffix))
            json_object_set_new(ties->prefixes, prefix.text,
                                json_real(field_number(ties->prefixes, prefix.text) + 1));
    }
}

/* The user's part of the folder's name: "ann-lee" in "lab-2-ann-lee". Null if it is not of that
 * form. */
static const char *without_assignment(const Ties *ties, const char *folder) {
    const char *best = NULL;
    double most = 0;
    for (const char *suffix = next_suffix(folder); suffix; suffix = next_suffix(suffix)) {
        Path prefix = path_format("%.*s", (int)(suffix - folder), folder);
        double count = field_number(ties->prefixes, prefix.text);
        if (count > most && (count > 1 || identify_by_title(ties->class->course, prefix.text))) {
            most = count;
            best = suffix;
        }
    }
    return best && names_someone(ties, best) ? best : NULL;
}

Ties ties_open(const Class *class, const Lab *lab, const Groups *groups) {
    Ties ties = {class, lab, groups, json_object(), json_object()};
    json_t *folders = json_object();
    EACH_JSON(hand_in, json_object_get(class->store.ledger, "hand_ins")) {
        json_t *submitter = json_array_get(json_object_get(hand_in, "submitters"), 0);
        Identity identity = ties_identity(hand_in, submitter);
        if (field_number(hand_in, "upload") > 0 && !identity_is_anonymous(&identity))
            json_object_set(ties.named_uploads, upload_of(hand_in).text, submitter);
        if (is_from(&identity, LAYOUT_PLAIN) && field_equals(hand_in, "lab", lab->id) &&
            !json_object_get(folders, identity.id)) {
            json_object_set_new(folders, identity.id, json_true());
            count_prefixes(&ties, identity.id);
        }
    }
    json_decref(folders);
    return ties;
}

void ties_close(Ties *ties) {
    json_decref(ties->named_uploads);
    json_decref(ties->prefixes);
}

/* ---- Each system's way of naming. */

static void tie_moodle(const Ties *ties, Tie *tie) {
    const Roster *roster = &ties->class->roster;
    /* A group's id may also be a participant's, so the name is tried as a group's first. */
    tie->group = groups_find(ties->groups, tie->identity.name);
    if (tie->group)
        return;
    const json_t *participants = json_object_get(ties->class->store.ledger, "participants");
    const Person *known = roster_person(roster, field_text(participants, tie->identity.id));
    if (known && roster_may_be_participant(roster, &tie->identity, known))
        tie->match.person = known;
    else
        tie->match = roster_match(roster, &tie->identity);
}

static void tie_folder(const Ties *ties, Tie *tie) {
    const Roster *roster = &ties->class->roster;
    tie->match = roster_match(roster, &tie->identity);
    if (tie->match.person || tie->match.maybe.count > 0)
        return;
    tie->group = groups_find(ties->groups, tie->identity.name);
    const char *user = tie->group ? NULL : without_assignment(ties, tie->identity.id);
    if (!user)
        return;
    tie->match = roster_match(roster, &(Identity){LAYOUT_PLAIN, user, user, ""});
    if (!tie->match.person)
        tie->group = groups_find(ties->groups, user);
}

/* Brightspace writes a group's work as "<Group> - <Member>". */
static void tie_other(const Ties *ties, Tie *tie) {
    const Identity *identity = &tie->identity;
    tie->match = roster_match(&ties->class->roster, identity);
    const Person *person = tie->match.person;
    const char *gap = is_from(identity, LAYOUT_BRIGHTSPACE) ? strstr(identity->name, " - ") : NULL;
    if (gap)
        tie->names_group = !person || !strchr(person->name, '-');
    else if (is_from(identity, LAYOUT_CANVAS))
        check_canvas_name(ties, tie);
    if (person && !gap && !is_from(identity, LAYOUT_CANVAS))
        return;
    size_t length = gap ? (size_t)(gap - identity->name) : strlen(identity->name);
    tie->group = groups_find(ties->groups, path_format("%.*s", (int)length, identity->name).text);
}

Tie ties_find(const Ties *ties, const json_t *hand_in, const Identity *submitter) {
    Tie tie = {unmasked(ties, hand_in, submitter)};
    if (is_from(submitter, LAYOUT_MOODLE))
        tie_moodle(ties, &tie);
    else if (is_from(submitter, LAYOUT_PLAIN))
        tie_folder(ties, &tie);
    else
        tie_other(ties, &tie);
    tie.identity.person = tie.match.person;
    return tie;
}

/* A sheet with a row for each person: a roster, a gradebook, or a list of groups or times. It is
 * indexed by every id and name in it. roster_file.h reads one, and matching.h searches it. */
#ifndef INTAKE_ROSTER_H
#define INTAKE_ROSTER_H

#include <jansson.h>

#include "intake/columns.h"

typedef struct {
    char *id; /* the sheet's own for them; their name, if it has none */
    char *name, *email, *group, *time, *participant;
    Strings aliases;        /* every id in their row */
    Strings submission_ids; /* what their hand-ins come under, if that is none of their ids */
    Strings maybe_groups;   /* the cells of a translated worksheet, one of which may be a group */
    size_t row;
} Person;

typedef struct {
    Sheet sheet;
    Columns columns;
    ARRAY_OF(Person) people;
    Strings test_ids; /* of Canvas's test student, who is nobody */
    Error time_doubt; /* set if the columns of times are ambiguous */
    json_t *index;    /* from each way of naming someone to their places in `people` */
} Roster;

/* The kinds of key in the index. Each value is the letter that starts such a key. */
typedef enum {
    KEY_ID = 'i',
    KEY_LOOSE_ID = 'l', /* without leading zeros, which spreadsheets drop, or a mail domain */
    KEY_PARTICIPANT = 'p',
    KEY_SUBMISSION = 's',
    KEY_NAME = 'n', /* as utf8_squash gives it */
} RosterKey;

/* Takes over the person's strings, and indexes them. */
void roster_add(Roster *roster, Person person);
/* An array of the places in `people` of those who have that key; null if nobody does. */
const json_t *roster_look_up(const Roster *roster, RosterKey kind, const char *text);
/* The person at one of those places. */
const Person *roster_at(const Roster *roster, const json_t *place);
/* The person whose own id that is, or null. */
const Person *roster_person(const Roster *roster, const char *id);
void person_free(Person *person);
void roster_free(Roster *roster);

#endif

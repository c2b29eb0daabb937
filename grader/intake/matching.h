/* Finds the row of a sheet that is a given person's. */
#ifndef INTAKE_MATCHING_H
#define INTAKE_MATCHING_H

#include "intake/roster.h"

/* Someone as a download or another sheet knows them. Any field may be empty, and none is null. */
typedef struct {
    const char *layout, *id, *name, *email;
    const Person *person; /* their row in the roster, if that is known; else null */
} Identity;

typedef struct {
    const Person *person;           /* null if nobody fits, or more than one does */
    bool by_name;                   /* nothing but the name says so */
    ARRAY_OF(const Person *) maybe; /* those who fit, if more than one does; free its items */
} Match;

Match roster_match(const Roster *roster, const Identity *identity);
/* The one who fits, or null. */
const Person *roster_find(const Roster *roster, const Identity *identity);
/* Whether that is the whole name of `person`, who may be null, with either end first. */
bool roster_has_name(const Roster *roster, const Person *person, const char *name);

/* Whether Canvas has hidden who it is. */
bool identity_is_anonymous(const Identity *identity);
/* Whether the download gives a name that has little in common with that person's, as a group's
 * has. Canvas files a group's work under one member's id, and Moodle numbers groups like
 * participants. */
bool identity_has_other_name(const Identity *identity, const Person *person);
/* Whether a Moodle submitter who has that person's participant id can be them, and not a group. */
bool roster_may_be_participant(const Roster *roster, const Identity *identity,
                               const Person *person);

#endif

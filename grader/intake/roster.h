/* A sheet with a row for each person: a roster, a gradebook, or a list of groups or times. */
#ifndef INTAKE_ROSTER_H
#define INTAKE_ROSTER_H

#include <jansson.h>

#include "course/course.h"
#include "intake/columns.h"

typedef struct {
    char *id; /* the sheet's own for them; their name, if it has none */
    char *name, *email, *group, *time, *participant;
    Strings aliases; /* every id in their row */
    size_t row;
} Person;

typedef struct {
    Sheet sheet;
    Columns columns;
    ARRAY_OF(Person) people;
    json_t *index; /* from each way of naming someone to their places in `people` */
} Roster;

/* Reads the file at `path`, which errors call `name`. If it has a `lab` column and `lab` is not
 * null, only that lab's rows count. Free the roster whether or not this succeeds. */
bool roster_load(Roster *roster, const char *path, const char *name, const Course *course,
                 const Lab *lab, Error *error);
void roster_free(Roster *roster);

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
/* The one whose own id that is, or null. */
const Person *roster_person(const Roster *roster, const char *id);

#endif

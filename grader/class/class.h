/* A results folder that is open, with the course file and the roster that it is scored by. */
#ifndef CLASS_CLASS_H
#define CLASS_CLASS_H

#include "class/store.h"
#include "course/policy.h"
#include "intake/roster.h"

typedef struct {
    Store store;
    const Course *course;
    Policy policy;
    Roster roster; /* with no people if there is none */
} Class;

/* Close the class whether or not this succeeds. With STORE_CREATE the policy and the roster are not
 * loaded: settings_take_policy does that, and may replace a stored one that no longer loads. */
bool class_open(Class *class, const char *root, StoreMode mode, const Course *course, Error *error);
/* The same, but nothing is stored. */
bool class_open_dry_run(Class *class, const char *root, StoreMode mode, const Course *course,
                        Error *error);
void class_close(Class *class);

/* Loads the policy and the roster from the store's copies of their files. */
bool class_reload(Class *class, Error *error);
/* Loads the store's copy of a sheet; `kept` is its {path, sha256} in the ledger. Free the sheet
 * whether or not this succeeds. */
bool class_load_sheet(const Class *class, const json_t *kept, const Lab *lab, Roster *sheet,
                      Error *error);

#endif

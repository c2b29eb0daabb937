/* When each student's lab was due, and how late it came. */
#ifndef CLASS_DEADLINE_H
#define CLASS_DEADLINE_H

#include "class/class.h"

typedef struct {
    const Policy *policy;
    const Person **holders; /* for each extension, its person in the roster; or null */
    bool *used;             /* for each extension, whether it is known to be somebody's */
} Deadlines;

Deadlines deadlines_open(const Class *class);
/* Gives an entry its `due`, `extended` and `late_days`; or a `doubt`. Its `written_arrival` gets
 * one of the last two as well. `person` may be null. */
void deadlines_apply(Deadlines *deadlines, const LabPolicy *lab, json_t *entry,
                     const Person *person);
/* Adds a note to `notes` for each extension that is nobody's. */
void deadlines_close(Deadlines *deadlines, json_t *notes);

/* Gives an entry that has a `submitted` time its `late_days`; or a `doubt`. */
void deadline_count_days(json_t *entry, time_t due, const LateRule *rule, const char *zone);

#endif

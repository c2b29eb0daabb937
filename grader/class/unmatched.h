/* The submissions to one lab that are not tied to a person, and who might have written them. */
#ifndef CLASS_UNMATCHED_H
#define CLASS_UNMATCHED_H

#include "class/enrolments.h"

/* How likely it is that a student wrote some work that does not count for them. */
typedef enum {
    AUTHOR_RULED_OUT,
    AUTHOR_IN_GROUP, /* they may be in a group whose work was filed under another student */
    AUTHOR_POSSIBLE, /* there is an unmatched submission, and nothing rules them out */
    AUTHOR_NAMED,    /* an unmatched submission's name contains their name or id */
} Authorship;

typedef struct {
    const Enrolments *enrolments;
    const Submissions *submissions; /* for each enrolment, those that could count for it */
    /* [{lab, layout, student, name, reason, likely: [{person, name, why}]}], for `review`. */
    json_t *list;
    json_t *sources;        /* for each download, its latest hand-in whose author is unknown */
    json_t *maybe_groups;   /* likewise, the latest that may be a group's */
    Authorship *authorship; /* for each enrolment, from what points at that student in particular */
} Unmatched;

Unmatched unmatched_find(const Enrolments *enrolments, const Submissions *submissions);
void unmatched_free(Unmatched *unmatched);
Authorship unmatched_authorship(const Unmatched *unmatched, size_t enrolment);

#endif

/* The enrolments of one lab. An enrolment is one student, with the submissions that are tied to
 * them and the group that they are in. */
#ifndef CLASS_ENROLMENTS_H
#define CLASS_ENROLMENTS_H

#include "class/submissions.h"
#include "class/ties.h"

typedef struct {
    Identity identity;
    ARRAY_OF(Submission) submissions;
    bool has_passed_over; /* an answer of theirs is in a download that was graded for other labs */
    const char *group;    /* null if they work alone */
    bool is_group;        /* no student, but a group's own name: its submissions are its members' */
    ARRAY_OF(const char *) maybe_by; /* the ids of submitters who could be them or someone else */
} Enrolment;

/* Its strings point into the class, and into the sheets that it holds. */
typedef struct {
    ARRAY_OF(Enrolment) list;
    json_t *index;               /* from "person ID" or "student ID" to a place in `list` */
    json_t *notes;               /* {"notes": [...]} about the lab as a whole */
    bool has_own_download;       /* some hand-in is not incidental */
    bool has_untied_passed_over; /* as in an Enrolment, of an answer whose authors are not all known
                                  */
    const Class *class;
    const Lab *lab;
    json_t *decisions; /* from matches_index */
    Roster group_sheet;
    Groups groups;
    Ties ties;
    ARRAY_OF(Roster) times;
    const json_t *time_lists; /* the ledger's, in step with `times` */
} Enrolments;

/* `enrolments` must not move. Free them whether or not this succeeds. */
bool enrolments_fill(Enrolments *enrolments, const Class *class, const Lab *lab, Error *error);
void enrolments_free(Enrolments *enrolments);
/* When that student made the hand-in. A list of times overrules the download, but only a list
 * that was given after the hand-in was added. Of several lists, the latest counts. */
const char *enrolments_time_of(const Enrolments *enrolments, const Identity *identity,
                               const json_t *hand_in);

#endif

/* Ties each submission to a person in the roster, or to a group, by the id and name that its
 * download gives. Each learning system has its own way of naming. People's decisions are not
 * used here. */
#ifndef CLASS_TIES_H
#define CLASS_TIES_H

#include "class/class.h"
#include "class/groups.h"
#include "intake/matching.h"

typedef struct {
    const Class *class;
    const Lab *lab;
    const Groups *groups;
    json_t *named_uploads; /* from Canvas's attachment id to the submitter that it came under */
    json_t *prefixes; /* for each prefix, how many folders are named by it and then someone's id */
} Ties;

typedef struct {
    Identity identity;   /* with its person, if just one fits */
    Match match;         /* free its items */
    const char *group;   /* the group that the download names, if a sheet has it; else null */
    bool names_group;    /* it has one person's id, but a name that seems to be a group's */
    bool may_name_group; /* it has a name that no roster confirms to be that person's */
} Tie;

Ties ties_open(const Class *class, const Lab *lab, const Groups *groups);
void ties_close(Ties *ties);
Identity ties_identity(const json_t *hand_in, const json_t *submitter);
Tie ties_find(const Ties *ties, const json_t *hand_in, const Identity *submitter);

#endif

/* Chooses, among an attempt's files, the answer to one lab. It never guesses between two. */
#ifndef INTAKE_CHOICE_H
#define INTAKE_CHOICE_H

#include "intake/candidates.h"

/* How strong a file's claim is to be the answer, from the weakest up. */
typedef enum {
    CLAIM_NONE,
    CLAIM_UNKNOWN,  /* a .cu file that fits no lab */
    CLAIM_SKELETON, /* the lab's own, untouched */
    CLAIM_LEFTOVER, /* it has parts of this lab, but its name and its other parts are another's */
    CLAIM_MISNAMED, /* an answer whose name does not end in .cu */
    CLAIM_ANSWER,
} Claim;

typedef struct {
    Claim claim;
    ARRAY_OF(const Candidate *) rivals; /* the files that could be it; usually just one */
    json_t *set_aside;                  /* the names of other answers that gave way to it */
    Error problem;                      /* set if a person has to choose */
} Choice;

/* `skeleton` is the digest that a Candidate of the lab's skeleton would have. */
Choice choice_make(const Items *items, const Candidates *candidates, const Lab *lab,
                   const Digest *skeleton);
void choice_free(Choice *choice);

#endif

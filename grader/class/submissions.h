/* A submission is a hand-in together with the student whom it is tied to. A student may have
 * several for one lab, and the best by rank, and then the latest, is the one that counts. */
#ifndef CLASS_SUBMISSIONS_H
#define CLASS_SUBMISSIONS_H

#include "intake/matching.h"

typedef struct {
    json_t *hand_in;
    Identity submitter;  /* whose it is */
    Identity source;     /* what the download called them */
    bool by_name;        /* nothing but a name ties it to that student */
    bool is_settled;     /* a person has said whose it is, or that it is nobody's */
    bool is_ambiguous;   /* it fits several people in the roster */
    bool names_group;    /* as in a Tie */
    bool may_name_group; /* likewise */
    const char *time;    /* from a list of times, else from the download; "" if unknown */
} Submission;

typedef ARRAY_OF(const Submission *) Submissions;

/* A later submission replaces an earlier one only if its rank is at least as high. So an untouched
 * skeleton that is handed in with the next lab does not replace a real answer. */
typedef enum {
    RANK_NOTHING,    /* it has no file for this lab */
    RANK_SKELETON,   /* it has the lab's file, unchanged */
    RANK_INCIDENTAL, /* it came along with another lab */
    RANK_FULL,
} SubmissionRank;

/* `submission` may be null. */
SubmissionRank submission_rank(const Submission *submission);
/* Compares two by the times and upload numbers in their downloads. Above 0 if `a` came after
 * `b`, below 0 if it came before, and 0 if that is unknown. */
int submission_proven_order(const Submission *a, const Submission *b, const char *zone);
/* The same, but if that is unknown, by the order in which they were added to the ledger. */
int submission_order(const Submission *a, const Submission *b, const char *zone);
/* The one that counts; null if there are none. */
const Submission *submissions_best(const Submissions *submissions, const char *zone);
/* Whether the learning system has them under two ids, and only a name ties both to one person. */
bool submissions_are_namesakes(const Submission *a, const Submission *b);

#endif

/* What overrides and marks have in common. Each is a person's decision about one student's lab.
 *
 * The ledger only ever appends decisions, and the last one on a subject (a part, or a question) is
 * the one in force. A removal is a decision too. Each records a digest of the code and of the
 * written answers as they were then, so that a later resubmission can be noticed. */
#ifndef CLASS_DECISIONS_H
#define CLASS_DECISIONS_H

#include "class/class.h"

typedef struct {
    const char *part; /* or the question, for a mark; null for the lab's final score */
    const char *file; /* in place of points: which of several files to grade */
    bool remove;
    double points;
    const char *reason, *author;
} Decision;

/* A new object for the ledger, with the student, the reason, the author, the time and the two
 * digests. The caller adds what was decided. */
json_t *decisions_start(const Class *class, const json_t *entry, const Decision *decision);
/* Those digests, for the entry as it is now. */
Digest decisions_code_digest(const json_t *entry);
Digest decisions_written_digest(const json_t *entry);

/* Indexes the ledger's `list`, "overrides" or "marks", by student. The caller releases it. */
json_t *decisions_index(const json_t *ledger, const char *list);
/* An object with the last decision on the entry for each subject, which a decision has in `field`.
 * The caller releases it. */
json_t *decisions_in_force(const json_t *index, const json_t *entry, const char *field);

#endif

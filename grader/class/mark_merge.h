/* Merges filled rows into the ledger, by a three-way merge as in version control. Each row has
 * three marks: the base, which was in force when its sheet was written; the one in force now;
 * and its own. The row is applied if only its own differs from the base. If all three differ, or
 * two rows disagree, that is a clash: the row is refused, and no mark is lost. A marker who
 * reads the same sheet in again may correct their own marks. */
#ifndef CLASS_MARK_MERGE_H
#define CLASS_MARK_MERGE_H

#include "class/mark_reader.h"

typedef struct {
    const char *author; /* of a row that names no marker */
    bool replaces;   /* a row wins against a mark that has been given since its sheet was written */
    bool is_preview; /* the ledger is left alone */
} MergeRequest;

typedef struct {
    size_t applied, unchanged;
    Strings refused; /* each names a file, a row and why it was not applied */
} MergeOutcome;

/* Free the outcome's `refused`. */
MergeOutcome mark_merge(MarkRows *rows, const MarkReader *reader, const MergeRequest *request);

#endif

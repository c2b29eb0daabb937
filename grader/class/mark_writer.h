/* Writes sheets for markers to fill in. See docs/marking.md. */
#ifndef CLASS_MARK_WRITER_H
#define CLASS_MARK_WRITER_H

#include "class/mark_rows.h"

typedef struct {
    MarkKind kind;
    const char *item; /* the one question or part to list; null for all */
    bool only_unmarked, is_anonymous;
    const char *marker;   /* may be null */
    size_t share, shares; /* students are dealt in turn to `shares` markers; this is one's */
} MarkRequest;

/* Whether the request lists that row, in some share. */
bool mark_is_requested(const MarkRequest *request, const MarkRow *row);
/* Writes the sheet, and copies of the answers in a folder beside it. Sets the count of its rows. */
bool mark_write_sheet(MarkRows *rows, const MarkRequest *request, const char *path, size_t *count,
                      Error *error);

#endif

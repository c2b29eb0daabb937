/* How downloads add up in a results folder's ledger. */
#ifndef CLASS_LEDGER_H
#define CLASS_LEDGER_H

#include <jansson.h>

/* Adds what download_read found. The same download again changes nothing. A plain folder that was
 * graded before replaces what it gave then, for the labs that are in it now, though never an
 * answer with nothing; returns the ids of those who have left it, for the caller to release. */
json_t *ledger_add(json_t *ledger, const json_t *download);

#endif

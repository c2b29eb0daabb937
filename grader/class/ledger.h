/* Adds downloads to the ledger, the file in which a results folder keeps every hand-in and every
 * decision. docs/formats.md has its fields. */
#ifndef CLASS_LEDGER_H
#define CLASS_LEDGER_H

#include <jansson.h>

/* Adds what download_read found, and takes nothing away. The same download again changes nothing.
 */
void ledger_add(json_t *ledger, const json_t *download);
/* Takes out what was handed in under that id, for one lab or, if `lab` is null, for all. Others who
 * share a hand-in keep it. Returns how many there were. */
size_t ledger_remove(json_t *ledger, const char *id, const char *lab);

#endif

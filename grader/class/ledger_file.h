/* The ledger on disk. It alone holds people's decisions, which nothing can make again, so a second
 * copy with a checksum is kept beside it, and takes its place if it is damaged.
 *
 * The ledger is written first and the backup second, and decisions are only ever appended. A sound
 * ledger therefore has every decision that the backup has, whenever the grader was killed. One
 * that lacks any, or is absent, or is not a ledger at all, is damaged. */
#ifndef CLASS_LEDGER_FILE_H
#define CLASS_LEDGER_FILE_H

#include <jansson.h>

#include "system/files.h"

enum {
    LEDGER_FORMAT = 1
};

/* Whether the results folder `root` has a ledger or its backup. */
bool ledger_file_exists(const char *root);
/* The ledger, or else its backup, which sets `is_recovered`; or null, with the cause. */
json_t *ledger_file_load(const char *root, bool *is_recovered, Error *error);
bool ledger_file_save(const char *root, const json_t *ledger, Error *error);
/* Saves a recovered ledger, and keeps the damaged one under another name. */
bool ledger_file_mend(const char *root, const json_t *ledger, Error *error);

#endif

/* Reads the members of an archive into memory, one by one. Nothing is ever written under a name
 * that an archive gives, so `..` and links in one can do no harm. */
#ifndef INTAKE_UNPACKER_H
#define INTAKE_UNPACKER_H

#include <locale.h>

#include "system/files.h"

typedef struct {
    struct archive *archive;
    locale_t locale, outer_locale;
    char *bare_name; /* of the one member of a file that is only compressed */
    bool failed;
    Error error;
    /* The current member. */
    char *name; /* UTF-8, with forward slashes */
    bool is_folder;
    const char *problem; /* why it cannot be used, as in "is a link"; or null */
    uint64_t size;       /* as the archive claims it; 0 if it does not */
} Unpacker;

/* The length of the name without its archive suffix; its whole length if it has none. */
size_t unpacker_stem_length(const char *name);
bool unpacker_knows(const char *name);

void unpacker_open_file(Unpacker *unpacker, const char *path);
void unpacker_open_bytes(Unpacker *unpacker, const Text *bytes, const char *name);
/* False at the end, and once it has failed. */
bool unpacker_next(Unpacker *unpacker);
/* Fills the empty `contents`, stopping soon after `limit`. False if the member is damaged. */
bool unpacker_read(Unpacker *unpacker, size_t limit, Text *contents);
/* False, with the cause, if it did not get to the end. */
bool unpacker_close(Unpacker *unpacker, Error *error);

#endif

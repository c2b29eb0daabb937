/* The files of a download, be it a folder or an archive. Links are never followed: one could lead
 * to a solution, or to a classmate's file. */
#ifndef INTAKE_LISTING_H
#define INTAKE_LISTING_H

#include <stdio.h>

#include "system/files.h"

typedef struct {
    char *name;          /* its path within the download, in UTF-8; a folder's ends with a slash */
    const char *problem; /* why it cannot be read, as in "is a link"; or null */
    char *path;          /* on disk; null for a member of an archive, which is in the spool */
    uint64_t offset, size;
} Member;

typedef struct {
    ARRAY_OF(Member) members; /* sorted by name, and without junk */
    Path origin;
    FILE *spool; /* a temporary file with an archive's members, end to end; null for a folder */
} Listing;

/* The folder `ignored`, and any other with results in it, is passed over. Free the listing whether
 * or not this succeeds. */
bool listing_read(Listing *listing, const char *path, const char *ignored, Error *error);
void listing_free(Listing *listing);

/* Fills the empty `contents`, and returns null; or returns the member's problem. */
const char *listing_load(const Listing *listing, const Member *member, Text *contents);

/* The problem of a member that is over its limit. Callers compare the pointer. */
extern const char listing_too_large[];

#endif

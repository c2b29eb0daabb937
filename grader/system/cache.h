/* Results kept between runs, under the digest of all that they depend on.
 * The cache only saves time: a damaged or unwritable entry is made again. */
#ifndef SYSTEM_CACHE_H
#define SYSTEM_CACHE_H

#include "system/digest.h"
#include "system/files.h"

typedef struct {
    Path folder;
} Cache;

/* Under XDG_CACHE_HOME, or in `scratch` if that cannot be written. */
Cache cache_open(const char *scratch);

typedef bool (*CacheMaker)(const void *context, Text *contents, Error *error);

/* Fills the empty `contents` from the entry, calling `make` if there is none. Of the processes
 * that want one entry at once, one makes it and the others wait. */
bool cache_get(const Cache *cache, const Digest *key, CacheMaker make, const void *context,
               Text *contents, Error *error);

#endif

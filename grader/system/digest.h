/* SHA-256 as text: a file's identity in a record, and the key of a cache entry. */
#ifndef SYSTEM_DIGEST_H
#define SYSTEM_DIGEST_H

#include <stddef.h>

enum {
    DIGEST_LENGTH = 64
};

typedef struct {
    char hex[DIGEST_LENGTH + 1];
} Digest;

Digest digest_of(const char *bytes, size_t size);
/* Makes `digest`, which may start zeroed, depend on these bytes too. */
void digest_add(Digest *digest, const char *bytes, size_t size);
void digest_add_string(Digest *digest, const char *string);

#endif

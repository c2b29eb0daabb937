#include "system/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

void digest_add(Digest *digest, const char *bytes, size_t size) {
    struct sha256_ctx context;
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    sha256_update(&context, strlen(digest->hex), (const uint8_t *)digest->hex);
    sha256_update(&context, size, (const uint8_t *)bytes);
    sha256_digest(&context, sizeof sum, sum);
    base16_encode_update(digest->hex, sizeof sum, sum);
}

void digest_add_string(Digest *digest, const char *string) {
    digest_add(digest, string, strlen(string));
}

Digest digest_of(const char *bytes, size_t size) {
    Digest digest = {0};
    digest_add(&digest, bytes, size);
    return digest;
}

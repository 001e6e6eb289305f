/* SHA-256 as suites and reports spell it: 64 upper-case hexadecimal digits. */
#ifndef GES_CONFORM_DIGEST_H
#define GES_CONFORM_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#include <sha2.h>

typedef struct GesDigest {
    char text[SHA256_DIGEST_STRING_LENGTH];
} GesDigest;

GesDigest ges_digest_finish(SHA2_CTX *context);
GesDigest ges_digest_of(const char *bytes, size_t size);

#endif

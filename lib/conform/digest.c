/* Spells libmd's SHA-256 in upper case. */
#include "conform/digest.h"

#include <stdio.h>

GesDigest ges_digest_finish(SHA2_CTX *context)
{
    uint8_t hash[SHA256_DIGEST_LENGTH];
    GesDigest digest;
    SHA256Final(hash, context);
    for (size_t i = 0; i < sizeof hash; i++)
        (void)snprintf(digest.text + 2 * i, 3, "%02X", hash[i]);
    return digest;
}

GesDigest ges_digest_of(const char *bytes, size_t size)
{
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)bytes, size);
    return ges_digest_finish(&context);
}

#include "base/digest.h"

#include <limits.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

static void sha256(Str bytes, unsigned char sum[SHA256_DIGEST_LENGTH]) {
    // Fetched once: OpenSSL's lookup by name costs more than hashing a request.
    static EVP_MD *method;
    if (!method)
        method = EVP_MD_fetch(NULL, "SHA256", NULL);
    if (!method || !EVP_Digest(bytes.data, bytes.length, sum, NULL, method, NULL))
        memory_exhausted();
}

Str digest_hex(Arena *arena, Str bytes) {
    enum { DIGITS = 32 };
    unsigned char sum[SHA256_DIGEST_LENGTH];
    sha256(bytes, sum);
    char *hex = arena_alloc(arena, DIGITS + 1, 1);
    for (int i = 0; i < DIGITS; i++)
        hex[i] = "0123456789abcdef"[i % 2 ? sum[i / 2] & 15 : sum[i / 2] >> 4];
    return (Str){hex, DIGITS};
}

uint64_t digest_number(Str bytes) {
    unsigned char sum[SHA256_DIGEST_LENGTH];
    sha256(bytes, sum);
    uint64_t number = 0;
    for (int i = 0; i < 8; i++)
        number = number << 8 | sum[i];
    return number;
}

Str base64_encode(Arena *arena, Str bytes) {
    if (bytes.length > INT_MAX / 2)
        memory_exhausted();
    unsigned char *text = arena_alloc(arena, bytes.length / 3 + 2, 4);
    int length = EVP_EncodeBlock(text, (const unsigned char *)bytes.data, (int)bytes.length);
    return (Str){(const char *)text, (size_t)length};
}

Str base64_decode(Arena *arena, Str text) {
    if (!text.data || text.length > INT_MAX)
        return STR_NONE;
    unsigned char *bytes = arena_alloc(arena, text.length / 4 + 1, 3);
    int length = EVP_DecodeBlock(bytes, (const unsigned char *)text.data, (int)text.length);
    // OpenSSL counts the padding as bytes.
    length -= str_ends_with(text, STR("=")) + str_ends_with(text, STR("=="));
    return length < 0 ? STR_NONE : (Str){(const char *)bytes, (size_t)length};
}

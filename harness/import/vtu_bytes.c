#include "import/vtu_bytes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_COMPRESSION = 1032 }; // zlib's. It keeps a damaged size from claiming the machine's memory.

typedef struct {
    const char *at, *end;
    dat_vtu_packing packing;
    uint32_t bits; // Decoded from base64, and not yet taken.
    int bit_count;
} byte_stream;

// A header and its data may each have their own padding, or share one.
static bool take_base64_byte(byte_stream *in, unsigned char *byte) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; in->bit_count < 8; ++in->at) {
        if (in->at == in->end) return false;
        const char *digit = memchr(DIGITS, *in->at, sizeof DIGITS - 1);
        if (digit)
            in->bits = in->bits << 6 | (uint32_t)(digit - DIGITS), in->bit_count += 6;
        else if (*in->at == '=')
            in->bit_count = 0;
        else if (!isspace((unsigned char)*in->at))
            return false;
    }
    in->bit_count -= 8;
    *byte = (unsigned char)(in->bits >> in->bit_count);
    return true;
}

static bool take(byte_stream *in, unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        if (in->packing.base64 ? !take_base64_byte(in, &bytes[i]) : in->at == in->end) return false;
        if (!in->packing.base64) bytes[i] = (unsigned char)*in->at++;
    }
    return true;
}

static bool take_size(byte_stream *in, size_t most, size_t *size) {
    unsigned char bytes[8];
    const int width = in->packing.size_bytes;
    if (!take(in, bytes, (size_t)width)) return false;
    *size = 0;
    for (int i = 0; i < width; ++i)
        *size = *size << 8 | bytes[in->packing.byte_order == DAT_BIG_ENDIAN ? i : width - 1 - i];
    return *size <= most;
}

// These return DAT_EXIT_INPUT with nothing printed.
static int unpack_whole(byte_stream *in, char **bytes, size_t *size) {
    if (!take_size(in, (size_t)(in->end - in->at), size)) return DAT_EXIT_INPUT;
    *bytes = malloc(*size + 1);
    if (!*bytes) return DAT_FAIL_MEMORY();
    return take(in, (unsigned char *)*bytes, *size) ? DAT_EXIT_DONE : DAT_EXIT_INPUT;
}

static int unpack_block(byte_stream *sizes, byte_stream *in, char *bytes, size_t size) {
    size_t packed_size;
    if (!take_size(sizes, (size_t)(in->end - in->at), &packed_size)) return DAT_EXIT_INPUT;
    unsigned char *packed = malloc(packed_size + 1);
    if (!packed) return DAT_FAIL_MEMORY();
    uLongf found = size;
    const bool whole = take(in, packed, packed_size) &&
                       uncompress((Bytef *)bytes, &found, packed, packed_size) == Z_OK && found == size;
    free(packed);
    return whole ? DAT_EXIT_DONE : DAT_EXIT_INPUT;
}

// The header has the number of blocks, their size, the last one's if it is less, and then each one's when packed.
static int unpack_blocks(byte_stream *in, char **bytes, size_t *size) {
    const size_t room = (size_t)(in->end - in->at);
    size_t count, full, last, unused;
    if (!take_size(in, room, &count) || !take_size(in, UINT32_MAX, &full) || !take_size(in, full, &last))
        return DAT_EXIT_INPUT;
    if (last == 0) last = full;
    *size = count ? (count - 1) * full + last : 0;
    if (*size > MOST_COMPRESSION * room) return DAT_EXIT_INPUT;
    byte_stream sizes = *in;
    for (size_t i = 0; i < count; ++i)
        if (!take_size(in, room, &unused)) return DAT_EXIT_INPUT;
    *bytes = malloc(*size + 1);
    if (!*bytes) return DAT_FAIL_MEMORY();
    for (size_t i = 0; i < count; ++i)
        DAT_RETURN_IF_FAILED(unpack_block(&sizes, in, *bytes + i * full, i + 1 < count ? full : last));
    return DAT_EXIT_DONE;
}

int dat_vtu_unpack(const dat_scanner *file, dat_vtu_packing packing, char **bytes, size_t *size) {
    byte_stream in = {.at = file->at, .end = file->end, .packing = packing};
    const int status = packing.compressed ? unpack_blocks(&in, bytes, size) : unpack_whole(&in, bytes, size);
    return status == DAT_EXIT_INPUT ? DAT_SCAN_FAIL(file, "%s", "a binary array is damaged or cut short") : status;
}

#include "world/save/snapshot_frame.h"

#include "base/archive/checksum.h"

#include <string.h>

enum { VERSION_AT = 8, LENGTH_AT = 12, CHECKSUM_AT = 16 };

/* Like PNG's, it shows up a transfer that drops high bits or changes line ends. */
static const uint8_t MAGIC[VERSION_AT] = {0x89, 'T', 'H', 'S', '\r', '\n', 0x1A, '\n'};

static uint64_t checksum_of(const uint8_t *bytes, size_t size, ThrongSimd simd)
{
    return WIDE_PICK(simd, checksum)(bytes + FRAME_SIZE, size - FRAME_SIZE);
}

void frame_seal(uint8_t *bytes, size_t size, uint32_t version, ThrongSimd simd)
{
    const uint64_t checksum = checksum_of(bytes, size, simd);
    memcpy(bytes, MAGIC, sizeof MAGIC);
    memcpy(bytes + VERSION_AT, (const uint32_t[]){version, (uint32_t)size}, 2 * sizeof(uint32_t));
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
}

ThrongStatus frame_check(const uint8_t *bytes, size_t size, ThrongSimd simd, Error *error, int32_t *out_version)
{
    if (size > THRONG_MAX_SNAPSHOT_BYTES)
        return FAIL(error, THRONG_ERROR_LIMIT, "the snapshot is too large: %zu bytes, where the limit is %d", size,
                    THRONG_MAX_SNAPSHOT_BYTES);
    if (size > 0 && memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return FAIL(error, THRONG_ERROR_INVALID, "this is not a snapshot: it lacks the signature at byte 0");
    if (size < FRAME_SIZE)
        return FAIL(error, THRONG_ERROR_INVALID, "the snapshot is truncated: it ends at byte %zu, within its header",
                    size);
    uint32_t version;
    uint32_t length;
    uint64_t checksum;
    memcpy(&version, bytes + VERSION_AT, sizeof version);
    memcpy(&length, bytes + LENGTH_AT, sizeof length);
    memcpy(&checksum, bytes + CHECKSUM_AT, sizeof checksum);
    if (version > THRONG_SNAPSHOT_VERSION)
        return FAIL(error, THRONG_ERROR_UNSUPPORTED,
                    "the snapshot is from a newer release: byte %d gives version %u, and this one reads up to %d",
                    VERSION_AT, version, THRONG_SNAPSHOT_VERSION);
    if (version == 0)
        return FAIL(error, THRONG_ERROR_INVALID, "the snapshot is corrupt: byte %d gives version 0", VERSION_AT);
    if (length > size)
        return FAIL(error, THRONG_ERROR_INVALID, "the snapshot is truncated: it ends at byte %zu of %u", size, length);
    if (length < size)
        return FAIL(error, THRONG_ERROR_INVALID, "the snapshot is corrupt: it should end at byte %u, but has %zu",
                    length, size);
    if (checksum != checksum_of(bytes, size, simd))
        return FAIL(error, THRONG_ERROR_INVALID, "the snapshot is corrupt: bytes %d to %zu do not match its checksum",
                    FRAME_SIZE, size);
    *out_version = (int32_t)version;
    return THRONG_OK;
}

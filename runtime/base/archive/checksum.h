/* XXH3 of 64 bits, which every back end gives alike. */
#ifndef THRONG_ARCHIVE_CHECKSUM_H
#define THRONG_ARCHIVE_CHECKSUM_H

#include "base/simd/backend.h"

typedef uint64_t Checksum(const void *bytes, size_t size);
WIDE_DECLARE(Checksum, checksum);

/* For a caller that has no back end. Asking the processor for one takes as long as so many bytes do. */
static inline uint64_t checksum_of_bytes(const void *bytes, size_t size)
{
    enum { FEW_BYTES = 1 << 17 };
    const ThrongSimd simd = size < FEW_BYTES ? THRONG_SIMD_SCALAR : backend_best();
    return WIDE_PICK(simd, checksum)(bytes, size);
}

#endif

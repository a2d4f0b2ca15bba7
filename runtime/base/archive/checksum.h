/* XXH3 of 64 bits, which every back end gives alike. */
#ifndef THRONG_ARCHIVE_CHECKSUM_H
#define THRONG_ARCHIVE_CHECKSUM_H

#include "base/simd/backend.h"

typedef uint64_t Checksum(const void *bytes, size_t size);
WIDE_DECLARE(Checksum, checksum);

#endif

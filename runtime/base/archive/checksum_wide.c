#include "base/archive/checksum.h"
#include "base/simd/wide.h"

/* It uses the widest instructions that it is compiled for. */
#define XXH_INLINE_ALL
#define XXH_NO_STREAM
#include <xxhash.h>

uint64_t WIDE_NAME(checksum)(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }

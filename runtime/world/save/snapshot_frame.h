/* The header of a snapshot: what it is, its version, its length and its checksum. */
#ifndef THRONG_SAVE_SNAPSHOT_FRAME_H
#define THRONG_SAVE_SNAPSHOT_FRAME_H

#include "base/core/error.h"

enum { FRAME_SIZE = 24 };

/* Fills in the first FRAME_SIZE of so many bytes. */
void frame_seal(uint8_t *bytes, size_t size, uint32_t version, ThrongSimd simd);
ThrongStatus frame_check(const uint8_t *bytes, size_t size, ThrongSimd simd, Error *error, int32_t *out_version);

#endif

/* The bytes of a recording: a signature, then checksummed chunks of little-endian numbers. docs/recordings.md has the
 * format, which is frozen: whatever a release has written, every later one reads. */
#ifndef THRONG_RECORDING_CHUNKS_H
#define THRONG_RECORDING_CHUNKS_H

#include "base/core/error.h"
#include "base/core/memory.h"

#define RECORDING_SIGNATURE "\x89THRREC\n"

enum {
    RECORDING_VERSION = 1,
    SIGNATURE_BYTES = 8,
    TAG_BYTES = 4,
    CHUNK_HEAD_BYTES = TAG_BYTES + 4,
    CHUNK_OVERHEAD = CHUNK_HEAD_BYTES + 4,
    MOST_VARINT_BYTES = 5
};

/* The CRC-32 of zlib and PNG. */
typedef struct Checksums {
    uint32_t tables[8][256]; /* for a byte that is followed by so many others */
} Checksums;

void checksums_init(Checksums *checksums);
uint32_t checksum_of(const Checksums *checksums, const uint8_t *bytes, size_t count);

/* Once memory has run out it takes no more, so that a caller checks `failed` once, at the end. */
typedef struct Output {
    Memory *memory;
    ARRAY(uint8_t) bytes;
    bool failed;
} Output;

/* Where up to that many bytes may go, or NULL. The caller adds those it used to the count. */
uint8_t *output_room(Output *output, size_t count);
void put_bytes(Output *output, const void *bytes, size_t count);
void put_u32(Output *output, uint32_t value);
void put_f64(Output *output, double value);
void put_varint(Output *output, uint32_t value);
/* NULL is the empty text. */
void put_text(Output *output, const char *text);

/* Returns what `chunk_end` needs. */
int32_t chunk_begin(Output *output, const char *tag);
void chunk_end(Output *output, const Checksums *checksums, int32_t start);

/* Returns the byte after it. */
static inline uint8_t *store_varint(uint8_t *at, uint32_t value)
{
    for (; value >= 128; value >>= 7U) *at++ = (uint8_t)(value | 128U);
    *at++ = (uint8_t)value;
    return at;
}

/* After its first fault it gives only zeros, so that a caller checks `fault` once, at the end. */
typedef struct Input {
    const uint8_t *at, *end;
    const char *fault;
} Input;

static inline size_t input_left(const Input *input) { return (size_t)(input->end - input->at); }

/* Returns 0. */
uint32_t input_refuse(Input *input, const char *fault);

static inline uint32_t take_byte(Input *input)
{
    return input->at < input->end ? *input->at++ : input_refuse(input, "it ends too soon");
}

static inline uint32_t take_varint(Input *input)
{
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 7 * MOST_VARINT_BYTES; shift += 7) {
        const uint32_t byte = take_byte(input);
        value |= (byte & 127U) << shift;
        if (byte < 128) return value;
    }
    return input_refuse(input, "a number is too long");
}

/* A varint that may be at most `most`. */
int32_t take_up_to(Input *input, int32_t most, const char *fault);
/* A count of items that take at least so many bytes each, and so cannot be more than the input holds. */
int32_t take_count(Input *input, size_t item_bytes);
uint32_t take_u32(Input *input);
/* Finite. */
double take_f64(Input *input);
/* It points into the input. */
const char *take_text(Input *input);

#endif

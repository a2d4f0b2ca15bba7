/* Writes and reads the bytes of a recording: a signature, then checksummed chunks of little-endian numbers. */
#ifndef THRONG_RECORDING_CHUNKS_H
#define THRONG_RECORDING_CHUNKS_H

#include "base/core/error.h"
#include "base/core/memory.h"

/* README.md has the format, which is frozen: whatever a release has written, every later one reads. */
#define RECORDING_SIGNATURE "\x89THRREC\n"

enum {
    RECORDING_VERSION = 2,
    SIGNATURE_BYTES = 8,
    TAG_BYTES = 4,
    CHUNK_HEAD_BYTES = TAG_BYTES + 4,
    CHUNK_OVERHEAD = CHUNK_HEAD_BYTES + 4,
    MOST_VARINT_BYTES = 5
};

/* The CRC-32 of zlib and PNG. */
typedef struct CrcTables {
    uint32_t tables[8][256]; /* for a byte that is followed by so many others */
} CrcTables;

void crc_tables_init(CrcTables *crc);
uint32_t crc_of(const CrcTables *crc, const uint8_t *bytes, size_t count);

/* Once memory has run out it takes no more, so that a caller checks `failed` once, at the end. */
typedef struct ChunkWriter {
    Memory *memory;
    ARRAY(uint8_t) bytes;
    bool failed;
} ChunkWriter;

/* Where up to that many bytes may go, or NULL. The caller adds those it used to the count. */
uint8_t *writer_reserve(ChunkWriter *writer, size_t count);
void put_bytes(ChunkWriter *writer, const void *bytes, size_t count);
void put_u32(ChunkWriter *writer, uint32_t value);
void put_f64(ChunkWriter *writer, double value);
void put_varint(ChunkWriter *writer, uint32_t value);
/* NULL is the empty text. */
void put_text(ChunkWriter *writer, const char *text);

/* Returns what `chunk_end` needs. */
int32_t chunk_begin(ChunkWriter *writer, const char *tag);
void chunk_end(ChunkWriter *writer, const CrcTables *crc, int32_t start);

/* Returns the byte after it. */
static inline uint8_t *store_varint(uint8_t *at, uint32_t value)
{
    for (; value >= 128; value >>= 7U) *at++ = (uint8_t)(value | 128U);
    *at++ = (uint8_t)value;
    return at;
}

/* After its first fault it gives only zeros, so that a caller checks `fault` once, at the end. */
typedef struct ChunkReader {
    const uint8_t *at, *end;
    const char *fault;
} ChunkReader;

static inline size_t reader_left(const ChunkReader *reader) { return (size_t)(reader->end - reader->at); }

/* Returns 0. */
uint32_t reader_refuse(ChunkReader *reader, const char *fault);

static inline uint32_t take_byte(ChunkReader *reader)
{
    return reader->at < reader->end ? *reader->at++ : reader_refuse(reader, "it ends too soon");
}

static inline uint32_t take_varint(ChunkReader *reader)
{
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 7 * MOST_VARINT_BYTES; shift += 7) {
        const uint32_t byte = take_byte(reader);
        value |= (byte & 127U) << shift;
        if (byte < 128) return value;
    }
    return reader_refuse(reader, "a number is too long");
}

/* A varint that may be at most `most`. */
int32_t take_up_to(ChunkReader *reader, int32_t most, const char *fault);
/* A count of items that take at least so many bytes each, and so cannot be more than the input holds. */
int32_t take_count(ChunkReader *reader, size_t item_bytes);
uint32_t take_u32(ChunkReader *reader);
/* Finite. */
double take_f64(ChunkReader *reader);
/* It points into the input. */
const char *take_text(ChunkReader *reader);

#endif

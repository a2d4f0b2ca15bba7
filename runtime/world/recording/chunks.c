#include "world/recording/chunks.h"

#include <math.h>
#include <string.h>

void crc_tables_init(CrcTables *crc)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int32_t bit = 0; bit < 8; bit++) remainder = remainder >> 1U ^ (remainder & 1U ? 0xEDB88320U : 0);
        crc->tables[0][byte] = remainder;
    }
    for (int32_t after = 1; after < 8; after++) {
        for (int32_t byte = 0; byte < 256; byte++) {
            const uint32_t before = crc->tables[after - 1][byte];
            crc->tables[after][byte] = before >> 8U ^ crc->tables[0][before & 255U];
        }
    }
}

uint32_t crc_of(const CrcTables *crc, const uint8_t *bytes, size_t count)
{
    uint32_t remainder = UINT32_MAX;
    for (; count >= 8; bytes += 8, count -= 8) {
        uint32_t next = 0;
#pragma GCC unroll 8
        for (uint32_t i = 0; i < 8; i++) next ^= crc->tables[7 - i][(i < 4 ? remainder >> 8 * i & 255U : 0) ^ bytes[i]];
        remainder = next;
    }
    for (size_t i = 0; i < count; i++) remainder = remainder >> 8U ^ crc->tables[0][(remainder ^ bytes[i]) & 255U];
    return ~remainder;
}

uint8_t *writer_reserve(ChunkWriter *writer, size_t count)
{
    writer->failed = writer->failed || count > INT32_MAX ||
                     !ARRAY_RESERVE(writer->memory, writer->bytes, writer->bytes.count + (int64_t)count);
    return writer->failed ? NULL : writer->bytes.items + writer->bytes.count;
}

void put_bytes(ChunkWriter *writer, const void *bytes, size_t count)
{
    uint8_t *space = count > 0 ? writer_reserve(writer, count) : NULL;
    if (!space) return;
    memcpy(space, bytes, count);
    writer->bytes.count += (int32_t)count;
}

static void store_u32(uint8_t *at, uint32_t value)
{
    for (uint32_t i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}

void put_u32(ChunkWriter *writer, uint32_t value)
{
    uint8_t bytes[4];
    store_u32(bytes, value);
    put_bytes(writer, bytes, sizeof bytes);
}

void put_f64(ChunkWriter *writer, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_u32(writer, (uint32_t)bits);
    put_u32(writer, (uint32_t)(bits >> 32U));
}

void put_varint(ChunkWriter *writer, uint32_t value)
{
    uint8_t bytes[MOST_VARINT_BYTES];
    put_bytes(writer, bytes, (size_t)(store_varint(bytes, value) - bytes));
}

void put_text(ChunkWriter *writer, const char *text)
{
    put_bytes(writer, text ? text : "", (text ? strlen(text) : 0) + 1);
}

int32_t chunk_begin(ChunkWriter *writer, const char *tag)
{
    const int32_t start = writer->bytes.count;
    put_bytes(writer, tag, TAG_BYTES);
    put_u32(writer, 0);
    return start;
}

void chunk_end(ChunkWriter *writer, const CrcTables *crc, int32_t start)
{
    if (writer->failed) return;
    uint8_t *chunk = writer->bytes.items + start;
    const uint32_t size = (uint32_t)(writer->bytes.count - start);
    store_u32(chunk + TAG_BYTES, size - CHUNK_HEAD_BYTES);
    put_u32(writer, crc_of(crc, chunk, size));
}

uint32_t reader_refuse(ChunkReader *reader, const char *fault)
{
    if (!reader->fault) reader->fault = fault;
    reader->at = reader->end;
    return 0;
}

int32_t take_up_to(ChunkReader *reader, int32_t most, const char *fault)
{
    const uint32_t value = take_varint(reader);
    return (int32_t)((int64_t)value <= most ? value : reader_refuse(reader, fault));
}

int32_t take_count(ChunkReader *reader, size_t item_bytes)
{
    const uint32_t count = take_varint(reader);
    const bool fits = count <= reader_left(reader) / item_bytes;
    return (int32_t)(fits ? count : reader_refuse(reader, "it counts more items than it holds"));
}

uint32_t take_u32(ChunkReader *reader)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < 4; i++) value |= take_byte(reader) << 8 * i;
    return value;
}

double take_f64(ChunkReader *reader)
{
    const uint64_t low = take_u32(reader);
    const uint64_t bits = low | (uint64_t)take_u32(reader) << 32U;
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : reader_refuse(reader, "a number is not finite");
}

const char *take_text(ChunkReader *reader)
{
    const char *text = (const char *)reader->at;
    const uint8_t *terminator = memchr(text, 0, reader_left(reader));
    if (terminator) reader->at = terminator + 1;
    else reader_refuse(reader, "a name has no end");
    return terminator ? text : "";
}

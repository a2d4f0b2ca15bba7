#include "world/recording/chunks.h"

#include <math.h>
#include <string.h>

void checksums_init(Checksums *checksums)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int32_t bit = 0; bit < 8; bit++) remainder = remainder >> 1U ^ (remainder & 1U ? 0xEDB88320U : 0);
        checksums->tables[0][byte] = remainder;
    }
    for (int32_t after = 1; after < 8; after++) {
        for (int32_t byte = 0; byte < 256; byte++) {
            const uint32_t before = checksums->tables[after - 1][byte];
            checksums->tables[after][byte] = before >> 8U ^ checksums->tables[0][before & 255U];
        }
    }
}

uint32_t checksum_of(const Checksums *checksums, const uint8_t *bytes, size_t count)
{
    uint32_t remainder = UINT32_MAX;
    for (; count >= 8; bytes += 8, count -= 8) {
        uint32_t next = 0;
#pragma GCC unroll 8
        for (uint32_t i = 0; i < 8; i++)
            next ^= checksums->tables[7 - i][(i < 4 ? remainder >> 8 * i & 255U : 0) ^ bytes[i]];
        remainder = next;
    }
    for (size_t i = 0; i < count; i++)
        remainder = remainder >> 8U ^ checksums->tables[0][(remainder ^ bytes[i]) & 255U];
    return ~remainder;
}

uint8_t *output_room(Output *output, size_t count)
{
    output->failed = output->failed || count > INT32_MAX ||
                     !ARRAY_RESERVE(output->memory, output->bytes, output->bytes.count + (int64_t)count);
    return output->failed ? NULL : output->bytes.items + output->bytes.count;
}

void put_bytes(Output *output, const void *bytes, size_t count)
{
    uint8_t *room = count > 0 ? output_room(output, count) : NULL;
    if (!room) return;
    memcpy(room, bytes, count);
    output->bytes.count += (int32_t)count;
}

static void store_u32(uint8_t *at, uint32_t value)
{
    for (uint32_t i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}

void put_u32(Output *output, uint32_t value)
{
    uint8_t bytes[4];
    store_u32(bytes, value);
    put_bytes(output, bytes, sizeof bytes);
}

void put_f64(Output *output, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_u32(output, (uint32_t)bits);
    put_u32(output, (uint32_t)(bits >> 32U));
}

void put_varint(Output *output, uint32_t value)
{
    uint8_t bytes[MOST_VARINT_BYTES];
    put_bytes(output, bytes, (size_t)(store_varint(bytes, value) - bytes));
}

void put_text(Output *output, const char *text) { put_bytes(output, text ? text : "", (text ? strlen(text) : 0) + 1); }

int32_t chunk_begin(Output *output, const char *tag)
{
    const int32_t start = output->bytes.count;
    put_bytes(output, tag, TAG_BYTES);
    put_u32(output, 0);
    return start;
}

void chunk_end(Output *output, const Checksums *checksums, int32_t start)
{
    if (output->failed) return;
    uint8_t *chunk = output->bytes.items + start;
    const uint32_t size = (uint32_t)(output->bytes.count - start);
    store_u32(chunk + TAG_BYTES, size - CHUNK_HEAD_BYTES);
    put_u32(output, checksum_of(checksums, chunk, size));
}

uint32_t input_refuse(Input *input, const char *fault)
{
    if (!input->fault) input->fault = fault;
    input->at = input->end;
    return 0;
}

int32_t take_up_to(Input *input, int32_t most, const char *fault)
{
    const uint32_t value = take_varint(input);
    return (int32_t)((int64_t)value <= most ? value : input_refuse(input, fault));
}

int32_t take_count(Input *input, size_t item_bytes)
{
    const uint32_t count = take_varint(input);
    const bool fits = count <= input_left(input) / item_bytes;
    return (int32_t)(fits ? count : input_refuse(input, "it counts more items than it holds"));
}

uint32_t take_u32(Input *input)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < 4; i++) value |= take_byte(input) << 8 * i;
    return value;
}

double take_f64(Input *input)
{
    const uint64_t low = take_u32(input);
    const uint64_t bits = low | (uint64_t)take_u32(input) << 32U;
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : input_refuse(input, "a number is not finite");
}

const char *take_text(Input *input)
{
    const char *text = (const char *)input->at;
    const uint8_t *terminator = memchr(text, 0, input_left(input));
    if (terminator) input->at = terminator + 1;
    else input_refuse(input, "a name has no end");
    return terminator ? text : "";
}

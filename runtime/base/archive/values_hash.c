#include "base/archive/values.h"
#include "base/core/random.h"

static inline uint64_t fold(uint64_t hash, uint64_t bits)
{
    const uint64_t product = (hash ^ bits) * 0x9E3779B97F4A7C15U;
    return product << 29U | product >> 35U;
}

/* Adding zero takes the sign off a zero, on which processors disagree. */
static inline __attribute__((always_inline)) uint64_t hash_each(uint64_t hash, const uint8_t *first, size_t count,
                                                                size_t step, ValueType type)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        union {
            uint64_t bits;
            float f32;
            double f64;
        } value = {0};
        memcpy(&value, first + i * step, value_size(type));
        if (type == VALUE_FLOAT) value.f32 += 0.0F;
        if (type == VALUE_DOUBLE) value.f64 += 0.0;
        hash = fold(hash, value.bits);
    }
    return hash;
}

static uint64_t hash_values(uint64_t hash, const uint8_t *first, size_t count, size_t step, ValueType type)
{
    if (type == VALUE_FLOAT) return hash_each(hash, first, count, step, VALUE_FLOAT);
    if (type == VALUE_DOUBLE) return hash_each(hash, first, count, step, VALUE_DOUBLE);
    switch (value_size(type)) {
    case 1: return hash_each(hash, first, count, step, VALUE_U8);
    case 2: return hash_each(hash, first, count, step, VALUE_U16);
    case 4: return hash_each(hash, first, count, step, VALUE_U32);
    default: return hash_each(hash, first, count, step, VALUE_U64);
    }
}

static void hash_column(Archive *archive, const Saved *member, const uint8_t *first, size_t count, size_t step)
{
    uint64_t hash = archive->hash;
    if (member->type == VALUE_REFERENCE) {
        const void *last = NULL;
        uint64_t item_hash = 0;
        for (size_t i = 0; i < count; i++) {
            const void *item;
            memcpy((void *)&item, first + i * step, sizeof item);
            if (item != last) item_hash = item ? archive->item_hash(member->catalog, item) : 0;
            last = item;
            hash = fold(hash, item_hash);
        }
    } else {
        for (size_t at = 0; at < member->size; at += value_size(member->type))
            hash = hash_values(hash, first + at, count, step, member->type);
    }
    archive->hash = hash_mix(hash, count);
}

void stream_hash(const RecordStream *stream, const uint8_t *records, size_t count)
{
    for (size_t first = 0; first < count; first += BATCH)
        for (const Saved *member = stream->members; member < stream->members + stream->member_count; member++)
            if (!member->unhashed)
                hash_column(stream->archive, member, records + first * stream->size + member->offset,
                            count - first < BATCH ? count - first : BATCH, stream->size);
}

/* Records as columns: an entry for each member, with its value for every record, once if they all agree, or in
 * runs if that is less than half as long. */
#include "base/archive/archive.h"

#include "base/core/random.h"

#include <float.h>
#include <string.h>

enum { LARGEST_RECORD = 2048, NUMBER_SIZE = sizeof(uint32_t) };

typedef float Floats __attribute__((vector_size(16), aligned(1), may_alias));
typedef int32_t Ints __attribute__((vector_size(16), aligned(1), may_alias));

static const struct {
    size_t size;
    double low, high;
} TYPES[] = {
    [VALUE_BOOL] = {1, 0, 1},
    [VALUE_U8] = {1, NAN, NAN},
    [VALUE_I8] = {1, NAN, NAN},
    [VALUE_U16] = {2, NAN, NAN},
    [VALUE_I32] = {4, -MOST_COUNT, MOST_COUNT},
    [VALUE_U32] = {4, NAN, NAN},
    [VALUE_I64] = {8, -0x1p53, 0x1p53},
    [VALUE_U64] = {8, NAN, NAN},
    [VALUE_FLOAT] = {4, -MOST_FLOAT, MOST_FLOAT},
    [VALUE_DOUBLE] = {8, -DBL_MAX, DBL_MAX},
};

static inline __attribute__((always_inline)) void copy_each(uint8_t *to, size_t to_step, const uint8_t *from,
                                                            size_t from_step, size_t size, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

/* A size that the compiler knows makes each copy one move. */
static void copy_column(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step, size_t size, size_t count)
{
    if (to_step == size && from_step == size) memcpy(to, from, size * count);
    else if (size == 1) copy_each(to, to_step, from, from_step, 1, count);
    else if (size == 2) copy_each(to, to_step, from, from_step, 2, count);
    else if (size == 4) copy_each(to, to_step, from, from_step, 4, count);
    else if (size == 8) copy_each(to, to_step, from, from_step, 8, count);
    else copy_each(to, to_step, from, from_step, size, count);
}

/* So many records stay in the processor's cache from one pass over them to the next. */
enum { BATCH = 128 };

static size_t batch_length(size_t first, size_t count) { return count - first < BATCH ? count - first : BATCH; }

/* ---- Saving ---- */

static void compare_stripe(const uint8_t *model, const uint8_t *first, size_t count, size_t step, uint8_t *differences)
{
    const Ints expected = *(const Ints *)model;
    Ints found = *(Ints *)differences;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) found |= *(const Ints *)(first + i * step) ^ expected;
    *(Ints *)differences = found;
}

/* Leaves a byte of `differences` zero only if all records agree in it. */
static void compare_records(const uint8_t *records, size_t count, size_t size, uint8_t *differences)
{
    memset(differences, 0, size);
    if (size < sizeof(Ints)) {
        for (const uint8_t *record = records + size; record < records + count * size; record += size)
            for (size_t at = 0; at < size; at++) differences[at] |= record[at] ^ records[at];
        return;
    }
    for (size_t first = 0; first < count; first += BATCH)
        for (size_t next = 0; next < size; next += sizeof(Ints)) {
            const size_t at = next + sizeof(Ints) <= size ? next : size - sizeof(Ints); /* the last may overlap */
            compare_stripe(records + at, records + first * size + at, batch_length(first, count), size,
                           differences + at);
        }
}

static inline __attribute__((always_inline)) size_t find_runs(const uint8_t *column, size_t count, size_t each,
                                                              uint8_t *runs, size_t room)
{
    enum { STRIDE = 8, HEAD_START = 512 };
    size_t used = 0;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        const uint8_t *value = column + start * each;
        while (end + STRIDE <= count && memcmp(column + (end - 1) * each, column + end * each, STRIDE * each) == 0)
            end += STRIDE;
        while (end < count && memcmp(value, column + end * each, each) == 0) end++;
        /* It gives up as soon as it falls well behind. */
        if (used + NUMBER_SIZE + each > room || used > HEAD_START + end * each) return 0;
        memcpy(runs + used, &(uint32_t){(uint32_t)(end - start)}, NUMBER_SIZE);
        memcpy(runs + used + NUMBER_SIZE, value, each);
        used += NUMBER_SIZE + each;
    }
    return used;
}

/* Turns the column that was written last into runs, if that pays. */
static void shorten_column(Archive *archive, size_t count, size_t each)
{
    enum { FEWEST = 64 };
    Bytes *out = archive->out;
    const size_t room = count * each / 2;
    if (count < FEWEST || (each != 4 && each != 8) ||
        !archive_have(archive, ARRAY_RESERVE(archive->memory, *out,
                                             out->count + (int64_t)fmin((double)room, INT32_MAX - out->count))) ||
        room > (size_t)(out->capacity - out->count))
        return;
    uint8_t *runs = out->items + out->count;
    uint8_t *column = runs - count * each;
    const uint32_t size =
        (uint32_t)(each == 4 ? find_runs(column, count, 4, runs, room) : find_runs(column, count, 8, runs, room));
    if (size == 0) return;
    memcpy(column, runs, size);
    memcpy(column - sizeof size, &size, sizeof size);
    out->count = (int32_t)(column + size - out->items);
}

static void write_references(Archive *archive, const Saved *member, const uint8_t *first, size_t count, size_t step)
{
    uint8_t *column = archive_write_entry(archive, member->name, count * NUMBER_SIZE);
    /* Crowds share a few of each. */
    struct {
        const void *item;
        uint32_t number;
    } recent[16] = {0};
    for (size_t i = 0; column && i < count; i++) {
        const void *item;
        memcpy((void *)&item, first + i * step, sizeof item);
        const size_t way = (uint64_t)(uintptr_t)item * 0x9E3779B97F4A7C15U >> 60U;
        if (recent[way].item != item) {
            recent[way].item = item;
            recent[way].number = item ? archive_enlist(archive, member->catalog, item) : 0;
        }
        memcpy(column + i * NUMBER_SIZE, &recent[way].number, NUMBER_SIZE);
    }
}

static void write_column(Archive *archive, const Saved *member, const uint8_t *first, size_t count, size_t step)
{
    if (member->type == VALUE_REFERENCE) {
        write_references(archive, member, first, count, step);
        shorten_column(archive, count, NUMBER_SIZE);
        return;
    }
    uint8_t *column = archive_write_entry(archive, member->name, count * member->size);
    if (column) copy_column(column, member->size, first, step, member->size, count);
    shorten_column(archive, count, member->size);
}

static void write_records(Archive *archive, const uint8_t *records, size_t count, size_t size, const Saved *members,
                          int32_t member_count)
{
    uint8_t differences[LARGEST_RECORD];
    const bool compared = count > 1 && size > members->size && size <= sizeof differences;
    if (compared) compare_records(records, count, size, differences);
    for (const Saved *member = members; member < members + member_count; member++) {
        bool varies = !compared && memcmp(records, records + size, (count - 1) * size) != 0;
        for (size_t at = 0; compared && at < member->size; at++) varies |= differences[member->offset + at] != 0;
        write_column(archive, member, records + member->offset, varies ? count : 1, size);
    }
}

/* ---- Tracing ---- */

/* Regions are passed over: they are many, and refer to nothing. */
static void trace_records(Archive *archive, const uint8_t *records, size_t count, size_t size, const Saved *members,
                          int32_t member_count)
{
    for (const Saved *member = members; member < members + member_count; member++) {
        if (member->type != VALUE_REFERENCE || member->catalog == CATALOG_REGIONS) continue;
        const void *last = NULL;
        for (size_t i = 0; i < count; i++) {
            const void *item;
            memcpy((void *)&item, records + i * size + member->offset, sizeof item);
            if (item && item != last) archive_enlist(archive, member->catalog, item);
            last = item;
        }
    }
}

/* ---- Hashing ---- */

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
        memcpy(&value, first + i * step, TYPES[type].size);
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
    switch (TYPES[type].size) {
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
        for (size_t at = 0; at < member->size; at += TYPES[member->type].size)
            hash = hash_values(hash, first + at, count, step, member->type);
    }
    archive->hash = hash_mix(hash, count);
}

static void hash_records(Archive *archive, const uint8_t *records, size_t count, size_t size, const Saved *members,
                         int32_t member_count)
{
    for (size_t first = 0; first < count; first += BATCH)
        for (const Saved *member = members; member < members + member_count; member++)
            if (!member->unhashed)
                hash_column(archive, member, records + first * size + member->offset, batch_length(first, count), size);
}

/* ---- Loading ---- */

static double value_at(const uint8_t *bytes, ValueType type)
{
    union {
        int8_t i8;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } value = {.u64 = 0};
    copy_column((uint8_t *)&value, 0, bytes, 0, TYPES[type].size, 1);
    switch (type) {
    case VALUE_I8: return value.i8;
    case VALUE_I32: return value.i32;
    case VALUE_I64: return (double)value.i64;
    case VALUE_FLOAT: return value.f32;
    case VALUE_DOUBLE: return value.f64;
    default: return (double)value.u64;
    }
}

/* How many bytes at the start are sure to be in range, for the types that come in bulk. */
static size_t bytes_in_range(const uint8_t *column, size_t size, ValueType type, double low, double high)
{
    const size_t whole = size - size % sizeof(Ints);
    Ints good = {-1, -1, -1, -1};
    if (type == VALUE_FLOAT) {
        for (const Floats *run = (const Floats *)column; run < (const Floats *)(column + whole); run++)
            good &= (*run >= (float)low) & (*run <= (float)high);
    } else if (type == VALUE_I32 || (type == VALUE_U32 && low >= 0)) {
        const int32_t least = (int32_t)fmax(ceil(low), INT32_MIN);
        const int32_t most = (int32_t)fmin(floor(high), INT32_MAX);
        for (const Ints *run = (const Ints *)column; run < (const Ints *)(column + whole); run++)
            good &= (*run >= least) & (*run <= most);
    } else if ((type == VALUE_BOOL || type == VALUE_U8) && low <= 0) {
        uint8_t most = 0;
        for (size_t at = 0; at < size; at++) most = column[at] > most ? column[at] : most;
        return most <= high ? size : 0;
    } else {
        return 0;
    }
    return good[0] & good[1] & good[2] & good[3] ? whole : 0;
}

static bool check_column(Archive *archive, const Saved *member, const uint8_t *column, size_t size)
{
    const bool own = member->low != 0 || member->high != 0;
    double low = own ? member->low : TYPES[member->type].low;
    double high = own ? member->high : TYPES[member->type].high;
    if (isnan(low)) return true;
    if (member->type == VALUE_FLOAT) low = (float)low, high = (float)high;
    for (size_t at = bytes_in_range(column, size, member->type, low, high); at < size; at += TYPES[member->type].size) {
        const double value = value_at(column + at, member->type);
        if (!(value >= low && value <= high))
            return archive_require(archive, false, "%s[%zu]: must be from %g to %g, not %g", member->name,
                                   at / member->size, low == -0.5 ? 0 : low, high, value);
    }
    return true;
}

static void read_references(Archive *archive, const Saved *member, const uint8_t *column, uint8_t *first, size_t count,
                            size_t step)
{
    const ArchiveCatalog *catalog = &archive->catalogs[member->catalog];
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, column + i * NUMBER_SIZE, NUMBER_SIZE);
        if (number > (uint32_t)catalog->items.count) {
            archive_require(archive, false, "%s[%zu]: refers to number %u of %d", member->name, i, number,
                            catalog->items.count);
            return;
        }
        const void *item = number ? catalog->items.items[number - 1] : NULL;
        memcpy(first + i * step, (const void *)&item, sizeof item);
    }
}

static size_t saved_size(const Saved *member) { return member->type == VALUE_REFERENCE ? NUMBER_SIZE : member->size; }

static void read_values(Archive *archive, const Saved *member, const uint8_t *column, uint8_t *first, size_t count,
                        size_t step)
{
    if (member->type == VALUE_REFERENCE) read_references(archive, member, column, first, count, step);
    else if (check_column(archive, member, column, count * member->size))
        copy_column(first, step, column, member->size, member->size, count);
}

static void read_runs(Archive *archive, const Saved *member, const uint8_t *runs, size_t bytes, uint8_t *first,
                      size_t count, size_t step)
{
    const size_t run_size = NUMBER_SIZE + saved_size(member);
    size_t done = 0;
    size_t at = 0;
    for (uint32_t length; at + run_size <= bytes && archive_ok(archive); at += run_size, done += length) {
        memcpy(&length, runs + at, sizeof length);
        if (length == 0 || length > count - done) break;
        uint8_t *own = first + done * step;
        read_values(archive, member, runs + at + NUMBER_SIZE, own, 1, step);
        if (length > 1) copy_column(own + step, step, own, 0, member->size, length - 1);
    }
    archive_require(archive, at == bytes && done == count, "%s: has other values than the %zu that are due",
                    member->name, count);
}

/* Reads into the first record those that are the same in all. Returns how many are not. */
static int32_t read_constants(Archive *archive, uint8_t *record, const Saved *members, int32_t member_count)
{
    int32_t varying = 0;
    for (const Saved *member = members; member < members + member_count; member++) {
        size_t bytes;
        const uint8_t *column = archive_find_entry(archive, member->name, &bytes);
        if (column && bytes == saved_size(member)) read_values(archive, member, column, record + member->offset, 1, 0);
        else if (column) varying++;
        else if (member->type != VALUE_REFERENCE) check_column(archive, member, record + member->offset, member->size);
    }
    return varying;
}

static void read_varying(Archive *archive, uint8_t *records, size_t count, size_t size, const Saved *members,
                         int32_t member_count)
{
    for (const Saved *member = members; member < members + member_count; member++) {
        size_t bytes;
        const uint8_t *column = archive_find_entry(archive, member->name, &bytes);
        if (!column || bytes == saved_size(member)) continue;
        if (bytes == count * saved_size(member))
            read_values(archive, member, column, records + member->offset, count, size);
        else read_runs(archive, member, column, bytes, records + member->offset, count, size);
    }
}

static void repeat_first(uint8_t *records, size_t count, size_t size)
{
    enum { CACHED_BYTES = 8192 };
    for (size_t done = 1, run = 1; done < count; done += run) {
        if (done * size <= CACHED_BYTES) run = done;
        if (run > count - done) run = count - done;
        memcpy(records + done * size, records, run * size);
    }
}

void archive_records(Archive *archive, void *records, int32_t count, size_t size, const Saved *members,
                     int32_t member_count)
{
    if (count <= 0 || !archive_ok(archive)) return;
    const size_t length = (size_t)count;
    if (archive->hashing) {
        hash_records(archive, records, length, size, members, member_count);
        return;
    }
    if (archive->tracing) {
        trace_records(archive, records, length, size, members, member_count);
        return;
    }
    if (!archive->loading) {
        write_records(archive, records, length, size, members, member_count);
        return;
    }
    const size_t cursor = archive->sections[archive->depth].cursor;
    const int32_t varying = read_constants(archive, records, members, member_count);
    if (varying == 0 || size > members->size) repeat_first(records, length, size);
    if (varying == 0 || !archive_ok(archive)) return;
    archive->sections[archive->depth].cursor = cursor;
    read_varying(archive, records, length, size, members, member_count);
}

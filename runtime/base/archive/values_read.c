#include "base/archive/values.h"

#include <float.h>

typedef float Floats __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint8_t Octets __attribute__((vector_size(16), aligned(1), may_alias));

/* For a member that gives none of its own. */
static const struct {
    double low, high;
} RANGES[] = {
    [VALUE_BOOL] = {0, 1},
    [VALUE_U8] = {NAN, NAN},
    [VALUE_I8] = {NAN, NAN},
    [VALUE_U16] = {NAN, NAN},
    [VALUE_I32] = {-MOST_COUNT, MOST_COUNT},
    [VALUE_U32] = {NAN, NAN},
    [VALUE_I64] = {-0x1p53, 0x1p53},
    [VALUE_U64] = {NAN, NAN},
    [VALUE_FLOAT] = {-MOST_FLOAT, MOST_FLOAT},
    [VALUE_DOUBLE] = {-DBL_MAX, DBL_MAX},
};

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
    copy_column((uint8_t *)&value, 0, bytes, 0, value_size(type), 1);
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
    } else if ((type == VALUE_BOOL || type == VALUE_U8) && low <= 0 && high >= 0) {
        const uint8_t most = (uint8_t)fmin(high, UINT8_MAX);
        for (const Octets *run = (const Octets *)column; run < (const Octets *)(column + whole); run++)
            good &= (Ints)(*run <= most);
    } else {
        return 0;
    }
    return (good[0] & good[1] & good[2] & good[3]) == -1 ? whole : 0;
}

static bool check_column(Archive *archive, const Saved *member, const uint8_t *column, size_t size)
{
    const bool own = member->low != 0 || member->high != 0;
    double low = own ? member->low : RANGES[member->type].low;
    double high = own ? member->high : RANGES[member->type].high;
    if (isnan(low)) return true;
    if (member->type == VALUE_FLOAT) low = (float)low, high = (float)high;
    for (size_t at = bytes_in_range(column, size, member->type, low, high); at < size; at += value_size(member->type)) {
        const double value = value_at(column + at, member->type);
        if (!(value >= low && value <= high))
            return archive_require(archive, false, "%s[%zu]: must be from %g to %g, not %g", member->name,
                                   at / member->size, low == -0.5 ? 0 : low, high, value);
    }
    return true;
}

static size_t saved_size(const Saved *member) { return member->type == VALUE_REFERENCE ? NUMBER_SIZE : member->size; }

static bool check_references(Archive *archive, const Saved *member, const uint8_t *column, size_t count)
{
    const int32_t listed = archive->catalogs[member->catalog].items.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, column + i * NUMBER_SIZE, NUMBER_SIZE);
        if (number > (uint32_t)listed)
            return archive_require(archive, false, "%s[%zu]: refers to number %u of %d", member->name, i, number,
                                   listed);
    }
    return true;
}

static bool check_values(Archive *archive, const Saved *member, const uint8_t *column, size_t count)
{
    return member->type == VALUE_REFERENCE ? check_references(archive, member, column, count)
                                           : check_column(archive, member, column, count * member->size);
}

/* For values that have been checked. */
static void put_values(const Archive *archive, const Saved *member, const uint8_t *column, uint8_t *records,
                       size_t count, size_t step)
{
    if (member->type != VALUE_REFERENCE) {
        copy_column(records + member->offset, step, column, member->size, member->size, count);
        return;
    }
    void *const *items = archive->catalogs[member->catalog].items.items;
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, column + i * NUMBER_SIZE, NUMBER_SIZE);
        const void *item = number ? items[number - 1] : NULL;
        memcpy(records + i * step + member->offset, (const void *)&item, sizeof item);
    }
}

/* Returns a value for each, in the archive's scratch; NULL after a failure. */
static const uint8_t *expand_runs(Archive *archive, const Saved *member, const uint8_t *runs, size_t bytes,
                                  size_t count)
{
    const size_t each = saved_size(member);
    uint8_t *column = archive_scratch_records(archive, count, each);
    size_t done = 0;
    size_t at = 0;
    for (uint32_t length; column && at + NUMBER_SIZE + each <= bytes; at += NUMBER_SIZE + each, done += length) {
        memcpy(&length, runs + at, sizeof length);
        if (length == 0 || length > count - done) break;
        copy_column(column + done * each, each, runs + at + NUMBER_SIZE, 0, each, length);
    }
    const bool whole = archive_require(archive, at == bytes && done == count,
                                       "%s: has other values than the %zu that are due", member->name, count);
    return whole ? column : NULL;
}

/* Checks them all. Those that are the same in every record go into the model. */
static void find_columns(RecordStream *stream)
{
    Archive *archive = stream->archive;
    for (int32_t i = 0; i < stream->member_count; i++) {
        const Saved *member = &stream->members[i];
        size_t bytes;
        const uint8_t *column = archive_find_entry(archive, member->name, &bytes);
        stream->found[i] = NULL;
        if (!column) {
            if (member->type != VALUE_REFERENCE) check_values(archive, member, stream->model + member->offset, 1);
        } else if (bytes == saved_size(member)) {
            if (check_values(archive, member, column, 1)) put_values(archive, member, column, stream->model, 1, 0);
        } else {
            if (bytes != stream->count * saved_size(member))
                column = expand_runs(archive, member, column, bytes, stream->count);
            if (column && check_values(archive, member, column, stream->count)) stream->found[i] = column;
        }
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

void stream_read(RecordStream *stream, uint8_t *records, size_t count)
{
    if (stream->done == 0) find_columns(stream);
    if (!stream->found[0] || stream->size > stream->members->size) {
        if (records != stream->model) memcpy(records, stream->model, stream->size);
        repeat_first(records, count, stream->size);
    }
    for (int32_t i = 0; i < stream->member_count; i++) {
        const Saved *member = &stream->members[i];
        if (stream->found[i])
            put_values(stream->archive, member, stream->found[i] + stream->done * saved_size(member), records, count,
                       stream->size);
    }
}

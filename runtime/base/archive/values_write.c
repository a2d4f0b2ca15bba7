#include "base/archive/values.h"
#include "base/core/prefetch.h"

enum { LARGEST_COMPARED = 2048 }; /* bytes of a record; every member of a larger one counts as varying */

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
        if (used + NUMBER_SIZE + each > room || used > HEAD_START + end * each / 2) return 0;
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
    if (count < FEWEST || each > 8 || (each & (each - 1)) != 0 ||
        !archive_have(archive, ARRAY_RESERVE(archive->memory, *out,
                                             out->count + (int64_t)fmin((double)room, INT32_MAX - out->count))) ||
        room > (size_t)(out->capacity - out->count))
        return;
    uint8_t *runs = out->items + out->count;
    uint8_t *column = runs - count * each;
    const uint32_t size = (uint32_t)(each == 1   ? find_runs(column, count, 1, runs, room)
                                     : each == 2 ? find_runs(column, count, 2, runs, room)
                                     : each == 4 ? find_runs(column, count, 4, runs, room)
                                                 : find_runs(column, count, 8, runs, room));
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

/* It also fetches as many bytes at `ahead`, since no processor foresees a walk in stripes. */
static void compare_stripe(const uint8_t *model, const uint8_t *first, size_t count, size_t step, uintptr_t ahead,
                           uint8_t *differences)
{
    const Ints expected = *(const Ints *)model;
    Ints found = *(Ints *)differences;
    size_t i = 0;
    for (; i + 4 <= count; i += 4, ahead += 4 * sizeof(Ints)) {
        prefetch((const void *)ahead); /* NOLINT(performance-no-int-to-ptr): it may lie past the end */
#pragma GCC unroll 4
        for (size_t k = i; k < i + 4; k++) found |= *(const Ints *)(first + k * step) ^ expected;
    }
    for (; i < count; i++) found |= *(const Ints *)(first + i * step) ^ expected;
    *(Ints *)differences = found;
}

/* Leaves a byte of `differences` zero only if all records agree with the model in it. */
static void compare_records(const uint8_t *model, const uint8_t *records, size_t count, size_t size,
                            uint8_t *differences)
{
    memset(differences, 0, size);
    if (size < sizeof(Ints)) {
        for (const uint8_t *record = records; record < records + count * size; record += size)
            for (size_t at = 0; at < size; at++) differences[at] |= record[at] ^ model[at];
        return;
    }
    for (size_t next = 0; next < size; next += sizeof(Ints)) {
        const size_t at = next + sizeof(Ints) <= size ? next : size - sizeof(Ints); /* the last may overlap */
        compare_stripe(model + at, records + at, count, size, (uintptr_t)records + count * (size + next),
                       differences + at);
    }
}

static bool differs(const uint8_t *differences, const Saved *member)
{
    for (size_t at = 0; at < member->size; at++)
        if (differences[member->offset + at]) return true;
    return false;
}

/* For a stream that comes in one batch. */
static void write_at_once(const RecordStream *stream, const uint8_t *records)
{
    const size_t count = stream->count;
    const size_t size = stream->size;
    uint8_t differences[LARGEST_COMPARED];
    const bool compared = count > 1 && size > stream->members->size && size <= sizeof differences;
    if (compared) compare_records(records, records, count, size, differences);
    for (const Saved *member = stream->members; member < stream->members + stream->member_count; member++) {
        const bool varies =
            compared ? differs(differences, member) : memcmp(records, records + size, (count - 1) * size) != 0;
        write_column(stream->archive, member, records + member->offset, varies ? count : 1, size);
    }
}

/* A member gets a column in the archive's scratch when it is first seen to vary, so the records are read only once. */
static void collect_columns(RecordStream *stream, const uint8_t *records, size_t count)
{
    uint8_t differences[LARGEST_COMPARED];
    const bool compared = stream->size <= sizeof differences;
    if (compared) compare_records(stream->model, records, count, stream->size, differences);
    for (int32_t i = 0; i < stream->member_count; i++) {
        const Saved *member = &stream->members[i];
        uint8_t **column = &stream->collected[i];
        if (stream->done == 0) *column = NULL;
        if (!*column && (!compared || differs(differences, member))) {
            *column = archive_scratch_records(stream->archive, stream->count, member->size);
            if (*column)
                copy_column(*column, member->size, stream->model + member->offset, 0, member->size, stream->done);
        }
        if (*column)
            copy_column(*column + stream->done * member->size, member->size, records + member->offset, stream->size,
                        member->size, count);
    }
}

void stream_write(RecordStream *stream, const uint8_t *records, size_t count)
{
    Archive *archive = stream->archive;
    if (count == stream->count) {
        write_at_once(stream, records);
        return;
    }
    collect_columns(stream, records, count);
    if (stream->done + count < stream->count) return;
    for (int32_t i = 0; i < stream->member_count; i++) {
        const Saved *member = &stream->members[i];
        if (stream->collected[i]) write_column(archive, member, stream->collected[i], stream->count, member->size);
        else write_column(archive, member, stream->model + member->offset, 1, member->size);
    }
}

/* Regions are passed over: they are many, and refer to nothing. */
void stream_trace(const RecordStream *stream, const uint8_t *records, size_t count)
{
    for (const Saved *member = stream->members; member < stream->members + stream->member_count; member++) {
        if (member->type != VALUE_REFERENCE || member->catalog == CATALOG_REGIONS) continue;
        const void *last = NULL;
        for (size_t i = 0; i < count; i++) {
            const void *item;
            memcpy((void *)&item, records + i * stream->size + member->offset, sizeof item);
            if (item && item != last) archive_enlist(stream->archive, member->catalog, item);
            last = item;
        }
    }
}

#include "base/archive/values.h"

static inline __attribute__((always_inline)) void copy_each(uint8_t *to, size_t to_step, const uint8_t *from,
                                                            size_t from_step, size_t size, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

/* A size that the compiler knows makes each copy one move. */
void copy_column(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step, size_t size, size_t count)
{
    if (to_step == size && from_step == size) memcpy(to, from, size * count);
    else if (size == 1) copy_each(to, to_step, from, from_step, 1, count);
    else if (size == 2) copy_each(to, to_step, from, from_step, 2, count);
    else if (size == 4) copy_each(to, to_step, from, from_step, 4, count);
    else if (size == 8) copy_each(to, to_step, from, from_step, 8, count);
    else copy_each(to, to_step, from, from_step, size, count);
}

void stream_open(RecordStream *stream, Archive *archive, void *model, int32_t count, size_t size, const Saved *members,
                 int32_t member_count)
{
    stream->archive = archive;
    stream->model = model;
    stream->count = (size_t)count;
    stream->size = size;
    stream->done = 0;
    stream->scratch_before = archive->scratch.count;
    stream->members = members;
    stream->member_count = member_count;
    if (!archive->hashing)
        archive_require(archive, member_count <= MOST_MEMBERS, "a table has over %d members", MOST_MEMBERS);
}

void stream_pass(RecordStream *stream, void *records, int32_t count)
{
    Archive *archive = stream->archive;
    /* Loading that has begun goes on after a failure, so that no record is left unset. */
    if (!archive_ok(archive) && !(archive->loading && stream->done > 0)) return;
    if (archive->hashing) stream_hash(stream, records, (size_t)count);
    else if (archive->tracing) stream_trace(stream, records, (size_t)count);
    else if (archive->loading) stream_read(stream, records, (size_t)count);
    else stream_write(stream, records, (size_t)count);
    stream->done += (size_t)count;
    while (stream->done == stream->count && archive->scratch.count > stream->scratch_before)
        memory_free(archive->memory, archive->scratch.items[--archive->scratch.count]);
}

void archive_records(Archive *archive, void *records, int32_t count, size_t size, const Saved *members,
                     int32_t member_count)
{
    RecordStream stream;
    stream_open(&stream, archive, records, count, size, members, member_count);
    const int32_t batch = size == members->size && !archive->hashing ? count : BATCH; /* plain values are one column */
    for (int32_t first = 0; first < count; first += batch)
        stream_pass(&stream, (uint8_t *)records + (size_t)first * size, min_int(batch, count - first));
}

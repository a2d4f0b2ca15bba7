/* What the three ways through records have in common. A record's member becomes a column: an entry with its value for
 * every record, once if they all agree, or in runs if that is less than half as long. */
#ifndef THRONG_ARCHIVE_VALUES_H
#define THRONG_ARCHIVE_VALUES_H

#include "base/archive/archive.h"

enum { NUMBER_SIZE = sizeof(uint32_t) }; /* of a reference, and of the length of a run */

/* So many records stay in the processor's cache from one pass over them to the next. */
enum { BATCH = 128 };

typedef int32_t Ints __attribute__((vector_size(16), aligned(1), may_alias));

static inline size_t value_size(ValueType type)
{
    switch (type) {
    case VALUE_BOOL:
    case VALUE_U8:
    case VALUE_I8: return 1;
    case VALUE_U16: return 2;
    case VALUE_I32:
    case VALUE_U32:
    case VALUE_FLOAT: return 4;
    default: return 8;
    }
}

void copy_column(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step, size_t size, size_t count);

/* Each of these takes the next records of the stream. */
void stream_write(RecordStream *stream, const uint8_t *records, size_t count);
void stream_read(RecordStream *stream, uint8_t *records, size_t count);
void stream_hash(const RecordStream *stream, const uint8_t *records, size_t count);
void stream_trace(const RecordStream *stream, const uint8_t *records, size_t count);

#endif

/* Writes the level into a recording: all of it at first, and then what changes. */
#ifndef THRONG_RECORDING_RECORDED_LEVEL_H
#define THRONG_RECORDING_RECORDED_LEVEL_H

#include "world/draw/world_view.h"
#include "world/recording/chunks.h"

typedef struct WrittenThing {
    uint64_t hash;
    int32_t number; /* in the recording */
} WrittenThing;

typedef struct RecordedLevel {
    ARRAY(WrittenThing) current, next; /* the first in order of the top half of their hashes */
    ARRAY(uint64_t) keys;
    uint64_t layout_hashes[2]; /* of the floors and of the links that were last written */
    int32_t written;
    uint32_t version;
} RecordedLevel;

void recorded_level_write(RecordedLevel *level, const WorldView *world, int32_t tick, ChunkWriter *writer,
                          const CrcTables *crc);
void recorded_level_free(RecordedLevel *level, Memory *memory);

#endif

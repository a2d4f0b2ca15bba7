/* The floors, seams and links of a recording's level. Each chunk holds all of its sort, and replaces the one before. */
#ifndef THRONG_RECORDING_RECORDED_FLOORS_H
#define THRONG_RECORDING_RECORDED_FLOORS_H

#include "crowd/floors/floors.h"
#include "world/recording/recording.h"

/* These take NULL, for a flat level, whose hashes are 0. The first of each pair is for floors and seams. */
uint64_t recorded_floors_hash(const Floors *floors);
uint64_t recorded_links_hash(const Floors *floors);
void put_floors(ChunkWriter *writer, const Floors *floors);
void put_links(ChunkWriter *writer, const Floors *floors);

/* Each adds an entry to the recording's `layouts`. False when memory runs out; a fault is left in the input. */
bool take_floors(ThrongRecording *recording, ChunkReader *reader, int32_t tick);
bool take_links(ThrongRecording *recording, ChunkReader *reader, int32_t tick);

#endif

/* Damaged snapshots that get past the checksum. */
#ifndef THRONG_TESTS_TAMPERING_H
#define THRONG_TESTS_TAMPERING_H

#include "throng.h"

typedef struct Snapshot {
    uint8_t *bytes; /* the caller's to free */
    size_t size;
} Snapshot;

/* Empty if the file cannot be read. */
Snapshot snapshot_read(const char *path);
Snapshot snapshot_copy(const void *bytes, size_t size);

/* Makes the header right for whatever follows it, and keeps its version. */
void snapshot_repair(Snapshot snapshot);

/* These two need a snapshot that has a cache. The first returns its new size. */
size_t snapshot_drop_cache(Snapshot snapshot);
void snapshot_change_stamp(Snapshot snapshot);

/* Changes one to three values, and repairs it. Every entry is as likely to be hit, however small. */
void snapshot_mutate(Snapshot snapshot, uint64_t seed);

/* Runs it for a while, and reads it as a game would. Returns the first status that is not THRONG_OK. */
ThrongStatus world_exercise(ThrongWorld *world, int32_t ticks);

#endif

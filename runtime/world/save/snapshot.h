/* Saving, restoring and hashing a world. README.md has the format. */
#ifndef THRONG_SAVE_SNAPSHOT_H
#define THRONG_SAVE_SNAPSHOT_H

#include "throng.h"

/* Into the world's `snapshot`. No tick may be in flight. */
ThrongStatus snapshot_save(ThrongWorld *world, const void *extra, size_t extra_size);
/* It may run beside a tick. `out_info` gets all but its size. */
ThrongStatus snapshot_inspect(ThrongWorld *world, const void *bytes, size_t size, ThrongSnapshotInfo *out_info);
/* It finishes any tick in flight, once the header has passed. After a failure the world is as it was. */
ThrongStatus snapshot_restore(ThrongWorld *world, const void *bytes, size_t size);
/* It takes no memory, and changes nothing. No tick may be in flight. */
uint64_t snapshot_hash(ThrongWorld *world);

#endif

/* Saving, restoring and hashing a world. */
#include "base/archive/checksum.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/save/snapshot.h"

ThrongStatus throng_world_save(ThrongWorld *world, const void *extra, size_t extra_size, const void **out_bytes,
                               size_t *out_size)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_bytes);
    NEED(world, out_size);
    if (extra_size > 0) NEED(world, extra);
    const uintptr_t last = (uintptr_t)world->snapshot.items;
    if (extra_size > 0 && (uintptr_t)extra >= last && (uintptr_t)extra < last + (size_t)world->snapshot.capacity)
        return FAIL(&world->error, THRONG_ERROR_INVALID,
                    "extra: must not lie in the last snapshot, which this one replaces");
    TRY(snapshot_save(world, extra, extra_size));
    *out_bytes = world->snapshot.items;
    *out_size = (size_t)world->snapshot.count;
    return THRONG_OK;
}

ThrongStatus throng_world_inspect_snapshot(ThrongWorld *world, const void *bytes, size_t size, ThrongSnapshotInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    if (size > 0) NEED(world, bytes);
    ThrongSnapshotInfo filled = {0};
    TRY(snapshot_inspect(world, bytes, size, &filled));
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_world_restore(ThrongWorld *world, const void *bytes, size_t size)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    if (size > 0) NEED(world, bytes);
    return snapshot_restore(world, bytes, size);
}

uint64_t throng_world_hash(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    return world_enter(world) == THRONG_OK ? snapshot_hash(world) : 0;
}

uint64_t throng_hash_bytes(const void *bytes, size_t size) { return bytes ? checksum_of_bytes(bytes, size) : 0; }

#include "support/tampering.h"

#include "base/archive/archive.h"
#include "base/core/random.h"
#include "world/save/snapshot_frame.h"

#include <stdio.h>
#include <stdlib.h>

Snapshot snapshot_read(const char *path)
{
    enum { MOST_BYTES = 1 << 24 };
    FILE *file = fopen(path, "rb");
    if (!file) return (Snapshot){0};
    uint8_t *bytes = malloc(MOST_BYTES);
    const Snapshot snapshot = snapshot_copy(bytes, fread(bytes, 1, MOST_BYTES, file));
    (void)fclose(file);
    free(bytes);
    return snapshot;
}

Snapshot snapshot_copy(const void *bytes, size_t size)
{
    return (Snapshot){memcpy(malloc(size + !size), bytes, size), size};
}

void snapshot_repair(Snapshot snapshot)
{
    enum { VERSION_AT = 8 };
    frame_seal(snapshot.bytes, snapshot.size, snapshot.bytes[VERSION_AT], THRONG_SIMD_SCALAR);
}

/* The run of entries that fills the span exactly, or 0 if it holds values. */
static uint32_t count_entries(Snapshot span)
{
    uint32_t count = 0;
    size_t at = 0;
    for (uint32_t size; at + ENTRY_HEAD <= span.size; at += ENTRY_HEAD + (size_t)size, count++) {
        static const uint32_t NO_TAG = 0;
        if (memcmp(span.bytes + at, &NO_TAG, sizeof NO_TAG) == 0) return 0;
        memcpy(&size, span.bytes + at + sizeof size, sizeof size);
    }
    return at == span.size ? count : 0;
}

static Snapshot entry_of(Snapshot span, uint64_t index)
{
    for (uint8_t *at = span.bytes;; index--) {
        uint32_t size;
        memcpy(&size, at + sizeof size, sizeof size);
        if (index == 0) return (Snapshot){at + ENTRY_HEAD, size};
        at += ENTRY_HEAD + (size_t)size;
    }
}

static Snapshot cache_of(Snapshot snapshot)
{
    static const uint32_t TAG = 0x265DAFE5U; /* of "cache" */
    const Snapshot body = {snapshot.bytes + FRAME_SIZE, snapshot.size - FRAME_SIZE};
    for (uint32_t i = 0; i < count_entries(body); i++)
        if (memcmp(entry_of(body, i).bytes - ENTRY_HEAD, &TAG, sizeof TAG) == 0) return entry_of(body, i);
    abort();
}

size_t snapshot_drop_cache(Snapshot snapshot)
{
    const Snapshot cache = cache_of(snapshot);
    const uint8_t *rest = cache.bytes + cache.size;
    memmove(cache.bytes - ENTRY_HEAD, rest, (size_t)(snapshot.bytes + snapshot.size - rest));
    snapshot.size -= ENTRY_HEAD + cache.size;
    snapshot_repair(snapshot);
    return snapshot.size;
}

void snapshot_change_stamp(Snapshot snapshot)
{
    entry_of(cache_of(snapshot), 0).bytes[0] ^= 1U;
    snapshot_repair(snapshot);
}

static void mutate_values(Snapshot span, Random *random)
{
    static const float FLOATS[] = {0,    1,    -1,     1e-30F,  0.3F, 4.9F,     49, 900,
                                   -900, 9e4F, 1.9e7F, -1.9e7F, 9e8F, INFINITY, NAN};
    const size_t width = span.size % 4 == 0 && random_bits(random) % 4 ? 4 : 1;
    uint8_t *at = span.bytes + random_bits(random) % (span.size / width) * width;
    uint32_t value = 0;
    memcpy(&value, at, width);
    switch (random_bits(random) % 8) {
    case 0: value ^= 1U << random_bits(random) % (8 * width); break;
    case 1: value += random_bits(random) % 2 ? 1 : UINT32_MAX; break;
    case 2: value = (uint32_t)(random_bits(random) % 10) - 1; break;
    case 3: value = !value; break;
    case 4: memcpy(&value, &FLOATS[random_bits(random) % COUNT_OF(FLOATS)], sizeof value); break;
    case 5: span.bytes[-ENTRY_HEAD] ^= 1U; break; /* so that it goes missing */
    default: memcpy(&value, span.bytes + random_bits(random) % (span.size / width) * width, width); break;
    }
    memcpy(at, &value, width);
}

void snapshot_mutate(Snapshot snapshot, uint64_t seed)
{
    Random random = {seed, 0};
    for (uint64_t left = 1 + random_bits(&random) % 3; left > 0; left--) {
        Snapshot span = {snapshot.bytes + FRAME_SIZE, snapshot.size - FRAME_SIZE};
        for (uint32_t count; (count = count_entries(span)) > 0;) span = entry_of(span, random_bits(&random) % count);
        /* In a long column, few values matter. */
        for (uint64_t times = span.size > 256 ? 1 + random_bits(&random) % 4 : 1; span.size > 0 && times > 0; times--)
            mutate_values(span, &random);
    }
    snapshot_repair(snapshot);
}

ThrongStatus world_exercise(ThrongWorld *world, int32_t ticks)
{
    TRY(throng_world_step(world, ticks));
    (void)throng_world_hash(world);
    ThrongViewDef view;
    throng_view_def_init(&view, sizeof view);
    const ThrongInstance *instances;
    TRY(throng_world_instances(world, &view, &instances, &(int32_t){0}));
    const void *bytes;
    return throng_world_save(world, NULL, 0, &bytes, &(size_t){0});
}

#include "world/recording/recorded_level.h"

#include "base/core/sort.h"
#include "world/recording/recorded_floors.h"
#include "world/recording/recorded_shapes.h"

static bool is_open_door(const Thing *thing)
{
    return thing->type == THRONG_THING_OBSTACLE && thing->name && thing->open;
}

static void put_thing(ChunkWriter *writer, const Units *units, const Thing *thing)
{
    int32_t count;
    const ThrongShape *shapes = region_shapes(thing_real_region(thing), &count);
    put_varint(writer, thing->type);
    put_text(writer, name_text(thing->name));
    put_varint(writer, is_open_door(thing));
    put_f64(writer, thing->type == THRONG_THING_AREA ? thing->cost : 0);
    put_shapes(writer, shapes, count);
    const AreaEffects *own = &thing->effects;
    const bool is_area = thing->type == THRONG_THING_AREA;
    if (!thing->floor && !(is_area && area_has_effects(own))) return;
    put_text(writer, name_text(thing->floor));
    const double effects[] = {own->speed, own->direction.x, own->direction.y, units_length_out(units, own->carry.x),
                              units_length_out(units, own->carry.y)};
    for (int32_t i = 0; is_area && i < COUNT_OF(effects); i++) put_f64(writer, effects[i]);
}

static uint64_t hash_of(const Thing *thing)
{
    const uint64_t placed =
        hash_mix(thing->hash, thing->floor ? thing->floor->hash : 0); /* a height may pick another */
    const uint64_t named = hash_mix(placed, thing->name ? thing->name->hash : 0);
    return hash_mix(named, (uint64_t)thing->type << 1U | is_open_door(thing));
}

/* The number of a current thing with that hash, which it marks as matched, or -1. */
static int32_t match_current(RecordedLevel *level, uint64_t hash)
{
    WrittenThing *items = level->current.items;
    int32_t low = 0;
    for (int32_t high = level->current.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (items[middle].hash >> 32U < hash >> 32U) low = middle + 1;
        else high = middle;
    }
    for (; low < level->current.count && items[low].hash >> 32U == hash >> 32U; low++) {
        const int32_t number = items[low].number;
        if (items[low].hash != hash || number < 0) continue;
        items[low].number = -1;
        return number;
    }
    return -1;
}

static bool replace_current(RecordedLevel *level, Memory *memory)
{
    const int32_t count = level->next.count;
    level->current.count = 0;
    if (count == 0) return true;
    if (!ARRAY_RESERVE(memory, level->keys, 2 * (int64_t)count) || !ARRAY_RESERVE(memory, level->current, count))
        return false;
    for (int32_t i = 0; i < count; i++) level->keys.items[i] = level->next.items[i].hash >> 32U << 32U | (uint32_t)i;
    const uint64_t *sorted = sort_keys_by_value(level->keys.items, level->keys.items + count, count);
    for (int32_t i = 0; i < count; i++) level->current.items[i] = level->next.items[(uint32_t)sorted[i]];
    level->current.count = count;
    return true;
}

static void write_layout(RecordedLevel *level, const Floors *floors, int32_t tick, ChunkWriter *writer,
                         const CrcTables *crc)
{
    const uint64_t hashes[] = {recorded_floors_hash(floors), recorded_links_hash(floors)};
    for (int32_t i = 0; i < COUNT_OF(hashes); i++) {
        if (hashes[i] == level->layout_hashes[i]) continue;
        level->layout_hashes[i] = hashes[i];
        const int32_t start = chunk_begin(writer, i == 0 ? "FLRS" : "LNKS");
        put_varint(writer, (uint32_t)tick);
        (i == 0 ? put_floors : put_links)(writer, floors);
        chunk_end(writer, crc, start);
    }
}

void recorded_level_write(RecordedLevel *level, const WorldView *world, int32_t tick, ChunkWriter *writer,
                          const CrcTables *crc)
{
    if (tick > 0 && level->version == world->level_version) return;
    level->version = world->level_version;
    write_layout(level, world->crowd->floors, tick, writer, crc);
    level->next.count = 0;
    for (ThrongThing type = THRONG_THING_OBSTACLE; type <= THRONG_THING_GOAL; type++) {
        for (int32_t i = 0; i < world->crowd->things->lists[type].count; i++) {
            const Thing *thing = world->crowd->things->lists[type].items[i];
            WrittenThing written = {.hash = hash_of(thing)};
            written.number = match_current(level, written.hash);
            if (written.number < 0) {
                written.number = level->written++;
                const int32_t start = chunk_begin(writer, "THNG");
                put_varint(writer, (uint32_t)tick);
                put_thing(writer, &world->crowd->units, thing);
                chunk_end(writer, crc, start);
            }
            if (!ARRAY_PUSH(writer->memory, level->next, written)) writer->failed = true;
        }
    }
    for (int32_t i = 0; i < level->current.count; i++) {
        if (level->current.items[i].number < 0) continue;
        const int32_t start = chunk_begin(writer, "GONE");
        put_varint(writer, (uint32_t)tick);
        put_varint(writer, (uint32_t)level->current.items[i].number);
        chunk_end(writer, crc, start);
    }
    if (!replace_current(level, writer->memory)) writer->failed = true;
}

void recorded_level_free(RecordedLevel *level, Memory *memory)
{
    ARRAY_FREE(memory, level->current);
    ARRAY_FREE(memory, level->next);
    ARRAY_FREE(memory, level->keys);
}

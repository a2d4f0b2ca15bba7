/* A restore puts the world's parts aside and loads new ones in their place. Whichever are not wanted in the end are
 * freed. */
#include "world/save/snapshot.h"

#include "world/readers/read_floors.h"
#include "world/save/cache_save.h"
#include "world/save/format1.h"
#include "world/save/snapshot_frame.h"
#include "world/step/tick.h"

/* ---- Saving and hashing ---- */

static void write_world(Archive *archive, ThrongWorld *world)
{
    LoadedState state = {0};
    summary_archive(archive, world);
    cache_archive(archive, world, &state, &(LoadedCache){0});
    state_archive(archive, world, &state);
}

ThrongStatus snapshot_save(ThrongWorld *world, const void *extra, size_t extra_size)
{
    if (!ARRAY_RESERVE(&world->memory, world->snapshot, FRAME_SIZE) || !fields_note_save(world->fields))
        return FAIL_MEMORY(&world->error);
    fields_prune_history(world->fields, routes_oldest_version(world->routes));
    world->snapshot.count = FRAME_SIZE;
    Archive archive = {.memory = &world->memory, .error = &world->error, .out = &world->snapshot};
    write_world(&archive, world);
    archive_bytes(&archive, "extra", &extra, &extra_size);
    archive_free(&archive);
    TRY(archive.status);
    frame_seal(world->snapshot.items, (size_t)world->snapshot.count, THRONG_SNAPSHOT_VERSION, world->simd);
    return THRONG_OK;
}

uint64_t snapshot_hash(ThrongWorld *world)
{
    Archive archive = {.hashing = true, .item_hash = state_item_hash};
    write_world(&archive, world);
    return archive.hash;
}

/* ---- Restoring ---- */

static ThrongStatus open_snapshot(ThrongWorld *world, const void *bytes, size_t size, Archive *archive,
                                  int32_t *out_version)
{
    TRY(frame_check(bytes, size, world->simd, &world->error, out_version));
    *archive = (Archive){.loading = true, .memory = &world->memory, .error = &world->error, .in = bytes};
    archive->sections[0] = (ArchiveSection){.start = FRAME_SIZE, .end = size, .cursor = FRAME_SIZE};
    return THRONG_OK;
}

ThrongStatus snapshot_inspect(ThrongWorld *world, const void *bytes, size_t size, ThrongSnapshotInfo *out_info)
{
    Archive archive;
    TRY(open_snapshot(world, bytes, size, &archive, &out_info->version));
    ThrongWorld summary = {0};
    summary_archive(&archive, &summary);
    archive_bytes(&archive, "extra", &out_info->extra, &out_info->extra_size);
    out_info->tick = summary.crowd.tick;
    out_info->same_scene = world->level && summary.scene_hash == world->scene_hash;
    return archive.status;
}

static void swap_bytes(void *a, void *b, size_t size)
{
    uint8_t held[sizeof(Crowd)];
    memcpy(held, a, size);
    memcpy(a, b, size);
    memcpy(b, held, size);
}

/* All that a snapshot replaces. */
static void swap_states(ThrongWorld *world, ThrongWorld *other)
{
#define SWAP(member) swap_bytes(&world->member, &other->member, sizeof world->member)
    SWAP(level);
    SWAP(fields);
    SWAP(routes);
    SWAP(crowd);
    SWAP(orders);
    SWAP(reservations);
    SWAP(steering);
    SWAP(activities);
    SWAP(population);
    SWAP(links);
    SWAP(declarations);
    SWAP(squads);
    SWAP(budget);
    SWAP(random);
    SWAP(area_triggers);
    SWAP(touches);
    SWAP(things);
    SWAP(scene_hash);
#undef SWAP
    world_link(world);
}

static void load(Archive *archive, ThrongWorld *world, const ThrongWorld *old, int32_t version, LoadedCache *cache)
{
    if (!archive_have(archive, crowd_init(&world->crowd, &world->memory, &world->things, 0))) return;
    archive_have(archive, profiles_copy_kinds(&world->crowd.profiles, &old->crowd.profiles));
    summary_archive(archive, world);
    if (archive_ok(archive) && old->level && old->crowd.units.meter != world->crowd.units.meter)
        archive->status = FAIL(&world->error, THRONG_ERROR_STATE, "meter: the snapshot has %g, and this world %g",
                               world->crowd.units.meter, old->crowd.units.meter);
    LoadedState state = {0};
    if (version == 1) format1_load(archive, world, &state);
    else state_archive(archive, world, &state);
    if (cache_is_usable(archive)) cache_archive(archive, world, &state, cache);
    else cache_make_anew(archive, world, &state);
    if (archive_ok(archive) && cache->fields) fields_rebuild(archive, world->fields, cache->fields, old->fields);
    state_release_catalogs(archive, world);
}

/* Of what is drawn as scenery. */
static uint64_t scenery_hash(const ThrongWorld *world)
{
    const Box box = level_bounds(world->level);
    uint64_t hash = hash_double(hash_double(hash_double(hash_double(0, box.low.x), box.low.y), box.high.x), box.high.y);
    const Floors *floors = world->crowd.floors;
    hash = hash_mix(hash, floors_hash(floors));
    for (int32_t i = 0; floors && i < floors->links.count; i++) hash = hash_mix(hash, floors->links.items[i].open);
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < world->things.lists[type].count; i++) {
            const Thing *thing = world->things.lists[type].items[i];
            if (thing->region)
                hash = hash_mix(hash_mix(hash, thing->hash), (thing->name ? thing->name->hash : 0) + thing->open);
        }
    return hash;
}

/* What the host has asked to hear is no part of the state. */
static void take_over(ThrongWorld *world, const ThrongWorld *old, const LoadedCache *cache)
{
    Crowd *crowd = &world->crowd;
    if (cache->routes) routes_rebuild(cache->routes, old->routes);
    crowd->events.listened = old->crowd.events.listened;
    crowd->events.notices.watching_behaviors = old->crowd.events.notices.watching_behaviors;
    area_triggers_follow_listeners(&world->area_triggers, &world->crowd);
    world->editor.level_version += !old->crowd.level || scenery_hash(world) != scenery_hash(old);
    world->clock.pipelined = false;
    world->clock.fields = fields_count(world->fields);
    world->clock.fields_pending = fields_pending(world->fields);
    world->clock.routes_pending = routes_pending(world->routes);
    world->clock.mesh_bytes = routes_mesh_bytes(world->routes);
}

ThrongStatus snapshot_restore(ThrongWorld *world, const void *bytes, size_t size)
{
    Archive archive;
    int32_t version;
    TRY(open_snapshot(world, bytes, size, &archive, &version));
    tick_finish(world);
    ThrongWorld other = {0};
    swap_states(world, &other);

    LoadedCache cache = {0};
    load(&archive, world, &other, version, &cache);
    if (archive_ok(&archive)) {
        take_over(world, &other, &cache);
        world->taken_events.count = world->unhandled_events = 0;
        swap_states(world, &other);
    }
    fields_unshare(other.fields, world->fields);
    world_free_state(world);
    swap_states(world, &other);
    archive_free(&archive);
    return archive.status;
}

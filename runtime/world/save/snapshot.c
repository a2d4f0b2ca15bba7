/* Saving and restoring. A restore puts the world's state aside and loads a new one in its place; whichever of the two
 * is not wanted in the end is freed. */
#include "behavior/activities/activities_save.h"
#include "behavior/squads/squad_save.h"
#include "crowd/defs/defs_save.h"
#include "crowd/store/crowd_save.h"
#include "crowd/tiers/tiers_save.h"
#include "motion/orders/orders_save.h"
#include "motion/steering/steering_save.h"
#include "nav/fields/fields_save.h"
#include "world/api/checks.h"
#include "world/save/snapshot_frame.h"
#include "world/save/world_save.h"
#include "world/scene/defs.h"
#include "world/scene/things_save.h"
#include "world/scene/traits_save.h"

static const Saved WORLD[] = {
    SAVED_IN(ThrongWorld, crowd.tick, 0, 0x1p53),
    SAVED(ThrongWorld, scene_hash),
    SAVED_IN(ThrongWorld, crowd.units.meter, 1e-6, 1e6),
    SAVED_IN(ThrongWorld, crowd.units.origin_x, -1e17, 1e17),
    SAVED_IN(ThrongWorld, crowd.units.origin_y, -1e17, 1e17),
    SAVED(ThrongWorld, crowd.seed),

    SAVED(ThrongWorld, random.seed),
    SAVED(ThrongWorld, random.counter),
    SAVED_IN(ThrongWorld, budget.limit_ms, 0, INFINITY),
    SAVED_IN(ThrongWorld, budget.quota, 1, INT32_MAX),
};

/* What waits for the whole snapshot to have been checked. */
typedef struct Derived {
    const SavedFields *fields;
    const SavedRoutes *routes;
} Derived;

static void archive_setting(Archive *archive, ThrongWorld *world, Derived *derived)
{
    level_archive(archive, &world->level);
    if (archive_loaded(archive)) archive_have(archive, world_open_level(world, level_bounds(world->level)));
    if (!archive_ok(archive)) return;
    profiles_archive(archive, &world->reader);
    things_archive(archive, &world->editor);
    derived->fields = fields_archive(archive, world->fields);
    derived->routes = routes_archive(archive, world->routes);
}

static void archive_population(Archive *archive, ThrongWorld *world, const SavedRoutes *routes)
{
    if (!archive_ok(archive)) return;
    Crowd *crowd = &world->crowd;
    agents_archive(archive, crowd);
    orders_archive(archive, &world->orders, routes);
    if (archive_loaded(archive)) archive_have(archive, population_recount(&world->population));
    columns_archive(archive, crowd);
    background_archive(archive, crowd);
    flyers_archive(archive, crowd);
    tiers_archive(archive, crowd);
    activities_archive(archive, &world->activities);
    steering_state_archive(archive, &world->steering, crowd, world->fields);
    squads_archive(archive, &world->squads, routes);
    events_archive(archive, world);
}

/* Each may refer to those before it, so saving takes them last to first. */
static void archive_catalog(Archive *archive, ThrongWorld *world, CatalogId id)
{
    switch (id) {
    case CATALOG_NAMES: names_archive(archive, &world->names); break;
    case CATALOG_LISTS: lists_archive(archive, &world->names); break;
    case CATALOG_REGIONS: regions_archive(archive, &world->crowd.units); break;
    case CATALOG_ROUTINES: routines_archive(archive, &world->reader); break;
    case CATALOG_STEERINGS: steerings_archive(archive, &world->reader); break;
    case CATALOG_FORMATIONS: formations_archive(archive); break;
    case CATALOG_TARGETS: targets_archive(archive, &world->orders.targets); break;
    default: break; /* profiles come with the setting */
    }
}

static void archive_summary(Archive *archive, ThrongWorld *world)
{
    archive_open(archive, "world");
    ARCHIVE_RECORD(archive, world, WORLD);
    archive_close(archive);
}

/* ---- Saving ---- */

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
    if (!ARRAY_RESERVE(&world->memory, world->snapshot, FRAME_SIZE)) return FAIL_MEMORY(&world->error);
    fields_prune_history(world->fields, routes_oldest_version(world->routes));

    world->snapshot.count = FRAME_SIZE;
    Archive archive = {.memory = &world->memory, .error = &world->error, .out = &world->snapshot};
    Derived derived = {0};
    archive_summary(&archive, world);
    archive_setting(&archive, world, &derived);
    archive_population(&archive, world, derived.routes);
    for (int32_t id = CATALOG_COUNT - 1; id >= 0; id--) archive_catalog(&archive, world, (CatalogId)id);
    archive_bytes(&archive, "extra", &extra, &extra_size);
    archive_free(&archive);
    TRY(archive.status);
    frame_seal(world->snapshot.items, (size_t)world->snapshot.count);
    *out_bytes = world->snapshot.items;
    *out_size = (size_t)world->snapshot.count;
    return THRONG_OK;
}

/* ---- Restoring ---- */

static ThrongStatus open_snapshot(ThrongWorld *world, const void *bytes, size_t size, Archive *archive,
                                  int32_t *out_version)
{
    if (!world) return THRONG_ERROR_INVALID;
    if (size > 0) NEED(world, bytes);
    TRY(frame_check(bytes, size, &world->error, out_version));
    *archive = (Archive){.loading = true, .memory = &world->memory, .error = &world->error, .in = bytes};
    archive->sections[0] = (ArchiveSection){.start = FRAME_SIZE, .end = size, .cursor = FRAME_SIZE};
    return THRONG_OK;
}

ThrongStatus throng_world_inspect_snapshot(ThrongWorld *world, const void *bytes, size_t size, ThrongSnapshotInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    Archive archive;
    ThrongSnapshotInfo filled = {0};
    TRY(open_snapshot(world, bytes, size, &archive, &filled.version));
    ThrongWorld summary = {0};
    archive_summary(&archive, &summary);
    archive_bytes(&archive, "extra", &filled.extra, &filled.extra_size);
    TRY(archive.status);
    filled.tick = summary.crowd.tick;
    filled.same_scene = world->level && summary.scene_hash == world->scene_hash;
    return def_write(info, &filled, sizeof filled, &world->error);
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
    SWAP(steering);
    SWAP(activities);
    SWAP(population);
    SWAP(declarations);
    SWAP(squads);
    SWAP(budget);
    SWAP(random);
    SWAP(area_triggers);
    SWAP(things);
    SWAP(scene_hash);
#undef SWAP
    world_link(world);
}

static void release_catalogs(const Archive *archive, ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    for (CatalogId id = 0; id < CATALOG_COUNT; id++)
        for (int32_t i = 0; i < archive->catalogs[id].items.count; i++) {
            void *item = archive->catalogs[id].items.items[i];
            if (id == CATALOG_REGIONS) region_release(item);
            if (id == CATALOG_ROUTINES) traits_release(&(Traits){.routine = item}, crowd->memory);
            if (id == CATALOG_STEERINGS) steering_release(item, crowd->memory);
            if (id == CATALOG_FORMATIONS) formation_release(item, crowd->memory);
            /* After a failure these two go with the crowd. */
            if (id == CATALOG_PROFILES && archive_ok(archive) && ((Profile *)item)->kind)
                profiles_release(&crowd->profiles, item);
            if (id == CATALOG_TARGETS && archive_ok(archive)) targets_release(&world->orders.targets, item);
        }
}

static void load(Archive *archive, ThrongWorld *world, const ThrongWorld *old, Derived *derived)
{
    if (!archive_have(archive, crowd_init(&world->crowd, &world->memory, &world->things, 0))) return;
    /* A kind keeps its number for the life of the world. */
    for (int32_t number = 1; number < old->crowd.profiles.kinds.count; number++)
        archive_have(archive, profiles_add_kind(&world->crowd.profiles, old->crowd.profiles.kinds.items[number]->name));
    archive_summary(archive, world);
    if (archive_ok(archive) && old->level && old->crowd.units.meter != world->crowd.units.meter)
        archive->status = FAIL(&world->error, THRONG_ERROR_STATE, "meter: the snapshot has %g, and this world %g",
                               world->crowd.units.meter, old->crowd.units.meter);
    world->reader.restoring = true;
    for (CatalogId id = 0; id < CATALOG_TARGETS; id++) archive_catalog(archive, world, id);
    world->reader.restoring = false;
    archive_setting(archive, world, derived);
    archive_catalog(archive, world, CATALOG_TARGETS);
    archive_population(archive, world, derived->routes);
    if (archive_ok(archive)) fields_rebuild(archive, world->fields, derived->fields, old->fields);
    release_catalogs(archive, world);
}

/* Of what is drawn as scenery. */
static uint64_t scenery_hash(const ThrongWorld *world)
{
    const Box box = level_bounds(world->level);
    uint64_t hash = hash_double(hash_double(hash_double(hash_double(0, box.low.x), box.low.y), box.high.x), box.high.y);
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = 0; i < world->things.lists[type].count; i++) {
            const Thing *thing = world->things.lists[type].items[i];
            if (thing->region)
                hash = hash_mix(hash_mix(hash, thing->hash), (thing->name ? thing->name->hash : 0) + thing->open);
        }
    return hash;
}

/* What the host has asked to hear is no part of the state. */
static void take_over(ThrongWorld *world, const ThrongWorld *old, const Derived *derived)
{
    Crowd *crowd = &world->crowd;
    routes_rebuild(derived->routes, old->routes);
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

ThrongStatus throng_world_restore(ThrongWorld *world, const void *bytes, size_t size)
{
    USE_DEFAULT_FLOAT_MODE();
    Archive archive;
    TRY(open_snapshot(world, bytes, size, &archive, &(int32_t){0}));
    tick_finish(world);
    ThrongWorld other = {0};
    swap_states(world, &other);

    Derived derived = {0};
    load(&archive, world, &other, &derived);
    if (archive_ok(&archive)) {
        take_over(world, &other, &derived);
        swap_states(world, &other);
    }
    fields_unshare(other.fields, world->fields);
    world_free_state(world);
    swap_states(world, &other);
    archive_free(&archive);
    return archive.status;
}

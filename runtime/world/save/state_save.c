#include "world/save/state_save.h"

#include "behavior/activities/activities_save.h"
#include "behavior/squads/squad_save.h"
#include "crowd/defs/defs_save.h"
#include "crowd/tiers/tiers_save.h"
#include "level/walls/level_save.h"
#include "motion/orders/orders_save.h"
#include "motion/reservations/reservations_save.h"
#include "world/save/events_save.h"
#include "world/save/floors_save.h"
#include "world/scene/things_save.h"
#include "world/scene/traits_save.h"

static const Saved COUNTERS[] = {
    SAVED_IN(ThrongWorld, crowd.tick, 0, 0x1p53),
    SAVED(ThrongWorld, crowd.seed),
    SAVED(ThrongWorld, random.seed),
    SAVED(ThrongWorld, random.counter),
};

/* Worlds that differ in these may still run alike. */
static const Saved SETTINGS[] = {
    SAVED(ThrongWorld, scene_hash),
    SAVED_IN(ThrongWorld, crowd.units.meter, 1e-6, 1e6),
    SAVED_IN(ThrongWorld, crowd.units.origin_x, -1e17, 1e17),
    SAVED_IN(ThrongWorld, crowd.units.origin_y, -1e17, 1e17),
    SAVED_IN(ThrongWorld, budget.limit_ms, 0, INFINITY),
    SAVED_IN(ThrongWorld, budget.quota, 1, INT32_MAX),
};

void summary_archive(Archive *archive, ThrongWorld *world)
{
    archive_open(archive, "world");
    ARCHIVE_RECORD(archive, world, COUNTERS);
    if (!archive->hashing) ARCHIVE_RECORD(archive, world, SETTINGS);
    archive_close(archive);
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
    default: break; /* profiles come with the scene */
    }
}

void state_archive_scene(Archive *archive, ThrongWorld *world, LoadedState *loaded)
{
    world->reader.restoring = true;
    for (CatalogId id = 0; archive->loading && id < CATALOG_TARGETS; id++) archive_catalog(archive, world, id);
    world->reader.restoring = false;
    Box bounds = archive->loading ? loaded->bounds : level_bounds(world->level);
    bounds_archive(archive, &bounds);
    if (archive_loaded(archive)) {
        loaded->bounds = bounds;
        /* While the crowd is empty, so that no columns are reserved for those in the background. */
        archive_have(archive, crowd_cover(&world->crowd, bounds));
    }
    if (!archive_ok(archive)) return;
    if (!archive->hashing) profiles_archive(archive, &world->reader); /* a reference to one hashes its traits */
    floors_archive(archive, &world->crowd, bounds);
    if (archive_ok(archive)) things_archive(archive, &world->editor);
    if (archive->loading) archive_catalog(archive, world, CATALOG_TARGETS);
}

void state_archive_population(Archive *archive, ThrongWorld *world)
{
    if (archive_loaded(archive)) archive_have(archive, population_recount(&world->population));
    if (archive_loaded(archive)) orders_restore_spot_claims(archive, &world->crowd);
    if (!archive_ok(archive)) return;
    cut_offs_archive(archive, &world->orders);
    flyers_archive(archive, &world->crowd);
    tiers_archive(archive, &world->crowd);
    activities_archive(archive, &world->activities);
    squads_archive(archive, &world->squads);
    reservations_archive(archive, &world->reservations);
    events_archive(archive, world);
}

void state_archive(Archive *archive, ThrongWorld *world, LoadedState *loaded)
{
    archive_open(archive, "state");
    state_archive_scene(archive, world, loaded);
    loaded->motions = agents_archive(archive, &world->crowd);
    agents_admit(archive, &world->crowd);
    pushes_archive(archive, &world->crowd);
    named_columns_archive(archive, &world->crowd);
    knocks_archive(archive, &world->crowd);
    state_archive_population(archive, world);
    if (!archive->loading && !archive->hashing)
        for (int32_t id = CATALOG_COUNT - 1; id >= 0; id--) archive_catalog(archive, world, (CatalogId)id);
    archive_close(archive);
}

void state_release_catalogs(const Archive *archive, ThrongWorld *world)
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

uint64_t state_item_hash(CatalogId id, const void *item)
{
    switch (id) {
    case CATALOG_NAMES: return ((const Name *)item)->hash;
    case CATALOG_LISTS: return ((const NameList *)item)->hash;
    case CATALOG_REGIONS: return region_hash(item);
    case CATALOG_ROUTINES: return ((const Routine *)item)->shared.hash;
    case CATALOG_STEERINGS: return ((const Steering *)item)->shared.hash;
    case CATALOG_FORMATIONS: return ((const Formation *)item)->hash;
    case CATALOG_PROFILES: return ((const Profile *)item)->hash;
    case CATALOG_TARGETS: return ((const Target *)item)->hash;
    case CATALOG_COUNT: break;
    }
    return 0;
}

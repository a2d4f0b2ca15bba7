#include "world/save/cache_save.h"

#include "behavior/squads/squad_save.h"
#include "crowd/tiers/tiers_save.h"
#include "motion/orders/orders_save.h"
#include "motion/steering/steering_save.h"
#include "world/save/floors_save.h"
#include "world/scene/things_save.h"

/* Raise it when the cache's tags or their meanings change between two releases. */
enum { CACHE_REVISION = 10 };

static uint64_t own_stamp(void)
{
    const uint64_t release = hash_text(CACHE_REVISION, throng_version());
    return crowd_layout(routes_layout(fields_layout(level_layout(release))));
}

bool cache_is_usable(Archive *archive)
{
    uint64_t stamp = 0;
    archive_open(archive, "cache");
    ARCHIVE_VALUE(archive, "stamp", stamp, 0, 0);
    archive_close(archive);
    return stamp == own_stamp();
}

static void finish_stores(Archive *archive, Crowd *crowd)
{
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->entries[slot] == NO_ENTRY && crowd->agents[slot].profile)
            archive_require(archive, false, "slot %d is stored nowhere", slot);
    if (archive_ok(archive)) archive_have(archive, crowd_reserve_columns(crowd, 0));
}

static void archive_contents(Archive *archive, ThrongWorld *world, const LoadedState *state, LoadedCache *loaded)
{
    Crowd *crowd = &world->crowd;
    level_archive(archive, &world->level, state->bounds);
    if (archive_loaded(archive)) archive_have(archive, world_open_level(world, state->bounds));
    if (!archive_ok(archive)) return;
    things_archive_handles(archive, &world->editor);
    floors_archive_handles(archive, crowd);
    loaded->fields = fields_archive(archive, world->fields);
    loaded->routes = routes_archive(archive, world->routes);
    orders_archive(archive, &world->orders, loaded->routes);
    columns_archive(archive, crowd, state->motions);
    background_archive(archive, crowd, state->motions);
    flyers_archive_cache(archive, crowd);
    heroes_archive(archive, crowd);
    steering_state_archive(archive, &world->steering, crowd, world->fields);
    squads_archive_cache(archive, &world->squads, loaded->routes);
    if (archive_loaded(archive)) finish_stores(archive, crowd);
}

void cache_archive(Archive *archive, ThrongWorld *world, const LoadedState *state, LoadedCache *loaded)
{
    uint64_t stamp = own_stamp();
    archive_open(archive, "cache");
    if (!archive->hashing) ARCHIVE_VALUE(archive, "stamp", stamp, 0, 0);
    archive_contents(archive, world, state, loaded);
    archive_close(archive);
}

void cache_make_anew(Archive *archive, ThrongWorld *world, const LoadedState *state)
{
    Crowd *crowd = &world->crowd;
    if (!archive_ok(archive) || !archive_have(archive, world_open_level(world, state->bounds))) return;
    things_add_to_level(archive, &world->editor);
    if (archive_ok(archive)) background_insert_saved(archive, crowd, state->motions);
    if (archive_ok(archive)) columns_insert_saved(archive, crowd, state->motions);
    heroes_list_anew(archive, crowd);
    if (!archive_ok(archive)) return;
    flyers_resume(crowd, false, false);
    squads_ask_again(&world->squads);
    orders_ask_again(&world->orders);
    archive_have(archive, !world->memory.refused);
}

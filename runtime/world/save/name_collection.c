#include "world/save/name_collection.h"

#include "world/save/state_save.h"

/* A collection visits every agent and obstacle, so a world with many waits for more new names. */
enum { LEAST_NEW_NAMES = 512, VISITS_PER_NAME = 32 };

static bool is_due(const ThrongWorld *world)
{
    const int32_t visits = world->crowd.slot_count + world->things.lists[THRONG_THING_OBSTACLE].count;
    return world->names.added >= LEAST_NEW_NAMES + world->names.in_use + (uint32_t)visits / VISITS_PER_NAME;
}

/* False, with nothing marked, when memory runs out. */
static bool mark_state(ThrongWorld *world)
{
    Error error = {0};
    Archive archive = {.tracing = true, .memory = &world->memory, .error = &error};
    const Table *targets = &world->orders.targets.by_hash;
    for (uint32_t i = 0; i < targets->capacity; i++)
        if (targets->entries[i].item) archive_enlist(&archive, CATALOG_TARGETS, targets->entries[i].item);
    state_archive(&archive, world, &(LoadedState){0});
    const bool whole = archive_ok(&archive);
    const ArchiveCatalog *names = &archive.catalogs[CATALOG_NAMES];
    const ArchiveCatalog *lists = &archive.catalogs[CATALOG_LISTS];
    for (int32_t i = 0; whole && i < names->items.count; i++) name_mark(names->items.items[i]);
    for (int32_t i = 0; whole && i < lists->items.count; i++) name_list_mark(lists->items.items[i]);
    world->names.in_use = (uint32_t)(names->items.count + lists->items.count);
    archive_free(&archive);
    return whole;
}

/* What the host may still be reading, and what its recorders have met. */
static void mark_lent(const ThrongWorld *world)
{
    const Names *names = &world->names;
    for (int32_t i = 0; i < world->taken_events.count; i++) {
        names_mark_text(names, world->taken_events.items[i].name);
        names_mark_text(names, world->taken_events.items[i].kind);
        names_mark_texts(names, world->taken_events.items[i].tags);
    }
    for (int32_t number = 1; number < world->crowd.profiles.kinds.count; number++)
        name_mark(world->crowd.profiles.kinds.items[number]->name);
    for (int32_t i = 0; i < world->editor.renames.count; i++) {
        name_mark(world->editor.renames.items[i].from);
        name_mark(world->editor.renames.items[i].to);
    }
    recorders_mark_names(&world->recorders, names);
}

void names_collect_if_due(ThrongWorld *world)
{
    if (!is_due(world)) return;
    targets_prune(&world->orders.targets);
    profiles_prune_kinds(&world->crowd.profiles, &world->things);
    if (mark_state(world)) {
        mark_lent(world);
        names_sweep(&world->names);
    }
    world->names.added = 0;
    world->memory.refused = false; /* a collection that is put off is no loss to the run */
}

/* A snapshot's state: all that it takes to go on, with nothing that depends on how the world lays out its memory. Every
 * later release reads it, so its tags and the numbers of its enums never change. */
#ifndef THRONG_SAVE_STATE_SAVE_H
#define THRONG_SAVE_STATE_SAVE_H

#include "crowd/store/crowd_save.h"
#include "world/step/world.h"

/* What a loaded state leaves for making the level and filling the stores. */
typedef struct LoadedState {
    Box bounds;
    AgentMotion *motions; /* from slot 1 on, in the archive's scratch */
} LoadedState;

/* The tick, the seeds and the units. They lie outside the section, where inspecting finds them at once. */
void summary_archive(Archive *archive, ThrongWorld *world);

/* Saving comes after the cache, because the catalogues list what either has referred to. Loading comes before it, into
 * a world with a new crowd and no level. */
void state_archive(Archive *archive, ThrongWorld *world, LoadedState *loaded);

/* The parts before and after the agents, for a reader of another format. */
void state_archive_scene(Archive *archive, ThrongWorld *world, LoadedState *loaded);
void state_archive_population(Archive *archive, ThrongWorld *world);

/* Ends a load, whether or not it failed. */
void state_release_catalogs(const Archive *archive, ThrongWorld *world);

/* Stands for an item of a catalogue in a hash. */
uint64_t state_item_hash(CatalogId id, const void *item);

#endif

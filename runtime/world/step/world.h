/* The world: it owns every part of a simulation, and links the parts to each other. */
#ifndef THRONG_STEP_WORLD_H
#define THRONG_STEP_WORLD_H

#include "base/archive/archive.h"
#include "base/platform/float_mode.h"
#include "behavior/links/links.h"
#include "behavior/population/population.h"
#include "behavior/squads/squad.h"
#include "crowd/tiers/budget.h"
#include "motion/following/following_pass.h"
#include "motion/physics/physics.h"
#include "motion/reservations/reservations.h"
#include "motion/steering/steering.h"
#include "world/debug/debug_draw.h"
#include "world/query/filter.h"
#include "world/recording/playbacks.h"
#include "world/recording/recorders.h"
#include "world/scene/thing_edits.h"
#include "world/step/clock.h"
#include "world/step/touches.h"

struct ThrongWorld {
    Memory memory;
    Error error;
    Pool *pool;
    ThrongSimd simd;
    Names names;

    /* What a snapshot holds, lowest layer first. The parts point to each other: see world_link. */
    Level *level; /* NULL until the first scene */
    Fields *fields;
    Routes *routes;
    Things things;
    Crowd crowd;
    Orders orders;
    Reservations reservations;
    SteeringState steering;
    Activities activities;
    Squads squads;
    Population population;
    Links links;
    Declarations declarations;

    /* Views of those parts, for the scene folder. */
    Reader reader;
    SceneEditor editor;

    WorldClock clock;
    TickBudget budget;
    Random random;
    AreaTriggers area_triggers;
    Touches touches;
    DebugDrawState *debug_draw; /* NULL until somebody asks for an overlay */
    Recorders recorders;
    Playbacks playbacks;

    uint64_t scene_hash; /* of the last that was applied */

    /* Arrays that are lent to the host, and scratch. */
    EventList taken_events;
    int32_t unhandled_events; /* at the end of those */
    ARRAY(ThrongAgentId) found;
    ARRAY(uint64_t) slot_keys; /* scratch */
    InstanceBuffers instances;
    SlotList slots;
    ARRAY(double) way;
    Bytes snapshot;
};

/* The def has been checked, and names a back end that this processor has. */
ThrongStatus world_create(const ThrongWorldDef *def, ThrongWorld **out_world);
/* While a recorder runs, no tick may be in flight. */
void world_destroy(ThrongWorld *world);

/* Points the parts of the world at each other, after any of them has been made or replaced. */
void world_link(ThrongWorld *world);
/* Makes the level, its fields and its routes. Call world_close_level later, even after a failure. */
bool world_open_level(ThrongWorld *world, Box bounds);
void world_close_level(ThrongWorld *world);

/* What each pass takes, for the current tick or the next. */
FollowingPass world_following_pass(const ThrongWorld *world);
SteeringPass world_steering_pass(const ThrongWorld *world);
PhysicsPass world_physics_pass(ThrongWorld *world);

/* What drawing and recording read. */
static inline WorldView world_view(const ThrongWorld *world)
{
    return (WorldView){&world->crowd, &world->activities,          &world->names,
                       world->simd,   world->editor.level_version, world->pool};
}

/* What overlays and inspection read, between ticks. It first brings the flyers' grid up to date. */
DebugView world_debug_view(ThrongWorld *world);

/* Frees all that a snapshot replaces. */
void world_free_state(ThrongWorld *world);

/* Runs between calls. If an allocation has failed and no call has reported it, the next tick must. */
static inline void world_note_shortage(ThrongWorld *world)
{
    world->clock.lacked_memory |= world->memory.refused && !world->error.blames_memory;
    world->memory.refused = world->error.blames_memory = false;
}

/* The first `count` of `slots`, before they are changed: the order of a search depends on what was asked before it. */
ThrongStatus world_sort_slots(ThrongWorld *world, int32_t count);

#endif

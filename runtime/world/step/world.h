/* What stands behind throng.h. */
#ifndef THRONG_STEP_WORLD_H
#define THRONG_STEP_WORLD_H

#include "base/archive/archive.h"
#include "base/platform/float_mode.h"
#include "behavior/population/population.h"
#include "behavior/squads/squad.h"
#include "crowd/tiers/budget.h"
#include "motion/following/following_pass.h"
#include "motion/physics/physics.h"
#include "motion/steering/steering.h"
#include "world/recording/playbacks.h"
#include "world/recording/recorders.h"
#include "world/scene/thing_edits.h"
#include "world/step/area_triggers.h"

typedef enum Pass {
    PASS_ADMIT,
    PASS_SORT,
    PASS_AIM,
    PASS_AVOID,
    PASS_MOVE,
    PASS_BACKGROUND,
    PASS_FLIGHT,
    PASS_REPORT,
    PASS_COUNT
} Pass;

typedef struct Clock {
    double fraction; /* of a tick, elapsed and not yet due */
    bool running;    /* the host has used throng_world_elapse */
    bool pipelined;  /* the last tick was begun on the workers */
    bool in_flight;
    bool fields_lag; /* in the tick in hand, some field is behind the level */
    bool went_short; /* something has done without memory, and the host has yet to hear of it */
    int32_t field_tasks, route_tasks, renewal_tasks;
    size_t mesh_bytes;
    int32_t fields, fields_pending, routes_pending; /* as of the last finished tick */
    double pass_ms[PASS_COUNT];                     /* of the tick in hand */
    double smooth_ms[PASS_COUNT];                   /* of finished ticks */
    double avoid_share;                             /* of the time that avoiding and moving take together */
} Clock;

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
    SteeringState steering;
    Activities activities;
    Squads squads;
    Population population;
    Declarations declarations;

    /* Views of those parts, for the scene folder. */
    Reader reader;
    SceneEditor editor;

    Clock clock;
    TickBudget budget;
    Random random;
    AreaTriggers area_triggers;
    struct Sketchbook *sketchbook; /* NULL until somebody asks for an overlay */
    Recorders recorders;
    Playbacks playbacks;

    uint64_t scene_hash; /* of the last that was applied */

    /* Arrays that are lent to the host, and scratch. */
    EventList taken_events;
    ARRAY(ThrongAgentId) found;
    ARRAY(ThrongInstance) instances, sorted_instances;
    ARRAY(uint64_t) keys;
    ARRAY(int32_t) slots;
    ARRAY(double) way;
    Bytes snapshot;
};

/* Points the parts of the world at each other, after any of them has been made or replaced. */
void world_link(ThrongWorld *world);
/* Makes the level, its fields and its routes. The world needs a close, even after a failure. */
bool world_open_level(ThrongWorld *world, Box bounds);
void world_close_level(ThrongWorld *world);

/* What each pass takes, for the tick in hand or the next. */
FollowingPass world_following_pass(const ThrongWorld *world);
SteeringPass world_steering_pass(const ThrongWorld *world);
PhysicsPass world_physics_pass(ThrongWorld *world);

/* Frees all that a snapshot replaces. */
void world_free_state(ThrongWorld *world);

/* Goes between calls: a request for memory that no call has failed for is something that the run has done without. */
static inline void world_note_shortage(ThrongWorld *world)
{
    world->clock.went_short |= world->memory.refused && !world->error.blames_memory;
    world->memory.refused = world->error.blames_memory = false;
}

/* Refuses a world that has no scene yet. For calls that may run beside a tick in flight. */
ThrongStatus world_peek(ThrongWorld *world);
/* The same, and finishes any tick in flight. */
ThrongStatus world_enter(ThrongWorld *world);
/* The same, and finds a living agent. */
ThrongStatus world_enter_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot);
/* The same, and refuses a body. */
ThrongStatus world_enter_walker(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot);

/* Refuses a NULL argument. */
#define NEED(world, pointer)                                                                                           \
    TRY((pointer) ? THRONG_OK : FAIL(&(world)->error, THRONG_ERROR_INVALID, "%s: must not be NULL", #pointer))

void tick_finish(ThrongWorld *world);
/* Where drawing stands between the tick before last, 0, and the last, 1. */
float clock_alpha(const Clock *clock);
/* As in ThrongInstance. */
uint8_t level_of_detail(const Tiers *tiers, Vec2 position);

/* Lists the slots of those who match in `world->slots`, in no particular order. */
ThrongStatus filter_collect(ThrongWorld *world, const ThrongFilterDef *filter);

#endif

/* The obstacles, areas, goals, kinds, spawners, paths and districts of a world, by type and by name. */
#ifndef THRONG_DEFS_THINGS_H
#define THRONG_DEFS_THINGS_H

#include "crowd/defs/names.h"
#include "level/shapes/region.h"

/* A seat, or a place at a counter. */
typedef struct GoalSpot {
    Vec2 at;
    Vec2 facing;    /* a unit vector, or zero for no heading */
    int32_t holder; /* a slot, or 0. Only seats.c writes it */
} GoalSpot;

/* What a goal asks of those who use it. */
typedef struct GoalRules {
    int32_t capacity; /* INT32_MAX for no limit */
    ThrongRange duration;
    bool scripted;
    uint8_t activity; /* the ThrongActivity that its users show */
    int32_t spot_count, spots_held;
    GoalSpot *spots;
    float length;        /* of the queue */
    int32_t point_count; /* 0 without one */
    Vec2 points[];       /* from its head on; no two neighbours are equal */
} GoalRules;

/* Whether a focus was near a district when that was last checked. */
typedef enum Proximity { PROXIMITY_UNKNOWN = 0, PROXIMITY_NEAR = 1, PROXIMITY_FAR = 2 } Proximity;

typedef struct District {
    float load_within; /* m; infinite when only calls unload it */
    Proximity proximity;
    bool loaded;
    bool changing; /* `loaded` is new, and has yet to take effect; never set between calls */
} District;

/* Of an obstacle that is passable. */
typedef struct ThingGate {
    float toll;         /* m; 0 for any other */
    const NameList *by; /* NULL for all */
    uint8_t pass;       /* that stands for `by`, once it has been staged */
    uint8_t switches;   /* between open and shut, each soon after the last */
    uint32_t switched_tick;
} ThingGate;

enum { MOST_CARRY = 20 }; /* m/s along each axis */

typedef struct AreaEffects {
    float speed;
    Vec2 direction; /* a unit vector, or zero */
    Vec2 carry;     /* m/s */
} AreaEffects;

static inline bool area_has_effects(const AreaEffects *effects)
{
    return effects->speed != 1 || !vec_is_zero(effects->direction) || !vec_is_zero(effects->carry);
}

/* Whoever refers to one holds its name, and so never a dangling pointer. */
typedef struct Thing {
    ThrongThing type;
    Name *name;    /* NULL for an unnamed obstacle */
    uint64_t hash; /* of its def */
    bool from_scene;
    int32_t index;  /* in the world's list of its type */
    Region *region; /* obstacles, areas and goals; a path's is one line */
    Region *real;   /* as the host gave it, if `region` is not: see surface_fit_region */
    Name *floor;    /* NULL for the ground */
    Vec2 shift;     /* of that floor, which its rules have had added */
    int32_t handle; /* obstacles and areas, in the level */
    float cost;
    bool open, declared_open, transparent;
    int32_t debounce_ticks;
    float height;
    ThingGate gate;
    AreaEffects effects;
    struct Traits *traits; /* kinds */
    struct Spawner *spawner;
    District *district;
    bool closed;      /* goals */
    GoalRules *rules; /* goals that are used in turn */
} Thing;

typedef struct NamedThings {
    Thing *by_type[THRONG_THING_COUNT];
} NamedThings;

typedef struct Things {
    ARRAY(Thing *) lists[THRONG_THING_COUNT];
    ARRAY(NamedThings) by_name;
} Things;

static inline Region *thing_real_region(const Thing *thing) { return thing->real ? thing->real : thing->region; }

/* NULL for none. */
static inline Thing *thing_named(const Things *things, const Name *name, ThrongThing type)
{
    const NamedThings *named = BY_NAME(things->by_name, name);
    return named ? named->by_type[type] : NULL;
}

/* The goal of that name, else the area, else the path, else NULL. */
static inline Region *name_region(const Things *things, const Name *name)
{
    const Thing *thing = thing_named(things, name, THRONG_THING_GOAL);
    if (!thing) thing = thing_named(things, name, THRONG_THING_AREA);
    if (!thing) thing = thing_named(things, name, THRONG_THING_PATH);
    return thing ? thing->region : NULL;
}

static inline bool goal_is_closed(const Things *things, const Name *name)
{
    const Thing *goal = thing_named(things, name, THRONG_THING_GOAL);
    return goal && goal->closed;
}

/* As name_region, and NULL for a goal that is closed. */
static inline Region *open_region(const Things *things, const Name *name)
{
    return goal_is_closed(things, name) ? NULL : name_region(things, name);
}

bool any_is_open(const Things *things, const NameList *names);

/* A name that is no longer a district's is never loaded. */
bool district_is_loaded(const Things *things, const Name *name);

bool goal_has_rules(const Things *things, const Name *goal);
/* A goal with none of its own, or an area, admits everybody at once. */
const GoalRules *goal_rules(const Things *things, const Name *goal);
/* Infinite without a queue. */
float queue_distance(const GoalRules *rules, Vec2 point);

#endif

/* Places, and targets: a target is a place that agents have been sent to. */
#ifndef THRONG_DEFS_TARGETS_H
#define THRONG_DEFS_TARGETS_H

#include "crowd/defs/path.h"
#include "crowd/defs/things.h"

typedef enum PlaceType {
    PLACE_NONE = 0,
    PLACE_POINT = 1,
    PLACE_REGION = 2,
    PLACE_NAME = 3,
    PLACE_AGENT = 4,
    PLACE_EXITS = 5,
    PLACE_PATH = 6,
    PLACE_SQUAD = 7, /* wherever the squad leads, whose id is in `agent` */
    LAST_PLACE_TYPE = PLACE_SQUAD
} PlaceType;

typedef struct Place {
    PlaceType type;
    Vec2 point;     /* also where the agent was when the place was read */
    Region *region; /* of a PLACE_REGION, or a PLACE_PATH with no name */
    Name *name;
    ThrongAgentId agent;
    const NameList *exits;
} Place;

uint64_t place_hash(const Place *place);

/* Its shapes as they are now, or NULL. */
static inline Region *place_region(const Things *things, const Place *place)
{
    if (place->type == PLACE_PATH && place->name) {
        const Thing *path = thing_named(things, place->name, THRONG_THING_PATH);
        return path ? path->region : NULL;
    }
    return place->type == PLACE_NAME ? name_region(things, place->name) : place->region;
}

/* All who go to the same place share one, and so know how many must fit there. */
typedef struct Target {
    Place place;
    uint64_t hash;
    /* What fields lead to. NULL for a name that is no longer anything, and for a point until someone needs a field. */
    Region *region;
    Path *path; /* baked from the region */
    int32_t users, arrived;
    int32_t claims, entering; /* to its spots; and those with one inside it who are on their way */
    int32_t first_claimant;   /* a slot, or 0; the crowd's claim_links lead on to the rest */
    bool listed;              /* among the crowd's targets_to_deal */
    struct Target *next_spare;
} Target;

typedef struct Targets {
    Memory *memory;
    const Units *units;
    const Things *things;
    Table by_hash;
    Target *spare;
} Targets;

void targets_free(Targets *targets);

/* NULL when memory runs out. */
Target *targets_acquire(Targets *targets, const Place *place);
void targets_release(Targets *targets, Target *target);

/* Drops the exit targets that nobody uses, which are otherwise kept. */
void targets_prune(Targets *targets);

/* Gives it another place with the same meaning, unless that has a target already. */
bool target_move(Targets *targets, Target *target, const Place *place);

/* Looks up the shapes of every named target again. */
void targets_follow_names(Targets *targets);

/* Makes `region` that point, unless it is within `tolerance` of it already. False when memory runs out. */
bool target_set_point(Targets *targets, Target *target, Vec2 point, float tolerance);

/* It changes with the number of claims, and is never 0. */
static inline uint8_t target_deal_mark(const Target *target) { return (uint8_t)(target->claims % UINT8_MAX + 1); }

static inline bool target_is_point(const Target *target)
{
    return target->place.type == PLACE_POINT || target->place.type == PLACE_AGENT || target->place.type == PLACE_SQUAD;
}

static inline bool target_is_region(const Target *target)
{
    return !target_is_point(target) && target->place.type != PLACE_PATH;
}

/* Neither a point, a path nor a squad. */
static inline bool target_has_region(const Target *target) { return target_is_region(target) && target->region; }

/* Whether it is a shape that those who have arrived, if all of that radius, do not yet fill. */
static inline bool target_has_room(const Target *target, float radius)
{
    static const float STANDING_AREA = 8; /* that one agent takes, in squared radii */
    const float filled = (float)target->arrived * STANDING_AREA * radius * radius;
    return target_has_region(target) && filled < region_area(target->region);
}

#endif

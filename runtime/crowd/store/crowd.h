/* The agents of a world. Functions here name an agent by its slot, which must be in use. */
#ifndef THRONG_STORE_CROWD_H
#define THRONG_STORE_CROWD_H

#include "behavior/activities/activity.h"
#include "crowd/background/background.h"
#include "crowd/columns/grid.h"
#include "crowd/store/agent.h"
#include "crowd/store/flyer_store.h"
#include "crowd/store/notices.h"
#include "crowd/store/pushes.h"
#include "crowd/store/tier_state.h"
#include "nav/routes/routes.h"

enum { NO_LANE = -1 };

typedef struct Body {
    int32_t slot;
    double x, y; /* as the game last gave them */
} Body;

/* See journeys.h. */
typedef struct Journey {
    RouteId route, asked;
    RouteCursor cursor;
    Vec2 to, asked_to;
    uint64_t version, asked_version; /* of the routes, when each was asked for or last found clear */
    int32_t next_spare;
    bool asked_again;
} Journey;

typedef struct Motion {
    Vec2 position, velocity;
    float heading, stride;
} Motion;

typedef ARRAY(ThrongEvent) EventList;

typedef struct Crowd {
    Memory *memory;
    Level *level;
    Fields *fields;
    Routes *routes;
    bool fields_lag; /* some field is behind the level */
    Units units;
    uint64_t seed;
    int64_t tick; /* finished ticks */

    Store store;
    Grid grid;
    Background background;
    Flyers flyers;
    Tiers tiers;
    ARRAY(Journey) journeys;
    int32_t spare_journey;
    Profiles profiles;
    Targets targets;
    SteeringState steering;
    People people;

    /* By slot. Slot 0 is never used, and a free slot has no profile. */
    Agent *agents;
    int32_t *lane_of; /* NO_LANE for a free slot, and less for the background and for flyers */
    uint32_t *generations;
    int32_t *free_slots;
    int32_t slot_count, slot_capacity, free_count;
    int32_t population; /* bodies included */
    ARRAY(Body) bodies;

    /* The ids of those with news; each row lists its own from its first lane on. */
    ARRAY(uint64_t) newsworthy;
    ARRAY(int32_t) news_counts; /* by row */

    Notices notices;
    EventList events;
    uint32_t listened;                 /* a bit for each ThrongEventType */
    Vec2 flow_headings[UINT8_MAX + 1]; /* by code; zero for one that is no heading */
} Crowd;

/* One row's share of a pass. The rows of a pass run at once, so it writes only to its own lanes;
 * a steering pass only to those that crowd_due_lanes gives. */
typedef void RowPass(Crowd *crowd, int32_t row);

bool crowd_init(Crowd *crowd, Memory *memory, uint64_t seed);
void crowd_free(Crowd *crowd);
bool crowd_open_level(Crowd *crowd, Box bounds);
void crowd_close_level(Crowd *crowd);
/* Makes the grid cover those bounds. */
bool crowd_cover(Crowd *crowd, Box bounds);

/* After this succeeds, that many calls of crowd_add for that tier cannot fail. */
bool crowd_reserve(Crowd *crowd, int32_t more, ThrongTier wanted);
bool crowd_reserve_lanes(Crowd *crowd, int32_t more);
/* The id that the next agent will get, whose traits are drawn from it. Needs crowd_reserve. */
ThrongAgentId crowd_next_id(const Crowd *crowd);
/* Adds an idle agent with the numbers of `own`, and returns its slot. */
int32_t crowd_add(Crowd *crowd, Profile *profile, const Traits *own, Vec2 at, float heading, ThrongTier wanted);
void crowd_remove(Crowd *crowd, int32_t slot, const char *reason);

/* The value that an agent of that id draws from the traits, or the default. */
float crowd_draw_trait(const Crowd *crowd, const Traits *traits, ThrongAgentId id, ThrongTraitKey key);
/* Takes the numbers of `own` as overrides, if it is not NULL, and the rest from the agent's profile. */
void crowd_update_traits(Crowd *crowd, int32_t slot, const Traits *own);

Motion crowd_motion(const Crowd *crowd, int32_t slot);
/* Where a place is, seen from a point. False if it is gone. */
bool crowd_locate(const Crowd *crowd, const Place *place, Vec2 from, Vec2 *out_point);
/* Store an agent that is in neither the columns nor the background. A lane then needs crowd_refresh. */
int32_t crowd_open_lane(Crowd *crowd, int32_t slot, const Motion *motion);
void crowd_open_segment(Crowd *crowd, int32_t slot, const Motion *motion);
/* Takes the agent out of whichever store holds it. */
void crowd_close_entry(Crowd *crowd, int32_t slot);
/* Copies the record's numbers and profile to where the passes read them. */
void crowd_refresh(Crowd *crowd, int32_t slot);
/* The part of that which fills a lane's speed and response. */
void crowd_set_pace(const Crowd *crowd, int32_t slot);
/* Has its next aim look at its record, and not just at its field. */
void crowd_wake(Crowd *crowd, int32_t slot);

/* Puts the agent there at once. */
void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to);
/* Stops it dead. */
void crowd_halt(Crowd *crowd, int32_t slot);
/* If the agent is in a wall. */
void crowd_put_beside_walls(Crowd *crowd, int32_t slot);
/* For when walls have appeared in the box. */
void crowd_clear_walls(Crowd *crowd, Box box);

/* Without memory the event is dropped. */
void crowd_report(Crowd *crowd, int32_t slot, ThrongEventType type, const char *name);

static inline ThrongAgentId crowd_id(const Crowd *crowd, int32_t slot)
{
    return (uint64_t)crowd->generations[slot] << (uint32_t)SLOT_BITS | (uint32_t)slot;
}

static inline int32_t id_slot(ThrongAgentId id) { return (int32_t)(id & ((1U << (uint32_t)SLOT_BITS) - 1)); }

/* 0 unless the agent is alive. */
static inline int32_t crowd_slot(const Crowd *crowd, ThrongAgentId id)
{
    const int32_t slot = id_slot(id);
    return slot < crowd->slot_count && crowd->lane_of[slot] != NO_LANE && crowd_id(crowd, slot) == id ? slot : 0;
}

static inline bool crowd_in_columns(const Crowd *crowd, int32_t slot) { return crowd->lane_of[slot] >= 0; }
static inline const Profile *lane_profile(const Crowd *crowd, int32_t lane)
{
    return crowd->profiles.by_id.items[crowd->store.now.profile[lane]];
}
static inline bool crowd_is_flying(const Crowd *crowd, int32_t slot) { return entry_is_flyer(crowd->lane_of[slot]); }

static inline int32_t crowd_lanes_in_use(const Crowd *crowd)
{
    return crowd->population - crowd->background.count - crowd->flyers.count;
}

static inline float crowd_widest(const Crowd *crowd) { return max_float(crowd->grid.widest, crowd->background.widest); }

static inline Vec2 crowd_position(const Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->lane_of[slot];
    if (lane >= 0) return lane_position(&crowd->store.now, lane);
    if (entry_is_flyer(lane)) return pose_at(&crowd->flyers, lane)->position;
    return segment_position(&crowd->background, segment_at(&crowd->background, lane), crowd->tick);
}

static inline Vec2 crowd_velocity(const Crowd *crowd, int32_t slot)
{
    const int32_t lane = crowd->lane_of[slot];
    if (lane >= 0) return lane_velocity(&crowd->store.now, lane);
    if (entry_is_flyer(lane)) return pose_at(&crowd->flyers, lane)->velocity;
    return segment_at(&crowd->background, lane)->velocity;
}

/* The rows take turns to steer, so that no tick carries them all. */
static inline bool crowd_row_has_turn(const Crowd *crowd, int32_t row)
{
    return row % crowd->tiers.mid_ticks == crowd->tiers.turn;
}

static inline bool crowd_row_steers(const Crowd *crowd, int32_t row)
{
    return crowd_row_has_turn(crowd, row) ||
           (crowd->grid.rows.items[row].has_hero && crowd->tick % crowd->tiers.hero_ticks == 0);
}

/* A bit for each lane of the block that steers on this tick: all on the row's turn, and otherwise the heroes. */
static inline uint32_t crowd_due_lanes(const Crowd *crowd, int32_t row, int32_t block)
{
    return crowd_row_has_turn(crowd, row) ? (1U << (uint32_t)LANES) - 1 : crowd->grid.hero_lanes[block / LANES];
}

/* The agent's next random number. */
static inline uint64_t crowd_random_bits(Crowd *crowd, int32_t slot)
{
    return hash_mix(hash_mix(crowd->seed, crowd_id(crowd, slot)), crowd->agents[slot].draws++);
}

/* Calls back for everyone on the ground whose centre is in the box, until one call returns false. Returns whether
 * none did. */
typedef bool AgentVisitor(void *context, int32_t slot, Vec2 position);
bool crowd_visit(const Crowd *crowd, Box box, AgentVisitor *visit, void *context);

#endif

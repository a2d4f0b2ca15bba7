/* The agents of a world: their ids, their records, and the three stores of their poses. */
#ifndef THRONG_STORE_CROWD_H
#define THRONG_STORE_CROWD_H

#include "crowd/background/background.h"
#include "crowd/columns/grid.h"
#include "crowd/floors/floors.h"
#include "crowd/flyers/flyer_store.h"
#include "crowd/store/agent.h"
#include "crowd/store/event_queue.h"
#include "crowd/store/knocks.h"
#include "crowd/store/pushes.h"
#include "crowd/store/tier_state.h"
#include "nav/routes/routes.h"

enum { NO_ENTRY = -1 };

typedef struct CrowdBody {
    int32_t slot;
    double x, y; /* as the game last gave them */
} CrowdBody;

/* Slots, in a target's list of those who have asked for a spot. */
typedef struct ClaimLink {
    int32_t previous, next; /* the first is its own previous; both are 0 for one in no list */
} ClaimLink;

/* A number that the scene gives every agent. Unlike the columns of the passes, it is by slot and never sorted. */
typedef struct NamedColumn {
    Name *name;
    TraitRange default_range;
    ARRAY(float) values;    /* both have room for every slot */
    ARRAY(bool) overridden; /* a call has set it or added to it, so it no longer follows the kind */
} NamedColumn;

typedef ARRAY(NamedColumn) NamedColumnList;

/* The gate that an agent waits at, or last did. Others read the first two, so only the calling thread writes those. */
typedef struct GateWait {
    int32_t gate;        /* its handle in the level */
    uint32_t shut_since; /* see gate_shut_since */
    int32_t found;       /* for RESULT_GATE */
    uint32_t tick;       /* when it last had cause to wait */
    uint16_t planned_at; /* the level's count of changes when it last looked for a better route */
    bool lapsed;         /* it had been away for long, so the next wait is a new one */
    bool put_aside;      /* and its route may now lead back through the gate that did that */
    bool led;            /* its squad or group waits, and says so anew on each step */
} GateWait;

typedef struct Crowd {
    Memory *memory;
    const Level *level;   /* the world's; NULL until its first scene */
    const Things *things; /* likewise the world's */
    Floors *floors;       /* NULL for a flat level */
    Units units;
    uint64_t seed;
    int64_t tick; /* finished ticks */

    ColumnStore store;
    Grid grid;
    Background background;
    Flyers flyers;
    Tiers tiers;
    Profiles profiles;

    /* By slot. Slot 0 is never used, and a free slot has no profile. */
    Agent *agents;
    int32_t *entries; /* NO_ENTRY for a free slot, and less for the background and for flyers */
    uint32_t *generations;
    int32_t *free_slots;
    int32_t slot_count, slot_capacity, free_count;
    int32_t population; /* bodies included */
    ARRAY(CrowdBody) bodies;
    Pushes pushes;
    Knocks knocks;
    NamedColumnList named_columns;
    ARRAY(GateWait) gate_waits; /* empty in a world that has had no gate */

    /* The ids of the agents with an order result. Each row lists its own from its first index on. */
    ARRAY(uint64_t) with_results;
    ARRAY(int32_t) row_result_counts; /* by row */

    ARRAY(uint64_t) targets_to_deal; /* the hashes of those whose claims to spots may have changed */
    ARRAY(ClaimLink) claim_links;    /* by slot, as far as the last who has asked */

    EventQueue events;
} Crowd;

/* Functions name an agent by its slot, which must be in use. */

bool crowd_init(Crowd *crowd, Memory *memory, const Things *things, uint64_t seed);
void crowd_free(Crowd *crowd);
/* Makes the grid cover those bounds. */
bool crowd_cover(Crowd *crowd, Box bounds);

bool named_column_reserve(NamedColumn *column, Memory *memory, int32_t slots);
void named_columns_free(NamedColumnList *columns, Memory *memory);

/* Makes room for that many records in all. */
bool crowd_reserve_slots(Crowd *crowd, int32_t needed);
/* And for that many more agents, in the records and in the columns. */
bool crowd_reserve_records(Crowd *crowd, int32_t more);
bool crowd_reserve_columns(Crowd *crowd, int32_t more);
/* The id that an agent will get after so many others, and whose traits are drawn from it. Needs crowd_reserve_records.
 */
ThrongAgentId crowd_later_id(const Crowd *crowd, int32_t before);
static inline ThrongAgentId crowd_next_id(const Crowd *crowd) { return crowd_later_id(crowd, 0); }
/* Takes that id's slot. The caller fills in its record, and puts it in a store. */
int32_t crowd_open_slot(Crowd *crowd);
/* For an agent that is in no store any more. */
void crowd_close_slot(Crowd *crowd, int32_t slot);

/* Begins the list of those with a result, with the ones that the rows have listed. */
void crowd_gather_row_results(Crowd *crowd);

/* Of the level as the host sees it. */
static inline Box crowd_bounds(const Crowd *crowd)
{
    return crowd->floors ? crowd->floors->bounds : level_bounds(crowd->level);
}

static inline ThrongAgentId crowd_id(const Crowd *crowd, int32_t slot)
{
    return (uint64_t)crowd->generations[slot] << (uint32_t)SLOT_BITS | (uint32_t)slot;
}

static inline int32_t id_slot(ThrongAgentId id) { return (int32_t)(id & ((1U << (uint32_t)SLOT_BITS) - 1)); }

/* 0 unless the agent is alive. */
static inline int32_t crowd_slot(const Crowd *crowd, ThrongAgentId id)
{
    const int32_t slot = id_slot(id);
    return slot < crowd->slot_count && crowd->entries[slot] != NO_ENTRY && crowd_id(crowd, slot) == id ? slot : 0;
}

static inline bool crowd_in_columns(const Crowd *crowd, int32_t slot) { return crowd->entries[slot] >= 0; }
static inline const Profile *column_profile(const Crowd *crowd, int32_t index)
{
    return crowd->profiles.by_id.items[crowd->store.now.profile[index]];
}
static inline bool crowd_is_flying(const Crowd *crowd, int32_t slot) { return entry_is_flyer(crowd->entries[slot]); }

static inline int32_t crowd_column_count(const Crowd *crowd)
{
    return crowd->population - crowd->background.count - crowd->flyers.count;
}

static inline float crowd_widest(const Crowd *crowd) { return max_float(crowd->grid.widest, crowd->background.widest); }

static inline Vec2 crowd_position(const Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    if (entry >= 0) return column_position(&crowd->store.now, entry);
    if (entry_is_flyer(entry)) return flyer_pose_at(&crowd->flyers, entry)->position;
    return segment_position(&crowd->background, segment_at(&crowd->background, entry), crowd->tick);
}

/* Of an agent at that position. One who flies crosses no seam. */
static inline Location crowd_location_at(const Crowd *crowd, int32_t slot, Vec2 position)
{
    const Floors *floors = crowd->floors;
    if (!floors || !entry_is_flyer(crowd->entries[slot])) return floors_locate(floors, position);
    const int32_t surface = floors_surface_at(floors, position);
    const Vec2 real = floors_real_position(floors, position);
    return (Location){surface, real, surface_height(floors, surface, real)};
}

static inline Location crowd_location(const Crowd *crowd, int32_t slot)
{
    return crowd_location_at(crowd, slot, crowd_position(crowd, slot));
}

static inline Vec2 crowd_velocity(const Crowd *crowd, int32_t slot)
{
    const int32_t entry = crowd->entries[slot];
    if (entry >= 0) return column_velocity(&crowd->store.now, entry);
    if (entry_is_flyer(entry)) return flyer_pose_at(&crowd->flyers, entry)->velocity;
    return segment_at(&crowd->background, entry)->velocity;
}

/* NULL in a world that has had no gate, and for a slot that is newer than the last tick. */
static inline GateWait *crowd_gate_wait(const Crowd *crowd, int32_t slot)
{
    return slot < crowd->gate_waits.count ? &crowd->gate_waits.items[slot] : NULL;
}

/* The agent's next random number. */
static inline uint64_t crowd_random_bits(Crowd *crowd, int32_t slot)
{
    return hash_mix(hash_mix(crowd->seed, crowd_id(crowd, slot)), crowd->agents[slot].draws++);
}

#endif

/* Bringing agents into the world: one at a time, and by spawners. */
#ifndef THRONG_POPULATION_SPAWNER_H
#define THRONG_POPULATION_SPAWNER_H

#include "behavior/population/population.h"

/* What a batch of newcomers has in common. */
typedef struct SpawnBatch {
    Profile *profile;
    const Traits *own; /* for its numbers; may be NULL */
    Place goal;
    ThrongTier tier;
    float heading; /* NaN draws one */
    Name *spawner;
} SpawnBatch;

/* Spreads that many over the place, or adds none. Needs population_reserve. `out_ids` may be NULL. */
ThrongStatus spawn_many(Population *population, const SpawnBatch *batch, const Place *at, int32_t count, Error *error,
                        ThrongAgentId *out_ids);

typedef struct SpawnerProgress {
    int64_t age;    /* ticks while enabled */
    int64_t gained; /* ticks by which the intervals so far fell short of the longest */
    int32_t bursts; /* begun */
    int32_t owed;   /* of those bursts */
    double credit;  /* agents that the rate allows now */
    bool filled;    /* `count` has been reached once */
    int32_t groups; /* made */
    int32_t waited; /* ticks, for room for the next */
} SpawnerProgress;

typedef struct Spawner {
    Name *name, *kind, *district;
    Place at, enter, goal;
    int32_t count, burst, every_ticks, after_ticks;
    int32_t burst_spread, every_spread; /* how far below `burst` and `every_ticks` each may be drawn */
    double rate;
    float groups[THRONG_MAX_GROUP]; /* shares by size; all 0 for no groups */
    ThrongTier tier;
    bool enabled, prefill;
    SpawnerProgress progress;
} Spawner;

/* Goes on where the spawner that it replaces has got to. */
void spawner_take_over(Spawner *spawner, const Spawner *old);

/* Once every STEER_TICKS, just before the sort. A spawner that finds no room, or no memory, tries again next time. */
void spawner_run(Population *population, Spawner *spawner);

#endif

/* Finds spots for newcomers: clear of walls, on ground that their kind may walk, and not on top of anybody. */
#ifndef THRONG_POPULATION_PLACEMENT_H
#define THRONG_POPULATION_PLACEMENT_H

#include "behavior/population/occupancy.h"
#include "behavior/population/planned_spots.h"

/* m: how far a point in a wall may be moved. */
#define PLACEMENT_REACH 2.0F
/* m between newcomers and anybody else, where there is room. */
#define PLACEMENT_GAP 0.05F

typedef struct Placement {
    const Crowd *crowd;
    const AreaMask *mask;
    bool airborne;
    const Region *region; /* NULL spreads around `center` */
    Vec2 center;
    float spread;
    Random random;
    PlannedSpots *planned; /* those who are not in the crowd yet; may be NULL */
    bool spills;           /* once the place is full, it looks ever farther round it */
    float spill;           /* m, for a region */
    /* A lattice is tried first where random spots would not pack tightly enough. */
    float pitch;
    int64_t lattice_next, lattice_size;
    int32_t lattice_columns;
    Box lattice;
    /* For many, spots are drawn in rounds and tried from top to bottom, so that what they touch stays in the cache. */
    Occupancy occupancy;
    int32_t expected, most_together;
    Vec2 *drawn;
    uint64_t *order;
    int32_t drawn_count, tried;
} Placement;

/* `count` and `radius` say how much room will be needed in all. */
Placement placement_begin(const Crowd *crowd, const Place *place, const Profile *profile, int32_t count, float radius,
                          uint64_t seed);

/* For one that was begun for `expected`: whether to begin it for more would pack `count` no tighter. */
bool placement_is_tightest(const Placement *placement, int32_t count, int32_t expected, float radius);

/* Makes placing that many quicker, where they are bound for the background. A spot may be for several together, and
 * then those beside it must be noted. The placement needs an end. */
void placement_expect_many(Placement *placement, int32_t count, int32_t most_together, float radius, ThrongTier wanted);
void placement_note(Placement *placement, Vec2 spot, float radius);
void placement_end(Placement *placement);

typedef enum PlacementResult {
    PLACEMENT_NONE,    /* no ground was found */
    PLACEMENT_CROWDED, /* the best that was found overlaps somebody */
    PLACEMENT_FREE
} PlacementResult;

PlacementResult placement_next(Placement *placement, float radius, Vec2 *out_spot);

/* The point, or the nearest spot within PLACEMENT_REACH that is clear of walls. The message begins with the key. */
ThrongStatus placement_clear_of_walls(const Crowd *crowd, const char *key, Vec2 point, float radius, Error *error,
                                      Vec2 *out_spot);

#endif

/* A route as it is walked: a corridor with known clearance on either side. Each walker keeps to a line at its own
 * offset across it, and heads for an attraction point that moves along that line. */
#ifndef THRONG_ROUTES_CORRIDOR_H
#define THRONG_ROUTES_CORRIDOR_H

#include "nav/graph/terrain.h"
#include "nav/routes/route_types.h"

/* A cross-section of the corridor. */
typedef struct CorridorStation {
    Vec2 inner, outer; /* at the leftmost and the rightmost offset */
    float clearance;   /* how far a walker may stray from its line, from here to the next, and meet no wall */
    float look_ahead;  /* how far ahead the attraction point may be, for the line to it to stay in the corridor */
    float distance_left;
    bool by_gate; /* the way leads through a gate near here. Elsewhere gates are walls to it */
    bool crosses; /* the next station lies at the other end of a crossing */
} CorridorStation;

static inline Vec2 offset_point(const CorridorStation *station, float side)
{
    return vec_lerp(station->inner, station->outer, side);
}

typedef struct Corridor {
    const CorridorStation *stations;
    int32_t count; /* at least two */
} Corridor;

/* The part between two crossings that a walker is on, and its first station. The next two functions take only such a
 * part. One who has gone over a seam is on the next, or on the last. */
Corridor corridor_part(Corridor corridor, const Level *level, int32_t station, Vec2 position, int32_t *out_first);

RouteGuidance corridor_follow(Corridor corridor, const Terrain *terrain, RouteCursor *cursor,
                              const RouteWalker *walker);

/* The first shut gate that the walker's line leads through within `reach`, or NO_GATE. */
int32_t corridor_gate_ahead(Corridor corridor, const Terrain *terrain, RouteCursor cursor, const RouteWalker *walker,
                            float reach);

/* Whether both edges of the corridor can be walked from one station to the next. */
bool corridor_leg_is_clear(const CorridorStation *from, const Terrain *terrain);

/* From one station on, looking only near the changes to the level since the given number of them. */
bool corridor_is_clear(Corridor corridor, const Terrain *terrain, int32_t first, uint64_t changes_seen);

#endif
